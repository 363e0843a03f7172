import io

import docx
import pytest

from analysis.paperwork.preregistration.design import LEFT_OUT
from analysis.paperwork.preregistration.inference import Analysis
from analysis.queries import INCLUDED
from humanlab import study_design
from humanlab_core.design.materials import assemble_materials
from humanlab_core.reporting.claims import CLAIMS
from tests.support.sitting import sit

CONDITIONS = [{"name": "slow"}, {"name": "quick", "study_seconds": 9, "filler_questions": 0}]


@pytest.fixture
def download(client, sign_in, quick_plans):
    """The file's paragraphs and table rows, as lines."""

    def lines_of(study):
        sign_in(study)
        reply = client.get(f"/studies/{study.slug}/data/preregistration/")
        assert reply.filename == f"{study.slug}-preregistration.docx"
        return text_of(io.BytesIO(reply.getvalue()))

    return lines_of


def text_of(file):
    document = docx.Document(file)
    rows = (row.cells for table in document.tables for row in table.rows)
    lines = [paragraph.text for paragraph in document.paragraphs]
    return "\n".join([*lines, *(" | ".join(cell.text for cell in row) for row in rows), ""])


@pytest.mark.parametrize(
    ("keys", "claims", "measures"),
    [
        ({}, {claim.key for claim in CLAIMS}, "stability error error_both rademacher"),
        ({"tasks": [], "sizes": [3, 9]}, {"rademacher_by_n"}, "rademacher"),
        ({"tasks": ["SSS"], "sizes": [5], "rademacher": []}, set(), "stability error error_both"),
        (
            {"tasks": ["SSS", "SSD"], "sizes": [5], "rademacher": [], "preset": "precise"},
            {"error_by_difficulty", "stability_by_difficulty"},
            "stability stability_floor stability_excess error error_both",
        ),
    ],
)
def test_it_promises_only_what_the_design_can_test_and_measure(keys, claims, measures):
    spec = study_design(**keys)
    analysis = Analysis.of(spec, assemble_materials(spec))
    assert {claim.key for claim in analysis.claims.values()} == claims
    assert analysis.measures == measures.split()


def test_every_part_of_the_rule_for_what_counts_is_put_in_words():
    assert {field for field, _ in INCLUDED.children} == LEFT_OUT.keys()


def test_a_draft_study_gets_its_design_the_planners_figures_and_the_real_levels(
    make_study, download, client
):
    check = {"text": "Notes?", "choices": ["yes", "no"], "answer": "no", "explanation": "None."}
    study = make_study(
        state="draft",
        title="<b>Cats & dogs</b> \x07",
        preset="class",
        sizes=[4, 9],
        probes=4,
        expected_students=80,
        conditions=CONDITIONS,
        checks=[check],
        ask_age=True,
        min_filler_accuracy=0.75,
        seed=987654321,
    )
    text = download(study)
    planned = client.get("/planner/?study=small").context["plan"]
    powers = {each.key: each for each in planned.power}
    for expected in (
        "Preregistration: <b>Cats & dogs</b>",
        "Nobody has taken part",
        "H1 | The measure “Stability” differs between the conditions “slow” and “quick”.",
        "Its level is 98.33%, which is Bonferroni’s correction of 95% for 3 tests",
        "Its level is 99.29%",
        "H5 | Error falls as the examples grow in number.",
        "H5 | “Error, both sides”: its least-squares slope on log₂ n, within tasks. | below 0",
        f"H1 | a difference in “Stability” | {planned.differences[0].difference:.3f}\n",
        f"when n doubles | {powers['error_by_n'].detectable:.3f}\n",
        f"Stability | ±{planned.precision[0].margin:.3f} | ±{planned.pooled[0].margin:.3f}",
        "quick | 9 s to study and no sums",
        "Notes? Right answer: “no”.",
        "How old are you? (a number)",
        "75% of all their sums",
        "Fixed effects: log₂ n, side and condition.",
    ):
        assert expected in text
    assert "shapes than for words" not in text
    assert "987654321" not in text


def test_it_owns_up_to_data_and_to_a_class_that_is_too_small(make_study, download):
    study = make_study(preset="pilot", sizes=[3, 5], rademacher=[], expected_students=2)
    sit(study)
    text = download(study)
    assert "Data collection has begun: the study holds data from 1 participant." in text
    assert "when n doubles | none: too few take part" in text
    assert "Nobody is replaced" in text


def test_an_experiment_is_registered_in_the_words_of_its_results(make_study, download):
    orders = [{"name": "a", "example_order": "blocked"}, {"name": "b"}]
    keys = {"tasks": ["SHJ2"], "rademacher": [], "sizes": [5], "training": "feedback"}
    text = download(make_study(**keys, conditions=orders))
    assert "type II, such as small triangles and large squares" in text
    assert "a | one group’s examples before the other’s" in text
    assert "no clear difference" in text
    assert "Power is" not in text
