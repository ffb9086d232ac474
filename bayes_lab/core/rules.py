"""The one decision rule: take the action of least expected loss."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, Immutable, Integers
from .._inputs.classifiers import Decisions, owner_of
from .._inputs.labels import label_array
from .._inputs.losses import as_loss
from .._inputs.names import Label, Names
from .._numerics.choice import first_least
from .._numerics.regions import Regions, Rule
from .._numerics.solver import masses_of, regions_of
from .._numerics.sums import blockwise, floored_exp
from ..display import Grid, Tabular, brief
from .classifier import Classifier, as_belief
from .densities import Density

Loss = ArrayLike | Mapping[Any, Any]


class BayesRule(Immutable, Tabular):
    """Decide by least expected loss, taking `belief`, a world or a classifier, to be true.

    `loss[action][truth]` is the cost of each outcome; left out, every mistake costs 1. Rows
    beyond the classes are further actions, and `actions` then names every row. A DataFrame or a
    dict is matched by name, and the classes' rows are put first. Ties go to the first row.

    >>> from bayes_lab import Gaussian, World
    >>> world = World([Gaussian(0, sd=1), Gaussian(2.5, sd=1.2)], priors=[0.7, 0.3])
    >>> BayesRule(world, loss=[[0, 10], [1, 0]]).boundaries().round(4)
    array([-11.8588,   0.4952])
    """

    def __init__(
        self, belief: Any, loss: Loss | None = None, actions: Sequence[Label] | None = None
    ) -> None:
        self.belief = belief = as_belief(belief)
        count = len(belief.labels)
        self.loss, self.actions = as_loss(loss, actions, belief.labels)
        names = tuple(map(str, self.actions))  # for reports, which write the classes as ω₁, ω₂, …
        self.names = (
            belief.names + names[count:] if self.actions[:count] == belief.labels else names
        )
        regret = self.loss - self.loss.min(axis=0)  # the loss that a better action would avoid
        self._regret = regret / (regret.max() or 1)  # the loss's units change no decision

    def risks(self, x: ArrayLike) -> Floats:
        """R(α|x), with a row for each point and a column for each action."""
        return self.belief.posterior(x) @ self.loss.T  # R(αᵢ|x) = Σⱼ λᵢⱼ P(ωⱼ|x)

    def decide(self, x: ArrayLike) -> np.ndarray:
        """The best action at each point."""
        return label_array(self.actions).take(self.rows(x))

    def rows(self, x: ArrayLike) -> Integers:
        """The best action at each point, as a row of the loss matrix."""
        points = self.belief.points(x)
        return blockwise(lambda some: self.choose(self.belief.log_likelihoods_at(some)), points)

    def choose(self, log_likelihoods: Floats) -> Integers:
        """The row of least risk, given log p(x|ω)."""
        return first_least(self.relative_risks(log_likelihoods))

    def relative_risks(self, log_likelihoods: Floats) -> Floats:
        """The risks, less what no action can avoid, and without the common factor 1/p(x).

        They rank the actions as the risks do, and a small risk is not lost beside a large one.
        """
        joint = floored_exp(self.belief.log_joint(log_likelihoods))
        return (self._regret @ joint.T).T

    def boundaries(self) -> Floats:
        """Every threshold at which the decision changes, ascending. For one feature."""
        return self._regions.thresholds.copy()

    def regions(self) -> list[tuple[float, float, int]]:
        """Each stretch of the line as (start, end, row of the loss matrix). For one feature."""
        edges = [-np.inf, *self._regions.thresholds.tolist(), np.inf]
        return list(zip(edges[:-1], edges[1:], self._regions.actions.tolist(), strict=True))

    def rates(self, truths: Sequence[Density]) -> Floats:
        """P(αᵢ|ωⱼ) = ∫ p(x|ωⱼ) dx over the region of αᵢ, indexed [action][truth]."""
        masses = masses_of(self._for_solver(), truths, len(self.actions), lambda: self._regions)
        return masses / masses.sum(axis=0)

    def headings(self) -> list[str]:
        """Each action in words: "decide ω₁", …, "refer"."""
        classes = len(self.belief.labels)
        return [f"decide {name}" if i < classes else name for i, name in enumerate(self.names)]

    @cached_property
    def _regions(self) -> Regions:
        if self.belief.dim != 1:
            raise ValueError(
                f"With {self.belief.dim} features the boundary is a curve or a surface, not a "
                "list of thresholds. Use decide(x), or plot.regions for two features."
            )
        return regions_of(self._for_solver())

    def _for_solver(self) -> Rule:
        """What the search for thresholds needs: where to look, and the risks at any point."""
        densities = () if isinstance(self.belief, Classifier) else self.belief.densities
        return Rule(densities, self.belief.log_likelihoods, self.relative_risks)

    def grids(self) -> Iterator[Grid]:
        header = ("loss", *(f"truly {name}" for name in self.belief.names))
        losses = zip(self.headings(), self.loss, strict=True)
        rows = [(name, *map(brief, row)) for name, row in losses]
        if not np.isnan(self.belief.priors).any():
            rows.append(("prior", *map(brief, self.belief.priors)))
        yield Grid("Bayes rule", [header, *rows])


def as_rule(rule: Any, labels: Names | None, dim: int | None, features: Names | None) -> BayesRule:
    """A classifier or a function is the Bayes rule of a belief that is certain of its answers."""
    if isinstance(rule := owner_of(rule, "decide"), BayesRule):
        return rule
    return BayesRule(Classifier(Decisions(rule, labels, dim, features)))
