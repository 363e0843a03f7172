"""Figures on a page, and the same figures as files.

A view names its figures, and its template, which needs css/results.css, includes each:

    figure = Figure("bound", [chart], alt="What it shows, in words.", simulated=True)
    return page_with_figures(request, "page.html", context, [figure])

    {% include "results/_figure.html" with figure=figures.bound caption="Optional." %}

The same view serves the download links, which add `download=bound.pdf` to its address.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render as render_page
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString, mark_safe

from humanlab_core.figures import FORMATS, Figure, render

# Vega gives the clipping paths and gradients of every drawing the same ids. A page holds several.
LOCAL_ID = re.compile(r'( id="|="url\(#)(?=clip|gradient)')
SVG_WIDTH = re.compile(r' width="([\d.]+)"')
# In pixels. A wider drawing would have lettering under 10 pixels, if it were shrunk to fit a phone.
WIDEST_TO_SHRINK = 360


@dataclass(frozen=True)
class PageFigure:
    """What results/_figure.html reads. Nothing is drawn until a template asks for it."""

    figure: Figure
    request: HttpRequest

    @cached_property
    def drawings(self) -> list[SafeString]:
        drawings = []
        for index, chart in enumerate(self.figure.charts):
            svg = render(chart, "svg", simulated=self.figure.simulated).decode()
            svg = LOCAL_ID.sub(rf"\g<1>{self.figure.name}{index}", svg)
            # Vega has escaped every title and label. The figure's `alt` is its text alternative.
            drawings.append(mark_safe(svg.replace("<svg ", '<svg aria-hidden="true" ', 1)))
        return drawings

    @property
    def is_wide(self) -> bool:
        """Many tasks or long titles widen a drawing. The page then keeps it at its own size."""
        return any(float(SVG_WIDTH.findall(svg)[0]) > WIDEST_TO_SHRINK for svg in self.drawings)

    def downloads(self) -> Iterator[tuple[str, str]]:
        query = self.request.GET.copy()
        for format in FORMATS:
            query["download"] = f"{self.figure.name}.{format}"
            yield format.upper(), f"{self.request.path}?{query.urlencode()}"


def page_with_figures(
    request: HttpRequest, template: str, context: Mapping[str, Any], figures: Iterable[Figure]
) -> HttpResponse:
    """The page, with `figures` by name in its context; or the file that `?download=` names."""
    named = {figure.name: figure for figure in figures}
    if "download" not in request.GET:
        shown = {name: PageFigure(figure, request) for name, figure in named.items()}
        return render_page(request, template, {**context, "figures": shown})
    name, _, format = request.GET["download"].rpartition(".")
    if name not in named or format not in FORMATS:
        raise Http404("This page has no such figure.")
    figure = named[name]
    prefix = f"{context['study'].slug}-" if "study" in context else ""
    disposition = content_disposition_header(True, f"{prefix}{name}.{format}")
    return HttpResponse(
        render(figure.charts, format, simulated=figure.simulated),
        FORMATS[format],
        headers={"Content-Disposition": disposition},
    )
