"""How groups differ, in plain sentences. Only a contrast with a verdict is called a difference."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from humanlab_core.phrases import listed
from humanlab_core.reporting.contrasts import Contrast
from humanlab_core.reporting.results import Results
from humanlab_core.reporting.scores import share_right
from humanlab_core.reporting.summary import NAMES_SHOWN, Statement, percent


class Wording(NamedTuple):
    topic: str
    more: str
    less: str
    share_of: str


WORDING = {
    "error_both": Wording(
        "error", "got more new items wrong", "got fewer new items wrong", "New items wrong"
    ),
    "stability": Wording(
        "stability",
        "were less stable",
        "were more stable",
        "Disagreement between students one example apart",
    ),
    "rademacher": Wording(
        "memory for random labels",
        "reproduced more random labels",
        "reproduced fewer random labels",
        "Labels reproduced",
    ),
}


def group_statements(results: Results) -> list[Statement]:
    """One for each tested measure, with the differences first. Its key is the measure.

    >>> from humanlab import analyse, simulate_trials, study_design
    >>> from humanlab_core.trials.combining import combine
    >>> design = study_design(preset="class")
    >>> both = [simulate_trials(design, 40, who).of_study(who) for who in ("guesser", "oracle")]
    >>> group_statements(analyse(combine(both), "study"))[0].headline
    'Students in “oracle” got fewer new items wrong than those in “guesser”.'
    """
    tested = [[c for c in results.contrasts if c.verdict and c.measure == name] for name in WORDING]
    tested.sort(key=lambda contrasts: not any(map(_differs, contrasts)))
    return [
        Statement(contrasts[0].measure, _headline(contrasts), _detail(contrasts, results))
        for contrasts in tested
        if contrasts
    ]


def verdict_in_short(results: Results) -> Statement | None:
    """One statement for a page that has room for no more."""
    statements = group_statements(results)
    if any(map(_differs, results.contrasts)):
        return statements[0]
    if not statements:
        return None
    groups = "conditions" if results.by == "condition" else "studies"
    topics = listed((WORDING[each.key].topic for each in statements), "or")
    return Statement(
        "groups",
        f"The answers show no clear difference between the {groups}.",
        f"That is, in {topics}. It does not show that they are alike.",
    )


def _differs(contrast: Contrast) -> bool:
    return contrast.verdict == "supported"


def _headline(contrasts: Sequence[Contrast]) -> str:
    words, first = WORDING[contrasts[0].measure], f"“{contrasts[0].first}”"
    higher = [each.second for each in contrasts if _differs(each) and each.effect > 0]
    lower = [each.second for each in contrasts if _differs(each) and each.effect < 0]
    said = [
        f"Students in {_named(names)} {did} than those in {first}."
        for names, did in ((higher, words.more), (lower, words.less))
        if names
    ]
    if said:
        return " ".join(said)
    if all(each.low is None for each in contrasts):
        return f"There are too few answers to compare {words.topic}."
    from_first = f" from {first}" if len(contrasts) > 1 else ""
    return f"No clear difference{from_first} in {words.topic}."


def _named(names: Sequence[str]) -> str:
    quoted = [f"“{name}”" for name in names]
    if len(names) <= NAMES_SHOWN + 1:
        return listed(quoted)
    return listed([*quoted[:NAMES_SHOWN], f"{len(names) - NAMES_SHOWN} others"])


def _detail(contrasts: Sequence[Contrast], results: Results) -> str:
    measure, first = contrasts[0].measure, contrasts[0].first
    lead = WORDING[measure].share_of
    if len(contrasts) > 1:
        low, *_, high = sorted(contrasts, key=lambda each: each.effect)
        return (
            f"{lead}, set against “{first}”: from {_points(measure, low.effect)} points in "
            f"“{low.second}” to {_points(measure, high.effect)} in “{high.second}”."
        )
    (only,) = contrasts
    before, after = (percent(_share(results, name, only)) for name in (first, only.second))
    shares = f"{lead}: {after} in “{only.second}”, against {before} in “{first}”."
    if only.low is None or only.high is None:
        return f"{shares} That may be chance."
    low_end, high_end = (_points(measure, end) for end in (only.low, only.high))
    return f"{shares} The difference lies between {low_end} and {high_end} points."


def _share(results: Results, group: str, contrast: Contrast) -> float:
    """The group's estimate over the contrast's cells."""
    (estimates,) = (each.estimates for each in results.groups if each.name == group)
    cells = {(contrast.measure, cell.task, cell.n) for cell in contrast.cells}
    mean = fmean(e.estimate for e in estimates if (e.measure, e.task, e.n) in cells)
    return share_right(mean) if contrast.measure == "rademacher" else mean


def _points(measure: str, difference: float) -> str:
    """In percentage points. A decimal is kept where rounding would hide the side of 0."""
    points = (50 if measure == "rademacher" else 100) * difference
    return f"{points:+.{0 if abs(points) >= 1 else 1}f}".replace("-", "−") if points else "0"
