"""Minimum risk."""

import numpy as np
from numpy import ndarray

from . import causes
from .function import Function
from .number import Number


def minimum_risk(posterior: ndarray, loss: ndarray) -> ndarray:
    return (posterior @ loss.T).argmin(axis=1)


def referral_band(miss: float, alarm: float, cost: float) -> tuple[float, float]:
    even = alarm / (alarm + miss)
    return min(cost / miss, even), max(1 - cost / alarm, even)


ILL = np.array([0.02, 0.15, 0.3, 0.6, 0.85, 0.97])
TWO = np.column_stack([1 - ILL, ILL])
THREE = np.array([[0.5, 0.3, 0.2], [0.9, 0.08, 0.02], [0.2, 0.7, 0.1], [0.1, 0.88, 0.02]])
RANDOM = np.random.default_rng(7)

EXERCISES = [
    Number(
        2 / (2 + 19),
        {
            causes.TRANSPOSED: 20 / (20 + 1),
            "This is a threshold on the probability of being healthy.": 19 / 21,
            "Treating an ill person costs 1, so a miss costs only 19 more.": 2 / 22,
            causes.ODDS: 2 / 19,
            "This is 2/20, the ratio of two costs, or else it has too few decimals.": 2 / 20,
            "A half is the threshold only when the two mistakes cost the same.": 0.5,
        },
        probability=True,
    ),
    Function(
        minimum_risk,
        [
            (TWO, np.array([[0, 10], [1, 0]])),
            (THREE, np.array([[0, 2, 9], [1, 0, 9], [1, 1, 0]])),
            (TWO, np.array([[0, 1], [1, 0], [0.2, 0.2]])),
            (
                RANDOM.dirichlet(np.ones(3) / 2, 60),
                np.array([[1, 6, 9], [4, 0.5, 7], [8, 5, 2], [3, 4, 4.5]]),
            ),
        ],
        {
            causes.TRANSPOSED: lambda p, loss: minimum_risk(p, loss.T),
            causes.LARGEST_RISK: lambda p, loss: minimum_risk(p, -loss),
            causes.NO_LOSS: lambda p, loss: p.argmax(axis=1),
            "Return the row's position, counting from 0.": lambda *case: minimum_risk(*case) + 1,
            "These are the least risks. Return the actions, with argmin.": lambda p, loss: (
                p @ loss.T
            ).min(axis=1),
            "This picks a patient for each action. Change the axis.": lambda p, loss: (
                p @ loss.T
            ).argmin(axis=0),
            "There may be more actions than classes. Try every row of the loss.": lambda p, loss: (
                minimum_risk(p, loss[: p.shape[1]])
            ),
        },
    ),
    Function(
        referral_band,
        [(10, 1, 0.3), (1, 1, 0.2), (2, 5, 1), (1, 1, 0.7), (10, 1, 0.95), (2, 6, 3)],
        {
            causes.SWAPPED_COSTS: lambda miss, alarm, cost: referral_band(alarm, miss, cost),
            "Referring costs too much here: the band closes.": lambda miss, alarm, cost: (
                cost / miss,
                1 - cost / alarm,
            ),
            "Return low first, and then high.": lambda *case: referral_band(*case)[::-1],
        },
        within=0.001,  # room for a search along a grid
    ),
]
