"""A study's answer in a few plain sentences, none of which says more than the data supports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from humanlab_core.design.tasks import Task
from humanlab_core.phrases import counted, listed
from humanlab_core.reporting.results import Results, analyse_from
from humanlab_core.reporting.scores import no_memory, share_right
from humanlab_core.stats.baselines import independent_mistakes
from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.stats.pooling import Pooled
from humanlab_core.stats.ranking import Ranking, rank_tasks_from
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials

# A share whose interval is wider than this is too vague to stand in a headline.
WIDEST_IN_A_HEADLINE = 0.3
NAMES_SHOWN = 3


@dataclass(frozen=True)
class Statement:
    """`key` is `overfitting`, `hardest`, `stability`, `random_labels` or `certainty`.

    `headline` is one sentence that can stand alone. `detail` gives the numbers behind it.
    """

    key: str
    headline: str
    detail: str


@dataclass(frozen=True)
class Summary:
    """`hardest` names a task only if it is clearly harder than every other.

    `no_overfitting` says why overfitting is not given, for all the rules or for some.
    """

    statements: list[Statement]
    hardest: str | None
    ranking: Ranking
    results: Results
    no_overfitting: str = ""


def summarise(
    trials: Trials,
    tasks: Mapping[str, Task] | None = None,
    *,
    by: str | None = None,
    first: str | None = None,
) -> Summary:
    """Overfitting, the hardest rule, stability, memory for random labels, and how sure that is.

    `tasks` are the design's. Give them while a study runs, so that no rule is called the hardest
    before all have been answered. A measure with no answers gets no statement. `by` and `first`
    are passed to `analyse`.

    Examples
    --------
    >>> from humanlab import simulate_trials, study_design
    >>> design = study_design(preset="precise", tasks=["SSS", "SSD"])
    >>> summarise(simulate_trials(design, 100, "threshold")).statements[0].headline
    'The hardest rule was “Shapes, difficult”.'
    """
    units = units_of(trials)
    results = analyse_from(units, trials, by, first)
    ranking = rank_tasks_from(units, trials.blocks)
    tasks = {**trials.tasks, **(tasks or {})}
    ranked = [str(pool.task) for pool in ranking.tasks]
    blocks = trials.blocks[trials.blocks.kind == "stability"]
    probed, labelled = set(blocks.task.unique()), set(blocks.task[blocks.marked > 0].unique())
    # Probes with no true label give no error, so their rule is never the hardest or the easiest.
    rules = labelled | {name for name, task in tasks.items() if task.rule and name not in probed}
    unranked = sorted(rules - set(ranked))
    is_clear = len(ranking.easier) == len(rules) - 1 > 0
    sides = blocks[blocks.included].groupby("participant").side.nunique()
    statements = [
        _overfitting(results),
        _hardest(ranking, unranked, _titles([*rules], tasks)),
        _stability(results, same_student=bool((sides > 1).any())),
        _random_labels(results),
        _certainty(results, ranking, trials.students),
    ]
    said = [statement for statement in statements if statement]
    hardest = ranked[0] if is_clear else None
    return Summary(said, hardest, ranking, results, _why_no_overfitting(trials, results, tasks))


def _overall(results: Results) -> dict[str, Pooled]:
    return {pool.measure: pool for pool in results.pooled if not (pool.task or pool.n)}


def _overfitting(results: Results) -> Statement | None:
    if (pool := _overall(results).get("overfitting")) is None:
        return None
    headline = "The answers do not show whether students did better on what they had studied."
    if pool.low is not None and pool.low > 0:
        headline = "Students did better on what they had studied than on new items."
    elif pool.high is not None and pool.high < 0:
        headline = "Students did worse on what they had studied than on new items."
    gap = f"{_points(pool.estimate)} percentage points for the average rule ({_range(pool)})"
    return Statement("overfitting", headline, f"The gap is overfitting: {gap}.")


def _why_no_overfitting(trials: Trials, results: Results, tasks: Mapping[str, Task]) -> str:
    apart = _titles([name for name, task in tasks.items() if task.role_column], tasks)
    kinds = set(trials.blocks.kind.unique())
    if apart:
        return (
            f"Overfitting is not given for {listed(apart.values())}: a column of roles keeps "
            "examples and probes apart, so they are different items."
        )
    if "overfitting" in _overall(results):
        return ""
    if "studied" in kinds:
        return "Overfitting will show once both sides of a draw have answered the same rule."
    if "stability" in kinds:
        return "Overfitting is not given: no studied examples were asked among the probes."
    return "Overfitting is not given: no task with a rule has answers."


def _hardest(ranking: Ranking, unranked: list[str], titles: dict[str, str]) -> Statement | None:
    if not ranking.tasks:
        return None

    def named(names: Sequence[str], last_word: str = "and") -> str:
        if len(names) > NAMES_SHOWN:
            return counted(len(names), "other rule")
        return listed((titles[name] for name in names), last_word)

    first, last = ranking.tasks[0], ranking.tasks[-1]
    top, bottom = titles[str(first.task)], titles[str(last.task)]
    close = [str(pool.task) for pool in ranking.tasks[1:] if pool.task not in ranking.easier]
    wrong = f"{percent(first.estimate)} of new items wrong"
    if first is last:
        headline = f"On {top}, students got {wrong}."
        if _is_vague(first):
            headline = f"There are too few answers to say how hard {top} was."
        detail = [f"Students got {wrong} ({_range(first)})."]
    elif ranking.easier:
        headline = f"The hardest rule was {top}."
        if close or unranked:
            headline = f"{top} was harder than {named(ranking.easier)}."
        detail = [
            f"Students got {wrong} ({_range(first)}), against {percent(last.estimate)} on {bottom}."
        ]
        if close:
            detail.append(f"It cannot be told from {named(close, 'or')}.")
    else:
        headline = "The answers do not show which rule was hardest."
        low, high = percent(last.estimate), percent(first.estimate)
        detail = [
            f"Students got {wrong} on each rule."
            if low == high
            else f"Students got from {low} to {wrong}, but the order of the rules may be chance."
        ]
    detail.append("Guessing gets 50% wrong.")
    sizes = {tuple(cell.n for cell in pool.cells) for pool in ranking.tasks}
    if len(sizes) > 1:
        detail.append("Not every rule has answers at the same sizes.")
    elif first.missing:
        detail.append(f"This rests on n = {listed(sizes.pop())} alone.")
    if unranked:
        detail.append(f"No draw has answers from both sides for {named(unranked, 'or')}.")
    return Statement("hardest", headline, " ".join(detail))


def _random_labels(results: Results) -> Statement | None:
    pools = [pool for pool in results.pooled if pool.measure == "rademacher" and not pool.task]
    if not pools:
        return None
    *by_size, overall = pools
    few, many = by_size[0], by_size[-1]
    falls = any(f.key == "rademacher_by_n" and f.verdict == "supported" for f in results.findings)
    # The two ends are set side by side only if they rest on the same tasks.
    if falls and not any(_is_vague(end) or end.missing for end in (few, many)):
        headline = (
            f"The class reproduced {_share(few)} of {few.n} random labels, "
            f"and {_share(many)} of {many.n}."
        )
        detail = (
            f"Just picking the bigger group every time scores {percent(no_memory(few))} and "
            f"{percent(no_memory(many))}. Rademacher complexity falls from "
            f"{_score(few)} to {_score(many)}."
        )
        return Statement("random_labels", headline, detail)
    headline = f"The class reproduced {_share(overall)} of the random labels."
    if _is_vague(overall):
        headline = "There are too few answers to say how well the class held random labels."
    sizes = f"{few.n}" if few is many else f"{few.n} to {many.n}"
    detail = (
        f"Over samples of {sizes}, students got {_share(overall)} right. Just picking the bigger "
        f"group every time scores {percent(no_memory(overall))}. "
        f"The class has a Rademacher complexity of {_score(overall)}."
    )
    if falls:
        detail += " Both fall as samples grow."
    return Statement("random_labels", headline, detail)


def _stability(results: Results, same_student: bool) -> Statement | None:
    overall = _overall(results)
    if (pool := overall.get("stability")) is None:
        return None
    share, detail = percent(pool.estimate), [f"That is stability ({_range(pool)})."]
    headline = f"Students one example apart disagreed on {share} of new items."
    if _is_vague(pool):
        headline = "There are too few answers to say how stable the students were."
        detail = [f"Answers one example apart differed on {share} of new items ({_range(pool)})."]
    elif same_student:
        headline = f"After one more example, a student changed {share} of their answers."
    if (level := independent_mistakes(results.estimates)) is not None:
        detail.append(f"Independent mistakes alone would give {percent(level)}.")
    floor = overall.get("stability_floor")
    if floor and floor.cells == pool.cells and not _is_vague(floor):
        same = f"{percent(floor.estimate)} ({_range(floor)})"
        detail.append(f"After the very same examples, people disagreed on {same}.")
    elif level is None and not same_student:
        detail.append("People also disagree after the very same examples.")
    return Statement("stability", headline, " ".join(detail))


def _certainty(results: Results, ranking: Ranking, students: int) -> Statement | None:
    if not results.estimates:
        return None
    who = counted(students, "simulated student" if results.simulated else "student")
    widths = [_width(pool) for pool in ranking.tasks]
    headline = f"This rests on {who}."
    if widths and max(widths) < 1 and min(pool.units for pool in ranking.tasks) >= FEWEST_UNITS:
        points = counted(max(1, round(50 * max(widths))), "point")
        headline = f"With {who}, each rule's error is known to ±{points} or better."
    verdicts = [finding.verdict for finding in results.findings]
    supported, contradicted = verdicts.count("supported"), verdicts.count("contradicted")
    claims = f"the {len(verdicts)} claims"
    testable = any(finding.effect is not None for finding in results.findings)
    detail = f"The answers settle none of {claims}." if testable else ""
    if supported or contradicted:
        detail = (
            f"The answers support {supported or 'none'} of {claims}, "
            f"and contradict {contradicted or 'none'}."
        )
    return Statement("certainty", headline, f"Ranges are 95% intervals. {detail}".rstrip())


def _titles(names: Sequence[str], tasks: Mapping[str, Task]) -> dict[str, str]:
    """In quotation marks, and with the task's name where two share a title."""
    titles = [(tasks[name].title if name in tasks else "") or name for name in names]
    return {
        name: f"“{title}” ({name})" if titles.count(title) > 1 else f"“{title}”"
        for name, title in zip(names, titles, strict=True)
    }


def _width(pool: Pooled) -> float:
    """Of the interval, as a share of the measure's range: 1 where there is none."""
    if pool.low is None or pool.high is None:
        return 1
    return (pool.high - pool.low) / (2 if pool.measure == "rademacher" else 1)


def _is_vague(pool: Pooled) -> bool:
    return pool.units < FEWEST_UNITS or _width(pool) > WIDEST_IN_A_HEADLINE


def percent(share: float) -> str:
    return f"{share:.0%}"


def _points(difference: float) -> str:
    return f"{100 * difference:z.0f}".replace("-", "−")


def _share(pool: Pooled) -> str:
    return percent(share_right(pool.estimate))


def _range(pool: Pooled) -> str:
    if pool.low is None or pool.high is None:
        return "too few answers for an interval"
    if pool.measure == "overfitting":
        return f"{_points(pool.low)} to {_points(pool.high)}"
    if pool.measure == "rademacher":
        return f"{pool.low:z.2f} to {pool.high:z.2f}".replace("-", "−")
    return f"{percent(pool.low)} to {percent(pool.high)}"


def _score(pool: Pooled) -> str:
    return f"{pool.estimate:z.2f} ({_range(pool)})".replace("-", "−")
