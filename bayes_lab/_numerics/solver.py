"""Which method suits a rule and a truth. A rule with no densities is a classifier's."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .._inputs.arrays import Floats
from .._inputs.categories import Columns
from .enumeration import cells, regions_among, summed_masses
from .grids import distinct_parts, parts
from .probing import probed_masses, regions_anywhere, regions_under
from .regions import Regions, Rule, find_regions, masses_on_line
from .slices import masses_in_plane

MOST_INTEGRALS = 2**10  # one for each combination of discrete values, at a few milliseconds each


def regions_of(rule: Rule) -> Regions:
    """Every threshold of a rule with one feature."""
    if not rule.densities:
        return regions_anywhere(rule.choose)
    return regions_among(rule) if rule.densities[0].discrete else find_regions(rule)


def masses_of(
    rule: Rule, truths: Sequence[Any], actions: int, regions: Callable[[], Regions]
) -> Floats:
    """The probability of each action under each truth. `regions` may remember `regions_of`."""
    dim, discrete = truths[0].dim, truths[0].discrete
    if rule.densities and not set(rule.densities[0].discrete) <= set(discrete):
        raise ValueError("The rule takes a feature to be discrete that is continuous in the world.")
    if len(discrete) == dim:
        masses = summed_masses(rule, truths, actions)
    elif discrete:
        masses = mixed_masses(rule, truths, actions)
    elif dim == 1:
        found = regions() if rule.densities else regions_under(rule.choose, truths)
        masses = masses_on_line(found, truths, actions)
    elif rule.densities:
        masses = masses_in_plane(rule, truths, actions)
    else:
        masses = probed_masses(rule.choose, truths, actions)
    return masses.clip(min=0)


def mixed_masses(rule: Rule, truths: Sequence[Any], actions: int) -> Floats:
    """Integrate over the continuous features, at each combination of the discrete ones.

    Within each part of a truth the two kinds are independent, so their probabilities multiply.
    """
    discrete = truths[0].discrete
    measured = [j for j in range(truths[0].dim) if j not in discrete]
    pieces = distinct_parts(truths)
    weights = np.zeros((len(pieces), len(truths)))
    for k, truth in enumerate(truths):
        for piece, weight in parts(truth):
            weights[pieces.index(piece), k] += weight
    (grid,) = cells(truths, MOST_INTEGRALS)
    chances = np.transpose([piece.marginal(discrete).pdf(grid) for piece in pieces])
    beliefs, slices = ([d.marginal(measured) for d in ds] for ds in (rule.densities, pieces))
    masses = np.zeros((actions, len(pieces)))
    for cell, chance in enumerate(chances):
        there = Rule(beliefs, partial(with_cell, rule, grid, discrete, cell), rule.risks)
        masses += chance * masses_of(there, slices, actions, partial(regions_of, there))
    return masses @ weights


def with_cell(rule: Rule, grid: Columns, discrete: Sequence[int], cell: int, x: Floats) -> Floats:
    """The log-likelihoods at continuous points `x`, with the discrete features held at a cell."""
    columns = list(x.T) if x.ndim == 2 else [x]
    for j, column in zip(discrete, grid[np.full(len(x), cell)].each, strict=True):
        columns.insert(j, column)
    return rule.log_likelihoods(Columns(columns))
