"""The course as a static site, from the notebooks' saved outputs. Build it with `make book`."""

import hashlib
from base64 import b64decode
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

project = html_title = "Bayes Lab"
extensions = ["myst_nb"]

# The source folder is the repository's root, so that the chapters are read where they stand.
root_doc = "book/contents"
include_patterns = ["book/*.md", "notebooks/[0-9][0-9]_*.ipynb"]
exclude_patterns = [".*", "_build"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3

html_theme = "sphinx_book_theme"
html_theme_options = {"footer_content_items": [], "home_page_in_toc": True}
html_context = {"default_mode": "light"}  # the pictures have white backgrounds
html_sourcelink_suffix = ""
html_static_path = ["static"]
html_css_files = ["book.css"]
templates_path = ["templates"]
html_additional_pages = {"index": "redirect.html"}


def describe_pictures(app: Sphinx, doctree: nodes.document) -> None:
    """Give each picture its saved alt text. MyST-NB drops that, and names the file by its hash."""
    source = Path(doctree["source"])
    if source.suffix != ".ipynb":
        return
    saved = {
        hashlib.sha256(b64decode(output.data["image/png"])).hexdigest(): output.metadata
        for cell in nbformat.read(source, as_version=4).cells
        for output in cell.get("outputs", [])
        if "image/png" in output.get("data", {})
    }
    for image in doctree.findall(nodes.image):
        if alt := saved.get(Path(image["uri"]).stem, {}).get("image/png", {}).get("alt"):
            image["alt"] = "; ".join(line.strip() for line in alt.splitlines())


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", describe_pictures)
