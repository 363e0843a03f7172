"""Measure how people learn, with the yardsticks of machine learning.

`load` reads an export, `analyse` measures it, and `replay` puts a model in the students'
seats. `study_design`, `plan` and `simulate_trials` prepare a study. These names load no Django.
The rest of this package is the site and its commands.

>>> from humanlab import analyse, simulate_trials, study_design
>>> trials = simulate_trials(study_design(preset="precise"), students=56, learner="oracle")
>>> {cell.estimate for cell in analyse(trials).estimates if cell.measure == "error"}
{0.0}
"""

from typing import TYPE_CHECKING

from humanlab_core import __version__ as __version__
from humanlab_core.lazy import lazy_names

__all__ = [
    "MEASURES",
    "Data",
    "Estimate",
    "Finding",
    "Item",
    "Replay",
    "Results",
    "Trials",
    "analyse",
    "compare_models",
    "load",
    "plan",
    "read_trials",
    "replay",
    "simulate_trials",
    "study_design",
]

if TYPE_CHECKING:
    from humanlab.comparing import compare_models
    from humanlab.replaying import replay
    from humanlab_core.design.spec_parsing import study_design
    from humanlab_core.learners.simulation import simulate_trials
    from humanlab_core.models.own_models import Item
    from humanlab_core.models.result import Replay
    from humanlab_core.notebook.results import Results, analyse
    from humanlab_core.planner.plans import plan
    from humanlab_core.readers.data import Data
    from humanlab_core.readers.sources import load
    from humanlab_core.readers.trials import read_trials
    from humanlab_core.reporting.findings import Finding
    from humanlab_core.stats.estimation import Estimate
    from humanlab_core.stats.measures import MEASURES
    from humanlab_core.trials.table import Trials
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "MEASURES": "humanlab_core.stats.measures",
            "Data": "humanlab_core.readers.data",
            "Estimate": "humanlab_core.stats.estimation",
            "Finding": "humanlab_core.reporting.findings",
            "Item": "humanlab_core.models.own_models",
            "Replay": "humanlab_core.models.result",
            "Results": "humanlab_core.notebook.results",
            "Trials": "humanlab_core.trials.table",
            "analyse": "humanlab_core.notebook.results",
            "compare_models": "humanlab.comparing",
            "load": "humanlab_core.readers.sources",
            "plan": "humanlab_core.planner.plans",
            "read_trials": "humanlab_core.readers.trials",
            "replay": "humanlab.replaying",
            "simulate_trials": "humanlab_core.learners.simulation",
            "study_design": "humanlab_core.design.spec_parsing",
        },
    )


def __dir__() -> list[str]:
    """So that `help` and a notebook's completion find the names that load on first use."""
    return [*__all__, "__version__"]
