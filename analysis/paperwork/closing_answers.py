"""What students answered to the closing questions: in sum, and how rare their answers are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev
from typing import Any

from humanlab_core.design.closing_questions import ClosingQuestion
from humanlab_core.phrases import counted, listed
from questionnaire.models import Study

# The usual smallest cell of official statistics. Fewer people could be told apart.
FEWEST = 5


def answers_of(study: Study, **filters: bool) -> list[dict[str, Any]]:
    stored = study.participants.filter(**filters).values_list("closing_answers", flat=True)
    return [answers for answers in stored if answers is not None]


def same_spelling(answer: Any) -> Any:
    return " ".join(answer.split()).casefold() if isinstance(answer, str) else answer


def rarity_warning(study: Study) -> str:
    """For whoever is about to export the answers."""
    alike = Counter(
        frozenset((name, same_spelling(answer)) for name, answer in answers.items())
        for answers in answers_of(study)
        if answers
    )
    warning = "Answers to the closing questions can identify people, most of all rare ones."
    if rare := sum(count for count in alike.values() if count < FEWEST):
        warning += (
            f" Here {rare:,} of {alike.total():,} gave answers that, taken together, fewer than "
            f"{FEWEST} students share. Group or remove them before you share the file."
        )
    return warning


def summary(study: Study) -> Iterator[str]:
    """Sentences for a methods section, on the students who are not excluded."""
    everyone = answers_of(study, excluded=False)
    if not study.spec.closing_questions:
        return
    yield (
        f"At the end came {counted(len(study.spec.closing_questions), 'optional question')}, "
        f"which {counted(len(everyone), 'included participant')} sent in."
    )
    for question in study.spec.closing_questions:
        given = [answers[question.name] for answers in everyone if question.name in answers]
        yield f"“{question.text}” ({len(given):,} answered): {in_sum(question, given)}."


def in_sum(question: ClosingQuestion, given: Sequence[Any]) -> str:
    if len(given) < FEWEST:
        return "too few to report"
    if question.kind == "number":
        return f"M = {fmean(given):,.2f}, SD = {stdev(given):,.2f}".replace("-", "−")
    answers = given if question.kind == "choice" else [*map(same_spelling, given)]
    common = [pair for pair in tally(answers) if pair[1] >= FEWEST]
    phrases = [f"{count:,} “{text}”" for text, count in common]
    if rest := len(given) - sum(count for _, count in common):
        phrases.append(f"{counted(rest, 'answer')} that fewer than {FEWEST} shared")
    return listed(phrases)


def tally(answers: Sequence[str]) -> list[tuple[str, int]]:
    """The commonest first. Ties go by the alphabet, and not by who came first."""
    return Counter(sorted(answers)).most_common()
