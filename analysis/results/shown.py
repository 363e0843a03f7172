"""What the class may see of its results. The slides and the phones both ask here."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from analysis.queries import included_blocks
from humanlab_core.stats.disclosure import Score, Scores, safe_to_show
from questionnaire.models import Block, Study

# One student's answers are shown to others only if the text that they agreed to said so.
AGREED_TO_BE_SHOWN = Q(participant__consent__mentions_reveal=True)


def counted_blocks(study: Study) -> QuerySet[Block]:
    return included_blocks(study).filter(responses__isnull=False)


def students_counted(study: Study) -> int:
    return counted_blocks(study).values("participant").distinct().count()


def shown_scores(study: Study, scores: Iterable[Score]) -> Scores:
    return safe_to_show(scores, students_counted(study), study.spec.one_student_a_draw)
