"""Compare a learner's answer with the right one, and with the usual wrong ones."""

import copy
import dis
import inspect
import linecache
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from ..display import NOT_MATH, as_html

LOOKS = {"not attempted": ("○", "#888888"), "right": ("✓", "#009E73"), "wrong": ("✗", "#D55E00")}


@dataclass(frozen=True, repr=False)
class Verdict:
    status: str  # "not attempted", "right" or "wrong"
    headline: str
    details: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return "\n".join([self.headline, *(f"{k}: {v}" for k, v in self.details.items())])

    def _repr_html_(self) -> str:
        mark, colour = LOOKS[self.status]
        lines = [f"<b>{mark} {as_html(self.headline)}</b>"]
        lines += [f"<b>{name}:</b> {as_html(text)}" for name, text in self.details.items()]
        style = f"border-left:4px solid {colour};padding:0.3em 0.8em"
        return f'<div class="{NOT_MATH}" style="{style}">{"<br>".join(lines)}</div>'


BLANK = Verdict(
    "not attempted", "Not attempted yet. Replace the three dots, and run the cell again."
)
RIGHT = Verdict("right", "Right.")


class Exercise(Protocol):
    def check(self, answer: Any) -> Verdict: ...


@dataclass(frozen=True)
class Number:
    """An answer worked out on paper. `mistakes` maps each likely cause to the number it gives."""

    right: float
    mistakes: Mapping[str, float]
    within: float = 0.005
    probability: bool = False  # if so, a percentage will do

    def check(self, answer: Any) -> Verdict:
        if answer is ... or answer is None:
            return BLANK
        try:
            number = self._read(answer)
        except (TypeError, ValueError):
            return Verdict("wrong", "The answer should be one number.", {"You gave": show(answer)})
        if abs(number - self.right) <= self.within:
            return RIGHT
        causes = [cause for cause, n in self.mistakes.items() if abs(number - n) <= self.within]
        return wrong({}, number, self.right, causes)

    def _read(self, answer: Any) -> float:
        percent = isinstance(answer, str) and answer.strip().endswith("%")
        number = np.asarray(answer.strip(" %") if percent else answer, dtype=float).item()
        return number / 100 if percent or (self.probability and number > 1) else number


@dataclass(frozen=True)
class Function:
    """A function, tried on each of `cases`. `mistakes` maps each likely cause to its code.

    Where many results are right, `essence(result, *case)` reduces them all to the same thing.
    """

    right: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[str, Any]
    essence: Callable[..., Any] = lambda result, *case: result
    within: float = 1e-9  # beyond a relative error of 1e-6

    def check(self, answer: Any) -> Verdict:
        if answer is ... or does_nothing(answer):
            return BLANK
        if not callable(answer):
            return Verdict("wrong", "Pass the function itself, without brackets after its name.")
        for case in self.cases:
            given = {"Input": self._describe(case)}
            try:
                result = answer(*copy.deepcopy(case))
            except NotImplementedError:
                return BLANK
            except Exception as error:
                return Verdict("wrong", "Your code raised an error.", given | locate(error))
            if unfilled(result):
                return BLANK
            if verdict := self.fault(answer, result, case, given):
                return verdict
        return Verdict("right", f"Right, on all {len(self.cases)} inputs.")

    def fault(
        self, answer: Any, result: Any, case: tuple[Any, ...], given: dict[str, str]
    ) -> Verdict | None:
        """What is wrong with the result for this case, if anything."""
        expected = self.right(*case)
        if self._agree(result, expected, case):
            return None
        with np.errstate(all="ignore"):  # some of the mistakes divide 0 by 0
            causes = [c for c, f in self.mistakes.items() if self._agree(result, f(*case), case)]
            if len(causes) > 1:  # two mistakes can coincide on one input, so try the others
                causes.sort(key=lambda cause: -self._likeness(answer, self.mistakes[cause]))
        return wrong(given, result, expected, causes)

    def _likeness(self, answer: Any, mistake: Any) -> int:
        count = 0
        for case in self.cases:
            with suppress(Exception):  # an input on which it fails is simply no match
                count += self._agree(answer(*copy.deepcopy(case)), mistake(*case), case)
        return count

    def _agree(self, result: Any, other: Any, case: tuple[Any, ...]) -> bool:
        try:
            return same(self.essence(result, *case), self.essence(other, *case), self.within)
        except (TypeError, ValueError, IndexError):  # it is not even the right kind of thing
            return False

    def _describe(self, case: tuple[Any, ...]) -> str:
        names = inspect.signature(self.right).parameters
        return ", ".join(
            f"{name} = {show(value)}" for name, value in zip(names, case, strict=False)
        )


def same(result: Any, expected: Any, within: float) -> bool:
    """Equal numbers, in whatever container. Axes of length 1 do not count."""
    if isinstance(expected, tuple):
        parts = list(result.values() if isinstance(result, Mapping) else result)
        return len(parts) == len(expected) and all(
            map(same, parts, expected, [within] * len(parts))
        )
    got, wanted = (np.asarray(v, dtype=float).squeeze() for v in (result, expected))
    close = got.shape == wanted.shape and np.allclose(got, wanted, 1e-6, within, equal_nan=True)
    return result is not None and close


def wrong(given: dict[str, str], result: Any, expected: Any, causes: list[str]) -> Verdict:
    details = given | {"You got": show(result), "It should be": show(expected)}
    arrays = isinstance(result, np.ndarray) and isinstance(expected, np.ndarray)
    if result is None:
        causes = ["The function has no return statement."]
    elif arrays and result.squeeze().shape != expected.squeeze().shape:
        causes.append(f"The shape is {result.shape}, and should be {expected.shape}.")
    return Verdict("wrong", "Not yet.", details | ({"Likely cause": causes[0]} if causes else {}))


def locate(error: Exception) -> dict[str, str]:
    """The error, and the last line of the learner's own code that led to it."""
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    details = {"Error": f"{type(error).__name__}: {error}"}
    if frames:
        frame, number = [(f, n) for f, n in frames if f.f_globals is frames[0][0].f_globals][-1]
        source = linecache.getline(frame.f_code.co_filename, number).strip()
        details[f"Line {number}"] = f"{source}  (in {frame.f_code.co_name})"
    return details


def unfilled(result: Any) -> bool:
    return result is ... or (isinstance(result, tuple) and any(part is ... for part in result))


def does_nothing(function: Any) -> bool:
    """Whether the body is only `pass`, `...` or a docstring."""
    if not inspect.isfunction(function):
        return False
    steps = [s for s in dis.get_instructions(function) if s.opname not in ("RESUME", "NOP")]
    return all(s.opname.endswith(("_CONST", "RETURN_VALUE")) and s.argval is None for s in steps)


def show(value: Any) -> str:
    """A value on one short line."""
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))})"
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        return " ".join(repr(value).split())[:200]
    style: Any = {"float_kind": "{:.6g}".format}
    return " ".join(np.array2string(array, separator=", ", threshold=24, formatter=style).split())
