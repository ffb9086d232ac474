"""How much data."""

import numpy as np
from scipy.stats import norm

from ..core.densities import Gaussian
from ..core.fitting import fit_gaussians
from ..core.inputs import Floats
from . import causes
from .checker import Function, Number


def shared_covariance(x: Floats, y: Floats, s: float, *, ddof: int = 0) -> Floats:
    density = fit_gaussians(x, y, "shared", ddof, shrinkage=s).densities[0]
    assert isinstance(density, Gaussian)
    return density.cov


def error_at(r: float, prior: float) -> float:
    shift = np.log(prior / (1 - prior)) / r
    return prior * norm.cdf(-r / 2 - shift) + (1 - prior) * norm.cdf(-r / 2 + shift)


def bayes_error(
    mean1: Floats, mean2: Floats, cov: Floats, prior: float, *, power: int = 1
) -> float:
    return error_at(Gaussian(mean1, cov=cov).mahalanobis(mean2)[0] ** power, prior)


X = np.array([[0.0, 1], [2, 2], [4, 6], [1, 0], [7, 5], [9, 6]])
Y = np.array([1, 1, 1, 1, 2, 2])

EXERCISES = [
    Number(
        2 * (10 + 55),
        {
            "A covariance is symmetric, so its off-diagonal entries count once.": 2 * (10 + 100),
            "This is one class. There are two.": 10 + 55,
            "The means count too.": 2 * 55,
        },
    ),
    Function(
        shared_covariance,
        [(X, Y, 0.0), (X, Y, 0.25), (np.c_[X, X[::-1, 0] ** 2], np.array([1, 2, 3, 1, 2, 3]), 0.5)],
        {
            "Subtract each class's own mean, not the mean of everything.": lambda x, y, s: np.cov(
                x.T, bias=True
            ),
            "Divide by n, as maximum likelihood does.": lambda *case: shared_covariance(
                *case, ddof=1
            ),
            "A larger class should count for more in the average.": lambda x, y, s: np.mean(
                [np.cov(x[y == k].T, bias=True) for k in np.unique(y)], axis=0
            ),
            "Shrink towards diag(Σ), not towards the identity.": lambda x, y, s: (
                (1 - s) * shared_covariance(x, y, 0) + s * np.eye(x.shape[1])
            ),
        },
    ),
    Function(
        bayes_error,
        [
            (np.array([1.0, -2]), np.array([3.5, -2]), np.array([[1, 0.5], [0.5, 1]]), 0.7),
            (np.zeros(5), np.ones(5), np.diag([1.0, 2, 3, 4, 5]), 0.5),
        ],
        {
            causes.NO_PRIOR: lambda m1, m2, cov, p: bayes_error(m1, m2, cov, 0.5),
            "r² is used where r belongs.": lambda *case: bayes_error(*case, power=2),
            "The distance should be Mahalanobis's.": lambda m1, m2, cov, p: bayes_error(
                m1, m2, np.eye(len(cov)), p
            ),
        },
        within=1e-5,
    ),
]
