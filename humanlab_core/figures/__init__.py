"""Figures in one house style. Needs no database.

A chart is a Vega-Lite specification, as a dictionary. `curves` makes the usual kind, and `render`
turns any chart into a file. A task's colour and mark come from `task_styles`, and any other
series' from `series_style`. A chart `WIDTH` wide can be read on a phone and in a journal's column.

>>> error = Series(series_style(0, "Error"), [Point(3, 0.3, 0.2, 0.4), Point(5, 0.2, 0.1, 0.3)])
>>> bound = Series(series_style(1, "Bound"), [Point(3, 0.9), Point(5, 0.7)], marks=False)
>>> chart = curves([error, bound], title="Error and its bound", y_title="Error")
>>> render(chart, "pdf", simulated=True)[:4]
b'%PDF'

`analysis.results.figure_pages` puts a `Figure` on a page.
"""

from humanlab_core.figures.curves import Point, Series, curves
from humanlab_core.figures.measures import save_figure
from humanlab_core.figures.rendering import FORMATS, Chart, Figure, render
from humanlab_core.figures.style import HEIGHT, WIDTH, SeriesStyle, series_style, task_styles

__all__ = [
    "FORMATS",
    "HEIGHT",
    "WIDTH",
    "Chart",
    "Figure",
    "Point",
    "Series",
    "SeriesStyle",
    "curves",
    "render",
    "save_figure",
    "series_style",
    "task_styles",
]
