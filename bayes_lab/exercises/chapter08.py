"""Neyman-Pearson and minimax."""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from ..core.inputs import Floats
from . import causes
from .checker import Function, Number


def auc(healthy: Floats, ill: Floats, *, tie: float = 0.5) -> float:
    return float(np.heaviside(ill[:, None] - healthy, tie).mean())


def minimax_threshold(miss: float, sd: float = 1.2) -> float:
    return brentq(lambda t: norm.sf(t) - miss * norm.cdf(t, 2.5, sd), -10, 10)


EXERCISES = [
    Number(
        50 + 2 * 10,
        {
            "False alarms come from the healthy, so only their density matters.": 80 - 2 * 10,
            causes.VARIANCE_FOR_SD: 50 + 2 * 100,
            "This is the midpoint, which takes no notice of the false-alarm rate.": 65,
        },
        within=0.5,
    ),
    Function(
        auc,
        [
            (np.array([0.1, 0.9, 1.4]), np.array([1.0, 2.2])),
            (np.array([1.0, 2, 2, 3]), np.array([2.0, 3, 5])),
        ],
        {
            "The classes are the wrong way round.": lambda healthy, ill: auc(ill, healthy),
            "Ties count for nothing here. Each should count ½.": lambda *case: auc(*case, tie=0),
            "Ties count in full here. Each should count ½.": lambda *case: auc(*case, tie=1),
        },
    ),
    Function(
        minimax_threshold,
        [(10,), (3,), (0.5,)],
        {
            causes.TRANSPOSED: lambda miss: minimax_threshold(1 / miss),
            "The priors should play no part.": lambda miss: minimax_threshold(miss * 0.3 / 0.7),
            "This makes the two error rates equal. Make the two risks equal.": lambda miss: (
                minimax_threshold(1)
            ),
            causes.VARIANCE_FOR_SD: lambda miss: minimax_threshold(miss, 1.2**2),
        },
        within=0.006,
    ),
]
