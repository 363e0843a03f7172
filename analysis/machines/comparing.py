"""A study's comparison of models, for its page and its slide. The last one is kept."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, Q

from analysis.machines.replays import record_study, saved_predictions
from analysis.models import LastComparison
from analysis.results.changes import digest, remembered_by_arguments, version_of
from analysis.results.shown import counted_blocks, students_counted
from humanlab_core import __version__
from humanlab_core.models.comparison import ModelComparison, Row, compare
from humanlab_core.models.fitting import held_out_chances
from humanlab_core.stats.disclosure import FEWEST_IN_A_CLASS
from questionnaire.models import Study
from questionnaire.sql.snapshot import snapshot

# Fitting costs far more than counting, so a larger study is judged by its first draws.
MOST_QUESTIONS = 40_000
DRAW = "participant__seat__draw"

Versioned = tuple[str, ModelComparison]

_chances = remembered_by_arguments(held_out_chances)  # a new answer changes one task's fits


class FirstDraws(NamedTuple):
    """Those that the comparison uses: how many they are, out of how many, and their blocks."""

    used: int
    out_of: int
    blocks: Q


def comparison_version(study: Study) -> str:
    return digest(__version__, version_of(study, only_what_counts=True, guesses=False))


def last_comparison(study: Study) -> Versioned | None:
    """It may be out of date."""
    last = LastComparison.objects.filter(study=study).first()
    if last is None:
        return None
    return last.version, ModelComparison([Row(**row) for row in last.rows], last.notes)


def current_comparison(study: Study, tasks: Collection[str] | None = None) -> Versioned:
    """Ask for only some `tasks` to spare fitting the others. That changes none of their numbers."""
    with snapshot():
        version, last = comparison_version(study), last_comparison(study)
        return last if last and last[0] == version else (version, _worked_out(study, tasks))


def update_comparison(study: Study) -> Versioned:
    """The current one, which becomes the last."""
    version, comparison = current_comparison(study)
    # A mean over so few would keep a trace of one who withdraws, and is quick to work out.
    if students_counted(study) < FEWEST_IN_A_CLASS:
        LastComparison.objects.filter(study=study).delete()
    else:
        fields = {"version": version, "rows": comparison.as_dicts(), "notes": comparison.notes}
        LastComparison.objects.update_or_create(study=study, defaults=fields)
    return version, comparison


def first_draws(study: Study) -> FirstDraws:
    draws = list(counted_blocks(study).values_list(DRAW).annotate(Count("pk")).order_by(DRAW))
    if not draws:
        return FirstDraws(0, 0, Q())
    questions_a_block = max(study.spec.probes, *study.spec.sizes)
    questions_a_draw = max(blocks for _, blocks in draws) * questions_a_block
    used = draws[: max(1, MOST_QUESTIONS // questions_a_draw)]
    return FirstDraws(len(used), len(draws), Q(**{f"{DRAW}__lte": used[-1][0]}))


def _worked_out(study: Study, tasks: Collection[str] | None = None) -> ModelComparison:
    draws, notes = first_draws(study), []
    if not draws.used:
        return ModelComparison()
    if draws.used < draws.out_of:
        notes.append(
            f"This rests on the first {draws.used:,} of {draws.out_of:,} draws. "
            f"The command “humanlab models {study.slug}” uses them all."
        )
    recording = record_study(study, None, among=draws.blocks, guesses=False)
    return compare(recording, saved_predictions(recording), notes, tasks, _chances)
