"""One slide. `templates/slides/_slide.html` lays it out, and `static/css/slides.css` sizes it."""

from dataclasses import dataclass, field

from django.template.loader import render_to_string
from django.utils.safestring import SafeString


@dataclass(frozen=True)
class Slide:
    """`key` is its place in the address, and stays the same when other slides come and go.

    `captions` are one or two sentences under the body. Only the lecturer sees the `notes`.
    """

    key: str
    topic: str
    headline: str
    body: SafeString
    captions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def body(template: str, **context: object) -> SafeString:
    return render_to_string(f"slides/bodies/{template}.html", context)
