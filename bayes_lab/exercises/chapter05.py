"""Model mismatch."""

import numpy as np
from scipy.stats import norm

from ..core.inputs import Floats
from . import causes
from .checker import Function, Number


def held_out_score(train: Floats, test: Floats, *, power: float = 1, ddof: int = 0) -> float:
    return norm.logpdf(test, train.mean(), train.std(ddof=ddof) ** power).mean()


def reliability(p: Floats, ill: Floats, edges: Floats) -> Floats:
    return np.histogram(p, edges, weights=1.0 * ill)[0] / np.histogram(p, edges)[0]


TRAIN = np.array([0.5, 2.0, 3.5, 6.0])

EXERCISES = [
    Number(
        1.2 * np.sqrt(4 / 2),
        {
            "This is the t's scale. Its tails make the standard deviation larger.": 1.2,
            causes.VARIANCE_FOR_SD: 1.2**2 * 2,
            "The factor ν/(ν − 2) multiplies the variance. Take its square root.": 1.2 * 2,
        },
        within=0.01,
    ),
    Function(
        held_out_score,
        [
            (TRAIN, np.array([1.0, 3.0, 8.0])),
            (10 * TRAIN, np.array([25.0, 31.0])),
            (TRAIN, np.array([2.0, 200.0])),
        ],
        {
            causes.VARIANCE_FOR_SD: lambda train, test: held_out_score(train, test, power=2),
            "The Gaussian is fitted to the test samples.": lambda train, test: held_out_score(
                test, test
            ),
            "Use the sd that divides by n, NumPy's default.": lambda *case: held_out_score(
                *case, ddof=1
            ),
            "This is the sum. Return the mean.": lambda train, test: (
                len(test) * held_out_score(train, test)
            ),
            causes.UNDERFLOW: lambda train, test: np.log(
                norm.pdf(test, train.mean(), train.std())
            ).mean(),
        },
    ),
    Function(
        reliability,
        [
            (
                np.array([0.1, 0.2, 0.3, 0.4, 0.7, 0.8, 0.9]),
                np.array([0, 0, 1, 0, 1, 0, 1]) == 1,
                np.array([0, 0.5, 1]),
            ),
            (
                np.array([0, 0.1, 0.5, 0.6, 0.9, 1, 1]),
                np.array([0, 1, 1, 1, 0, 1, 1]) == 1,
                np.array([0, 0.2, 0.8, 1]),
            ),
        ],
        {
            "These are the mean predictions. Average the outcomes.": lambda p, ill, edges: (
                reliability(p, p, edges)
            ),
            "These are counts. Divide by the number of people in each bin.": lambda p, ill, edges: (
                np.histogram(p[ill], edges)[0]
            ),
            "A prediction of 1 belongs in the last bin.": lambda p, ill, edges: reliability(
                p[p < 1], ill[p < 1], edges
            ),
            "A prediction of 0 belongs in the first bin.": lambda p, ill, edges: reliability(
                p[p > 0], ill[p > 0], edges
            ),
        },
    ),
]
