"""Students who answer at random through `progress`, which is far quicker than the pages."""

from datetime import timedelta
from random import Random
from secrets import token_hex

from django.utils import timezone

from questionnaire.seating import allocation
from questionnaire.steps import progress

AWKWARD_TEXTS = [
    *("=1+1", "+1 se lunga", "-1", "@SUM(A1)", "{=1+1}", "007", "3/4", "TRUE", "_x0041_"),
    *('perché "così",\ne poi; basta', "a\rb", "https://example.org", "<r>a & <b></r>", "😀\x07"),
]


def seat(study, now=None, **joining):
    return allocation.join(study, token=token_hex(16), now=now or timezone.now(), **joining)


def move(student, until, now=None, *, seed=0, seconds_a_step=0, **habits):
    """Stops on arriving at the first step of the kind `until`. Gives the participant."""
    rng, now = Random(seed), now or timezone.now()
    position = progress.locate(student.token)
    while position.step.kind != until:
        now += timedelta(seconds=seconds_a_step)
        answer = answer_at(position, rng, **habits)
        position = progress.submit(position, answer, now=now)
    return position.participant


def answer_at(position, rng, *, right_sums=True, spoilt=False, text="a rule"):
    kind, block = position.step.kind, position.block
    if position.starts_the_clock and not (spoilt and block.position == 0):
        return {"study_lost_seconds": 0}
    if kind == "train" and position.turn % 2 == 0:
        return {"response": rng.choice((1, -1))}
    if kind == "filler":
        return {"sum_answers": [sum(terms) + (not right_sums) for terms in block.sums]}
    if kind in ("classify", "recall"):
        prefix = "recall_" * (kind == "recall")
        count = len(getattr(block, f"{prefix}questions")["items"])
        return {f"{prefix}responses": rng.choices((1, -1), k=count)}
    if kind == "describe":
        return {"description": text, "confidence": rng.randint(1, 5)}
    return {}


def sit(study, seed=0, *, until="done", right_sums=True, spoilt=False, text="a rule", **joining):
    """A newcomer takes a seat, and answers at a steady pace."""
    now, habits = timezone.now(), {"right_sums": right_sums, "spoilt": spoilt, "text": text}
    return move(seat(study, now, **joining), until, now, seed=seed, seconds_a_step=2, **habits)


def untidy_class(study, students=12):
    """With dropouts, replacements, failed sums and spoilt blocks."""
    for seed in range(students):
        until = {1: "describe", 4: "ready", 7: "filler"}.get(seed % 10, "done")
        student = sit(study, seed, until=until, right_sums=seed % 10 != 2, spoilt=seed % 10 == 5)
        if until != "done":
            allocation.release_seat(student.seat)
