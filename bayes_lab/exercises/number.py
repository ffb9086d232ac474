"""An exercise whose answer is one number, worked out on paper."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from numbers import Integral
from typing import Any

from . import messages
from .compare import as_numbers
from .verdict import BLANK, Verdict, listed_mistakes, show, wrong

ROOM = 0.005  # the most that rounding to three significant figures changes a number
NEARBY = 0.04
NOISE = 1e-9  # of floating-point arithmetic

# A decimal, then perhaps a denominator, then perhaps a percent sign. JavaScript reads it alike.
DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
TYPED = rf"^\s*([-+]?{DECIMAL})\s*(?:/\s*({DECIMAL})\s*)?(%)?\s*$"
READING: dict[str, Any] = {
    "normalize": "NFKC",
    "replace": {"−": "-", "。": "."},
    "pattern": TYPED,
    "percent": 100,
}


class Number:
    """The answer is `right`. `mistakes` maps each likely cause to the number that it gives.

    An answer may be off by `within`. By default that is 0.5%, or nothing if `right` is an int, and
    a number below 1 may be rounded to two significant figures. If the answer is a `probability`,
    15.5 is taken for 15.5%. No verdict gives the right number away.

    >>> Number(0.125, {"The prior is forgotten.": 0.35}).check("35%")
    Not yet.
    You got: 0.35
    Likely cause: The prior is forgotten.
    """

    def __init__(
        self,
        right: float,
        mistakes: Mapping[str, float] | None = None,
        within: float | None = None,
        probability: bool = False,
    ) -> None:
        self.right = finite(right, "The right answer")
        self.mistakes = {
            cause: finite(number, f"The mistake {cause!r}")
            for cause, number in listed_mistakes(mistakes).items()
        }
        if within is not None and finite(within, "within") < 0:
            raise ValueError(f"within cannot be negative, but it is {within}.")
        self.within = 0 if within is None and isinstance(right, Integral) else within
        self.probability = probability
        if probability and not 0 <= self.right <= 1:
            raise ValueError(f"A probability lies between 0 and 1, but this one is {right}.")
        self._require_distinct()

    def __repr__(self) -> str:
        return "An exercise whose answer is a number. Try yours with check(exercise, answer)."

    def check(self, answer: Any) -> Verdict:
        if answer is ... or answer is None or (isinstance(answer, str) and not answer.strip()):
            return BLANK
        data, number = self.as_data(), read(answer)
        if number is None:
            return Verdict(**data["unreadable"] | {"details": {messages.GOT: show(answer)}})
        found = (i["verdict"] for i in data["intervals"] if i["low"] <= number <= i["high"])
        verdict = next(found, data["otherwise"])
        if verdict["status"] == "wrong":
            verdict["details"] = {messages.GOT: show(number)} | verdict["details"]
        return Verdict(**verdict)

    def as_data(self) -> dict[str, Any]:
        """The whole exercise, fit for JSON. The first interval to hold a number is its verdict."""
        intervals = list(self._intervals())
        if self.probability:  # a number above 1 can only be a percentage
            intervals += [(100 * a, 100 * b, verdict) for a, b, verdict in intervals if a > 0.01]
        return {
            "reading": READING,
            "intervals": [{"low": a, "high": b, "verdict": asdict(v)} for a, b, v in intervals],
            "otherwise": asdict(wrong({messages.CLUE: messages.NUDGE})),
            "unreadable": asdict(Verdict("wrong", messages.NOT_A_NUMBER)),
            "blank": asdict(BLANK),
        }

    def _intervals(self) -> Iterator[tuple[float, float, Verdict]]:
        verdicts = {self.right: Verdict("right", messages.RIGHT)}
        verdicts |= {n: wrong({messages.CAUSE: cause}) for cause, n in self.mistakes.items()}
        for number, verdict in verdicts.items():
            yield *around(number, self._room(number, verdicts)), verdict
        if self.within is None:
            # Only the rounded number itself: for 0.155 this lets in 0.16, and not 0.158.
            for number, verdict in verdicts.items():
                others = [roundings(n) for n in self.mistakes.values() if n != number]
                shared = set().union(*others) if number != self.right else set()
                for short in sorted(roundings(number) - shared):
                    yield *around(short, 0), verdict
        if self.within != 0:
            yield (
                *around(self.right, NEARBY * abs(self.right)),
                wrong({messages.CLUE: messages.NEAR}),
            )

    def _room(self, number: float, known: Mapping[float, Verdict]) -> float:
        """How far from `number` its verdict reaches."""
        if number == self.right and self.within:
            return self.within
        room = ROOM * abs(number) if self.within is None else self.within
        halfway = (abs(number - other) / 2 for other in known if other != number)
        return min([room if number else max(room, NOISE), *halfway])

    def _require_distinct(self) -> None:
        low, high = around(self.right, self.within or 0)
        for cause, number in self.mistakes.items():
            if low <= number <= high:
                raise ValueError(f"The mistake {cause!r} gives {number:g}, which counts as right.")
            if list(self.mistakes.values()).count(number) > 1:
                raise ValueError(f"Two mistakes give {number:g}. Name both in one cause.")


def around(number: float, room: float) -> tuple[float, float]:
    room += min(NOISE * abs(number), 1e-3 + 4 * math.ulp(number))  # a count is never off by one
    return number - room, number + room


def roundings(number: float) -> set[float]:
    """A number below 1 to two significant figures. A tie, such as 0.125, may go either way."""
    return {float(f"{end:.2g}") for end in around(number, 0)} if abs(number) < 1 else set()


def read(answer: Any) -> float | None:
    """The one finite number that `answer` holds or spells, if there is one.

    >>> read("1/8"), read("12.5 %"), read([0.125]), read("0,125")
    (0.125, 0.125, 0.125, None)
    """
    array = as_numbers(parse(answer) if isinstance(answer, str) else answer)
    if array is None or array.size != 1 or array.dtype.kind not in "iuf":
        return None
    return float(array.item()) if math.isfinite(array.item()) else None


def parse(text: str) -> float | None:
    text = unicodedata.normalize(READING["normalize"], text)
    parts = re.match(READING["pattern"], text.translate(str.maketrans(READING["replace"])))
    if not parts or float(parts[2] or 1) == 0:
        return None
    return float(parts[1]) / float(parts[2] or 1) / (READING["percent"] if parts[3] else 1)


def finite(value: Any, what: str) -> float:
    if isinstance(value, str) or (number := read(value)) is None:
        raise ValueError(f"{what} should be one finite number, but it is {show(value)}.")
    return number
