from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from humanlab import simulate_trials, study_design
from humanlab_core.design.draws import samples_of_draw
from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import LEARNERS, oracle
from humanlab_core.planner.questions import what_it_can_tell
from humanlab_core.readers.own_materials import own_pictures
from humanlab_core.readers.picture_set import read_picture_set
from humanlab_core.readers.picture_table import read_picture_table
from humanlab_core.readers.picture_upload import unpack
from humanlab_core.reporting.summary import summarise
from humanlab_core.stats.estimation import estimates
from tests.support import five_four
from tests.support.five_four import DESIGN, LABELS, ROLES, RULE

TRUTH = (1,) * 5 + (-1,) * 4 + (0,) * 7


@cache
def pictures():
    return read_picture_set(five_four.files()).domain


def study(labels=LABELS, roles=ROLES, features=True, rule=RULE, **keys):
    """Only the table is read again, since converting pictures is slow."""
    spec = study_design(**DESIGN | {"rules": [rule], "seed": 1} | keys)
    files = unpack(five_four.files(labels=labels, roles=roles, features=features))
    [table] = [file for file in files if file.suffix == ".csv"]
    files.remove(table)
    columns = read_picture_table(table, files).columns
    domain = replace(pictures(), attributes={}, columns=columns)
    return spec, assemble_materials(spec, {"pictures": domain})


@pytest.mark.parametrize(
    ("one", "other", "none"),
    [
        *(("A", "B", ""), ("1", "2", ""), ("1", "0", "NA"), ("+1", "-1", "?")),
        *(("yes", "no", "n/a"), ("TRUE", "FALSE", ""), ("+", "-", ""), ("blicket", "dax", "")),
    ],
)
def test_labels_are_read_as_people_write_them_and_are_no_attribute(one, other, none):
    _, materials = study([one] * 4 + [f" {one.lower()} "] + [other] * 4 + [none] * 7)
    assert materials.labels["MS"] == TRUTH
    assert list(materials.domain_of("MS").attributes) == ["d1", "d2", "d3", "d4"]


def test_a_column_of_numbers_is_an_attribute_only_while_no_rule_takes_it_for_labels():
    by_column = {"name": "MS", "domain": "pictures", "label_column": "D2"}
    _, materials = study(rule=by_column)
    withheld = materials.domain_of("MS")
    assert list(withheld.attributes) == ["d1", "d3", "d4"]
    assert materials.labels["MS"] == tuple(2 * int(item[1]) - 1 for item in five_four.ITEMS)
    again = assemble_materials(study()[0], {"pictures": withheld}).domain_of("MS")
    assert list(again.attributes) == ["d1", "d2", "d3", "d4"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"labels": ["A"] * 16}, r"“category” holds 1 value \('A'\)"),
        ({"labels": ["1"] * 9 + [""] * 7}, r"“category” holds 1 value \('1'\)"),
        ({"labels": [*LABELS[:9], *"TTTTTTT"]}, r"“category” holds 3 values \('A', 'B' and 'T'\)"),
        ({"labels": [*"123" * 3, *LABELS[9:]]}, "“category” holds 3 values"),
        ({"labels": [""] * 16}, "“category” holds no value"),
        ({"labels": ["", *LABELS[1:]]}, "“category” gives s1110.png no label.* in “role”"),
        ({"rule": RULE | {"role_column": ""}}, "“category” gives s1001.png no label"),
        ({"rule": RULE | {"label_column": "label"}}, "no column “label”.*category, role"),
        ({"rule": RULE | {"role_column": "set"}}, "no column “set”"),
        ({"roles": ["exmple", *ROLES[1:]]}, "“role” gives s1110.png the role 'exmple'"),
        ({"roles": [*ROLES[:15], ""]}, "“role” gives s0100.png no role"),
        ({"roles": ["probe"] * 16, "sampling": "iid"}, "“role” allows no examples"),
        ({"roles": ROLES[:9] + ["neither"] * 7, "sampling": "iid"}, "“role” allows no probes"),
        ({"roles": ROLES[:5] + ["probe"] * 11, "sizes": [3]}, "“role” allows are all in one group"),
        ({"sizes": [4, 10]}, "“role” allows 9 examples, and the largest sample needs 10"),
        ({"probes": 8}, "“role” allows 7 probes, and the study asks 8"),
        ({"roles": ["both"] * 9 + ROLES[9:], "probes": 8}, "16 probes, of which .* take 9"),
        ({"rule": RULE | {"domain": "words"}}, "Only your own pictures"),
        ({"rule": RULE | {"attribute": "d1", "low": 1}}, "or a range, not both"),
        ({"rule": {"name": "MS", "domain": "pictures"}}, "an `attribute` and its range, or"),
        (
            {"rule": {"name": "MS", "domain": "pictures", "attribute": "category", "low": 1}},
            "no attribute `category`. That column holds labels",
        ),
    ],
)
def test_a_faulty_structure_is_refused_by_its_columns_name(changes, message):
    with pytest.raises(InputError, match=message):
        study(**changes)


