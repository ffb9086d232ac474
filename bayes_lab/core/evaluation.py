"""Judge a rule against the truth: exactly, or by counting its mistakes on a sample."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from .._inputs.adapters import check_comparable, reordered
from .._inputs.arrays import Floats, Immutable, Integers, not_empty
from .._inputs.classifiers import function_inputs
from .._inputs.labels import check_rows_agree, classes_of
from .._inputs.tables import accepts_table
from ..display import Grid, Tabular, counted_grids, exact_grids
from .rules import BayesRule, as_rule
from .world import World

ACCURACY = {0: 1e-12, 1: 1e-7, 2: 1e-4}  # of `evaluate`, by the number of continuous features
Z = ndtri(0.975)  # 1.96: a Gaussian is within this many sds of its mean 95% of the time


class Report(Immutable, Tabular):
    """How a rule fares. Classes are in the order of `.labels`, which is the rule's own.

    confusion     joint probabilities, indexed [action][truth] like the loss
    error         the probability of deciding for another class than the true one
    class_errors  the same within each class (NaN for a class that the truth lacks)
    rejected      the probability of a further action, such as "refer"
    risk          the expected loss
    """

    def __init__(self, rule: BayesRule, rates: Floats, priors: Floats) -> None:
        count = len(priors)
        self.rule, self.labels = rule, rule.belief.labels
        self.rates = rates  # P(action | class)
        self.confusion = np.nan_to_num(rates) * priors  # P(action, class)
        self.class_errors = mistakes(rates)
        self.error = float(mistakes(self.confusion).sum())
        self.rejected = float(self.confusion[count:].sum())
        self.risk = float((rule.loss * self.confusion).sum())  # R = Σᵢⱼ λᵢⱼ P(αᵢ, ωⱼ)

    def grids(self) -> Iterator[Grid]:
        return exact_grids(self)


class CountedReport(Report):
    """A report from a sample, in which each class weighs as much as its share of the sample.

    counts                            the confusion table in cases
    error_interval, class_intervals   at 95%
    error_at_priors, risk_at_priors   the totals if the classes were as common as the rule believes
    """

    def __init__(self, rule: BayesRule, chosen: Integers, truth: Integers) -> None:
        actions, classes = rule.loss.shape
        cells = np.bincount(chosen * classes + truth, minlength=actions * classes)
        self.counts = cells.reshape(actions, classes)
        sizes = self.counts.sum(axis=0)
        divisors = np.where(sizes > 0, sizes, np.nan)  # a class with no cases has no rates
        super().__init__(rule, self.counts / divisors, sizes / len(truth))
        priors = rule.belief.priors
        joint = np.where(priors == 0, 0, self.rates * priors)  # as if the rule's priors were true
        self.error_at_priors = float(mistakes(joint).sum())
        self.risk_at_priors = float((rule.loss * joint).sum())
        self.error_interval = wilson(self.error, len(truth))
        self.class_intervals = wilson(self.class_errors, divisors)

    def grids(self) -> Iterator[Grid]:
        return counted_grids(self)


def evaluate(rule: Any, truth: World) -> Report:
    """Integrate the rule's errors in the world `truth`: to 1e-7 with one feature, 1e-4 with two.

    Discrete features do not count towards the two, since they are summed over exactly.

    >>> from bayes_lab import BayesRule, Gaussian, World
    >>> world = World([Gaussian(0, sd=1), Gaussian(2.5, sd=1.2)], priors=[0.7, 0.3])
    >>> round(evaluate(BayesRule(world), world).error, 6)
    0.106331
    """
    if isinstance(rule, World) or not isinstance(truth, World):
        raise ValueError("evaluate takes a rule and then a world: evaluate(BayesRule(w), w).")
    rule = as_rule(rule, truth.labels, truth.dim, truth.features)
    check_comparable(rule.belief, truth)
    densities = [reordered(d, truth.features, rule.belief.features) for d in truth.densities]
    labels = rule.belief.labels
    columns = [labels.index(label) for label in truth.labels]  # the truth may lack some classes
    rates, priors = np.full(rule.loss.shape, np.nan), np.zeros(len(labels))
    rates[:, columns], priors[columns] = rule.rates(densities), truth.priors
    return Report(rule, rates, priors)


@accepts_table
def count_errors(rule: Any, x: ArrayLike, y: ArrayLike) -> CountedReport:
    """Count the rule's errors on points `x` whose true labels are `y`.

    Here and in `evaluate`, a fitted classifier or a function from x to labels is a rule too.
    """
    if isinstance(rule, World):
        raise ValueError("count_errors takes a rule: count_errors(BayesRule(belief), x, y).")
    check_rows_agree(x, y)
    if not isinstance(rule, BayesRule):
        rule = as_rule(rule, classes_of(x, y)[0], *function_inputs(x))
    points = not_empty(rule.belief.points(x))
    _, truth = classes_of(points, y, rule.belief.labels)
    return CountedReport(rule, rule.rows(points), truth)


def mistakes(table: Floats) -> Floats:
    """For each true class, the sum over the rows that decide for another class."""
    classes = table.shape[1]
    return (table[:classes] * (1 - np.eye(classes))).sum(axis=0)


def wilson(rate: ArrayLike, n: ArrayLike) -> Floats:
    """Wilson's 95% interval for a proportion. Unlike p ± 1.96 se, it works near 0 and 1."""
    p, k = np.asarray(rate).clip(0, 1), Z**2 / np.asarray(n)  # k = z²/n
    centre, half_width = p + k / 2, np.sqrt(k * p * (1 - p) + k**2 / 4)
    return (np.stack([centre - half_width, centre + half_width]) / (1 + k)).T.clip(0, 1)
