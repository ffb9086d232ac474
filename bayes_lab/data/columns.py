"""What each column is: measurements, categories, the classes, or none of these."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .files import THOUSANDS, Sheet, decimal_marks
from .header import CLASS_NAME, NO_NUMBER, NO_VALUE, is_number, plain, tidy
from .table import Note, listed, rows_named

MAX_CLASSES = 100
ROW_NAME = re.compile(r"(.*[ _.])?id|(no|nr)\.?|#|index|row(\.?names?)?|unnamed: 0|序号|编号|学号")
GENOTYPE = re.compile(r"(?i)(([a-z])/?\2)+")  # in AA, Aa and aa, the case is the meaning


class Column:
    """One column of a sheet, which can be had as numbers or as categories."""

    def __init__(self, name: str, sheet: Sheet) -> None:
        self.name, self.sheet, self.cells = name, sheet, sheet.frame[name]
        self.parsed = self.cells.dtype == float
        spread = self.cells.iloc[:: 1 + len(self.cells) // 1000]
        self.sample = [text for text in map(tidy, spread) if text not in NO_NUMBER]
        self.numeric = 2 * sum(map(is_number, self.sample)) >= max(1, len(self.sample))
        self.sparse = 2 * len(self.sample) < len(spread)

    @cached_property
    def texts(self) -> tuple[Any, list[str]]:
        """Each distinct text is looked at once: row i holds `texts[codes[i]]`."""
        codes, distinct = pd.factorize(self.cells, use_na_sentinel=False)
        return codes, [tidy(cell) for cell in distinct]

    def values(self, notes: list[Note]) -> Any:
        """As a feature: floats, or a pandas Categorical."""
        if not self.numeric and (self.kinds or 0 < len(self.sample) < 10):
            return self.categories(notes)
        values = self.cells.to_numpy()
        if not self.parsed:
            codes, texts = self.texts
            values = np.array([_number(text) for text in texts])[codes]
            self._check_thousands()
        why = "is not a plain, finite number. Correct it, or write NA to leave the row out"
        self._refuse(np.isinf(values), f"which {why} (no units or thousands separators)")
        rest, last = values[:-1], values[-1]
        if (
            len(rest) > 3
            and last > 2 * np.fmax.reduce(rest) > 0
            and np.isclose(last, np.nansum(rest))
        ):
            raise ValueError(f"line {self.cells.index[-1]} holds totals of the others. Delete it.")
        return values

    def _check_thousands(self) -> None:
        """Refuse 1,234 and 1.234 unless the rest of the file shows which mark is the decimal."""
        codes, texts = self.texts
        if doubts := [text for text in texts if THOUSANDS.fullmatch(text)]:
            seen = decimal_marks([*texts, *map(str, self.sheet.frame.head(100).to_numpy().flat)])
            seen = seen or ({"."} if self.sheet.separator != ";" else set())
            doubts = [text for text in doubts if seen != {text[-4]}]
            why = "where the mark could be for decimals or thousands. Remove it if for thousands"
            self._refuse(np.isin(texts, doubts)[codes], f"{why}, or else add a final 0")

    def _refuse(self, rows: Any, why: str) -> None:
        if rows.any():
            line, text = self.cells.index[rows.argmax()], tidy(self.cells.iloc[rows.argmax()])
            raise ValueError(f"line {line}, column {self.name!r} holds {text[:40]!r}, {why}.")

    def categories(self, notes: list[Note], literal: Collection[str] = ()) -> Any:
        """A pandas Categorical, with spellings merged. `literal` texts are taken as they are."""
        codes, texts = self.texts
        counts = Counter[str]()
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            counts[text] += count
        spellings = defaultdict(list)  # the commonest comes first
        for text, _ in counts.most_common():
            if text in literal or text not in NO_VALUE or _is_a_name(text, counts):
                exact = text in literal or GENOTYPE.fullmatch(text)
                spellings[text if exact else spelling(text)].append(text)
        whole = all(_number(group[0]).is_integer() for group in spellings.values())
        names = {t: int(_number(g[0])) if whole else g[0] for g in spellings.values() for t in g}
        merged = [group for group in spellings.values() if len(group) > 1]
        notes += [Note(f"labels {listed(g)}", f"merged as {names[g[0]]!r}") for g in merged]
        return pd.Categorical([names.get(text) for text in texts]).take(codes)

    def labels(self, classes: Mapping[Any, Any] | None, notes: list[Note]) -> Any:
        """As the classes: a pandas Categorical, renamed by `classes` if that is given."""
        if not self.kinds and not 0 < len(self.sample) < 10:
            what = "a measurement" if self.numeric else "free text, or is mostly empty"
            raise ValueError(f"the label column {self.name!r} looks like {what}, not like classes.")
        y = self.categories(notes, set(map(str, classes or ())))
        for name, count in zip(y.categories, np.bincount(y.codes + 1)[1:], strict=True):
            if count == 1 and len(y) > 5:
                if y[0] == name and not self.sheet.header:
                    why = "If that line names the columns, start each name with a letter"
                    self._refuse(y == name, f"as no other row does. {why}")
                why = f"the only row of class {name!r}: is it a typing mistake?"
                notes.append(Note(rows_named(self.cells.index[y == name]), why))
        if classes is None:
            return y
        new = {key(c): name for key in (spelling, str) for c, name in classes.items()}
        new = {spelling(name): name for name in classes.values() if name is not None} | new
        keys = [str(c) if str(c) in new else spelling(c) for c in y.categories]
        if set(keys) - set(new):
            raise ValueError(
                f"its labels are {listed(y.categories)}, but classes= names {listed(classes)}."
            )
        names = [new[key] for key in keys]
        order = [
            name for name in dict.fromkeys(classes.values()) if name in names and name is not None
        ]
        return pd.Categorical([*names, None], order).take(y.codes)

    @cached_property
    def kinds(self) -> list[Any]:
        """Its categories, or none if it has too many different values to be classes."""
        if len(set(self.sample)) > 3 * MAX_CLASSES:
            return []
        counts = self.categories([]).value_counts()
        fractions = self.numeric and any(_number(text) % 1 > 0 for text in self.sample)
        rare = self.numeric and counts.min() < 3
        limit = 2 if fractions and rare else 12 if fractions or rare else MAX_CLASSES
        fits = len(counts) <= min(limit, max(2, 2 * counts.sum() // 3))
        return counts.index.tolist() if fits and 2 * counts.sum() >= len(self.cells) else []

    def why_no_feature(self, classes: int) -> str | None:
        if self.sparse:
            return "mostly empty" if self.sample else "empty"
        if not self.numeric:
            return None if self.kinds else f"text, such as {self.sample[0][:20]!r}"
        if not all(_number(text).is_integer() for text in self.sample):
            return None
        values = pd.to_numeric(self.cells, errors="coerce").dropna().to_numpy()
        named = ROW_NAME.fullmatch(plain(self.name)) or (
            self.sheet.header and self.name == "column 1"
        )
        # Numbering may skip a few rows, and may start again with each class.
        steps = np.diff(values)
        counts_up = np.sum(steps <= 0) < classes and np.sum(steps == 1) >= 0.8 * np.sum(steps > 0)
        convincing = len(values) >= 10 or (len(values) > 3 and values[0] in (0, 1))
        if (counts_up and convincing) or (named and len(set(values)) * classes >= len(values) > 1):
            return "numbers the rows; to keep it, choose it with features=[...]"
        return None


def class_column(columns: list[Column], notes: list[Note], fewest: int = 2) -> Column:
    """The last column, unless it looks less like classes than exactly one other does."""

    def is_evident(column: Column) -> bool:
        codes = column.kinds in (
            [-1, 1],
            [*range(len(column.kinds))],
            [*range(1, len(column.kinds) + 1)],
        )
        return codes or not column.numeric or bool(CLASS_NAME.fullmatch(column.name))

    last = [column for column in columns if column.sample or column.kinds or column is columns[0]][
        -1
    ]
    possible = [column for column in columns if len(column.kinds) >= fewest]
    evident = [column for column in possible if is_evident(column)]
    worded = [c for c in evident if not c.numeric or CLASS_NAME.fullmatch(c.name)]
    hint = f"Columns that could hold the classes: {listed([c.name for c in possible])}"
    if last in evident or (last in possible and not worded):
        evident = [last]
    if len(evident) == 1:
        if possible != [last]:
            why = f"taken as the classes. {hint}; choose another with label=..."
            notes.append(Note(f"column {evident[0].name!r}", why if possible[1:] else why[:20]))
        return evident[0]
    why = "looks like a measurement" if last.numeric else "is free text, or mostly empty"
    why = f"has only one class, {last.kinds[0]!r}" if len(last.kinds) == 1 else why
    advice = f"{hint}. Choose one with label=..."
    advice = advice if possible else "If each class has its own file, use read_class_files."
    raise ValueError(f"the last column, {last.name!r}, {why}. {advice}")


def spelling(text: object) -> str:
    """What the spellings of one label share: 'Male.' and 'male', or '1.0' and '1'."""
    return tidy(_number(str(text))) if is_number(str(text)) else plain(text).rstrip(".")


def _is_a_name(word: str, counts: Counter[str]) -> bool:
    """Whether NA or null is a category: it is common, and written as the others are."""
    others = [text for text in counts if text not in NO_VALUE]
    common = counts[word] > 1 and 4 * counts[word] * len(counts) >= counts.total()
    alike = all(t.isupper() if word.isupper() else t.islower() for t in others)
    codes = all(1 < len(t) < 6 and t.lower() not in ("yes", "true", "male") for t in others)
    return common and (word == "null" or (alike and codes and word.lower() in ("na", "null")))


def _number(text: str) -> float:
    """NaN for a gap, and infinity for anything else that is no usable number."""
    if not is_number(text):
        return math.nan if text in NO_NUMBER else math.inf
    text = plain(text).replace("−", "-").replace(",", ".")
    return float(text) if text.count(".") < 2 else math.inf
