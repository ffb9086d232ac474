"""Estimating parameters."""

import numpy as np

from ..core.densities import scatter
from ..core.inputs import Floats
from . import causes
from .checker import Function, Number


def fit_gaussian(samples: Floats, ddof: int = 0) -> tuple[Floats, Floats]:
    return samples.mean(axis=0), scatter(samples) / (len(samples) - ddof)


def predictive(samples: Floats, sd: float, mean0: float, sd0: float) -> tuple[float, float]:
    precision = len(samples) / sd**2 + 1 / sd0**2
    return (samples.sum() / sd**2 + mean0 / sd0**2) / precision, np.sqrt(sd**2 + 1 / precision)


EXERCISES = [
    Number(
        (2 + 3) / (2 + 18 + 10),
        {
            "The prior is forgotten: this is the sample's own frequency.": 3 / 10,
            "This is the peak of the posterior. The question asks for its mean.": 4 / 28,
            "This is the prior alone. Add the counts to it.": 2 / 20,
        },
        within=0.001,
        probability=True,
    ),
    Function(
        fit_gaussian,
        [
            (np.array([[0.0, 1], [2, 2], [4, 6], [1, 0]]),),
            (np.random.default_rng(9).normal([170, 65, 40], 5, (6, 3)).round(),),
        ],
        {
            "This divides by n − 1, as np.cov does. Maximum likelihood divides by n.": lambda s: (
                fit_gaussian(s, 1)
            ),
            "The scatter is not divided by n.": lambda s: (s.mean(axis=0), scatter(s)),
            "The mean is not subtracted.": lambda s: (s.mean(axis=0), s.T @ s / len(s)),
            "np.cov takes rows as features. Give it rowvar=False.": lambda s: (
                s.mean(axis=0),
                np.cov(s, bias=True),
            ),
        },
    ),
    Function(
        predictive,
        [(np.array([3.0, 4.2, 2.1]), 1.2, 1.0, 0.5), (np.array([10.0]), 2.0, 4.0, 3.0)],
        {
            causes.VARIANCE_FOR_SD: lambda *case: (predictive(*case)[0], predictive(*case)[1] ** 2),
            "This is the doubt about μ alone. Add the variance σ².": lambda s, sd, *prior: (
                predictive(s, sd, *prior)[0],
                np.sqrt(predictive(s, sd, *prior)[1] ** 2 - sd**2),
            ),
            "This is the MAP density, which forgets the doubt about μ.": lambda s, sd, *prior: (
                predictive(s, sd, *prior)[0],
                sd,
            ),
        },
    ),
]
