"""How far each model is behind the one that predicts a class best."""

from collections.abc import Sequence

from humanlab_core.figures.rendering import Figure
from humanlab_core.figures.style import COLOURS, MUTED, WIDTH

ROW_HEIGHT = 40
KEY = ["A bar that clears the tick is clearly behind.", ""]  # the blank line makes room for a name
X_TITLE = "Log loss behind the first (nats an answer)"

# A model's name, its distance behind the first, and that distance's interval, if it has one.
Distance = tuple[str, float, float | None, float | None]


def models_figure(title: str, distances: Sequence[Distance], simulated: bool) -> Figure:
    values = [dict(zip(("model", "x", "low", "high"), each, strict=True)) for each in distances]
    y = {"field": "model", "type": "nominal", "sort": None, "axis": None}
    x = {"field": "x", "type": "quantitative", "axis": {"title": X_TITLE, "tickCount": 4}}
    name = {"type": "text", "align": "left", "x": 0, "dy": -14, "fontSize": 13}
    tick = {"type": "tick", "orient": "vertical", "size": 12, "thickness": 1.5, "color": MUTED}
    layers = [
        {"mark": {"type": "rule", "x": 0, "x2": WIDTH, "stroke": MUTED, "strokeOpacity": 0.2}},
        {"mark": name, "encoding": {"text": {"field": "model"}}},
        {"mark": tick, "encoding": {"x": {"datum": 0, "type": "quantitative"}}},
        {
            "mark": {"type": "rule", "strokeWidth": 3, "color": COLOURS[0]},
            "transform": [{"filter": {"field": "low", "valid": True}}],
            "encoding": {"x": x | {"field": "low"}, "x2": {"field": "high"}},
        },
        {"mark": {"type": "circle", "size": 100, "opacity": 1}, "encoding": {"x": x}},
    ]
    chart = {
        "title": {"text": title, "subtitle": KEY},
        "width": WIDTH,
        "height": ROW_HEIGHT * len(values),
        "data": {"values": values},
        "encoding": {"y": y},
        "layer": layers,
    }
    told = ", ".join(f"{model} {behind:.3f}" for model, behind, *_ in distances)
    return Figure("models", [chart], alt=f"{title}. {X_TITLE}: {told}.", simulated=simulated)
