"""What the class may see of its results. The slides and the phones both ask here."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.db.models import Q, QuerySet

from analysis.queries import included_blocks
from questionnaire.models import Block, Study

if TYPE_CHECKING:
    from humanlab_core.stats.disclosure import Score, Scores

# One student's answers are shown to others only if the text that they agreed to said so.
AGREED_TO_BE_SHOWN = Q(participant__consent__mentions_reveal=True)


def counted_blocks(study: Study) -> QuerySet[Block]:
    return included_blocks(study).filter(responses__isnull=False)


def students_counted(study: Study) -> int:
    return counted_blocks(study).values("participant").distinct().count()


def shown_scores(study: Study, scores: Iterable["Score"]) -> "Scores":
    from humanlab_core.stats.disclosure import safe_to_show  # scipy is slow to import

    return safe_to_show(scores, students_counted(study), study.spec.one_student_a_draw)
