"""One frame of a lab as a file for a slide or a report."""

import io
import textwrap

from matplotlib.transforms import Bbox

from ..plot.figures import DPI, DRAWING
from ..plot.style import GREY, fit_fonts
from .readout import settings_text
from .recipe import Recipe, Texts, Values

FORMATS = ("png", "svg", "pdf")
LINE = 0.2  # inches


def picture_file(recipe: Recipe, values: Values, settings: Texts, kind: str) -> bytes:
    """The picture, over the settings and the readout that go with it."""
    if kind not in FORMATS:
        raise ValueError(f"A picture is saved as {', '.join(FORMATS)}; not as {kind!r}.")
    file = io.BytesIO()
    with DRAWING, recipe.styled():
        figure, texts = recipe.frame(**values)
        lines = [line for t in (settings, texts) for line in textwrap.wrap(settings_text(t), 105)]
        note = figure.text(0.01, 0, "\n".join(lines), size=10, color=GREY, parse_math=False)
        note.set(va="top", linespacing=1.4, in_layout=False)
        fit_fonts(note)
        width, height = figure.get_size_inches()
        page = Bbox([[0, -LINE * (len(lines) + 0.5)], [width, height]])
        figure.savefig(file, format=kind, dpi=3 * DPI, bbox_inches=page)
    return file.getvalue()
