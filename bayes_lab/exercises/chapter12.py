"""Real data."""

import numpy as np

from ..core.fitting import fit_gaussians
from ..core.inputs import Floats, Integers
from ..core.rules import BayesRule
from ..data.datasets import wine
from . import causes
from .checker import Function, Number


def classify(x: Floats, y: Integers, new: Floats, *, covariance: str, even: bool = False) -> Floats:
    classes = len(np.unique(y))
    priors = np.ones(classes) / classes if even else None
    return BayesRule(fit_gaussians(x, y, covariance, priors=priors)).decide(new)


def slip(x: Floats, y: Integers, new: Floats, *, ddof: int = 0, log: bool = True) -> Floats:
    belief = fit_gaussians(x, y, "diagonal", ddof)
    priors = belief.log_priors if log else belief.priors
    return np.array(belief.labels)[(belief.log_likelihoods(new).T + priors).argmax(axis=1)]


def naive_bayes(x: Floats, y: Integers, new: Floats) -> Floats:
    return classify(x, y, new, covariance="diagonal")


def fold_errors(x: Floats, y: Integers, fold: Integers) -> list[np.ndarray]:
    masks = [fold == k for k in np.unique(fold)]
    return [classify(x[~held], y[~held], x[held], covariance="shared") != y[held] for held in masks]


def cv_error(x: Floats, y: Integers, fold: Integers) -> float:
    return np.concatenate(fold_errors(x, y, fold)).mean()


WINE = wine()
X, Y = WINE.x, np.searchsorted(WINE.labels, WINE.y) + 1
ROWS = np.arange(len(Y))
LOPSIDED = np.r_[:40, 60:64, 140:144]  # few of two classes, so that priors and divisors matter

EXERCISES = [
    Number(
        (3 * 10 + 9) / 150,
        {
            causes.TRANSPOSED: (3 + 9 * 10) / 150,
            "This is the error rate. Weight each mistake by its loss.": 12 / 150,
        },
    ),
    Function(
        naive_bayes,
        [(X[LOPSIDED, 1:4], Y[LOPSIDED], X[:, 1:4]), (X[:80], Y[:80], X[80:])],
        {
            causes.NO_PRIOR: lambda *case: classify(*case, covariance="diagonal", even=True),
            "This uses the correlations, which naive Bayes ignores.": lambda *case: classify(
                *case, covariance="full"
            ),
            "Add the log of the prior, not the prior itself.": lambda *case: slip(*case, log=False),
            "Use the maximum-likelihood sd, with divisor n.": lambda *case: slip(*case, ddof=1),
            "These are positions. Return the labels themselves.": lambda *case: (
                naive_bayes(*case) - 1
            ),
        },
    ),
    Function(
        cv_error,
        [(X[:, 1:4], Y, ROWS % 7 % 4), (X[:, 4:6], Y, ROWS % 2)],
        {
            "The model has seen the rows that it is tested on.": lambda x, y, fold: (
                classify(x, y, x, covariance="shared") != y
            ).mean(),
            "The folds differ in size. Pool their mistakes, then divide.": lambda *case: np.mean(
                [wrong.mean() for wrong in fold_errors(*case)]
            ),
            "This is the share that is right.": lambda *case: 1 - cv_error(*case),
        },
    ),
]
