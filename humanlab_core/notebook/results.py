"""`humanlab.analyse`, and the `Results` that it gives."""

from dataclasses import fields

import pandas as pd

from humanlab_core.display import Brief, ShownBriefly, frame_of, table_of, with_interval
from humanlab_core.errors import InputError
from humanlab_core.figures.measures import charts_by_size
from humanlab_core.figures.overview import overview
from humanlab_core.figures.rendering import Figure
from humanlab_core.notebook.plot import Plot
from humanlab_core.readers.sources import Source, trials_of
from humanlab_core.reporting import results as reporting
from humanlab_core.stats.estimation import Estimate


class Results(ShownBriefly, reporting.Results):
    """The measures and findings: as lists of records, as frames (`to_frame`) and as a picture."""

    # It only adds ways to show the same fields. They are here because `plot` needs the figures,
    # which themselves read `reporting.Results`.

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, reporting.Results):
            return NotImplemented
        compared = [each.name for each in fields(self) if each.compare]
        return all(getattr(self, name) == getattr(other, name) for name in compared)

    def to_frame(self, table: str = "estimates") -> pd.DataFrame:
        """`table` is "estimates", "pooled", "findings", "curves", "contrasts" or "groups".

        The last two need `analyse`'s `by`, and "groups" gives each group's estimates.
        """
        frame = table_of(self, table)
        if table == "groups":
            frame = frame_of([cell for each in self.groups for cell in each.estimates], Estimate)
            names = [each.name for each in self.groups for _ in each.estimates]
            frame.insert(0, "group", pd.Series(names, dtype="str"))
        frame.attrs["simulated"] = self.simulated
        return frame

    def plot(self, kind: str = "summary") -> Plot:
        """`kind` is "summary", each task's answers right, or "sizes", the measures against n.

        Results that compare groups are drawn by group.
        """
        if kind not in ("summary", "sizes"):
            raise InputError(f"There is no plot {kind!r}. Ask for 'summary' or 'sizes'.")
        if kind == "summary" and not self.by and (figure := overview(self)).charts:
            return Plot(figure)
        alt = "The measures, against the number of examples."
        return Plot(Figure("sizes", charts_by_size(self), alt=alt, simulated=self.simulated))

    def by_task(self) -> pd.DataFrame:
        """The main measures over each task's sizes, as text."""
        error = "error_both" if self.both_sides else "error"
        measures = [error, "overfitting", "stability", "rademacher", "learning_error"]
        rows: dict[str, dict[str, str]] = {}
        for pool in self.pooled:
            if pool.task and pool.n is None and pool.measure in measures:
                cell = with_interval(pool.estimate, pool.low, pool.high)
                rows.setdefault(pool.task, {"task": pool.task})[pool.measure] = cell
        return pd.DataFrame(list(rows.values())).filter(["task", *measures]).fillna("")

    def brief(self) -> Brief:
        title = "Each task's mean over its sizes, with a [95% interval]."
        tested = [each.sentence for each in self.contrasts if each.verdict]
        return Brief(
            " ".join([*self.marks(), title if self.estimates else "No answers to measure."]),
            self.by_task(),
            [*(f"Warning: {each}" for each in self.warnings), *tested],
            "More: .to_frame(), .to_frame('findings'), .warnings and .plot().",
        )

    def marks(self) -> list[str]:
        marks = {"SIMULATED DATA.": self.simulated, "Provisional.": self.provisional}
        return [mark for mark, holds in marks.items() if holds]


def analyse(trials: Source, by: str | None = None, *, first: str | None = None) -> Results:
    """Every estimate and finding, from a path, a frame, what `load` returns, or a list of those.

    With `by`, which is "study" or "condition", also each group's estimates, and the contrasts of
    each later group with the first. `first` names a group to put first.
    """
    return Results(**vars(reporting.analyse(trials_of(trials), by, first=first)))
