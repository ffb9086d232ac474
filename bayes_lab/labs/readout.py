"""A lab's numbers: as HTML while it is live, and as a strip of picture when it is saved."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from ..display import NOT_MATH, as_html
from ..plot.figures import DPI, WIDTH, render
from ..plot.style import GREY, literal


def as_texts(result: object) -> dict[str, str]:
    """Whatever a drawing function returned, as {name: text}."""
    if not isinstance(result, Mapping):
        return {"": result} if isinstance(result, str) else {}
    return {str(k): f"{v:.4g}" if isinstance(v, float) else str(v) for k, v in result.items()}


def readout_html(texts: Mapping[str, str]) -> str:
    cards = "".join(
        f'<div>{as_html(name)}<br><b style="font-size:1.3em">{as_html(text)}</b></div>'
        for name, text in texts.items()
    )
    style = "display:flex;flex-wrap:wrap;gap:0.3em 2.2em;line-height:1.35;min-height:3.2em"
    return f'<div class="{NOT_MATH}" role="status" style="{style}">{cards}</div>'


def error_html(error: Exception) -> str:
    message = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
    style = "border-left:4px solid #D55E00;padding-left:0.6em;line-height:1.35;min-height:3.2em"
    return f'<div class="{NOT_MATH}" role="alert" style="{style}">{as_html(message)}</div>'


def strip(texts: Mapping[str, str], colour: str = "black") -> np.ndarray:
    """The pixels of "name: value" pairs, wrapped to the width of a lab."""
    lines = [""]
    for name, text in texts.items():
        pair = literal(f"{name}: {text}" if name else text, "…", longest=95)
        if lines[-1] and len(lines[-1]) + len(pair) > 102:
            lines.append("")
        lines[-1] += pair + 6 * " "
    fig = Figure(figsize=(WIDTH, 0.08 + 0.22 * len(lines)), dpi=2 * DPI)
    fig.text(0.012, 0.5, "\n".join(lines), va="center", size=10.5, color=colour, linespacing=1.5)
    return render(fig)


def still(settings: Mapping[str, str], pixels: np.ndarray, texts: Mapping[str, str]) -> np.ndarray:
    """What a reader without a kernel sees: the control values, the picture and the readout."""
    return np.vstack([strip(settings, GREY), pixels, strip(texts)])
