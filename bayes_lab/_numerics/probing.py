"""A rule of which nothing is known but its answers: ask at many points, and bisect each change.

There is no margin to steer by and no density to say where the detail lies, so the grids are much
finer than for a rule with densities, and a region that falls between two points is missed.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._inputs.arrays import Floats, Integers
from .grids import grid_for
from .quadrature import adaptive_simpson, panels_between
from .regions import Regions
from .slices import Slices

Choose = Callable[[Floats], Integers]  # from points to actions

ON_LINE = 2**16  # points. One neighbour among 2,000 samples leaves dozens to a region
LINES, ALONG = 256, 384  # in the plane: lines to start with, and points on each
HALVINGS = {1: 24, 2: 5}  # of a grid interval, by the number of features
ROUGHNESS = 2e-5  # allowed to a panel. Finer, and Simpson's rule chases each cell of one neighbour
MAGNITUDES = np.geomspace(1e-9, 1e12, ON_LINE // 2)  # each is 0.15% above the last


def regions_under(choose: Choose, truths: Sequence[Any]) -> Regions:
    """The regions wherever these densities have probability."""
    return regions_on(choose, refined(grid_for(truths), ON_LINE))


def regions_anywhere(choose: Choose) -> Regions:
    """With no density to go by: look at every magnitude, then closely where there was a change."""
    grid = np.concatenate([-MAGNITUDES[::-1], MAGNITUDES])
    action = choose(grid[:, None])
    changes = np.flatnonzero(action[1:] != action[:-1])
    if len(changes):
        low, high = grid[changes[0]], grid[changes[-1] + 1]
        grid = np.union1d(grid, np.linspace(2 * low - high, 2 * high - low, 2 * ON_LINE))
    return regions_on(choose, grid)


def regions_on(choose: Choose, grid: Floats) -> Regions:
    """The regions between the ends of an ascending grid."""
    action = choose(grid[:, None])
    i = np.flatnonzero(action[1:] != action[:-1])
    found = bisect(lambda x: choose(x[:, None]) == action[i], grid[i], grid[i + 1], HALVINGS[1])
    return Regions(found, np.append(action[0], action[i + 1]))


def bisect(same: Callable[[Floats], np.ndarray], low: Floats, high: Floats, steps: int) -> Floats:
    """Where `same`, which holds at each `low` and not at each `high`, stops holding."""
    for _ in range(steps if len(low) else 0):
        middle = (low + high) / 2
        onward = same(middle)
        low, high = np.where(onward, middle, low), np.where(onward, high, middle)
    return (low + high) / 2


def refined(grid: Floats, size: int) -> Floats:
    """`size` points along the last axis, crowded wherever the grid's own are."""
    place = np.linspace(0, grid.shape[-1] - 1, size)
    i = place.astype(int).clip(max=grid.shape[-1] - 2)
    return grid[..., i] + (place - i) * (grid[..., i + 1] - grid[..., i])


def probed_masses(choose: Choose, truths: Sequence[Any], actions: int) -> Floats:
    """The probability of each action's region in the plane, indexed [action][truth]."""
    slices = Slices([], truths)

    def masses(x1: Floats) -> Floats:
        grid = refined(slices.along(x1), ALONG)
        action = choose(np.column_stack([x1.repeat(ALONG), grid.ravel()])).reshape(grid.shape)
        line, i = np.nonzero(action[:, 1:] != action[:, :-1])
        before, after = action[line, i], action[line, i + 1]

        def same(x2: Floats) -> np.ndarray:
            return choose(np.column_stack([x1[line], x2])) == before

        position = bisect(same, grid[line, i], grid[line, i + 1], HALVINGS[2])
        return slices.masses(x1, action[:, -1], (line, position, before, after), actions)

    return adaptive_simpson(masses, panels_between(refined(slices.across(), LINES), 0), ROUGHNESS)
