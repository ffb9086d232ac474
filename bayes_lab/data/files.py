"""From a text file or a workbook to a DataFrame, whose index holds the file's line numbers."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit
from python_calamine import CalamineError, load_workbook

from .header import NO_NUMBER, find_header, is_number, plain, tidy
from .table import Note, rows_named

MAX_BYTES, MAX_COLUMNS = 200_000_000, 5000
SAMPLE = 100  # lines that decide the separator and the header
COMMENT = re.compile(rb"\n[ \t]*((?:[#%](?![,;]|N/A|DIV/0!|VALUE!|NUM!|REF!)|```).*)")
# What the wrong separator leaves in a cell: two numbers, or the right separator.
TORN = re.compile(r"[-+\d.,eE]*\d[\s;][-+\d.,eE\s;]+|.*[,;]")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 or 1.234


class Sheet(NamedTuple):
    """Columns that pandas read as floats, and the others as text."""

    frame: Any
    notes: list[Note]
    header: bool
    separator: str | None = None


def read_sheet(path: Path, encoding: str | None = None) -> Sheet:
    _check_size(path.stat().st_size)
    data = path.read_bytes()
    if data.startswith((b"MATLAB 5", b"MATLAB 7")):
        raise ValueError("this is a MATLAB .mat file. Open it with scipy.io.loadmat.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(data)
    if re.search(rb"(?im)^@attribute\s", data[:100_000]):
        raise ValueError("this is an ARFF file. Open it with scipy.io.arff.loadarff.")
    tried = ["utf-8", "gb2312", "cp1252"]
    data = data.decode(encoding).encode() if encoding else data
    text = UnicodeDammit(data or b" ", user_encodings=tried)
    found = text.original_encoding
    data = b"\n" + (text.markup if found == "utf-8" else str(text.unicode_markup).encode())
    del text  # a large file is held once
    if b"\0" in data:
        raise ValueError("this is not plain text. Save it as CSV or .xlsx, or set encoding=...")
    sheet = _text(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data)
    if found in tried[1:]:
        sheet.notes.append(Note("the text", f"read as {found}; if it looks odd, set encoding=..."))
    return sheet


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it holds {size / 1e6:.1f} MB, and the limit is 200 MB. Save fewer rows.")


def _workbook(data: bytes) -> Sheet:
    """The first sheet that has a column of numbers or, failing that, the largest."""
    try:
        if data.startswith(b"PK"):
            _check_size(sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
        file = load_workbook(io.BytesIO(data))
        sheets = [file.get_sheet_by_name(n, load_merged_cells=False) for n in file.sheet_names]
    except (BadZipFile, CalamineError):
        raise ValueError("this workbook is damaged or locked. Save it as .xlsx or CSV.") from None
    book = {s.name: pd.DataFrame(s.to_python(skip_empty_area=False), dtype=object) for s in sheets}
    book = {name: cells.set_axis(cells.index + 1).map(tidy) for name, cells in book.items()}
    book = {name: cells[(cells != "").any(axis=1)] for name, cells in book.items() if cells.size}
    if not book:
        raise ValueError("the workbook is empty.")
    numeric = (name for name in book if book[name].head(SAMPLE).map(is_number).sum().max() > 1)
    name = next(numeric, max(book, key=lambda name: book[name].size))
    notes = [Note(f"sheet {n!r}", f"left out: {name!r} was read") for n in book if n != name]
    names, start = _headings(book[name].head(SAMPLE), notes)
    return Sheet(_named(book[name].loc[start:], names), notes, bool(names))


def _text(data: bytes) -> Sheet:
    """`data` is UTF-8 that begins with a line break, so that line 1 is at position 1."""
    data, comment, notes = _without_comments(data)
    filled = ((n, line) for n, line in enumerate(io.BytesIO(data)) if line.strip(b" \t,;\n"))
    lines = {n: line.decode().strip("\n") for n, line in islice(filled, SAMPLE)}
    if sum(map(len, lines.values())) > 100_000:  # a wide table shows its form in fewer lines
        lines = dict(islice(lines.items(), 15))
    if not lines:
        raise ValueError("the file is empty: it has no rows of data.")
    separator = max("\t;| ,", key=lambda mark: _clean_cuts(lines.values(), mark))
    rows = [_split(line, separator) for line in lines.values()]
    width = mode([len(row) for row in rows if any(map(is_number, row))] or map(len, rows))
    if (widest := max(map(len, rows))) > MAX_COLUMNS:
        raise ValueError(f"it has {widest} columns, and the limit is {MAX_COLUMNS}.")
    if len(rows) > 1 and len(rows[0]) + 1 == len(rows[1]) == width:
        quoted = all(line.startswith('"') for line in islice(lines.values(), 2))
        if (quoted or rows[1][0] == "1") and not any(map(is_number, rows[0])):
            rows[0].insert(0, "")  # R's write.table gives its row names no heading
    head = pd.DataFrame(
        [row + [""] * (widest - len(row)) for row in rows], list(lines), dtype=object
    )
    names, start = _headings(head, notes, separator == " ")
    width = max([width, *(i for i, name in enumerate(names, 1) if name)])
    frame = _parse(data, head.loc[start:].iloc[:, :width], separator, notes)
    # Unless spaces separate the columns, "% fat" and "# of legs" are whole names.
    hinted = _split(re.sub("^[#%]+" if separator == " " else "^#+(?! of)", "", comment), separator)
    if not names and comment and len(hinted) == width:
        notes.append(Note("column names", "taken from the comment above the data"))
        return Sheet(_named(frame, hinted), notes, False, separator)
    return Sheet(_named(frame, names), notes, bool(names), separator)


def _without_comments(data: bytes) -> tuple[bytes, str, list[Note]]:
    """The text with its comments blanked, the last comment above the data, and a note."""
    pieces = COMMENT.split(data) if any(mark in data for mark in b"#%`") else [data]
    if len(pieces) == 1:
        return data, "", []
    lines = np.cumsum([piece.count(b"\n") + 1 for piece in pieces[:-1:2]])
    leading = next((i for i, piece in enumerate(pieces[::2]) if piece.strip()), 0)
    above = pieces[2 * leading - 1].decode() if leading else ""
    return b"\n".join(pieces[::2]), above, [Note(rows_named(lines), "left out: a comment")]


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return [tidy(c) for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _clean_cuts(lines: Iterable[str], separator: str) -> tuple[int, int]:
    """How many lines it cuts cleanly into equally many cells: with numbers, and in all."""

    def is_torn(cell: str) -> bool:
        stray = separator == " " and re.search("[,;]", cell) and not is_number(cell)
        return bool(stray or TORN.fullmatch(cell))

    rows = [_split(line[:1000], separator)[:20] for line in lines]
    rows = [row for row in rows if not any(is_torn(cell[:50]) for cell in row)]
    rows = [row for row in rows if len(row) > 1 or (is_number(row[0]) and "," not in row[0])]
    numeric = Counter(len(row) for row in rows if any(map(is_number, row)))
    return max(numeric.values(), default=0), max(Counter(map(len, rows)).values(), default=0)


def _headings(head: Any, notes: list[Note], spaced: bool = False) -> tuple[list[str], int]:
    """The names in the header, if there is one, and the line on which the data begin."""
    header, start = find_header(head.to_numpy(dtype=object), spaced)
    if start == len(head):
        raise ValueError("there are no rows of data below the header.")
    for i in sorted(set(range(start)) - {header}):
        text = " ".join(head.iloc[i]).strip()[:40]
        notes.append(Note(f"line {head.index[i]}", f"left out: {text!r} is a heading"))
    return [] if header is None else list(head.iloc[header]), head.index[start]


def _named(frame: Any, given: list[str]) -> Any:
    names: dict[str, str] = {}
    for i, name in enumerate((given or [""] * frame.shape[1])[: frame.shape[1]], 1):
        name = f"{name} (column {i})" if plain(name) in names else name or f"column {i}"
        names[plain(name)] = name
    return frame.set_axis(list(names.values()), axis=1)


def _parse(data: bytes, head: Any, separator: str, notes: list[Note]) -> Any:
    """Let pandas convert the columns that begin with numbers. If it cannot, keep all as text."""
    start, mark = head.index[0], separator.encode()
    # A first row of our own fixes the width: pandas would take surplus cells for an index.
    offset = sum(map(len, islice(io.BytesIO(data), start)))
    data = mark.join([b"NA"] * head.shape[1]) + memoryview(data)[offset - 1 :]
    if separator == "\t" and b" " in data:  # lines that were typed with spaces for tabs
        untabbed = rb"\n *+(?:\S++ ++){%d}\S++ *+(?![^\n])" % (head.shape[1] - 1)
        data = re.sub(untabbed, lambda line: b"\n" + b"\t".join(line[0].split()), data)
    cells = dict(enumerate(map(set, head.to_numpy().T)))
    known = {c: texts - NO_NUMBER for c, texts in cells.items()}
    numeric = [c for c, texts in known.items() if texts and all(map(is_number, texts))]
    marks = decimal_marks(set().union(*(known[c] for c in numeric)))
    options: dict[str, Any] = {
        "dtype": {c: object if len(cells[c]) > 50 else "category" for c in cells},
        "na_values": dict.fromkeys(numeric, NO_NUMBER),
        "decimal": "," if "," in marks or (separator == ";" and not marks) else ".",
    }
    options["dtype"] |= dict.fromkeys(numeric, float)
    with suppress(ValueError):
        return _read_csv(data, start, separator, notes, **options)
    data = b"\n".join(line.rstrip(b" \t" + mark) for line in data.split(b"\n"))
    return _read_csv(data, start, separator, notes, dtype=object)


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that these numbers show to be decimal ones, as 1,5 does and 1,500 does not."""
    clear = (text for text in texts if is_number(text) and not THOUSANDS.fullmatch(text))
    return {mark for text in clear for mark in ",." if mark in text}


