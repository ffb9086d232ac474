"""Judge a model on rows that it has not seen."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, Seed
from .._inputs.categories import held_out
from .._inputs.classifiers import as_fitter
from .._inputs.labels import classes_of, shares_of
from .._inputs.names import Label, positions
from .._inputs.splits import as_rows, fold_of_each_row, rows_to_test
from .._inputs.tables import accepts_table
from ..display import Grid, Tabular
from .classifier import as_belief
from .evaluation import CountedReport
from .rules import BayesRule, Loss
from .world import Priors

Sample = tuple[Any, np.ndarray]  # x and y


@accepts_table
def split(x: ArrayLike, y: ArrayLike, test: float = 0.3, seed: Seed = 0) -> tuple[Sample, Sample]:
    """Set aside a share of each class: returns (x_train, y_train), (x_test, y_test)."""
    rows, labels = as_rows(x, y)
    held = rows_to_test(labels, test, seed)
    return (rows[~held], labels[~held]), (rows[held], labels[held])


class CrossValidation(Tabular):
    """Every row's likelihoods, from a model that was fitted without that row's fold.

    `fit(x, y)` returns a World or a classifier, or `fit` is itself a classifier. Fitting is the
    slow part and happens once, so `report` can try any priors and losses at once. `.belief` is
    the model fitted to all the rows.
    """

    @accepts_table
    def __init__(
        self, x: ArrayLike, y: ArrayLike, fit: Any, folds: int = 10, seed: Seed = 0
    ) -> None:
        rows, labels = as_rows(x, y)
        fit, shares = as_fitter(fit), shares_of(labels)
        self.belief = as_belief(fit(rows, labels), shares, list(shares))
        classes, self._truth = classes_of(rows, labels, self.belief.labels)
        fold = fold_of_each_row(labels, folds, seed)
        self._log_likelihoods = np.empty((len(rows), len(classes)), order="F")
        for held in (fold == k for k in np.unique(fold)):
            try:
                model = as_belief(fit(rows[~held], labels[~held]), shares)
            except ValueError as error:
                raise ValueError(f"With a fold held out, too little is left. {error}") from error
            columns = positions(model.labels, classes, "a fold's world", "classes")
            points = held_out(rows[held], model)
            self._log_likelihoods[held] = model.log_likelihoods(points)[:, columns]

    @property
    def posteriors(self) -> Floats:
        """Each row's held-out P(ω|x), with the classes and the priors of `.belief`."""
        return self.belief.posterior_from(self._log_likelihoods)

    def report(
        self,
        loss: Loss | None = None,
        priors: Priors | None = None,
        actions: Sequence[Label] | None = None,
    ) -> CountedReport:
        """The held-out errors of the Bayes rule with this loss and these priors."""
        belief = self.belief if priors is None else self.belief.with_priors(priors)
        rule = BayesRule(belief, loss, actions)
        return CountedReport(rule, rule.choose(self._log_likelihoods), self._truth)

    def grids(self) -> Iterator[Grid]:
        return self.report().grids()
