"""What one column holds: measurements, categories, row numbers or free text."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._inputs.names import folded, listed
from .cells import NO_VALUE, THOUSANDS, as_number, is_number, tidy
from .layout import Layout
from .table import Note

MAX_CLASSES = 100
ROW_NAME = re.compile(r"(.*[ _.])?id|(no|nr)\.?|#|index|row(\.?names?)?|unnamed: 0|序号|编号|学号")
GENOTYPE = re.compile(r"(?i)(([a-z])/?\2)+")  # in AA, Aa and aa, the case is the meaning
CODE = re.compile(r"(?!yes|true|male).{2,5}")  # short, and no answer beside which NA is a gap


class Column:
    """A column of a file. Its kind is judged from a thousand cells, evenly spread."""

    def __init__(self, name: str, cells: Any, layout: Layout) -> None:
        self.name, self.cells, self.layout = name, cells, layout
        self.spread = cells.array[:: 1 + len(cells) // 1000]
        numbers = _numbers(self.spread)
        self.sample = numbers[~np.isnan(numbers)]  # without the gaps
        self.numeric = 2 * np.isfinite(self.sample).sum() >= max(1, len(self.sample))
        self.whole = self.numeric and bool(np.all(self.sample == self.sample.round()))

    @cached_property
    def kinds(self) -> list[Any]:
        """Its different values, or none if they are too many to be classes."""
        if len(self.spread.unique()) > MAX_CLASSES * (1 if self.numeric else 3):
            return []
        counts = (self.cells if self.cells.dtype == float else self.categories([])).value_counts()
        # Numbers look more like a measurement if they have fractions, and if some are rare.
        signs = sum([not self.whole, counts.min() < 3]) if self.numeric else 0
        limit = min([MAX_CLASSES, 12, 2][signs], max(2, 2 * counts.sum() // 3))
        mostly_filled = 2 * counts.sum() >= len(self.cells)
        return sorted(counts.index) if len(counts) <= limit and mostly_filled else []

    @property
    def may_be_categories(self) -> bool:
        return bool(self.kinds) or 0 < len(self.sample) < 10  # in a few rows, nothing need recur

    def values(self, notes: list[Note]) -> Any:
        """As a feature: floats, or a pandas Categorical."""
        if not self.numeric and self.may_be_categories:
            return self.categories(notes)
        values = _numbers(self.cells.array)
        advice = "Correct it (no units or thousands separators), or write NA to leave the row out"
        self.refuse(np.isinf(values), f"which is not a plain, finite number. {advice}")
        texts = [] if self.cells.dtype == float else list(self.cells.dropna().unique())
        if marked := [text for text in texts if THOUSANDS.fullmatch(text.strip())]:
            decimal = self.layout.decimal_mark(texts)
            doubts = self.cells.isin([text for text in marked if text.strip()[-4] != decimal])
            why = "where the mark could be for decimals or thousands. Add a final 0, or remove it"
            self.refuse(doubts, why)
        return values

    def categories(self, notes: list[Note], literal: Collection[str] = ()) -> Any:
        """A pandas Categorical, with spellings merged. `literal` texts are taken as they are."""
        codes, distinct = pd.factorize(self.cells, use_na_sentinel=False)
        texts, counts = [tidy(cell) for cell in distinct], Counter[str]()
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            counts[text] += count
        spellings = defaultdict[Any, list[str]](list)  # the commonest comes first
        for text, _ in counts.most_common():
            if text in literal or GENOTYPE.fullmatch(text):
                spellings[text].append(text)
            elif text not in NO_VALUE or _is_a_name(text, counts):
                spellings[_spelling(text)].append(text)
        whole = all(as_number(usual).is_integer() for usual, *_ in spellings.values())
        names: dict[str, Any] = {}
        for group in spellings.values():
            names |= dict.fromkeys(group, int(as_number(group[0])) if whole else group[0])
            if len(group) > 1:
                notes.append(Note(f"labels {listed(group)}", f"merged as {names[group[0]]!r}"))
        return pd.Categorical([names.get(text) for text in texts]).take(codes)

    def refuse(self, rows: Any, why: str) -> None:
        """Name the first of these rows, if there is one."""
        if rows.any():
            line, text = self.cells.index[rows.argmax()], tidy(self.cells.iloc[rows.argmax()])
            raise ValueError(f"line {line}, column {self.name!r} holds {text[:40]!r}, {why}.")

    def why_no_classes(self) -> str:
        if len(self.kinds) == 1:
            return f"has only one class, {tidy(self.kinds[0])!r}"
        return "looks like a measurement" if self.numeric else "is free text, or mostly empty"

    def why_no_feature(self, classes: int) -> str | None:
        if 2 * len(self.sample) < len(self.spread):
            return "mostly empty" if len(self.sample) else "empty"
        if not self.numeric and not self.kinds:
            return f"text, such as {tidy(next(filter(None, self.spread)))[:20]!r}"
        if self.whole and self._numbers_the_rows(classes):
            return "numbers the rows; to keep it, choose it with features=[...]"
        return None

    def _numbers_the_rows(self, classes: int) -> bool:
        """Numbering may skip a few rows, and may start again with each class."""
        values = _numbers(self.cells.array[:2000])
        values = values[np.isfinite(values)]
        steps, unheaded = np.diff(values), self.layout.header and self.name == "column 1"
        if unheaded or ROW_NAME.fullmatch(folded(self.name)):
            return len(set(values)) * classes >= len(values) > 1
        counts_up = np.sum(steps <= 0) < classes and np.sum(steps == 1) >= 0.8 * np.sum(steps > 0)
        return counts_up and (len(values) >= 10 or (len(values) > 3 and values[0] in (0, 1)))


def _spelling(text: str) -> float | str:
    """What the spellings of one label share: 'Male.' and 'male', or '1.0' and '1'."""
    return as_number(text) if is_number(text) else folded(text).rstrip(".")


def _is_a_name(word: str, counts: Counter[str]) -> bool:
    """Whether null or NA is a category: it is common, and NA stands among codes like EU."""
    common = counts[word] > 1 and 4 * counts[word] * len(counts) >= counts.total()
    others = (text for text in counts if text not in NO_VALUE)
    codes = all(CODE.fullmatch(folded(t)) and t.isupper() == word.isupper() for t in others)
    return common and (word == "null" or (codes and word in ("NA", "na", "NULL")))


def _numbers(cells: Any) -> Any:
    if cells.dtype.kind == "f":
        return np.asarray(cells)
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    return np.array([as_number(tidy(cell)) for cell in distinct])[codes]
