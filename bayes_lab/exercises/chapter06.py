"""Two dimensions."""

from typing import Any

import numpy as np

from ..core.densities import LOG_2PI, Gaussian
from ..core.inputs import Floats
from . import causes
from .checker import Function, Number

NO_INVERSE = "The covariance is used where its inverse belongs."


def discriminant(x: Floats, mean: Floats, cov: Floats, prior: float) -> Floats:
    return Gaussian(mean, cov=cov).logpdf(x) + np.log(prior)


def with_constant(g: Floats, x: Floats, *rest: Any) -> Floats:
    """The term −(d/2) ln 2π is the same for every class, so it may be kept or dropped."""
    g, constant = np.asarray(g, dtype=float).ravel(), x.shape[1] * LOG_2PI / 2
    return g - constant * np.round((g[0] - discriminant(x, *rest)[0]) / constant).clip(0, 1)


def linear_boundary(mean1: Floats, mean2: Floats, cov: Floats, prior: float) -> Any:
    w = np.linalg.solve(cov, mean1 - mean2)
    shift = np.log(prior / (1 - prior)) / (w @ (mean1 - mean2))
    return w, (mean1 + mean2) / 2 - shift * (mean1 - mean2)


def the_line(result: Any, *_: Any) -> Floats:
    """Any multiple of w, with any point of the line, is the same line."""
    w, x0 = (np.ravel(part).astype(float) for part in result)
    return np.append(w, w @ x0) / (w[0] or 1)


COV = np.array([[2, 0.6], [0.6, 1]])
POINTS = np.array([[0.0, 0], [1, 2], [3, -1]])

EXERCISES = [
    Number(
        2,
        {
            "This is r². Take its square root.": 4,
            "This is the ordinary distance, which ignores the correlation.": np.sqrt(2),
            NO_INVERSE: 1,
        },
        within=0.01,
    ),
    Function(
        discriminant,
        [
            (POINTS, np.array([1.0, 0]), COV, 0.6),
            (
                np.array([[1.0, 2, 3], [0, 0, 90]]),
                np.array([0.0, 1, 2]),
                np.diag([1.0, 4, 0.5]) + 0.2,
                0.8,
            ),
        ],
        {
            causes.NO_PRIOR: lambda x, m, cov, p: discriminant(x, m, cov, 1),
            "The term −½ ln|Σ| is missing.": lambda x, m, cov, p: discriminant(
                x, m, cov, p * np.linalg.det(cov) ** 0.5
            ),
            NO_INVERSE: lambda x, m, cov, p: discriminant(
                x, m, np.linalg.inv(cov), p / np.linalg.det(cov)
            ),
            causes.UNDERFLOW: lambda *case: np.log(np.exp(discriminant(*case))),
        },
        essence=with_constant,
    ),
    Function(
        linear_boundary,
        [
            (np.array([0.0, 0]), np.array([2.5, 1]), COV, 0.7),
            (np.array([1.0, 2, 3]), np.array([0.0, 0, 1]), np.diag([1.0, 4, 0.5]) + 0.2, 0.1),
        ],
        {
            causes.NO_PRIOR: lambda m1, m2, cov, p: linear_boundary(m1, m2, cov, 0.5),
            "The line should move towards the rarer class.": lambda m1, m2, cov, p: linear_boundary(
                m1, m2, cov, 1 - p
            ),
            NO_INVERSE: lambda m1, m2, cov, p: linear_boundary(m1, m2, np.linalg.inv(cov), p),
        },
        essence=the_line,
    ),
]
