"""A lab's words, as HTML: its settings, its readout, and its error."""

from collections.abc import Mapping

from ..display import NOT_MATH, as_html
from ..faults import in_words, own_line


def readout_html(texts: Mapping[str, str]) -> str:
    cards = "".join(
        f'<div style="display:inline-block;margin:0 2.2em 0.3em 0">'
        f'{as_html(name)} <br><b style="font-size:1.3em">{as_html(text)}</b></div> '
        for name, text in texts.items()
    )
    style = "line-height:1.35;min-height:3.4em"
    return f'<div class="{NOT_MATH}" role="status" style="{style}">{cards}</div>'


def settings_text(settings: Mapping[str, str]) -> str:
    return "  ·  ".join(f"{label}: {value}" for label, value in settings.items())


def error_html(error: Exception, height: int = 0) -> str:
    """The message, and the learner's own line that led to it, in a box of at least this height."""
    lines = [as_html(in_words(error))]
    if line := own_line(error):
        step = f"Line {line.number}, in {line.function}: {line.source}"
        lines.append(f"<code>{as_html(step)}</code>")
    style = f"border-left:4px solid #D55E00;padding:0.3em 0.6em;min-height:{height}px"
    return f'<div class="{NOT_MATH}" role="alert" style="{style}">{"<br>".join(lines)}</div>'
