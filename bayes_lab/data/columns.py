"""What each column is: measurements, categories, the classes, or none of these."""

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
    """One column of a sheet. Its kind is judged from a thousand cells, evenly spread."""

    def __init__(self, name: str, sheet: Sheet) -> None:
        self.name, self.sheet, self.cells = name, sheet, sheet.frame[name]
        self.spread = self.cells.array[:: 1 + len(self.cells) // 1000]
        sample = _numbers(self.spread)
        self.sample = sample[~np.isnan(sample)]
        self.numeric = 2 * np.isfinite(sample).sum() >= max(1, len(self.sample))
        self.whole = self.numeric and bool(np.all(self.sample == self.sample.round()))

    def values(self, notes: list[Note]) -> Any:
        """As a feature: floats, or a pandas Categorical."""
        if not self.numeric and (self.kinds or 0 < len(self.sample) < 10):
            return self.categories(notes)
        values = _numbers(self.cells.array)
        advice = "Correct it (no units or thousands separators), or write NA to leave the row out"
        self._refuse(np.isinf(values), f"which is not a plain, finite number. {advice}")
        if self.cells.dtype != float:  # 1,234 is refused unless other cells show the decimal mark
            texts = set(self.cells.dropna())
            seen = decimal_marks(texts | set(map(tidy, self.sheet.frame[:100].to_numpy().flat)))
            seen = seen or ({"."} if self.sheet.separator != ";" else set())
            doubts = [t for t in texts if THOUSANDS.fullmatch(tidy(t)) and seen != {tidy(t)[-4]}]
            why = "where the mark could be for decimals or thousands. Add a final 0, or remove it"
            self._refuse(self.cells.isin(doubts).to_numpy(), why)
        rest, last = values[:-1], values[-1]
        stands_out = len(rest) > 3 and 0 < 2 * np.fmax.reduce(rest) < last
        if stands_out and np.isclose(last, np.nansum(rest)):
            raise ValueError(f"line {self.cells.index[-1]} holds totals. Delete it.")
        return values

    def _refuse(self, rows: Any, why: str) -> None:
        if rows.any():
            line, text = self.cells.index[rows.argmax()], tidy(self.cells.iloc[rows.argmax()])
            raise ValueError(f"line {line}, column {self.name!r} holds {text[:40]!r}, {why}.")

    def categories(self, notes: list[Note], literal: Collection[str] = ()) -> Any:
        """A pandas Categorical, with spellings merged. `literal` texts are taken as they are."""
        codes, distinct = pd.factorize(self.cells, use_na_sentinel=False)
        texts, counts = [tidy(cell) for cell in distinct], Counter[str]()
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            counts[text] += count
        spellings = defaultdict(list)  # the commonest comes first
        for text, _ in counts.most_common():
            if text in literal or text not in NO_VALUE or _is_a_name(text, counts):
                exact = text in literal or GENOTYPE.fullmatch(text)
                spellings[text if exact else _spelling(text)].append(text)
        whole = all(_number(group[0]).is_integer() for group in spellings.values())
        names = {t: int(_number(g[0])) if whole else g[0] for g in spellings.values() for t in g}
        merged = [group for group in spellings.values() if len(group) > 1]
        notes += [Note(f"labels {listed(g)}", f"merged as {names[g[0]]!r}") for g in merged]
        return pd.Categorical([names.get(text) for text in texts]).take(codes)

    def labels(self, classes: Mapping[Any, Any] | None, notes: list[Note]) -> Any:
        """As the classes: a pandas Categorical, renamed by `classes` if that is given."""
        if not self.kinds and not 0 < len(self.sample) < 10:
            raise ValueError(f"the class column {self.name!r} {self.why_no_classes()}.")
        y = self.categories(notes, set(map(str, classes or ())))
        for name in y.categories[(np.bincount(y.codes + 1)[1:] == 1) & (len(y) > 10)]:
            if y[0] == name and not self.sheet.header:
                advice = "If that line names the columns, start each name with a letter"
                self._refuse(y == name, f"as no other row does. {advice}")
            why = f"the only row of class {name!r}: is it a typing mistake?"
            notes.append(Note(rows_named(self.cells.index[y == name]), why))
        return y if classes is None else _renamed(y, classes)

    @cached_property
    def kinds(self) -> list[Any]:
        """Its different values, or none if they are too many to be classes."""
        if len(self.spread.unique()) > MAX_CLASSES * (1 if self.numeric else 3):
            return []
        counts = (self.cells if self.cells.dtype == float else self.categories([])).value_counts()
        fractions, rare = self.numeric and not self.whole, self.numeric and counts.min() < 3
        limit = 2 if fractions and rare else 12 if fractions or rare else MAX_CLASSES
        few = len(counts) <= min(limit, max(2, 2 * counts.sum() // 3))
        return sorted(counts.index) if few and 2 * counts.sum() >= len(self.cells) else []

    def why_no_classes(self) -> str:
        if len(self.kinds) == 1:
            return f"has only one class, {tidy(self.kinds[0])!r}"
        return "looks like a measurement" if self.numeric else "is free text, or mostly empty"

    def why_no_feature(self, classes: int) -> str | None:
        if not self.numeric and self.kinds and len(self.sample):
            return None
        if 2 * len(self.sample) < len(self.spread):
            return "mostly empty" if len(self.sample) else "empty"
        if not self.numeric:
            return f"text, such as {tidy(next(filter(None, self.spread)))[:20]!r}"
        if self.whole and self._numbers_the_rows(classes):
            return "numbers the rows; to keep it, choose it with features=[...]"
        return None

    def _numbers_the_rows(self, classes: int) -> bool:
        """Numbering may skip a few rows, and may start again with each class."""
        values = _numbers(self.cells.array[:2000])
        values = values[np.isfinite(values)]
        steps, unheaded = np.diff(values), self.sheet.header and self.name == "column 1"
        if unheaded or ROW_NAME.fullmatch(plain(self.name)):
            return len(set(values)) * classes >= len(values) > 1
        counts_up = np.sum(steps <= 0) < classes and np.sum(steps == 1) >= 0.8 * np.sum(steps > 0)
        return counts_up and (len(values) >= 10 or (len(values) > 3 and values[0] in (0, 1)))


def class_column(columns: list[Column], notes: list[Note], fewest: int = 2) -> Column:
    """The last column, unless it looks less like classes than exactly one other does."""
    last = next((c for c in reversed(columns) if len(c.sample)), columns[-1])
    possible = [column for column in columns if len(column.kinds) >= fewest]
    worded = [c for c in possible if not c.numeric or CLASS_NAME.fullmatch(c.name)]
    evident = [c for c in possible if c in worded or _are_codes(c.kinds)]
    if last in evident or (last in possible and not worded):
        evident = [last]
    hint = f"Columns that could hold the classes: {listed([column.name for column in possible])}"
    if len(evident) != 1:
        advice = f"{hint}. Choose one with label=..."
        advice = advice if possible else "If each class has its own file, use read_class_files."
        raise ValueError(f"the last column, {last.name!r}, {last.why_no_classes()}. {advice}")
    if possible != [last]:
        choice = f". {hint}; choose another with label=..." if possible[1:] else ""
        notes.append(Note(f"column {evident[0].name!r}", f"taken as the classes{choice}"))
    return evident[0]


def _are_codes(values: list[Any]) -> bool:
    return values in ([-1, 1], [*range(len(values))], [*range(1, len(values) + 1)])


def _renamed(y: Any, classes: Mapping[Any, Any]) -> Any:
    new = {_spelling(name): name for name in classes.values() if name is not None}
    new |= {key(code): name for key in (_spelling, str) for code, name in classes.items()}
    keys = [str(code) if str(code) in new else _spelling(code) for code in y.categories]
    if set(keys) - set(new):
        raise ValueError(f"its labels are {listed(y.categories)}, not {listed(classes)}.")
    names = [new[key] for key in keys]
    order = [name for name in dict.fromkeys(classes.values()) if name in set(names) - {None}]
    return pd.Categorical([*names, None], order).take(y.codes)


def _spelling(text: object) -> str:
    """What the spellings of one label share: 'Male.' and 'male', or '1.0' and '1'."""
    return tidy(_number(str(text))) if is_number(str(text)) else plain(text).rstrip(".")


def _is_a_name(word: str, counts: Counter[str]) -> bool:
    """Whether NA or null is a category: it is common, and NA stands among codes like itself."""
    others = [text for text in counts if text not in NO_VALUE]
    common = counts[word] > 1 and 4 * counts[word] * len(counts) >= counts.total()
    alike = all(t.isupper() if word.isupper() else t.islower() for t in others)
    codes = all(1 < len(t) < 6 and t.lower() not in ("yes", "true", "male") for t in others)
    return common and (word == "null" or (alike and codes and word.lower() in ("na", "null")))


def _numbers(cells: Any) -> Any:
    if cells.dtype.kind == "f":
        return np.asarray(cells)
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    return np.array([_number(tidy(cell)) for cell in distinct])[codes]


def _number(text: str) -> float:
    """NaN for a gap, and infinity for anything else that is no usable number."""
    if not is_number(text):
        return np.nan if text in NO_NUMBER else np.inf
    text = plain(text).replace("−", "-").replace(",", ".")
    return float(text) if text.count(".") < 2 else np.inf
