"""The one decision rule: take the action of least expected loss."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, Immutable, Integers, as_points, blocks
from .._inputs.labels import label_array
from .._inputs.losses import as_loss
from .._inputs.names import Label
from ..display import Grid, Tabular
from .bandwidth import LOWEST_EXPONENT
from .densities import all_landmarks, brief
from .thresholds import Crossings, find_crossings
from .world import World

Loss = ArrayLike | Mapping[Any, Any]
TIE = 1 - 1e-12  # risks closer than this differ only by rounding
FLOOR = 1e-305  # added to a risk of 0 before its log is taken
THE_LINE = np.empty((1, 0))  # with one feature there is one line, and nothing to fix on it


class BayesRule(Immutable, Tabular):
    """Decide by least expected loss, taking `belief` to be true.

    `loss[action][truth]` is the cost of each outcome; left out, every mistake costs 1. Rows
    beyond the classes are further actions, and `actions` then names every row. Ties go to the
    first row.

    >>> from bayes_lab import Gaussian, World
    >>> world = World([Gaussian(0, sd=1), Gaussian(2.5, sd=1.2)], priors=[0.7, 0.3])
    >>> BayesRule(world, loss=[[0, 10], [1, 0]]).boundaries().round(4)
    array([-11.8588,   0.4952])
    """

    def __init__(
        self, belief: World, loss: Loss | None = None, actions: Sequence[Label] | None = None
    ) -> None:
        if not isinstance(belief, World):
            raise ValueError("A rule is built from a World: BayesRule(World(densities, priors)).")
        self.belief = belief
        count = len(belief.labels)
        self.loss, self.actions = as_loss(loss, actions, belief.labels)
        named = tuple(map(str, self.actions))
        same = self.actions[:count] == belief.labels
        self.names = belief.names + named[count:] if same else named
        # Only differences within a column matter, and without the rest no small risk is lost.
        regret = self.loss - self.loss.min(axis=0)
        self._regret = regret / (regret.max() or 1)

    def risks(self, x: ArrayLike) -> Floats:
        """R(α|x), with a row for each point and a column for each action."""
        return self.belief.posterior(x) @ self.loss.T  # R(αᵢ|x) = Σⱼ λᵢⱼ P(ωⱼ|x)

    def decide(self, x: ArrayLike) -> np.ndarray:
        """The best action at each point."""
        return label_array(self.actions)[self.rows(x)]

    def rows(self, x: ArrayLike) -> Integers:
        """The best action at each point, as a row of the loss matrix."""
        points = as_points(x, self.belief.dim, self.belief.features)
        chosen = np.empty(len(points), dtype=np.intp)
        for block in blocks(len(points), 8192):
            chosen[block] = self.choose(self.belief.log_likelihoods(points[block]))
        return chosen

    def boundaries(self) -> Floats:
        """Every threshold at which the decision changes, ascending. For one feature."""
        return self.crossings.position.copy()

    def regions(self) -> list[tuple[float, float, int]]:
        """Each stretch of the line as (start, end, row of the loss matrix). For one feature."""
        edges = [-np.inf, *self.crossings.position.tolist(), np.inf]
        rows = [*self.crossings.before.tolist(), *self.crossings.last.tolist()]
        return list(zip(edges[:-1], edges[1:], rows, strict=True))

    def headings(self) -> list[str]:
        """Each action in words: "decide ω₁", …, "refer"."""
        classes = len(self.belief.labels)
        return [f"decide {name}" if i < classes else name for i, name in enumerate(self.names)]

    # Below, arrays have a row for each class or action.

    def relative_risks(self, log_likelihoods: Floats) -> Floats:
        """The risks, less what no action can avoid, and without the common factor 1/p(x)."""
        log_weights = self.belief.log_weights(log_likelihoods)
        return self._regret @ np.exp(log_weights.clip(LOWEST_EXPONENT, None, out=log_weights))

    def choose(self, log_likelihoods: Floats) -> Integers:
        """The row of least risk, given log p(x|ω)."""
        return first_least(self.relative_risks(log_likelihoods.T))

    def contest(self, points: Floats) -> tuple[Integers, Floats]:
        """The row of least risk, and the log of how many times worse the next best is."""
        risks = self.relative_risks(self.belief.log_likelihoods(points).T) + FLOOR
        best, second = risks[0], np.full(len(points), np.inf)
        for risk in risks[1:]:
            best, second = np.minimum(best, risk), np.minimum(second, np.maximum(best, risk))
        return first_least(risks), np.log(second / best)

    @cached_property
    def crossings(self) -> Crossings:
        """The thresholds, with the actions on either side of each."""
        if self.belief.dim != 1:
            raise ValueError(
                f"With {self.belief.dim} features the boundary is a curve or a surface, not a "
                "list of thresholds. Use decide(x), or plot.regions for two features."
            )
        marks = all_landmarks(self.belief.densities, THE_LINE)[0]
        grid = np.unique(np.append(marks, self._far_tails(marks[0], marks[-1])))
        resolution = min(density.resolution for density in self.belief.densities)
        found = find_crossings(self.contest, THE_LINE, grid[None], 1e-10 * resolution)
        return found.without_slivers(1e-9 * resolution)

    def _far_tails(self, low: float, high: float) -> Floats:
        """Ever more distant points, as long as the decision there is more than rounding noise."""
        steps = (high - low) * 2.0 ** np.arange(-4, 30)
        tails = np.append(low - steps, high + steps)[:, None]
        noise = 1e-14 * np.abs(self.belief.log_likelihoods(tails).max(axis=1))
        return tails[self.contest(tails)[1] > noise, 0]

    def grids(self) -> Iterator[Grid]:
        header = ("loss", *(f"truly {name}" for name in self.belief.names))
        losses = zip(self.headings(), self.loss, strict=True)
        rows = [(name, *map(brief, row)) for name, row in losses]
        yield Grid("Bayes rule", [header, *rows, ("prior", *map(brief, self.belief.priors))])


def first_least(risks: Floats) -> Integers:
    """argmin down each column, with near ties going to the first row."""
    least, chosen = risks.min(axis=0) / TIE, np.zeros(risks.shape[1], dtype=np.intp)
    undecided = np.ones(risks.shape[1], dtype=bool)
    for risk in risks[:-1]:
        undecided &= risk > least
        chosen += undecided
    return chosen
