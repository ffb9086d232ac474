"""What the text of one cell is: a gap, a number or a word."""

import re
from math import inf, isnan, nan
from unicodedata import normalize

NO_VALUE = {"", "?", "NA", "na", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "#N/A"}
NO_NUMBER = NO_VALUE | {"-", "--", "–", ".", "None", "NAN", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"}
NUMBER = re.compile(r"[-+−]?(\d+[.,]?|\d*[.,]\d+|\d{1,3}([.,]\d{3})+([.,]\d+)?)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 or 1.234
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u2060]")


def tidy(cell: object) -> str:
    """A cell as text, without the spacing and the invisible characters that pasting leaves."""
    if isinstance(cell, float):
        return "" if isnan(cell) else str(cell).removesuffix(".0")
    text = str(cell)
    return " ".join((text if text.isascii() else INVISIBLE.sub("", normalize("NFC", text))).split())


def is_number(text: str) -> bool:
    return len(text) < 100 and NUMBER.fullmatch(normalize("NFKC", text)) is not None


def as_number(text: str) -> float:
    """NaN for a gap, and infinity for anything else that is no usable number."""
    if not is_number(text):
        return nan if text in NO_NUMBER else inf
    text = normalize("NFKC", text).replace("−", "-").replace(",", ".")
    return float(text) if text.count(".") < 2 else inf
