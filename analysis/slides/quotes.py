"""Students' own words, once a researcher has read and picked them."""

import re
from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from analysis.queries import QUOTABLE, blocks_of
from analysis.results.coding.saving import current_text
from analysis.slides.class_results import ClassResults
from analysis.slides.slide import Slide, body
from questionnaire.models import Block, Study
from questionnaire.studies.rule_wording import TRANSLATED

MOST_A_TASK, LONGEST = 3, 240
CONTROLS = re.compile(r"[\x00-\x1f]")  # A browser draws them as boxes.

Quotes = dict[str, list[str]]


def quotable(study: Study) -> QuerySet[Block]:
    written = blocks_of(study).filter(QUOTABLE).exclude(description="")
    return written.exclude(cleared_description="").only(
        "task", "description", "cleared_description", "picked"
    )


def picked_quotes(study: Study) -> Quotes:
    """By task. In alphabetical order, which says nothing of who wrote them."""
    quotes: Quotes = {}
    for task, text in sorted(
        (b.task, current_text(b)) for b in quotable(study).filter(picked=True)
    ):
        quotes.setdefault(task, []).append(text)
    return quotes


def quote_slides(found: ClassResults, task: str, quotes: Quotes) -> Iterator[Slide]:
    if task not in quotes or not found.is_large_enough:
        return
    lines = [" ".join(CONTROLS.sub(" ", text).split()) for text in quotes[task][:MOST_A_TASK]]
    texts = [Truncator(line).chars(LONGEST, truncate="…") for line in lines]
    yield Slide(
        f"{task}-words",
        TRANSLATED.title(found.spec.used_tasks[task]),
        _("In your own words"),
        body("quotes", quotes=[_("“%(text)s”") % {"text": text} for text in texts]),
        notes=[_("Read them aloud. Do not ask who wrote them.")],
    )
