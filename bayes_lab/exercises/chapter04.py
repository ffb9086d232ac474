"""Errors, class by class."""

import numpy as np

from ..core.inputs import Floats
from . import causes
from .checker import Function, Number


def class_errors(decided: Floats, truth: Floats) -> Floats:
    return np.array([(decided[truth == label] != label).mean() for label in np.unique(truth)])


def correct_prior(posterior: Floats, old: Floats, new: Floats) -> Floats:
    weights = posterior * new / old
    return weights / weights.sum(axis=1, keepdims=True)


EXERCISES = [
    Number(
        0.01 * 0.9 / (0.01 * 0.9 + 0.99 * 0.05),
        {
            "This is P(alarm | ill). The question asks for P(ill | alarm).": 0.9,
            causes.NO_PRIOR: 0.9 / 0.95,
            causes.NOT_NORMALISED: 0.01 * 0.9,
        },
        probability=True,
    ),
    Function(
        class_errors,
        [
            (np.array([1, 1, 1, 1, 2, 1, 1, 2]), np.array([1, 1, 1, 1, 1, 2, 2, 2])),
            (np.array([3, 1, 2, 2, 3, 1, 1, 3, 2]), np.array([3, 1, 1, 2, 2, 3, 1, 3, 2])),
        ],
        {
            "These are shares of everyone. Divide by the size of each class.": lambda d, t: (
                class_errors(d, t) * np.bincount(t)[1:] / len(t)
            ),
            "These are shares of each decision. Group by the truth instead.": lambda d, t: (
                class_errors(t, d)
            ),
            "These are the shares that are right.": lambda d, t: 1 - class_errors(d, t),
            causes.PERCENTAGE: lambda d, t: 100 * class_errors(d, t),
        },
    ),
    Function(
        correct_prior,
        [
            (
                np.array([[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]]),
                np.array([0.7, 0.3]),
                np.array([0.95, 0.05]),
            ),
            (
                np.array([[0.2, 0.3, 0.5], [0.6, 0.4, 0]]),
                np.array([0.5, 0.25, 0.25]),
                np.array([0.1, 0.1, 0.8]),
            ),
        ],
        {
            causes.NOT_NORMALISED: lambda p, old, new: p * new / old,
            "The old prior is still in there. Divide it out.": lambda p, old, new: correct_prior(
                p, old**0, new
            ),
            "The old and new priors are the wrong way round.": lambda p, old, new: correct_prior(
                p, new, old
            ),
        },
    ),
]
