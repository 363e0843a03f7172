"""Every screen that a student of a study can meet, in chapters for the ethics pack."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, groupby
from typing import NamedTuple

from django.utils.safestring import SafeString

from analysis.paperwork.embedding import still
from humanlab_core.design.spec import Spec
from humanlab_core.steps.sequence import steps
from questionnaire.codes import grouped, new_personal_code
from questionnaire.models import Study
from questionnaire.preview.screens import preview_screens
from questionnaire.sharing.carriers import consent_paragraph
from questionnaire.steps.screens import Screen, render_screen, render_student_page

SIZE_THAT_FITS_A_PAGE = 5

Page = tuple[str, str]  # a caption, and the page as a student gets it


class Chapter(NamedTuple):
    title: str
    screens: list[tuple[str, SafeString]]


def shown_size(spec: Spec) -> int:
    return min(spec.sizes, key=lambda n: abs(n - SIZE_THAT_FITS_A_PAGE))


def chapters(study: Study, carrier: str = "") -> list[Chapter]:
    numbers, timeline = count(1), steps(study.spec, "full")

    def framed(caption: str, html: str) -> tuple[str, SafeString]:
        number = next(numbers)
        unfolded = caption in (timeline[0].title, timeline[-1].title)
        return f"{number}. {caption}", still(html, f"screen{number}", unfolded=unfolded)

    return [
        Chapter(title, [framed(*page) for page in pages])
        for title, pages in sections(study, carrier)
    ]


def sections(study: Study, carrier: str) -> Iterator[tuple[str, list[Page]]]:
    spec, n = study.spec, shown_size(study.spec)
    every = preview_screens(study, "full", n)
    middle = [screen for screen in every if screen.block]
    before = map(step_page, every[: middle[0].index])
    after = map(step_page, every[middle[-1].index + 1 :])
    about_carrier = consent_paragraph(carrier, spec.language)
    consent = render_student_page(
        "consent", spec, {"consent": study.consent, "about_carrier": about_carrier}
    )
    yield "Before", [("Consent", consent), *before, other_page(spec, "declined")]
    for block, screens in groupby(middle, key=lambda screen: screen.block):
        assert block
        title = f"Part {block.position + 1}: {spec.used_tasks[block.task].title}"
        yield title, step_pages(screens)

    seen = {screen.block.task for screen in middle if screen.block}
    others = [
        s for s in preview_screens(study, "reduced", n) if s.block and s.block.task not in seen
    ]
    if others:
        title = spec.used_tasks[spec.rademacher[0]].title
        yield f"The other side’s last part: {title}", step_pages(others)
    for name in spec.condition_names[1:]:
        in_it = preview_screens(study, "full", n, condition=name)
        start = in_it[: 1 + max(s.index for s in in_it if s.step.block == 0)]
        yield f"The condition “{name}”: to the end of part 1", step_pages(start)
    other_pages = (other_page(spec, name) for name in ("withdrawn", "code", "closed", "unknown"))
    yield "After, and at any time", [*after, *other_pages]


def step_pages(screens: Iterable[Screen]) -> list[Page]:
    """Of training with feedback, the first example, and its feedback after each guess."""
    pages = []
    for screen in screens:
        pages.append(step_page(screen))
        for guess in (1, -1) if screen.step.kind == "train" else ():
            pages.append(("Feedback", step_page(replace(screen, turn=1, guess=guess))[1]))
    return pages


def step_page(screen: Screen) -> Page:
    """Stand-ins for the codes and the link: the real ones would grant payment or credit."""
    spec = screen.spec
    stand_ins = {
        "code": re.sub(r"\w", "X", grouped(new_personal_code())),
        "completion_code": "XXXXXXXX" if spec.recruiter == "prolific" else "",
        "completion_link": "#" if spec.completion_url else "",
    }
    return screen.step.title, render_screen(screen, stand_ins)


def other_page(spec: Spec, name: str) -> Page:
    captions = {
        "declined": "After declining",
        "withdrawn": "After withdrawing",
        "code": "Carrying on or withdrawing by code",
        "closed": "When the study has closed",
        "unknown": "A wrong or erased link",
    }
    return captions[name], render_student_page(name, spec, {"state": Study.State.CLOSED})
