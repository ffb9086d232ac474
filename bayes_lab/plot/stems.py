"""Where a discrete feature's values stand along an axis, and stems and bars to draw there."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from .._inputs.arrays import Floats
from .._inputs.categories import is_number, outcomes_of
from .._inputs.names import plain
from ..core.world import World
from .style import MARKERS, drawn_names

GROUP = 0.7  # of the gap between two values: the width that all the classes' bars share


def is_worded(world: World, j: int) -> bool:
    """Whether feature j has values such as "wet" or True, which have no place of their own."""
    return not all(map(is_number, world.categories.get(j, ())))


def places(ax: Axes, world: World, j: int, values: Any) -> Floats:
    """Where these values of feature j stand. Words stand at 0, 1, 2, …, and label their ticks."""
    if not is_worded(world, j):
        return np.asarray(values, dtype=float)
    axis, words = (ax.xaxis, ax.yaxis)[j], world.categories[j]
    ticks = drawn_names([str(word) for word in words], "value")
    axis.update_units(ticks)  # the axis remembers them, so that two worlds share their places
    place = dict(zip(words, axis.convert_units(ticks), strict=True))
    return np.array([place[value] for value in plain(values)], dtype=float)


def frame_values(ax: Axes, world: World, j: int) -> None:
    """Limits that hold nearly all of every class, with room for the outermost bars."""
    x, values = outcomes(ax, world, j)
    if j not in world.categories:
        rng = np.random.default_rng(0)
        drawn = [density.sample(2000, rng).reshape(2000, -1)[:, j] for density in world.densities]
        low, high = np.quantile(np.array(drawn, dtype=float), [0.001, 0.999], axis=1)
        x = x[(low.min() <= x) & (x <= high.max())]
    if values.dtype.kind in "iuf" and (values % 1 == 0).all():
        (ax.xaxis, ax.yaxis)[j].set_major_locator(MaxNLocator(integer=True))
    (ax.set_xlim, ax.set_ylim)[j](x[0] - 0.6 * gap(x), x[-1] + 0.6 * gap(x))


def outcomes(ax: Axes, world: World, j: int = 0) -> tuple[Floats, np.ndarray]:
    """The places of the values that feature j takes, ascending, and those values."""
    values = outcomes_of(world.densities, j)
    order = np.argsort(x := places(ax, world, j, values))
    return x[order], values[order]


def outcomes_in_view(ax: Axes, world: World) -> tuple[Floats, np.ndarray]:
    x, values = outcomes(ax, world)
    low, high = ax.get_xbound()
    return x[shown := (low <= x) & (x <= high)], values[shown]


def nearest_values(ax: Axes, world: World, j: int, positions: Floats) -> np.ndarray:
    """The value of feature j that each position along its axis stands for."""
    if j not in world.discrete:
        return positions
    x, values = outcomes(ax, world, j)
    return values[np.searchsorted((x[1:] + x[:-1]) / 2, positions)]


def gap(x: Floats) -> float:
    return float(np.diff(x).min()) if len(x) > 1 else 1.0


def beside(x: Floats, i: int, count: int) -> tuple[Floats, float]:
    """The middle and the width of the i-th of `count` bars that stand side by side at each x."""
    width = GROUP * gap(x) / count
    return x + (i - (count - 1) / 2) * width, width


def stems(ax: Axes, x: Floats, y: Floats, i: int, count: int, **style: Any) -> None:
    """The i-th of `count` series. It is one line with gaps, which is quicker than `ax.stem`."""
    heights = np.column_stack([np.zeros(len(y)), y, np.full(len(y), np.nan)]).ravel()
    size = 6 if len(x) < 40 else 3
    marks = {"marker": MARKERS[i % len(MARKERS)], "markersize": size, "markevery": (1, 3)}
    style = {**style, **marks, "linestyle": "-", "linewidth": size / 4}
    (line,) = ax.plot(beside(x, i, count)[0].repeat(3), heights, **style)
    line.sticky_edges.y.append(0)


def bars(ax: Axes, x: Floats, y: Floats, i: int, count: int, **style: Any) -> None:
    """The i-th of `count` series, as one collection."""
    middle, width = beside(x, i, count)
    across, up = middle[:, None] + np.array([-1, -1, 1, 1]) * width / 2, np.outer(y, [0, 1, 1, 0])
    boxes = PolyCollection(list(np.dstack([across, up])), linewidths=0, **style)
    boxes.sticky_edges.y.append(0)
    ax.add_collection(boxes, autolim=ax.get_autoscaley_on())