def test_every_draw_of_the_five_four_set_studies_the_nine_and_asks_the_seven():
    spec, materials = study(roles=["Training"] * 9 + ["TRANSFER"] * 7)
    items = materials.domain_of("MS").items
    for number in range(1, 11):
        [sample] = samples_of_draw(spec, materials, number, 9)
        for part, places in ("examples", range(9)), ("probes", range(9, 16)):
            shown = zip(sample[part]["items"], sample[part]["labels"], strict=True)
            assert sorted(shown) == sorted((items[place], TRUTH[place]) for place in places)


@pytest.mark.parametrize("sampling", ["distinct", "iid"])
def test_real_and_simulated_draws_keep_to_the_roles_with_the_same_chances(sampling):
    roles = ["example"] * 3 + ["both"] * 5 + ["neither"] + ["probe"] * 7
    spec, materials = study(roles=roles, sizes=[2, 6], probes=4, sampling=sampling, recall=False)
    index, draws = materials.domain_of("MS").index, 1000
    real, simulated = [], []
    for number in range(draws):
        [sample] = samples_of_draw(spec, materials, number, spec.sizes[number % 2])
        real.append([[index[i] for i in sample[part]["items"]] for part in ("examples", "probes")])

    def recorder(batch, rng):
        for row in zip(batch.examples, batch.labels, batch.questions, strict=True):
            if np.count_nonzero(row[1]) in spec.sizes:  # the full side
                simulated.append([row[0][row[1] != 0].tolist(), row[2].tolist()])
        return oracle(batch, rng)

    simulate_trials(spec, 2 * draws, recorder, materials=materials)
    # Of 12 possible probes, k are among the n examples: the mean of (5 − k)/(12 − k) at each n.
    either = 5 / 12 if sampling == "iid" else (0.3466 + 0.1463) / 2
    for found in real, simulated:
        examples, probes = (Counter(p for draw in found for p in draw[at]) for at in (0, 1))
        assert (set(examples), set(probes)) == (set(range(8)), {*range(3, 8), *range(9, 16)})
        assert any({*a} & {*b} for a, b in found) == (sampling == "iid")
        assert sum(probes[p] for p in range(3, 8)) / probes.total() == pytest.approx(
            either, abs=0.025
        )


def test_a_probe_with_no_label_counts_for_stability_and_never_for_error():
    def contrary(batch, rng):
        """Right wherever there is a label. Elsewhere the two sides always differ."""
        is_full = np.count_nonzero(batch.labels, axis=1)[:, None] == 8
        return np.where(batch.truth != 0, batch.truth, np.where(is_full, 1, -1))

    spec, materials = study(roles=["probe", *ROLES[1:]], sizes=[8], probes=8)
    trials = simulate_trials(spec, 20, contrary, materials=materials)
    found = {cell.measure: cell.estimate for cell in estimates(trials)}
    assert found == {"stability": 7 / 8, "error": 0, "error_both": 0, "training_error": 0, "gap": 0}


def test_a_set_with_no_labelled_probe_has_no_error_and_no_word_on_how_hard_it_was():
    spec, materials = study(tasks=["MS", "SSS"])
    summary = summarise(simulate_trials(spec, 40, "oracle", materials=materials), spec.used_tasks)
    found = {c.measure: c.estimate for c in summary.results.estimates if c.task == "MS"}
    assert found == {"stability": 0, "training_error": 0}
    assert "MS" not in str(summary.statements)
    assert "hardest" not in what_it_can_tell(spec, 300)


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_sits_pictures_that_have_only_labels(learner):
    spec, materials = study(features=False)
    assert materials.domain_of("MS").attributes == {}
    trials = simulate_trials(spec, 4, learner, materials=materials)
    assert len(trials) == 2 * (7 + 8 + 7 + 9)
    assert set(trials.frame.response) <= {1, -1}


def test_a_column_is_noted_only_while_nothing_uses_it():
    files = {"t.csv": b"file,kind,note\ns0000,1,x\ns0001,2,y\ns0010,,z\n"}
    files |= {f"s{item}.png": five_four.picture(item) for item in ("0000", "0001", "0010")}
    assert [note.split("'")[1] for note in own_pictures(Spec("s", "S"), files).warnings] == [
        "kind",
        "note",
    ]
    labelled = Spec("s", "S", rules=[{"label_column": "Kind"}])
    assert len(own_pictures(labelled, files).warnings) == 1


def test_where_roles_keep_examples_and_probes_apart_overfitting_is_not_given():
    spec, materials = study(tasks=["MS", "SSS"], studied_probes=3)
    samples = samples_of_draw(spec, materials, 1, 9)
    assert [sample["task"] for sample in samples if "questions" in sample] == ["SSS"]
    summary = summarise(simulate_trials(spec, 8, "oracle", materials=materials), spec.used_tasks)
    assert {c.task for c in summary.results.estimates if c.measure == "overfitting"} == {"SSS"}
    assert "keeps examples and probes apart" in summary.no_overfitting
