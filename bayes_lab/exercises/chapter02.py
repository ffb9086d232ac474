"""The posterior."""

from typing import Any

import numpy as np
from scipy.stats import norm

from ..core.densities import Gaussian
from ..core.inputs import Floats
from ..core.rules import BayesRule
from ..core.world import World
from . import causes
from .checker import Function, Number


def world_of(means: Any, sds: Any, priors: Any) -> World:
    return World([Gaussian(mean, sd=sd) for mean, sd in zip(means, sds, strict=True)], priors)


def posterior(x: Floats, means: Floats, sds: Floats, priors: Floats) -> Floats:
    return world_of(means, sds, priors).posterior(x)


def joint(x: Floats, means: Floats, sds: Floats, priors: Floats) -> Floats:
    return norm.pdf(x[:, None], means, sds) * priors


def thresholds(means: Floats, sds: Floats, priors: Floats) -> Floats:
    return BayesRule(world_of(means, sds, priors)).boundaries()


def even(priors: Floats) -> Floats:
    return np.ones(len(priors)) / len(priors)


COURSE = np.array([0, 2.5]), np.array([1, 1.2]), np.array([0.7, 0.3])
THREE = np.array([-1.0, 0, 3]), np.array([0.5, 2, 1]), np.array([0.2, 0.5, 0.3])
NEAR = [(np.array([0, 1.2, 1.8]), *COURSE), (np.array([-1.0, 0.5, 2, 4]), *THREE)]
FAR = [(np.array([1.0, 60, -80]), *COURSE), (np.array([500.0, -2]), *THREE)]
SLIPS = {
    causes.NO_PRIOR: lambda x, m, s, p: posterior(x, m, s, even(p)),
    causes.NOT_NORMALISED: joint,
    causes.VARIANCE_FOR_SD: lambda x, m, s, p: posterior(x, m, s**2, p),
    causes.SD_FOR_VARIANCE: lambda x, m, s, p: posterior(x, m, s**0.5, p),
    "The sum runs over the points. Sum over the classes, with axis=1.": lambda *case: (
        joint(*case) / joint(*case).sum(axis=0)
    ),
    "The result is transposed. It needs a row for each point.": lambda *case: posterior(*case).T,
}

EXERCISES = [
    Number(
        9 * 0.02 / (9 * 0.02 + 0.98),
        {
            causes.NO_PRIOR: 0.9,
            causes.ODDS: 9 * 0.02 / 0.98,
        },
        within=0.006,
        probability=True,
    ),
    Function(posterior, NEAR, SLIPS),
    Function(
        posterior,
        NEAR + FAR,
        SLIPS
        | {
            causes.UNDERFLOW: lambda *case: joint(*case) / joint(*case).sum(axis=1)[:, None],
            "These are the logs. Take exp at the very end.": lambda *case: np.log(posterior(*case)),
        },
    ),
    Function(
        thresholds,
        [
            COURSE,
            (np.array([1.0, 2]), np.array([3, 0.5]), np.array([0.4, 0.6])),
            (np.array([0.0, 2]), np.array([1.5, 1.5]), np.array([0.8, 0.2])),
            (np.array([0.0, 0]), np.array([2.0, 1]), np.array([0.9, 0.1])),
        ],
        {
            causes.NO_PRIOR: lambda m, s, p: thresholds(m, s, even(p)),
            causes.SD_FOR_VARIANCE: lambda m, s, p: thresholds(m, s**0.5, p),
            "The term ln(σ₂/σ₁) is missing.": lambda m, s, p: thresholds(m, s, p * s / (p @ s)),
            "The quadratic has two roots, and both are thresholds.": lambda *case: thresholds(
                *case
            )[-1:],
        },
        essence=lambda roots, *case: np.sort(np.real(np.ravel(roots))),
    ),
]
