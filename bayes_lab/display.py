"""Small labelled tables, as text for a terminal and as HTML for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# These classes tell Jupyter's MathJax that "$5 to $10" is not a formula.
NOT_MATH = "tex2jax_ignore mathjax_ignore"


def as_html(text: object) -> str:
    """Anyone's text as HTML that shows exactly that text.

    JupyterLab looks for formulas between dollar signs within one element, so each gets its own.
    """
    return escape(str(text)).replace("$", "<span>$</span>")


def names_of(labels: Sequence[object]) -> tuple[str, ...]:
    """What to call each class: ω₁, ω₂, … for 1, 2, …; "class 0" for another number; or its text."""
    names = tuple(map(str, labels))
    if set(names) == {str(i + 1) for i in range(len(names))}:
        return tuple("ω" + name.translate(SUBSCRIPTS) for name in names)
    return tuple(f"class {label}" if type(label) is int else str(label) for label in labels)


class Grid(NamedTuple):
    """A table with a caption. Its first row and its first column are headings."""

    caption: str
    rows: Sequence[Sequence[object]]

    def text(self) -> str:
        cells = [[str(cell) for cell in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join([self.caption, *lines])

    def html(self) -> str:
        def cell(content: object, heading: bool) -> str:
            tag = "th" if heading else "td"
            return f'<{tag} style="text-align:left">{as_html(content)}</{tag}>'

        rows = (
            "<tr>" + "".join(cell(c, i == 0 or j == 0) for j, c in enumerate(row)) + "</tr>"
            for i, row in enumerate(self.rows)
        )
        table = f'<table style="margin:0 0 0.8em;font-size:1em">{"".join(rows)}</table>'
        return f'<p style="margin:0.3em 0">{as_html(self.caption)}</p>{table if self.rows else ""}'


class Tabular:
    """An object that shows itself as one or more grids."""

    def grids(self) -> Iterable[Grid]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(grid.text() for grid in self.grids())

    def _repr_html_(self) -> str:
        return f'<div class="{NOT_MATH}">{"".join(grid.html() for grid in self.grids())}</div>'
