import pytest

from humanlab_core.design.spec import Spec
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.trials.table import Trials

ANSWER = {
    "kind": "stability",
    "task": "SSS",
    "n": 3,
    "draw": "d",
    "side": "full",
    "participant": "p",
    "probe": 1,
    "label": 1,
    "response": 1,
}


@pytest.fixture
def table():
    """Trials from rows that say only how they differ from a plain right answer."""

    def build(rows):
        rows = [ANSWER | row for row in rows]
        names = rows[0] if rows else ANSWER
        return Trials.from_columns(**{name: [row[name] for row in rows] for name in names})

    return build


@pytest.fixture
def simulated():
    def build(students, learner="noisy", seed=0, **design):
        spec = Spec.from_preset(slug="test", title="Test", **design)
        return simulate_trials(spec, students, learner, seed)

    return build
