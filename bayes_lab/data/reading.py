"""From a learner's files to a Table: which cells are measurements, and which are classes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from .cells import (
    NO_NUMBER,
    NO_VALUE,
    Cells,
    is_number,
    lines_named,
    plain,
    read_cells,
)
from .table import Note, Table

MAX_CLASSES = 100
ROW_NAME = re.compile(r"(.*[ _.])?id|(no|nr)\.?|#|index|row(\.?names?)?|unnamed: 0|序号|编号|学号")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 or 1.234


def read_table(
    path: str | PathLike[str], label: str | None = None, features: Sequence[str] | None = None
) -> Table:
    """Read a CSV, TSV, space-separated or Excel file that has one row for each sample.

    `label` names the column of classes (the last, if left out). `features` names the columns
    of measurements (every column of numbers, if left out). Without a header, the columns are
    "column 1", "column 2", …. Display the result to see what was left out, and why.
    """
    with _opened(path) as (name, cells, columns):
        target = _label_column(columns, label, cells)
        labels, classes = _classes(target, cells.notes)
        chosen = _feature_columns(columns, features, cells, target, len(labels))
        x, keep = _measurements(chosen, cells, target)
        y = np.array(labels)[classes[keep]]
        if lost := [repr(labels[k]) for k in np.setdiff1d(range(len(labels)), classes[keep])]:
            raise ValueError(
                f"every row of class {', '.join(lost)} lacks a value. "
                "Fill the gaps, delete those rows, or choose other columns with features=[...]."
            )
    names = [column.name for column in chosen]
    return Table(x, y, names, labels, name, tuple(cells.notes), cells.has_header)


def read_class_files(
    paths: Mapping[Any, str | PathLike[str]], features: Sequence[str] | None = None
) -> Table:
    """Read one file for each class: `{"male": "MALE.TXT", "female": "FEMALE.TXT"}`.

    The classes keep that order. Columns are matched by name, or without headers by position.
    """
    if not isinstance(paths, Mapping) or len(set(map(str, paths))) < max(2, len(paths)):
        raise ValueError('Give two or more classes a file each: {"male": "M.TXT", "female": ...}.')
    parts, notes = [], list[Note]()
    for path in paths.values():
        with _opened(path) as (name, cells, columns):
            _check_single_comma(columns, cells)
        parts.append((name, cells, columns))
    _share_names(parts, notes)
    blocks, names = [], list[str]()
    for name, cells, columns in parts:
        with _blaming(name):
            chosen = _feature_columns(columns, features, cells)
            names = names or [column.name for column in chosen]
            if {plain(column.name) for column in chosen} != set(map(plain, names)):
                raise ValueError(
                    f"its features are {_listed(chosen)}, but those of {parts[0][0]} are {names}. "
                    "Give the files the same columns, or choose some with features=[...]."
                )
            blocks.append(_measurements([_find(chosen, name) for name in names], cells)[0])
        notes += [Note(f"{name}, {note.what}", note.why) for note in cells.notes]
    whole = all(isinstance(label, int | np.integer) for label in paths)
    labels = tuple(int(label) if whole else str(label) for label in paths)
    y = np.repeat(labels, [len(block) for block in blocks])
    source = ", ".join(name for name, _, _ in parts)
    named = not names[0].startswith("column ")
    return Table(np.vstack(blocks), y, names, labels, source, tuple(notes), named)


class Column:
    """A column of text. Each distinct text is parsed once; row i holds `texts[codes[i]]`."""

    def __init__(self, name: str, cells: Any) -> None:
        self.name, self.lines = name, cells.index.to_numpy()
        self.codes, texts = cells.factorize()
        self.texts: list[str] = [text.strip() for text in texts.tolist()]
        self.values = np.fromiter(map(_number, self.texts), float)[self.codes]
        self.missing = self.where(NO_NUMBER.__contains__)
        self.is_empty = bool(self.missing.all())
        self.is_numeric = bool(2 * np.sum(~np.isnan(self.values)) >= max(1, np.sum(~self.missing)))

    def where(self, test: Callable[[str], object]) -> Any:
        return np.fromiter(map(test, self.texts), bool)[self.codes]

    def place(self, rows: Any) -> str:
        """The first of these rows, for a message."""
        text = self.texts[self.codes[rows.argmax()]][:40]
        return f"line {self.lines[rows.argmax()]}, column {self.name!r} holds {text!r}"


def _number(text: str) -> float:
    """NaN for what is no number, and infinity for a number that cannot be used."""
    try:
        return math.nan if "_" in text else float(text.replace(",", "."))
    except ValueError:
        if not is_number(text):
            return math.nan
    text = normalize("NFKC", text).replace("−", "-").replace(",", ".")
    return float(text) if text.count(".") < 2 else math.inf


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[tuple[str, Cells, list[Column]]]:
    if not isinstance(path, str | PathLike):
        raise ValueError(f'Give a path, such as "people.csv", not a {type(path).__name__}.')
    file = Path(path).expanduser()
    with _blaming(file.name):
        cells = read_cells(file)
        yield file.name, cells, [Column(name, texts) for name, texts in cells.frame.items()]


def _listed(columns: Sequence[Column]) -> str:
    return ", ".join(repr(column.name) for column in columns[:40]) + ", …" * (len(columns) > 40)


def _find(columns: list[Column], name: str) -> Column:
    for column in columns:
        if plain(column.name) == plain(name):
            return column
    raise ValueError(f"there is no column {name!r}. The columns are {_listed(columns)}.")


def _label_column(columns: list[Column], label: str | None, cells: Cells) -> Column:
    filled = [column for column in columns if not column.is_empty] or columns
    target = filled[-1] if label is None else _find(columns, label)
    problem = _why_no_label(target)
    if problem or label is None:
        others = [c for c in filled if c is not target and not _why_no_label(c)]
        hint = f"Columns that could hold the classes: {_listed(others)}. Name one with label=..."
        if problem:
            hint = hint if others else "If each class has its own file, use read_class_files."
            raise ValueError(f"the label column {target.name!r} {problem}. {hint}")
        if others:
            cells.notes.append(Note(f"column {target.name!r}", f"the label, being last. {hint}"))
    alone = np.bincount(target.codes)[target.codes] == 1
    if not cells.has_header and alone[0] and alone.sum() == 1 and len(alone) > 10:
        first = plain(target.texts[0])
        if first not in {*map(plain, target.texts[1:]), *map(plain, NO_VALUE)}:
            raise ValueError(
                f"{target.place(alone)}, as no other row does. Correct it or, "
                "if that line names the columns, start each name with a letter."
            )
    return target


def _why_no_label(column: Column) -> str | None:
    """Why a column does not hold classes, if it does not."""
    known = ~column.where(NO_VALUE.__contains__)
    if 2 * known.sum() < len(known):
        return "is mostly empty" if known.any() else "is empty"
    kind = "a measurement" if column.is_numeric else "free text"
    too_varied = f"looks like {kind}, with too many different values to be classes"
    if len(column.texts) > 10 * MAX_CLASSES:
        return too_varied
    counts = {key: texts.total() for key, texts in _spellings(column).items()}
    if len(counts) == 1:
        return f"has only one class, {next(iter(counts))!r}, and a classifier needs two or more"
    fractions = column.is_numeric and any(_number(text) % 1 > 0 for text in counts)
    rare = column.is_numeric and min(counts.values()) < 3
    limit = 2 if fractions and rare else 12 if fractions or rare else MAX_CLASSES
    return too_varied if len(counts) > min(limit, max(2, 2 * known.sum() // 3)) else None


def _label(text: str) -> int | str:
    value = _number(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else " ".join(text.split())


def _spellings(column: Column) -> dict[str, Counter[str]]:
    """For each class, how often each of its spellings occurs."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text, count in zip(column.texts, np.bincount(column.codes), strict=True):
        if text not in NO_VALUE:
            spellings[plain(_label(text)).rstrip(".")][text] += count
    return spellings


