"""Neyman-Pearson and minimax."""

import numpy as np
from numpy import ndarray
from scipy.optimize import brentq
from scipy.stats import norm

from . import causes
from .function import Function
from .number import Number


def auc(healthy: ndarray, ill: ndarray, *, tie: float = 0.5) -> float:
    return float(np.heaviside(ill[:, None] - healthy, tie).mean())


def minimax_threshold(miss: float, *, sd: float = 1.2) -> float:
    return brentq(lambda t: norm.sf(t) - miss * norm.cdf(t, 2.5, sd), -10, 10)


EXERCISES = [
    Number(
        50 + 2 * 10,
        {
            "False alarms come from the healthy, so only their density matters.": 80 - 2 * 10,
            "This lies above the mean of the ill. False alarms come from the healthy.": 80 + 2 * 10,
            "The alarm sounds for high markers, so the threshold lies above the mean.": 50 - 2 * 10,
            causes.VARIANCE_FOR_SD: 50 + 2 * 100,
            "This is the midpoint, which takes no notice of the false-alarm rate.": 65,
            "This is in standard deviations. Give it in the marker's units.": 2,
            "1.96 standard deviations leave 2.5% above them, not 2.3%.": 69.6,
        },
        within=0.1,  # the exact quantile for 2.3% is 69.95
    ),
    Function(
        auc,
        [
            (np.array([0.1, 0.9, 1.4]), np.array([1.0, 2.2])),
            (np.array([1.0, 2, 2, 3]), np.array([2.0, 3, 5])),
            (np.array([4.0, 1.5, 3, 6, 3]), np.array([3.0, 0.5, 2, 3, 4.5])),  # worse than chance
            (np.array([0.52, -1.0, 0.5]), np.array([0.51, 0.53, -2, 0.5])),
        ],
        {
            "The classes are the wrong way round.": lambda healthy, ill: auc(ill, healthy),
            "Ties count for nothing here. Each should count ½.": lambda *case: auc(*case, tie=0),
            "Ties count in full here. Each should count ½.": lambda *case: auc(*case, tie=1),
            "An area below ½ is possible. Do not turn it round.": lambda *case: max(
                auc(*case), 1 - auc(*case)
            ),
            "This is a count. Divide by the number of pairs.": lambda healthy, ill: (
                auc(healthy, ill) * len(healthy) * len(ill)
            ),
            causes.PERCENTAGE: lambda *case: 100 * auc(*case),
        },
    ),
    Function(
        minimax_threshold,
        [10, 3, 0.5, 1, 50],
        {
            causes.SWAPPED_COSTS: lambda miss: minimax_threshold(1 / miss),
            "The priors should play no part.": lambda miss: minimax_threshold(miss * 0.3 / 0.7),
            "This makes the two error rates equal. Make the two risks equal.": lambda miss: (
                minimax_threshold(1)
            ),
            causes.VARIANCE_FOR_SD: lambda miss: minimax_threshold(miss, sd=1.2**2),
            "This is where the weighted densities cross. Make the two risks, areas, equal.": [
                lambda miss, odds=odds: brentq(
                    lambda t: odds * norm.pdf(t) - miss * norm.pdf(t, 2.5, 1.2), -5, 8
                )
                for odds in (1, 0.7 / 0.3)
            ],
        },
        within=0.01,  # a search in steps of 0.01 may stop on either side
    ),
]
