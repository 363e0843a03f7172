"""Whether a study's results can have changed, and keeping them for as long as they have not."""

import pickle
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Concatenate, ParamSpec, TypeVar, cast

from django.core.cache import caches
from django.db.models import BigIntegerField, Count, F, Max, Q, Sum
from django.db.models.functions import Cast

from analysis.queries import INCLUDED, RECALL_INCLUDED, TRAINING_INCLUDED, blocks_of, guesses_in
from questionnaire.models import Study
from questionnaire.sql.snapshot import snapshot

Options = ParamSpec("Options")
Found = TypeVar("Found")
OfStudy = Callable[Concatenate[Study, Options], Found]


def version_of(study: Study, *, only_what_counts: bool = False, guesses: bool = True) -> str:
    """Differs once anyone joins, answers, finishes, leaves or is excluded, or the study changes.

    With `only_what_counts`, it ignores all that alters no estimate, such as a late answer.
    Without `guesses`, it ignores those made in training.
    Read it before the results. An answer that comes in between then causes one more refresh,
    and is never missed.
    """
    answered = blocks_of(study).filter(responses__isnull=False)
    counting = {
        "ids": Sum("id", filter=INCLUDED),
        "blocks": Count("id", filter=INCLUDED),
        "recalled": Count("recall_responses", filter=RECALL_INCLUDED),
        # After a restore, the same blocks may be answered again, but never in the same times.
        "time": Sum(Cast(1000 * F("classify_seconds"), BigIntegerField()), filter=INCLUDED),
    }
    others = [Count("id"), Count("recall_responses"), Count("confidence")]
    excluded = study.participants.filter(excluded=True).order_by("pk")
    facts = [
        (study.revision, study.is_closed),
        list(excluded.values_list("pk", "exclusion_reason")),
        study.machines.aggregate(Count("pk"), Max("pk")),
        study.audit_entries.filter(action="machine").aggregate(Max("at")),
    ]
    if guesses and study.spec.ever_gives_feedback:
        made = guesses_in(blocks_of(study).filter(TRAINING_INCLUDED if only_what_counts else Q()))
        made = made.filter(late=False) if only_what_counts else made
        facts.append(made.aggregate(Count("id"), Sum("id"), Sum("response")))
    if only_what_counts:
        return digest(facts, answered.aggregate(**counting))
    blocks = answered.aggregate(*others, **counting, spoilt=Count("id", filter=Q(spoilt=True)))
    students = study.participants.aggregate(
        *(Count("pk"), Max("joined_at"), Max("pk"), Count("finished_at"), Max("finished_at")),
        seated=Count("pk", filter=Q(holds_seat=True)),
    )
    return digest(facts, blocks, students, study.state, study.words_confirmed)


def digest(*facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()[:16]


def remembered(
    version: Callable[[Study], object] = version_of,
) -> Callable[[OfStudy[Options, Found]], OfStudy[Options, Found]]:
    """Keeps a function's latest result for each study, until `version` or an argument differs.

    The version and the result are read at one moment, so neither can belong to another state.
    Return numbers and sentences, never a row for each answer: the cache counts entries, not bytes.
    """

    def decorate(work_out: OfStudy[Options, Found]) -> OfStudy[Options, Found]:
        @wraps(work_out)
        def kept(study: Study, /, *args: Options.args, **kwargs: Options.kwargs) -> Found:
            key = f"{work_out.__module__}.{work_out.__name__}:{study.pk}"
            with snapshot():
                now = digest(version(study), args, kwargs)
                then, found = caches["results"].get(key, (None, None))
                if then != now:
                    found = work_out(study, *args, **kwargs)
                    caches["results"].set(key, (now, found))
            return cast(Found, found)

        return kept

    return decorate


def remembered_by_arguments(work_out: Callable[Options, Found]) -> Callable[Options, Found]:
    """For a slow part of a result that reads nothing but its arrays, which few answers change."""

    @wraps(work_out)
    def kept(*args: Options.args, **kwargs: Options.kwargs) -> Found:
        key = sha256(pickle.dumps((work_out.__qualname__, args, kwargs))).hexdigest()
        return cast(Found, caches["parts"].get_or_set(key, lambda: work_out(*args, **kwargs)))

    return kept