def _classes(column: Column, notes: list[Note]) -> tuple[tuple[Any, ...], Any]:
    """The sorted labels, and each row's position among them (-1 without a label)."""
    spellings = _spellings(column)
    usual = [counts.most_common(1)[0][0] for counts in spellings.values()]
    whole = all(isinstance(_label(text), int) for text in usual)
    names: list[Any] = [_label(text) if whole else " ".join(text.split()) for text in usual]
    labels, position = tuple(sorted(names)), {}
    for name, counts in zip(names, spellings.values(), strict=True):
        position.update(dict.fromkeys(counts, labels.index(name)))
        if len(counts) > 1:
            notes.append(Note(f"labels {', '.join(map(repr, counts))}", f"merged as {name!r}"))
        if counts.total() == 1:
            line = lines_named(column.lines[column.where(counts.__contains__)])
            notes.append(Note(line, f"the only row of class {name!r}: is it a typing mistake?"))
    return labels, np.array([position.get(text, -1) for text in column.texts])[column.codes]


def _feature_columns(
    columns: list[Column],
    features: Sequence[str] | None,
    cells: Cells,
    target: Column | None = None,
    classes: int = 1,
) -> list[Column]:
    others = [column for column in columns if column is not target]
    if features is None:
        reasons = {c: _why_no_feature(c, cells.has_header, classes) for c in others}
        chosen = [column for column in others if not reasons[column]]
    else:
        names = [features] if isinstance(features, str | int) else features
        chosen = [_find(columns, name) for name in names]
        if target in chosen or len(set(chosen)) < len(chosen) or not chosen:
            raise ValueError("features must name one column or more, each once, and not the label.")
        reasons = {column: "not among the features asked for" for column in others}
    left_out = defaultdict(list)
    for column in others:
        if column not in chosen:
            left_out[reasons[column]].append(column)
    notes = [
        Note(f"column{'s' * (len(group) > 1)} {_listed(group)}", f"left out: {why}")
        for why, group in left_out.items()
    ]
    if not chosen:
        raise ValueError("; ".join(["no column of measurements is left", *map(" ".join, notes)]))
    cells.notes += notes
    return chosen


