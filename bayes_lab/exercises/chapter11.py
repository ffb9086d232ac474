"""Pitfalls."""

import numpy as np

from ..core.inputs import Floats
from ..core.parzen import Parzen
from ..core.rules import BayesRule
from . import causes
from .chapter02 import even, world_of
from .checker import Function, Number


def decide(x: Floats, means: Floats, variances: Floats, priors: Floats, loss: Floats) -> Floats:
    return BayesRule(world_of(means, variances**0.5, priors), loss).decide(x)


def log_parzen(x: Floats, samples: Floats, h: float) -> Floats:
    return Parzen(samples, h).logpdf(x)


X = np.arange(-6.0, 12.5, 1)
SAMPLES = np.array([0.0, 1, 1.5])

EXERCISES = [
    Number(
        (0.08 - 0.9 * 0.05) / 0.1,
        {
            "The total is not the plain average of the two: weight them by the priors.": 0.11,
            "This is their share of everyone. Divide by their prior.": 0.08 - 0.9 * 0.05,
        },
        within=0.003,
        probability=True,
    ),
    Function(
        decide,
        [
            (
                X,
                np.array([0.0, 5]),
                np.array([4.0, 9]),
                np.array([0.9, 0.1]),
                np.array([[0, 3], [1, 0]]),
            ),
            (
                X,
                np.array([-2.0, 1, 6]),
                np.array([0.25, 4, 9]),
                np.array([0.1, 0.7, 0.2]),
                1 - np.eye(3),
            ),
        ],
        {
            causes.VARIANCE_FOR_SD: lambda x, m, v, p, loss: decide(x, m, v**2, p, loss),
            causes.NO_PRIOR: lambda x, m, v, p, loss: decide(x, m, v, even(p), loss),
            causes.TRANSPOSED: lambda x, m, v, p, loss: decide(x, m, v, p, loss.T),
            "All three bugs are still there.": lambda x, m, v, p, loss: decide(
                x, m, v**2, even(p), loss.T
            ),
        },
    ),
    Function(
        log_parzen,
        [
            (np.array([0.5, 3]), SAMPLES, 0.5),
            (np.array([1.0, 50]), SAMPLES, 0.5),
            (np.array([0.4]), SAMPLES, 0.001),
        ],
        {
            causes.UNDERFLOW: lambda *case: np.log(np.exp(log_parzen(*case))),
            causes.NO_H: lambda x, s, h: log_parzen(x, s, h) + np.log(h),
            causes.NO_N: lambda x, s, h: log_parzen(x, s, h) + np.log(len(s)),
        },
    ),
]
