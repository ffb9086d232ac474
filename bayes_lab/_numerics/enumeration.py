"""Discrete features: sums over every combination of their values take the place of integrals."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .._inputs.arrays import COUNT_INSTEAD, Floats
from .._inputs.categories import Coded, Columns, as_numeric_values, outcomes_of
from .._inputs.names import plain
from .regions import Regions, Rule, halfway
from .sums import CACHE, blocks

MOST_CELLS = 2**22  # 22 yes/no features, which take a few seconds
SAME_RATIO = 1e-9  # log-likelihood ratios this close differ only by rounding


def cells(densities: Sequence[Any], most: int = MOST_CELLS) -> Iterator[Columns]:
    """Every combination of the discrete features' values, a block at a time."""
    outcomes = [outcomes_of(densities, j) for j in densities[0].discrete]
    shape = [len(values) for values in outcomes]
    if (count := math.prod(shape)) > most:
        raise ValueError(
            f"The discrete features have {count:,} combinations of values, and at most {most:,} "
            f"can be summed. {COUNT_INSTEAD}"
        )
    listed = [j in densities[0].categories for j in densities[0].discrete]
    for rows in blocks(count, CACHE // 2):
        index = np.unravel_index(np.arange(*rows.indices(count)), shape)
        yield Columns(
            [
                Coded(plain(values), i) if is_listed else values[i]
                for values, i, is_listed in zip(outcomes, index, listed, strict=True)
            ]
        )


def summed_masses(rule: Rule, truths: Sequence[Any], actions: int) -> Floats:
    """Σ P(x|ω) over the x at which each action is taken, indexed [action][truth]."""
    masses = np.zeros((actions, len(truths)))
    for x in cells(truths):
        chosen = rule.choose(x)
        masses += np.transpose([np.bincount(chosen, truth.pdf(x), actions) for truth in truths])
    return masses


def regions_among(rule: Rule) -> Regions:
    """With one discrete feature, thresholds lie halfway between values that are decided apart."""
    values = np.sort(as_numeric_values(plain(outcomes_of(rule.densities, 0))))
    return halfway(values, rule.choose(values))


def ratio_thresholds(densities: Sequence[Any]) -> Floats:
    """A threshold on log P(x|ω₂)/P(x|ω₁) for each way in which one can divide the x, ascending."""
    one, two = densities
    with np.errstate(invalid="ignore"):  # where both are 0
        ratios = np.concatenate([two.logpdf(x) - one.logpdf(x) for x in cells(densities)])
    ratios = np.unique(ratios[np.isfinite(ratios)])
    if len(ratios) == 0:  # the classes share no value
        return np.zeros(1)
    between = ((ratios[1:] + ratios[:-1]) / 2)[np.diff(ratios) > SAME_RATIO]
    return np.concatenate([[ratios[0] - 1], between, [ratios[-1] + 1]])