def _why_no_feature(column: Column, has_header: bool, classes: int) -> str | None:
    if column.is_empty:
        return "empty"
    if not column.is_numeric:
        return f"text, such as {column.texts[column.codes[column.missing.argmin()]][:20]!r}"
    if 2 * column.missing.sum() > len(column.missing):
        return "mostly empty"
    values = column.values[np.isfinite(column.values)]
    if len(values) < 2 or (values % 1).any():
        return None
    named = ROW_NAME.fullmatch(plain(column.name)) or (has_header and column.name == "column 1")
    # Numbering may skip a few rows, and may start again with each class.
    steps = np.diff(values)
    counts_up = np.sum(steps <= 0) < classes and np.sum(steps == 1) >= 0.8 * np.sum(steps > 0)
    convincing = len(values) >= 10 or (values[0] in (0, 1) and len(values) > 3)
    if (counts_up and convincing) or (named and len(np.unique(values)) * classes >= len(values)):
        return "numbers the rows (name it in features=[...] if it is a measurement)"
    return None


def _measurements(columns: list[Column], cells: Cells, target: Column | None = None) -> Any:
    """The complete rows as numbers, and which rows those are."""
    for column in columns:
        if (wrong := ~np.isfinite(column.values) & ~column.missing).any():
            raise ValueError(
                f"{column.place(wrong)}, which is not a plain, finite number. Correct it "
                "(no units or thousands separators), or write NA to leave the row out."
            )
    _check_decimal_marks(columns, cells)
    gaps = [(target, target.where(NO_VALUE.__contains__))] if target else []
    keep = np.ones(len(cells.frame), dtype=bool)
    for column, missing in [*gaps, *((column, column.missing) for column in columns)]:
        if (lines := column.lines[missing & keep]).size:
            what = f"1 row (line {lines[0]})" if len(lines) == 1 else lines_named(lines)
            cells.notes.append(Note(what, f"left out: no value for {column.name!r}"))
        keep &= ~missing
    if not keep.any():
        raise ValueError(f"no row has a value in all of {_listed(columns)}. Choose fewer features.")
    if keep[-1]:
        _check_totals(columns)
    return np.column_stack([column.values[keep] for column in columns]), keep


def _check_totals(columns: list[Column]) -> None:
    """A spreadsheet's row of sums would be taken for one enormous sample."""

    def ends_in_sum(values: Any) -> bool:
        above, last = values[:-1][~np.isnan(values[:-1])], values[-1]
        return len(above) > 3 and last > 2 * above.max() > 0 and math.isclose(last, above.sum())

    if any(ends_in_sum(column.values) for column in columns):
        raise ValueError(f"line {columns[0].lines[-1]} holds totals of the rows above. Delete it.")


def _check_decimal_marks(columns: list[Column], cells: Cells) -> None:
    """Refuse 1,234 and 1.234 unless the rest of the file shows which mark is the decimal one."""

    def is_decimal(mark: str) -> bool:
        texts = (text for column in columns for text in column.texts if mark in text)
        return any(not THOUSANDS.fullmatch(text) and text not in NO_NUMBER for text in texts)

    comma, point = is_decimal(","), is_decimal(".")
    doubtful = "" if comma and not point else ","
    if comma or (cells.separator == ";" and not point):
        doubtful += "."
    for column in columns:
        for mark in doubtful:
            if found := {t for t in column.texts if mark in t and THOUSANDS.fullmatch(t)}:
                raise ValueError(
                    f"{column.place(column.where(found.__contains__))}, where {mark!r} could mark "
                    "decimals or thousands. Remove it if it marks thousands; otherwise save the "
                    "file as .xlsx, or as CSV with commas between columns and decimal points."
                )
    if comma:
        cells.notes.append(Note("commas in numbers", "read as decimal marks"))


def _check_single_comma(columns: list[Column], cells: Cells) -> None:
    """Lines such as 183,7 are two whole numbers, or one number with a decimal comma."""
    if cells.separator == "," and len(columns) == 2 and not cells.has_header:
        digits = [all(re.fullmatch(r"-?\d?", text) for text in c.texts) for c in columns]
        if digits[0] != digits[1] and not any("." in text for c in columns for text in c.texts):
            raise ValueError(
                f"the comma on line {columns[0].lines[0]} could be a decimal comma, or separate "
                "two columns. Write decimal points, or add a first line that names both columns."
            )


def _share_names(parts: list[tuple[str, Cells, list[Column]]], notes: list[Note]) -> None:
    """Give files without a header the column names of a file that has them."""

    def filled(columns: list[Column]) -> list[Column]:
        return [column for column in columns if not column.is_empty]

    def is_named(columns: list[Column]) -> bool:
        return any(column.name != f"column {i}" for i, column in enumerate(columns, 1))

    source, _, model = max(parts, key=lambda part: (part[1].has_header, is_named(part[2])))
    names = [column.name for column in filled(model)]
    for name, cells, columns in parts:
        own = [column.name for column in filled(columns)]
        if not cells.has_header and len(own) == len(names) and set(own) != set(names):
            for column, new in zip(filled(columns), names, strict=True):
                column.name = new
            notes.append(Note(f"{name}, column names", f"taken by position from {source}"))
