"""File → Save and Export Notebook As → Coursework: one HTML file that needs no network.

Formulas become MathML, which browsers draw themselves. Everything from the notebook is still
sanitised, and the page may neither run scripts nor fetch anything.
"""

from collections.abc import Iterator
from copy import deepcopy
from html import escape
from pathlib import Path
from typing import Any

import nh3
from jinja2 import pass_context
from latex2mathml.converter import convert
from nbconvert.exporters import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from ..saving import drop_live_views

MATHML = {"math", "mi", "mn", "mo", "ms", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mfrac"}
MATHML |= {"msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"}
MATHML |= {"mtable", "mtr", "mtd", "mphantom", "menclose"}
ANYWHERE = {"class", "style", "role", "id", "open", "display", "displaystyle", "mathvariant"}
ANYWHERE |= {"stretchy", "fence", "form", "accent", "width", "linethickness", "columnalign"}
ANYWHERE |= {"minsize", "maxsize", "movablelimits", "scriptlevel", "lspace", "rspace"}


def sanitised(html: str | bytes) -> str:
    """Keep pictures, tables, folds and formulas, which nbconvert's own filter would not."""
    return nh3.clean(
        html if isinstance(html, str) else html.decode(),
        tags=nh3.ALLOWED_TAGS | MATHML,
        attributes={**nh3.ALLOWED_ATTRIBUTES, "*": ANYWHERE},
        url_schemes=nh3.ALLOWED_URL_SCHEMES | {"data"},
    )


def mathml(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # its errors have no common class; a mistyped formula stays as it was typed
        return f"<code>{escape(latex)}</code>"


class FormulaRenderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


class Coursework(HTMLExporter):
    export_from_notebook = "Coursework"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.sanitize_html = True
        self.raw_template = (
            Path(__file__).with_name("coursework.html.j2").read_text(encoding="utf-8")
        )

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        renderer = FormulaRenderer(
            escape=False,
            embed_images=True,
            attachments=context.get("cell", {}).get("attachments", {}),
            path=context.get("resources", {}).get("metadata", {}).get("path", ""),
            exclude_anchor_links=True,
        )
        return MarkdownWithMath(renderer=renderer).render(source)

    def default_filters(self) -> Iterator[tuple[str, Any]]:
        yield from super().default_filters()
        yield "clean_html", sanitised

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        notebook = deepcopy(nb)
        drop_live_views(notebook)
        return super().from_notebook_node(notebook, resources, **options)
