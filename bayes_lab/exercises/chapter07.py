"""Minimum risk."""

import numpy as np

from ..core.inputs import Floats, Integers
from . import causes
from .checker import Function, Number


def minimum_risk(posterior: Floats, loss: Floats) -> Integers:
    return (posterior @ loss.T).argmin(axis=1)


def referral_band(miss: float, alarm: float, cost: float) -> tuple[float, float]:
    even = alarm / (alarm + miss)
    return min(cost / miss, even), max(1 - cost / alarm, even)


ILL = np.array([0.02, 0.15, 0.3, 0.6, 0.85, 0.97])
TWO = np.column_stack([1 - ILL, ILL])
THREE = np.array([[0.5, 0.3, 0.2], [0.9, 0.08, 0.02], [0.2, 0.7, 0.1], [0.1, 0.88, 0.02]])

EXERCISES = [
    Number(
        2 / (2 + 19),
        {
            causes.TRANSPOSED: 20 / (20 + 1),
            "Treating an ill person costs 1, so a miss costs only 19 more.": 2 / 22,
            causes.ODDS: 2 / 19,
        },
        within=0.002,
        probability=True,
    ),
    Function(
        minimum_risk,
        [
            (TWO, np.array([[0, 10], [1, 0]])),
            (THREE, np.array([[0, 2, 9], [1, 0, 9], [1, 1, 0]])),
            (TWO, np.array([[0, 1], [1, 0], [0.2, 0.2]])),
        ],
        {
            causes.TRANSPOSED: lambda p, loss: minimum_risk(p, loss[: p.shape[1]].T),
            "This takes the largest risk. Take the smallest.": lambda p, loss: minimum_risk(
                p, -loss
            ),
            "This takes the largest posterior, and ignores the loss.": lambda p, loss: p.argmax(
                axis=1
            ),
            "Return the row's position, counting from 0.": lambda *case: minimum_risk(*case) + 1,
        },
    ),
    Function(
        referral_band,
        [(10, 1, 0.3), (1, 1, 0.2), (2, 5, 1), (1, 1, 0.7), (10, 1, 0.95)],
        {
            causes.TRANSPOSED: lambda miss, alarm, cost: referral_band(alarm, miss, cost),
            "Referring costs too much here: the band closes.": lambda miss, alarm, cost: (
                cost / miss,
                1 - cost / alarm,
            ),
        },
    ),
]
