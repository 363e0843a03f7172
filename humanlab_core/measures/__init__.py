"""The names that `analysis` still exports."""

from humanlab_core.reporting.findings import Finding
from humanlab_core.reporting.results import Results, analyse
from humanlab_core.stats.estimation import Estimate
from humanlab_core.stats.measures import MEASURES
from humanlab_core.trials.table import Trials

__all__ = ["MEASURES", "Estimate", "Finding", "Results", "Trials", "analyse"]