def _read_csv(data: bytes, start: int, separator: str, notes: list[Note], **options: Any) -> Any:
    options |= {"header": None, "keep_default_na": False, "skip_blank_lines": False}
    options |= {"sep": r"\s+" if separator == " " else separator, "skipinitialspace": True}
    try:
        frame = pd.read_csv(io.BytesIO(data), **options).iloc[1:]
    except pd.errors.ParserError as error:
        raise ValueError(_explain(str(error), start)) from None
    frame.index += start - 1
    if b'"' in data and data.count(b"\n", 0, -1) > len(frame):
        breaks = sum(frame[c].astype(str).str.count("\n").fillna(0).to_numpy(int) for c in frame)
        frame.index += np.cumsum(breaks) - breaks
        notes.append(Note(rows_named(frame.index[breaks > 0]), "quoted text spans several lines"))
    short = frame[frame.iloc[:, -1].isna() | frame.iloc[:, -1].eq("")]
    cells = (short.notna() & short.ne("")).sum(axis=1)
    if separator == " " and cells.any():  # between spaces, an empty cell cannot be seen
        line = (cells > 0).idxmax()
        raise ValueError(f"line {line} has {cells[line]} cells, too few. Write NA in each gap.")
    return frame if cells.all() else frame.drop(cells.index[cells == 0])


def _explain(error: str, start: int) -> str:
    """A pandas parser error, with the file's own line number."""
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", error):
        return (
            f"line {int(found[2]) + start - 2} has {found[3]} cells, but the table has {found[1]} "
            "columns. Look for a stray separator, and put quotes around text that contains one."
        )
    if found := re.search(r"inside string starting at row (\d+)", error):
        return f"a quotation mark on line {int(found[1]) + start - 1} is never closed."
    return f"this cannot be read as a table ({error})."
