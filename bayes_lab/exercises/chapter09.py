"""Estimating parameters."""

import numpy as np
from numpy import ndarray

from . import causes
from .function import Function
from .number import Number


def fit_gaussian(samples: ndarray) -> tuple[ndarray, ndarray]:
    return samples.mean(axis=0), np.cov(samples.T, ddof=0)


def belief(samples: ndarray, sd: float, mean0: float, sd0: float) -> tuple[float, float]:
    """μₙ and σₙ."""
    precision = len(samples) / sd**2 + 1 / sd0**2
    return (samples.sum() / sd**2 + mean0 / sd0**2) / precision, precision**-0.5


def predictive(samples: ndarray, sd: float, mean0: float, sd0: float) -> tuple[float, float]:
    mean, doubt = belief(samples, sd, mean0, sd0)
    return mean, np.hypot(sd, doubt)


EXERCISES = [
    Number(
        (2 + 3) / (2 + 18 + 10),
        {
            "The prior is forgotten: this is the sample's own frequency.": 3 / 10,
            "This is the peak of the posterior. The question asks for its mean.": 4 / 28,
            "This is the prior alone. Add the counts to it.": 2 / 20,
            "This is the odds, a plain average of prior and sample, or too coarsely rounded.": 5
            / 25,
            "This is the rule of succession, for a flat prior. Here it is Beta(2, 18).": 4 / 12,
            "Of the 10 visitors, only 7 add to the healthy count.": 5 / 33,
            causes.OTHER_CLASS: 25 / 30,
        },
        probability=True,
    ),
    Function(
        fit_gaussian,
        [
            np.array([[0.0, 1], [2, 2], [4, 6], [1, 0]]),
            np.random.default_rng(9).normal([170, 65, 40], 5, (6, 3)).round(),
        ],
        {
            "This divides by n − 1, as np.cov does. Maximum likelihood divides by n.": lambda s: (
                s.mean(axis=0),
                np.cov(s.T),
            ),
            "The scatter is not divided by n.": lambda s: (
                s.mean(axis=0),
                len(s) * fit_gaussian(s)[1],
            ),
            "The mean is not subtracted.": lambda s: (s.mean(axis=0), s.T @ s / len(s)),
            "np.cov takes rows as features. Give it rowvar=False.": [
                lambda s: (s.mean(axis=0), np.cov(s, ddof=0)),
                lambda s: (s.mean(axis=0), np.cov(s)),
            ],
            causes.NO_CORRELATION: [
                lambda s: (s.mean(axis=0), s.var(axis=0)),
                lambda s: (s.mean(axis=0), np.diag(s.var(axis=0))),
            ],
            "The mean is over the whole table. Take one for each feature, with axis=0.": [
                lambda s: (s.mean(), fit_gaussian(s)[1]),
                lambda s: (s.mean(), (s - s.mean()).T @ (s - s.mean()) / len(s)),
            ],
            "Return the mean first, and then the covariance.": lambda s: fit_gaussian(s)[::-1],
        },
    ),
    Function(
        predictive,
        [
            (np.array([3.0, 4.2, 2.1]), 1.2, 1.0, 0.5),
            (np.array([10.0]), 2.0, 4.0, 3.0),
            (np.array([-1.0, 0.4, -2.5, 0.4, 1.1]), 0.7, -3.0, 2.0),
        ],
        {
            "This is the variance. Return the standard deviation.": lambda *case: (
                predictive(*case)[0],
                predictive(*case)[1] ** 2,
            ),
            "This is the doubt about μ alone. Add the variance σ².": belief,
            "This is the MAP density, which forgets the doubt about μ.": lambda s, sd, *prior: (
                belief(s, sd, *prior)[0],
                sd,
            ),
            "Variances add. Standard deviations do not.": lambda s, sd, *prior: (
                belief(s, sd, *prior)[0],
                belief(s, sd, *prior)[1] + sd,
            ),
            "Only the last patient counts. Carry the posterior forward.": lambda s, *rest: (
                predictive(s[-1:], *rest)
            ),
            causes.SD_FOR_VARIANCE: lambda s, sd, mean0, sd0: predictive(
                s, sd**0.5, mean0, sd0**0.5
            ),
        },
    ),
]
