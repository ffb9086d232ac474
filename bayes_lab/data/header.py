"""Which of a file's first rows names the columns, and where the data begin."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np

NO_VALUE = {"", "?", "NA", "na", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "#N/A"}
NO_NUMBER = NO_VALUE | {"-", "--", "–", ".", "None", "NAN", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"}
NUMBER = re.compile(r"[-+−]?(\d+[.,]?|\d*[.,]\d+|\d{1,3}([.,]\d{3})+([.,]\d+)?)([eE][-+]?\d+)?")
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u2060]")
UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?[mg]|lbs?|in|years?|%")
CLASS_NAME = re.compile(r"(?i)class|label|target|group|category|type|outcome|y|类别|标签|分类")


def tidy(text: object) -> str:
    """A cell as text, without the spacing and the invisible characters that pasting leaves."""
    if isinstance(text, float):
        return "" if np.isnan(text) else str(text).removesuffix(".0")
    text = str(text)
    return " ".join((text if text.isascii() else INVISIBLE.sub("", normalize("NFC", text))).split())


def plain(text: object) -> str:
    """A name without its differences of case, spacing and Unicode form."""
    return normalize("NFKC", tidy(text)).casefold()


def is_number(text: str) -> bool:
    return len(text) < 100 and NUMBER.fullmatch(text if text.isascii() else plain(text)) is not None


def find_header(head: Any, spaced: bool) -> tuple[int | None, int]:
    """In an array of the first rows' cells: the header's row, if any, and the first of data."""
    filled, number = np.vectorize(lambda c: c not in NO_NUMBER)(head), np.vectorize(is_number)(head)
    rows = number.any(axis=1)
    used = filled[rows].sum(axis=0) * 2 > rows.sum()
    numeric = used & (number.sum(axis=0) * 2 >= filled[rows].sum(axis=0))
    if not numeric.any() or rows.sum() * 4 < len(head) - 8:  # categories only
        first = int(np.argmax(filled.sum(axis=1) >= np.median(filled.sum(axis=1))))
        recurs = (head[first + 1 :] == head[first])[:, filled[first]].any()
        return (None, first) if recurs else (first, first + 1)
    complete = int(number[:, numeric].all(axis=1).argmax())

    def is_heading(i: int) -> bool:
        words = [cell for cell in head[i, numeric & filled[i]] if not re.match(r"[-.\d]{2}", cell)]
        has_label = (head[complete:] == head[i])[:, filled[i] & ~numeric].any()
        dashes = "-" in head[i, numeric] and not filled[i].any()
        return bool(words or dashes) and not number[i, numeric].any() and not has_label

    def names_the_columns(i: int) -> bool:
        if spaced:
            return not filled[i, ~used].any() and filled[i, used][1:].all()
        return filled[i, used].mean() > 0.5 or filled[i, used][-1]

    def merit(i: int) -> tuple[int, bool, int]:
        return len(set(head[i, filled[i]])), not any(map(UNIT.fullmatch, head[i])), i

    headings = [i for i in range(complete) if is_heading(i)]
    header = max(filter(names_the_columns, headings), key=merit, default=None)
    start = 0 if header is None else header + 1
    while start in headings:
        start += 1
    if header is None and _numbers_are_names(head[start], head[start + 1 :], number[start]):
        return start, start + 1
    return header, start


def _numbers_are_names(row: Any, below: Any, number: Any) -> bool:
    """Whether a row is a header like 400,410,420,class, or the 0,1,2 that pandas writes."""
    if number.sum() > 1 and list(row[number]) == [str(i) for i in range(number.sum())]:
        return any("." in cell for cell in below[:, number][:, :2].flat)
    words = [word for j, word in enumerate(row) if not number[j] and word not in below[:, j]]
    steps = np.diff([int(cell) for cell in row[number] if cell.isdecimal()])
    even = len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0
    return any(even or CLASS_NAME.fullmatch(word) for word in words)
