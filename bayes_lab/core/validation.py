"""Judge a model on rows that it has not seen."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..display import Grid, Tabular
from .evaluation import CountedReport
from .inputs import (
    Floats,
    Integers,
    Label,
    Seed,
    as_count,
    as_number,
    as_samples,
    classes_of,
    flat_if_single,
)
from .rules import BayesRule
from .world import Priors, World


def split(
    x: ArrayLike, y: ArrayLike, test: float = 0.3, seed: Seed = 0
) -> tuple[tuple[Floats, np.ndarray], tuple[Floats, np.ndarray]]:
    """Set aside a share of each class: returns (x_train, y_train), (x_test, y_test)."""
    if not 0 < as_number(test, "test") < 1:
        raise ValueError(f"test is the share of rows to set aside, between 0 and 1; got {test}.")
    points = flat_if_single(as_samples(x, "x"))
    _, truth = classes_of(y, len(points))
    sizes = np.bincount(truth)
    rank = places(truth, seed) - (sizes.cumsum() - sizes)[truth]
    held, labels = rank < np.minimum(np.round(test * sizes), sizes - 1)[truth], np.ravel(y)
    return (points[~held], labels[~held]), (points[held], labels[held])


class CrossValidation(Tabular):
    """Every row's likelihoods, from a model that was fitted without that row's fold.

    `fit(x, y)` returns a World. Fitting is the slow part and happens once, so `report` can try
    any priors and losses at once. `.belief` is the model fitted to all the rows.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        fit: Callable[[Floats, np.ndarray], World],
        folds: int = 10,
        seed: Seed = 0,
    ) -> None:
        points, labels = as_samples(x, "x"), np.ravel(y)
        self.belief = fit(flat_if_single(points), labels)
        _, self._truth = classes_of(y, len(points), self.belief.labels)
        if (sizes := np.bincount(self._truth)).min() < 2:
            name = self.belief.labels[sizes.argmin()]
            raise ValueError(f"Class {name!r} has one row, so none of it can be held out.")
        fold = places(self._truth, seed) % as_count(folds, "folds", least=2)
        self._log_likelihoods = np.empty((len(sizes), len(points)))
        for held in (fold == k for k in np.unique(fold)):
            try:
                model = fit(flat_if_single(points[~held]), labels[~held])
            except ValueError as error:
                raise ValueError(f"With a fold held out, too little is left. {error}") from error
            self._log_likelihoods[:, held] = model.log_likelihoods(points[held])

    def report(
        self,
        loss: ArrayLike | None = None,
        priors: Priors | None = None,
        actions: Sequence[Label] | None = None,
    ) -> CountedReport:
        """The held-out errors of the Bayes rule with this loss and these priors."""
        belief = self.belief if priors is None else self.belief.with_priors(priors)
        rule = BayesRule(belief, loss, actions)
        return CountedReport(rule, rule.choose(self._log_likelihoods), self._truth)

    def grids(self) -> Iterator[Grid]:
        return self.report().grids()


def places(truth: Integers, seed: Seed) -> Integers:
    """Each row's place in a queue that is sorted by class, and shuffled within each class."""
    return np.lexsort([np.random.default_rng(seed).random(len(truth)), truth]).argsort()
