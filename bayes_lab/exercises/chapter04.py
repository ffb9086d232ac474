"""Errors, class by class."""

from typing import Any

import numpy as np
from numpy import ndarray

from . import causes
from .function import Function
from .number import Number


def errors_of(labels: Any, decided: ndarray, truth: ndarray) -> ndarray:
    return np.array([np.mean(decided[truth == label] != label) for label in labels])


def class_errors(decided: ndarray, truth: ndarray) -> ndarray:
    return errors_of(np.unique(truth), decided, truth)


def counts(decided: ndarray, truth: ndarray) -> ndarray:
    return class_errors(decided, truth) * np.bincount(truth)[1:]


def correct_prior(posterior: ndarray, old: Any, new: Any, *, axis: Any = 1) -> ndarray:
    weights = posterior * new / old
    return weights / weights.sum(axis=axis, keepdims=True)


EXERCISES = [
    Number(
        0.01 * 0.9 / (0.01 * 0.9 + 0.99 * 0.05),
        {
            "This is P(alarm | ill). The question asks for P(ill | alarm).": 0.9,
            causes.NO_PRIOR: 0.9 / 0.95,
            causes.NOT_NORMALISED: 0.01 * 0.9,
            causes.ODDS: 0.01 * 0.9 / (0.99 * 0.05),
            causes.OTHER_CLASS: 0.99 * 0.05 / (0.01 * 0.9 + 0.99 * 0.05),
            "10% of the ill are missed, so the alarm sounds for 90% of them.": 0.001 / 0.0505,
            "The test does not catch all of the ill.": 0.01 / (0.01 + 0.99 * 0.05),
            "False alarms come only from the 99% who are healthy.": 0.009 / (0.009 + 0.05),
        },
        probability=True,
    ),
    Function(
        class_errors,
        [
            (np.array([1, 1, 1, 1, 2, 1, 1, 2]), np.array([1, 1, 1, 1, 1, 2, 2, 2])),
            (np.array([3, 1, 2, 2, 3, 1, 1, 3, 2]), np.array([3, 1, 1, 2, 2, 3, 1, 3, 3])),
            (np.array([1, 1, 1, 1, 1]), np.array([2, 1, 1, 2, 1])),  # class 2 is never decided
            (np.array([4, 1, 1, 3, 4, 3, 1, 4, 3, 1]), np.array([4, 2, 1, 3, 3, 4, 4, 3, 3, 1])),
        ],
        {
            "These are shares of everyone. Divide by the size of each class.": lambda d, t: (
                counts(d, t) / len(t)
            ),
            "These are counts. Divide by the size of each class.": counts,
            "These are shares of each decision. Group by the truth instead.": [
                lambda d, t: class_errors(t, d),
                lambda d, t: errors_of(np.unique(t), t, d),
            ],
            "A class that is never decided is lost. Take the classes from truth.": lambda d, t: (
                errors_of(np.unique(d), d, t)
            ),
            "The classes come in the order in which they first appear. Sort them.": lambda d, t: (
                errors_of(dict.fromkeys(t), d, t)
            ),
            "There may be more than two classes.": lambda d, t: errors_of([1, 2], d, t),
            "The labels count from 1, not from 0.": lambda d, t: errors_of(range(t.max()), d, t),
            "This is the total error. Return one for each class.": lambda d, t: np.mean(d != t),
            causes.ACCURACY: lambda d, t: 1 - class_errors(d, t),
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
                np.array([0.5, 0.2, 0.3]),
                np.array([0.1, 0.15, 0.75]),
            ),
            (np.array([[0.3, 0.7], [0.85, 0.15]]), np.array([0.4, 0.6]), np.array([0.8, 0.2])),
        ],
        {
            causes.NOT_NORMALISED: lambda p, old, new: p * new / old,
            "The old prior is still in there. Divide it out.": lambda p, old, new: correct_prior(
                p, 1, new
            ),
            "The old prior is out, but the new one is not in.": lambda p, old, new: correct_prior(
                p, old, 1
            ),
            "The old and new priors are the wrong way round.": lambda p, old, new: correct_prior(
                p, new, old
            ),
            causes.WHOLE_TABLE: lambda *case: correct_prior(*case, axis=None),
            causes.WRONG_AXIS: lambda *case: correct_prior(*case, axis=0),
            causes.NO_KEEPDIMS: lambda p, old, new: p * new / old / (p @ (new / old)),
        },
    ),
]
