"""From a text file or a workbook to cells of text, with column names and line numbers."""

import csv
import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from .table import Note

MAX_BYTES = 200_000_000
MAX_COLUMNS = 5000
SAMPLE = 100  # lines that decide the separator and the header

NO_VALUE = {"", "?", "NA", "na", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "#N/A"}
NO_NUMBER = NO_VALUE | {"-", "--", "–", ".", "None", "NAN", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"}
NUMBER = re.compile(r"[-+−]?(\d+[.,]?|\d*[.,]\d+|\d{1,3}([.,]\d{3})+([.,]\d+)?)([eE][-+]?\d+)?")
COMMENT = re.compile(rb"\s*[#%](?![,;]|N/A|DIV/0!|VALUE!|NUM!|REF!)")
# What the wrong separator leaves in a cell: two numbers, or the right separator.
TORN = re.compile(r"[-+\d.,eE]*\d[\s;][-+\d.,eE\s;]+|.*[,;]")
UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?[mg]|lbs?|in|years?|%")


@dataclass
class Cells:
    """A pandas DataFrame of text whose index holds the file's line numbers."""

    frame: Any
    separator: str | None = None  # None for a workbook
    notes: list[Note] = field(default_factory=list)
    comment: list[str] = field(default_factory=list)  # the comment above the data, as cells
    has_header: bool = False


def read_cells(path: Path) -> Cells:
    """The rows of data in a file, with a name for every column."""
    try:
        _check_size(path.stat().st_size)
        data = path.read_bytes()
    except FileNotFoundError:
        raise ValueError("there is no such file. Check its name and its folder.") from None
    except OSError as error:
        raise ValueError(f"the file cannot be opened ({error.strerror}).") from None
    if data.startswith((b"MATLAB 5", b"MATLAB 7")):
        raise ValueError("this is a MATLAB .mat file. Open it with scipy.io.loadmat.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("this is an old or password-protected workbook. Save it as .xlsx or CSV.")
    cells = _workbook(data) if data.startswith(b"PK\x03\x04") else _text(data)
    _name_columns(cells)
    return cells


def is_number(text: str) -> bool:
    return NUMBER.fullmatch(normalize("NFKC", text).strip()) is not None


def plain(text: object) -> str:
    """A name without its differences of case, spacing and Unicode form."""
    return " ".join(normalize("NFKC", str(text)).casefold().split())


def lines_named(numbers: Any) -> str:
    """'line 4', or '7 rows (lines 4, 9, 10, 12, 20, …)'."""
    if len(numbers) == 1:
        return f"line {numbers[0]}"
    more = ", …" if len(numbers) > 5 else ""
    return f"{len(numbers)} rows (lines {', '.join(map(str, numbers[:5]))}{more})"


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"it holds {size / 1e6:.1f} MB, and the limit is 200 MB. Save a sample of its rows."
        )


def _workbook(data: bytes) -> Cells:
    """The first sheet that has a column of numbers."""
    import pandas as pd

    try:
        _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        sheets = pd.read_excel(
            io.BytesIO(data), None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError("this is no readable Excel workbook. Save it as .xlsx or CSV.") from None
    for name, sheet in sheets.items():
        frame = sheet.set_axis(sheet.index + 1).where(sheet.notna().to_numpy(), "").map(str)
        frame = frame[(frame != "").any(axis=1)]
        if (frame.head(SAMPLE).map(is_number).sum() > 1).any():
            others = [other for other in sheets if other != name and not sheets[other].empty]
            notes = [Note(f"sheet {other!r}", f"left out: {name!r} was read") for other in others]
            return Cells(frame, notes=notes)
    raise ValueError("the workbook is empty, or no sheet has a column of numbers.")


def _text(data: bytes) -> Cells:
    from charset_normalizer import from_bytes

    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    if text is None or "\0" in str(text):
        raise ValueError(
            "this is not plain text in a known encoding. Save it as CSV (UTF-8) or .xlsx."
        )
    lines = str(text).encode().splitlines()
    del text
    comments = [n for n, line in enumerate(lines, 1) if COMMENT.match(line)]
    filled = np.array([bool(line.strip(b" \t,;")) for line in lines], dtype=bool)
    numbers = np.setdiff1d(np.flatnonzero(filled) + 1, comments, assume_unique=True)
    if not len(numbers):
        raise ValueError("the file is empty: it has no rows of data.")
    above = [lines[n - 1].decode().lstrip("#% \t") for n in comments if n < numbers[0]]
    lines = [lines[n - 1] for n in numbers]
    separator = _separator([line.decode() for line in lines[:SAMPLE]])
    cells = _parse(lines, numbers, separator)
    cells.comment = _split(above[-1], separator) if above else []
    if comments:
        cells.notes.append(Note(lines_named(comments), "left out: a comment"))
    return cells


def _split(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise ValueError(f"the line that starts {line[:20]!r} is too long for a table.") from None
    return [cell.strip() for cell in row]


def _separator(sample: list[str]) -> str:
    """The separator that cuts the most lines cleanly into the same number of cells."""

    def clean_lines(separator: str) -> int:
        rows = [_split(line, separator)[:50] for line in sample]
        rows = [row for row in rows if len(row) > 1 and any(map(is_number, row))]
        widths = Counter(len(row) for row in rows if not any(TORN.fullmatch(c[:50]) for c in row))
        return max(widths.values(), default=0)

    best = max("\t;,| ", key=clean_lines)
    single_numbers = sum(is_number(line) and "," not in line for line in sample)
    return best if clean_lines(best) > single_numbers else "\t"


def _parse(lines: list[bytes], numbers: Any, separator: str) -> Cells:
    import pandas as pd

    rows = [_split(line.decode(), separator) for line in lines[:SAMPLE]]
    widths = Counter(len(row) for row in rows if any(map(is_number, row)))
    if not widths:
        raise ValueError(
            "found no rows of numbers. Write plain numbers, without units, "
            "with commas, semicolons, tabs or spaces between the columns."
        )
    usual = widths.most_common(1)[0][0]
    first = next(i for i, row in enumerate(rows) if len(row) == usual)
    # R's write.table gives its column of row names no heading.
    if first and len(rows[first - 1]) == usual - 1 and lines[first].startswith((b'"', b"1")):
        quoted = lines[first][:1] == lines[first - 1][:1] == b'"'
        if (quoted or rows[first][0] == "1") and any(map(is_number, rows[first])):
            lines[first - 1] = b'""' + separator.encode() + lines[first - 1]
    width = max([usual, *map(len, rows[:first])]) if not _is_data(rows[0], usual) else usual
    if width > MAX_COLUMNS:
        raise ValueError(f"it has {width} columns; the limit is {MAX_COLUMNS}. Use a row a sample.")
    ends = f" \t{separator}".encode()
    body = io.BytesIO()
    body.write(separator.join("x" * width).encode())  # this row fixes the width for pandas
    body.writelines(b"\n" + line.rstrip(ends) for line in lines)
    body.seek(0)
    count = len(lines)
    lines.clear()  # a large file is held in memory only once
    try:
        frame = pd.read_csv(
            body,
            sep=r"\s+" if separator == " " else separator,
            header=None,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
        ).iloc[1:]
    except pd.errors.ParserError as error:
        raise ValueError(_explain(str(error), numbers)) from None
    notes = []
    if len(frame) < count:
        breaks = sum(frame[column].str.count("\n").to_numpy() for column in frame)
        numbers = numbers[np.arange(len(frame)) + np.cumsum(breaks) - breaks]
        notes.append(Note(lines_named(numbers[breaks > 0]), "quoted text runs over several lines"))
    return Cells(frame.set_axis(numbers), separator, notes)


def _is_data(row: list[str], width: int) -> bool:
    return sum(map(is_number, row)) > width / 2


def _explain(error: str, numbers: Any) -> str:
    """A pandas parser error, with the file's own line number."""
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", error):
        expected, row, seen = map(int, found.groups())
        return (
            f"line {numbers[row - 2]} has {seen} cells, but the table has {expected} columns. "
            "Look for a stray separator, and put quotes around text that contains one."
        )
    if found := re.search(r"inside string starting at row (\d+)", error):
        return f"a quotation mark on line {numbers[int(found[1]) - 1]} is never closed."
    return f"this cannot be read as a table ({error})."


def _headings(head: Any, spaced: bool) -> tuple[int | None, int]:
    """Among the first rows: the one that names the columns, if any, and the first of data."""
    filled, number = ~np.isin(head, list(NO_NUMBER)), np.vectorize(is_number)(head)
    used = filled[number.any(axis=1)].sum(axis=0) * 2 > number.any(axis=1).sum()
    numeric = used & (number.sum(axis=0) * 2 >= filled[number.any(axis=1)].sum(axis=0))
    if not numeric.any():
        return None, 0
    if len(head) > 1 and _counts_columns(head[0][number[0]], head[1:, number[0]]):
        return 0, 1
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
    return header, start


def _counts_columns(first: Any, below: Any) -> bool:
    """Whether a row is the 0, 1, 2, … that pandas writes over columns without names."""
    counts = len(first) > 1 and list(first) == [str(i) for i in range(len(first))]
    return counts and any("." in cell for cell in below[:, :2].flat)


def _name_columns(cells: Cells) -> None:
    """Move the header from the rows to the column names, and leave out titles and units."""
    frame = cells.frame
    head = frame.head(SAMPLE).map(lambda cell: " ".join(cell.split())).to_numpy(dtype=object)
    header, start = _headings(head, spaced=cells.separator == " ")
    for i in range(start):
        if i != header:
            text = " ".join(head[i]).strip()[:40]
            cells.notes.append(Note(f"line {frame.index[i]}", f"left out: {text!r} is a heading"))
    frame = frame.iloc[start:]
    if cells.separator == " ":
        frame = _equal_rows(frame)
    cells.has_header = header is not None
    given = [""] * frame.shape[1] if header is None else head[header, : frame.shape[1]]
    if header is None and len(cells.comment) == len(given):
        given = cells.comment
        cells.notes.append(Note("column names", "taken from the comment above the data"))
    names: dict[str, str] = {}
    for i, name in enumerate(given, 1):
        name = f"{name} (column {i})" if plain(name) in names else name or f"column {i}"
        names[plain(name)] = name
    cells.frame = frame.set_axis(list(names.values()), axis=1)


def _equal_rows(frame: Any) -> Any:
    """Between spaces an empty cell cannot be seen, so a short row cannot be trusted."""
    widths = (frame.to_numpy() != "").sum(axis=1)
    usual = np.bincount(widths).argmax()
    if (odd := np.flatnonzero(widths != usual)).size:
        raise ValueError(
            f"line {frame.index[odd[0]]} has {widths[odd[0]]} cells, but most lines have {usual}. "
            "Write NA for a missing value, and put quotes around text with spaces."
        )
    return frame.iloc[:, :usual]
