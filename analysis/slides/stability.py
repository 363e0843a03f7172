"""Two students whose examples differed by one, and the same measure over the whole class."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, product

from django.utils.translation import gettext as _

from analysis.queries import with_json
from analysis.slides import parts
from analysis.slides.class_results import ClassResults
from analysis.slides.percentages import percent
from analysis.slides.slide import Slide, body
from humanlab_core.design.draws import Labelled
from humanlab_core.stats.pooling import Pooled
from questionnaire.studies.rule_wording import TRANSLATED

MOST_SHARED, MOST_DISPUTED = 10, 9  # in each group, and in all
LETTERS_A_PANEL = 130
MOST_RULES = 4  # with more, the lesson has no time for the pair


@dataclass(frozen=True)
class Pair:
    """It holds no answer, so the slide cannot show who was right."""

    task: str
    n: int
    blocks: tuple[int, int]  # the reduced side's, and the full side's
    disputed: list[int]  # places among the questions


def stability_slides(found: ClassResults) -> Iterator[Slide]:
    stability = found.of_class("stability")
    if isinstance(stability, Pooled):
        shows_a_pair = not found.spec.one_student_a_draw and len(found.spec.tasks) <= MOST_RULES
        if shows_a_pair and (pair := _typical_pair(found, stability.estimate)):
            yield _pair_slide(found, pair)
        yield _class_slide(found, stability)


def _typical_pair(found: ClassResults, stability: float) -> Pair | None:
    """Of those that disagree and fit on a slide, the closest to the class's own stability."""
    blocks = found.blocks.filter(kind="stability")
    sides: dict[tuple[int, int, str], dict[str, list[tuple[int, dict[int, int]]]]]
    sides = defaultdict(lambda: defaultdict(list))
    for block, draw, n, task, side, responses, studied in with_json(
        blocks.order_by("pk"),
        ["pk", "participant__seat__draw", "participant__seat__draw__n", "task", "side"],
        ["responses", "questions__studied"],
    ):
        probes = {i: answer for i, answer in enumerate(responses) if i not in (studied or ())}
        sides[draw, n, task][side].append((block, probes))
    pairs = (
        Pair(task, n, (one, other), [i for i, answer in ours.items() if answer != theirs[i]])
        for (_draw, n, task), side in sides.items()
        for (one, ours), (other, theirs) in product(side["reduced"], side["full"])
    )

    def unfitness(pair: Pair) -> tuple[float, ...]:
        distance = abs(len(pair.disputed) - stability * found.spec.probes)
        # Among equals, not the first: that would be the two who arrived first.
        shuffle = hash(pair.blocks)
        return not pair.disputed, max(0, pair.n - 1 - MOST_SHARED), distance, -pair.n, shuffle

    return min(pairs, key=unfitness, default=None)


def _pair_slide(found: ClassResults, pair: Pair) -> Slide:
    blocks = found.blocks.in_bulk(pair.blocks)
    reduced, full = (blocks[block] for block in pair.blocks)
    display = found.materials.domain_of(pair.task).display
    [(extra, label)] = Counter(_pairs(full.examples)) - Counter(_pairs(reduced.examples))
    groups = [_fitting(_labelled(reduced.examples, each), MOST_SHARED, display) for each in (1, -1)]
    all_disputed = [full.questions["items"][place] for place in pair.disputed]
    disputed = _fitting(all_disputed, MOST_DISPUTED, display)
    counts = {"count": len(all_disputed), "asked": found.spec.probes}
    shown = body(
        "pair",
        display=display,
        groups=groups,
        groups_name=_name(_("Both studied these two groups"), sum(map(len, groups)), pair.n - 1),
        extra=[extra],
        extra_label=label,
        disputed=disputed,
        disputed_name=_name(
            _("They disagreed on %(count)s of %(asked)s") % counts, len(disputed), len(all_disputed)
        ),
        fullest=max(*groups, disputed, key=lambda items: len("".join(items))),
    )
    captions = [
        _("A stable learner hardly changes its answers for one example."),
        _("But people also disagree when they saw the same."),
    ]
    notes = [
        _("This is a real pair, chosen to be near the class’s average. Do not ask who they are."),
        _("One pair cannot show that the extra example caused their disagreement."),
    ]
    if found.spec.rehearsal:
        notes[0] = _("This pair is simulated, and near the class’s average.")
    topic = f"{_('Stability')} · {TRANSLATED.title(found.spec.used_tasks[pair.task])}"
    return Slide("pair", topic, _("Two students, one example apart"), shown, captions, notes)


def _fitting(items: list[str], most: int, display: str) -> list[str]:
    """As many of the first as a panel holds."""
    if display == "text":
        most = min(most, sum(total <= LETTERS_A_PANEL for total in accumulate(map(len, items))))
    return items[:most]


def _labelled(examples: Labelled, wanted: int) -> list[str]:
    return [item for item, label in _pairs(examples) if label == wanted]


def _pairs(examples: Labelled) -> list[tuple[str, int]]:
    return list(zip(examples["items"], examples["labels"], strict=True))


def _name(name: str, shown: int, count: int) -> str:
    cut = _("%(name)s (%(shown)s shown)") % {"name": name, "shown": shown}
    return cut if shown < count else name


def _class_slide(found: ClassResults, stability: Pooled) -> Slide:
    share, floor = {"share": percent(stability.estimate)}, found.of_class("stability_floor")
    headline = _("Pairs disagreed on %(share)s of new items")
    bars = [parts.bar_of(_("People, one example apart"), stability)]
    caveat = _("But people also disagree when they saw the same.")
    if (level := found.independent_mistakes) is not None:
        bars.append(parts.Bar(_("Independent mistakes alone"), level, "theory"))
        caveat = _("Two people who merely made this class’s share of mistakes would disagree too.")
    if found.spec.one_student_a_draw:
        headline = _("Students changed %(share)s of their answers")
        caveat = _("Each answered twice, and may have recognised the question.")
    elif isinstance(floor, Pooled) and floor.cells == stability.cells:
        bars.append(parts.bar_of(_("People, same examples"), floor))
    machine = found.of_machines(["nearest"], stability)["nearest"]
    bars.append(parts.Bar(_("A machine, one example apart"), machine, "machine"))
    captions = [_("This is stability: lower is steadier."), caveat]
    notes = [
        _(
            "The machine copies the nearest example. Given the same examples it always "
            "answers the same, so all of its bar is due to the one example. People are not "
            "like that."
        ),
    ]
    chart = body("bars", bars=bars)
    return Slide("stability", _("Stability"), headline % share, chart, captions, notes)
