"""A picture that shows in a notebook, and can be saved."""

from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path

from PIL import Image

from humanlab_core.figures.measures import write_figure
from humanlab_core.figures.rendering import Figure, render

DOTS_A_PIXEL = 2.5  # on the screen, of a PNG that is drawn for print


@dataclass(frozen=True, repr=False)
class Plot:
    figure: Figure

    def save(self, path: str | PathLike[str]) -> None:
        """As .svg, .pdf or .png, by the end of its name."""
        write_figure(self.figure.charts, Path(path).expanduser(), self.figure.simulated)

    def __repr__(self) -> str:
        return f"<Plot{' of simulated data' if self.figure.simulated else ''}. {self.figure.alt}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, object]]:
        """Jupyter hides an SVG in a notebook that it does not trust, and shows a PNG."""
        png = render(self.figure.charts, "png", simulated=self.figure.simulated)
        width = round(Image.open(BytesIO(png)).width / DOTS_A_PIXEL)
        return png, {"width": width, "alt": self.figure.alt}
