"""What a file's first lines show: the separator, the header and the decimal mark."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from statistics import mode
from typing import Any

import numpy as np

from .cells import NO_NUMBER, THOUSANDS, is_number, tidy

# What the wrong separator leaves in a cell: two numbers, or the right separator.
TORN = re.compile(r"[-+\d.,eE]*\d[\s;][-+\d.,eE\s;]+|.*[,;]")
UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?[mg]|lbs?|in|years?|%")
CLASS_NAME = re.compile(r"(?i)class|label|target|group|category|type|outcome|y|类别|标签|分类")


class Layout:
    """The form of a table, judged from its first `lines` (by number) that are not blank."""

    def __init__(self, lines: dict[int, str], separator: str) -> None:
        numbers, rows = list(lines), [split(line, separator) for line in lines.values()]
        width = mode([len(row) for row in rows if any(map(is_number, row))] or map(len, rows))
        if _has_row_names(rows, list(lines.values())):
            rows[0].insert(0, "")
        longest = max(map(len, rows))
        head = np.array([row + [""] * (longest - len(row)) for row in rows], dtype=object)
        header, first = _find_header(head, spaced=separator == " ")
        if first == len(rows):
            raise ValueError("there are no rows of data below the header.")

        self.separator, self.start = separator, numbers[first]  # the line on which the data begin
        self.header = [] if header is None else rows[header]
        self.titles = {numbers[i]: " ".join(rows[i]).strip() for i in range(first) if i != header}
        self.width = max([width, *(i for i, name in enumerate(self.header, 1) if name)])
        self.texts = [set(column) - NO_NUMBER for column in head[first:, : self.width].T]

    def decimal_mark(self, more: Iterable[str] = ()) -> str | None:
        """1,5 shows the mark, and 1,500 does not. None if the file leaves it open, or has both."""
        texts = set(more).union(*self.texts)
        clear = "".join(text for text in texts if is_number(text) and not THOUSANDS.fullmatch(text))
        marks = set(clear) & {".", ","} or ({".", ","} if self.separator == ";" else {"."})
        return marks.pop() if len(marks) == 1 else None


def split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return [tidy(c) for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def clean_cuts(lines: Iterable[str], separator: str) -> tuple[int, int]:
    """How many lines a separator cuts cleanly into equally many cells: with numbers, and in all."""
    with_numbers, in_all = Counter({0: 0}), Counter({0: 0})
    for line in lines:
        row = [cell[:50] for cell in split(line[:1000], separator)[:20]]
        is_cut = len(row) > 1 or (is_number(row[0]) and "," not in row[0])
        stray = separator == " " and any(re.search("[,;]", c) and not is_number(c) for c in row)
        if is_cut and not stray and not any(map(TORN.fullmatch, row)):
            with_numbers[len(row)] += any(map(is_number, row))
            in_all[len(row)] += 1
    return max(with_numbers.values()), max(in_all.values())


def _has_row_names(rows: list[list[str]], lines: list[str]) -> bool:
    """R's write.table gives its row names, which are quoted or begin at 1, no heading."""
    one_short = len(rows) > 1 and len(rows[0]) + 1 == len(rows[1])
    like_r = one_short and (lines[0][0] == lines[1][0] == '"' or rows[1][0] == "1")
    return like_r and not any(map(is_number, rows[0]))


def _find_header(head: Any, spaced: bool) -> tuple[int | None, int]:
    """In an array of the first rows' cells: the header's row, if any, and the first of data."""
    filled, number = np.vectorize(lambda c: c not in NO_NUMBER)(head), np.vectorize(is_number)(head)
    rows = number.any(axis=1)
    used = 2 * filled[rows].sum(axis=0) > rows.sum()  # the columns that those rows mostly fill
    numeric = used & (2 * number.sum(axis=0) >= filled[rows].sum(axis=0))
    if not numeric.any() or 4 * rows.sum() < len(head) - 8:  # all categories: names do not recur
        first = int(np.argmax(filled.sum(axis=1) >= np.median(filled.sum(axis=1))))
        recurs = (head[first + 1 :] == head[first])[:, filled[first]].any()
        return (None, first) if recurs else (first, first + 1)
    complete = int(number[:, numeric].all(axis=1).argmax())  # the first row with all its numbers

    def is_heading(i: int) -> bool:  # and not a row of data that has gaps or mistyped numbers
        words = [cell for cell in head[i, numeric & filled[i]] if not re.match(r"[-.\d]{2}", cell)]
        has_label = (head[complete:] == head[i])[:, filled[i] & ~numeric].any()
        return bool(words or not filled[i].any()) and not (number[i, numeric].any() or has_label)

    def names_the_columns(i: int) -> bool:  # and is not a title
        if spaced:
            return not filled[i, ~used].any() and filled[i, used][1:].all()
        return filled[i, used].mean() > 0.5 or filled[i, used][-1]

    def merit(i: int) -> tuple[int, bool, int]:  # names differ more than groups' names or units do
        return len(set(head[i, filled[i]])), not any(map(UNIT.fullmatch, head[i])), i

    headings = [i for i in range(complete) if is_heading(i)]
    header = max(filter(names_the_columns, headings), key=merit, default=None)
    first = 0 if header is None else header + 1
    while first in headings:
        first += 1
    if header is None and _numbers_are_names(head[first], head[first + 1 :], number[first]):
        return first, first + 1
    return header, first


def _numbers_are_names(row: Any, below: Any, number: Any) -> bool:
    """Whether a row is the 0,1,2 that pandas writes, or a header like 400,410,420,class."""
    if number.sum() > 1 and list(row[number]) == [str(i) for i in range(number.sum())]:
        return any("." in cell for cell in below[:, number][:, :2].flat)
    steps = np.diff([int(cell) for cell in row[number] if cell.isdecimal()])
    even = len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0
    return any(even or CLASS_NAME.fullmatch(word) for word in row[~number] if word not in below)
