"""What part of a world the axes show."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats
from .._inputs.labels import classes_of
from ..core.world import World


def frame(ax: Axes, world: World, dim: int) -> None:
    """Give the axes limits that hold nearly all of every class, unless they have some already."""
    if world.dim != dim:
        raise ValueError(f"This picture is for {dim} feature(s), but the world has {world.dim}.")
    free = [ax.get_autoscalex_on(), ax.get_autoscaley_on()][:dim]
    if any(free):
        rng = np.random.default_rng(0)
        drawn = [density.sample(2000, rng).reshape(-1, dim) for density in world.densities]
        ends = np.quantile(drawn, [0.005, 0.995], axis=1)
        low, high = ends[0].min(axis=0), ends[1].max(axis=0)
        for j in np.flatnonzero(free):
            margin = 0.1 * (high[j] - low[j])
            (ax.set_xlim, ax.set_ylim)[j](low[j] - margin, high[j] + margin)


def groups(points: Floats, y: ArrayLike, world: World) -> list[Floats]:
    """The points of each class, in the world's order."""
    _, index = classes_of(points, y, world.labels)
    return [points[index == i] for i in range(len(world.labels))]
