"""The course in another language: the same notebooks, with each passage of prose looked up.

Each language has a folder of gettext catalogues: one for each chapter, which holds its prose and
its exercises' causes, and `common.po` for what the chapters share.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

LOCALES = Path(__file__).with_name("locales")
LANGUAGES = ["en", *sorted(folder.name for folder in LOCALES.glob("[a-z]*"))]
# Code cells are the same in every language, so a file beside them tells the checker which to speak.
MARKER = ".language"
NOTICE = (
    "*This edition is model-translated from the English. Figures and controls stay in English.*"
)

# A block of code, or else lines with no blank one between them.
PASSAGE = re.compile(
    r"^```.*?^```$|^\S.*?(?=\n\s*\n|\n```|\s*\Z)|^ +\S.*?(?=\n\s*\n|\s*\Z)", re.M | re.S
)
NOT_WORDS = re.compile(r"\A```.*|</?\w+>|\$\$(?:(?!\\text\{).)*?\$\$", re.S)


def passages(source: str) -> list[str]:
    """The paragraphs of a Markdown cell that have words in them."""
    return [p for p in PASSAGE.findall(source) if re.search("[A-Za-z]", NOT_WORDS.sub("", p))]


@cache
def catalogue(language: str, name: str = "*") -> dict[str, str]:
    """{English: translation} from the catalogues of this name. Doubtful entries are left out."""
    from babel.messages.pofile import read_po  # an English reader never waits for it

    words: dict[str, str] = {}
    for path in sorted(LOCALES.glob(f"{language}/{name}.po")):
        with path.open("rb") as file:
            words |= {str(m.id): str(m.string) for m in read_po(file) if m.string and not m.fuzzy}
    return words


def say(text: str, language: str | None = None) -> str:
    """A sentence in this language, by default that of the folder in which the notebook runs."""
    language = language or folder_language(Path())
    return text if language == "en" else catalogue(language).get(text, text)


def folder_language(folder: Path) -> str:
    marker = folder / MARKER
    language = marker.read_text(encoding="utf-8").strip() if marker.is_file() else "en"
    return language if language in LANGUAGES else "en"


def translate(notebook: Any, name: str, language: str) -> None:
    """Put the prose of the chapter of this name into the language, and say that a model did it."""
    words = catalogue(language, name)
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        cell.source = PASSAGE.sub(lambda found: words.get(found[0], found[0]), cell.source)
    if words:
        prose[0].source += "\n\n" + catalogue(language, "common").get(NOTICE, NOTICE)
