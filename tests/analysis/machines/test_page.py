"""The Machines page, its slide, and the comparison that it keeps."""

import re
from math import exp

import pytest
from sklearn.linear_model import LogisticRegression

from analysis.machines import comparing
from analysis.machines.replays import save_machine
from analysis.models import LastComparison
from analysis.simulated import simulate
from analysis.slides.deck import deck_of
from humanlab import compare_models
from questionnaire.seating.withdrawal import withdraw
from tests.analysis.machines.test_replays import exported, page, replayed
from tests.support.slides import slide_text


@pytest.fixture
def study(make_study, sign_in):
    keys = {"tasks": ["SSD", "SWS"], "rademacher": [], "sizes": [9], "probes": 8}
    sign_in(study := make_study(rehearsal=True, **keys))
    return study


def test_the_page_the_slide_and_the_export_give_one_comparison(study, client, tmp_path):
    simulate(study, 24, "threshold")
    save_machine(replayed(study, LogisticRegression()), "mine")
    table = compare_models(exported(study, tmp_path), {"mine": LogisticRegression()})
    kept = comparing.current_comparison(study)[1].to_frame()
    assert kept.log_loss.tolist() == pytest.approx(table.log_loss.tolist())
    words = page(client, "machines/")
    assert "the best account of this class is a rule" in words
    assert all(f"{loss:.3f}" in words for loss in table.log_loss)
    [slide] = [slide for slide in deck_of(study).slides if slide.key == "machines"]
    assert slide.headline.endswith("A rule")
    loss = table.set_index(["task", "model"]).log_loss
    assert re.findall(r"\d+%", slide_text(slide.body))[1] == f"{exp(-loss['SSD', 'rule']):.0%}"


@pytest.mark.both_databases
def test_the_last_comparison_shows_at_once_and_asks_for_a_newer(study, client):
    simulate(study, 6, "noisy")
    assert "Answers 96 48 48" in page(client, "machines/")
    simulate(study, 2, "noisy")
    old = page(client, "machines/")
    assert "Answers 96 48 48" in old
    assert "The answers have changed" in old
    new = page(client, "machines/latest/")
    assert "Answers 128 64 64" in new
    assert "The answers have changed" not in page(client, "machines/")
    shown = {"X-Version": comparing.comparison_version(study)}
    assert client.get("/studies/small/machines/latest/", headers=shown).status_code == 204

    withdraw(study, list(study.participants.values_list("pk", flat=True)[:7]), by="test")
    assert "Answers 16 8 8" in page(client, "machines/latest/")
    assert not LastComparison.objects.exists()


def test_a_large_study_is_judged_by_its_first_draws_and_says_so(study, client, monkeypatch):
    monkeypatch.setattr(comparing, "MOST_QUESTIONS", 80)
    simulate(study, 6, "noisy")
    words = page(client, "machines/")
    assert "Answers 64 32 32" in words
    assert "the first 2 of 3 draws" in words
    [slide] = [slide for slide in deck_of(study).slides if slide.key == "machines"]
    assert "This uses 4 of the 6 students." in slide.captions[0]


def test_fitting_the_rules_alone_gives_the_pages_numbers(make_study):
    study = make_study(rehearsal=True, tasks=["SSD", "SWS"], rademacher=["RS"], sizes=[9], probes=8)
    simulate(study, 12, "noisy")
    whole = comparing.current_comparison(study)[1].rows
    rules = comparing.current_comparison(study, ["SSD", "SWS"])[1].rows
    assert rules == [row for row in whole if row.task != "RS"] != whole
