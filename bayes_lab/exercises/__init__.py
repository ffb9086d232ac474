"""Exercises that answer back. Each chapter's module lists its exercises in `EXERCISES`."""

import re
from importlib import import_module
from typing import Any

from .checker import Exercise, Verdict


def check(number: str, answer: Any) -> Verdict:
    """Say whether `answer`, a number or a function, solves this exercise, and if not, why not.

    >>> check("2.1", ...).status
    'not attempted'
    """
    return find(number).check(answer)


def find(number: str) -> Exercise:
    if parts := re.fullmatch(r"([1-9]|1[0-2])\.([1-9])", str(number)):
        listed = import_module(f"{__name__}.chapter{int(parts[1]):02}").EXERCISES
        if int(parts[2]) <= len(listed):
            return listed[int(parts[2]) - 1]
    raise ValueError(f'There is no exercise {number!r}. Give its number, as in check("2.1", …).')
