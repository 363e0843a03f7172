import re
from html import unescape

import pytest

from humanlab_core.design.draws import samples_of_draw
from humanlab_core.steps.sequence import steps
from questionnaire.models import Block, Participant
from questionnaire.preview.screens import preview_screens
from questionnaire.steps.screens import render_screen
from questionnaire.studies.stored_materials import materials_of


@pytest.mark.parametrize(
    ("preset", "side", "seat_side"),
    [("paper", "reduced", "reduced"), ("precise", "full", "full"), ("pilot", "full", "both")],
)
def test_every_step_renders_and_nothing_is_stored(make_study, preset, side, seat_side):
    study = make_study(preset=preset, recall=True)
    pages = [render_screen(screen, {}) for screen in preview_screens(study, side, 5)]
    for page, step in zip(pages, steps(study.spec, seat_side), strict=True):
        assert f'data-step="{step.kind}"' in page
    assert not study.frozen
    assert Block.objects.count() == Participant.objects.count() == 0


def test_the_sides_differ_by_one_example(make_study):
    study = make_study()
    reduced, full = (preview_screens(study, side, 7)[1].block for side in ("reduced", "full"))
    assert (len(reduced.examples["items"]), len(full.examples["items"])) == (6, 7)
    assert set(reduced.examples["items"]) <= set(full.examples["items"])
    assert reduced.questions == full.questions


def test_even_the_studys_own_seed_shows_no_real_draw(make_study):
    study = make_study(seed=0)
    shown = preview_screens(study, "reduced", 5, seed=0)[1].block.examples["items"]
    for number in range(1, 50):
        real = samples_of_draw(study.spec, materials_of(study), number, 5)[0]
        assert real["examples"]["items"][:4] != shown


@pytest.mark.parametrize(
    "keys", [{}, {"conditions": [{"name": "a"}, {"name": "b", "study_seconds": 20}]}]
)
def test_the_consent_page_leads_to_the_sitting_by_screen_reader(make_study, sign_in, client, keys):
    study = make_study(**keys)
    sign_in(study)
    consent = client.get("/studies/small/preview/?start=", follow=True).text
    address, pages = unescape(re.search('id="other-sitting" href="(.*?)"', consent)[1]), []
    while "screen_reader" in address:
        pages.append(client.get(address, follow=True).text)
        address = client.post(address)["Location"]
    assert "Take the usual sitting instead" in pages[0]
    assert any('data-step="classify"' in page for page in pages)
    assert not any("/pictures/" in page or "data-milliseconds" in page for page in pages)
    assert not Participant.objects.exists()
