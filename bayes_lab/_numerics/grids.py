"""Where to look along a line: points so close that a density does nothing surprising between them.

They come from public facts, whichever a density has:

components, weights          it is a mixture, so look wherever its parts need
samples, bandwidth, window   it is a sum of windows, so look around each sample
edges                        it is constant between these, so look on either side of each
ppf, or else cdf             look at its quantiles, and on either side of the ends of its `support`
smooth = False               it may jump anywhere, so look closer where pdf and cdf disagree
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import ndtr

from .._inputs.arrays import Floats

# Quantiles an eighth of an sd apart, for a Gaussian. Beyond 7 sds lies only 1e-12 of probability.
FINE = ndtr(np.linspace(-7, 7, 113))
HAIR = 1e-11  # of a box or a bin: wider than the rounding of its edge, too thin to hold any mass
REACH = 5  # bandwidths from a sample, beyond which its window holds only 3e-7
MOST_POINTS = 20_000  # for one density that may jump: enough for several hundred jumps


def parts(density: Any, weight: float = 1) -> Iterator[tuple[Any, float]]:
    """The densities that a mixture is made of, however deep, each with its weight."""
    if not hasattr(density, "components"):
        yield density, weight
        return
    for component, share in zip(density.components, density.weights, strict=True):
        if share > 0:
            yield from parts(component, weight * share)


def distinct_parts(densities: Sequence[Any]) -> list[Any]:
    return list(dict.fromkeys(part for density in densities for part, _ in parts(density)))


def grid_for(densities: Sequence[Any], levels: Floats = FINE, steps: int = 8) -> Floats:
    """An ascending grid with quantiles at these `levels`, and `steps` points to a bandwidth."""
    grids = [own_grid(part, levels, steps) for part in distinct_parts(densities)]
    return np.unique(np.concatenate(grids))


def own_grid(density: Any, levels: Floats, steps: int) -> Floats:
    if hasattr(density, "window"):
        centres, h = density.samples[:, 0], density.bandwidth[0]
        if density.window == "box":
            return either_side(box_edges(centres, h), h)
        return lattice(centres, h, steps)
    if hasattr(density, "edges"):
        return either_side(density.edges[0], np.diff(density.edges[0]).min())
    return quantile_grid(density, levels) if getattr(density, "smooth", True) else resolved(density)


def grain(densities: Sequence[Any], axis: int = -1) -> float:
    """The width within which a jump is pinned down by the grid, and needs no further search."""
    widths = [0.0]
    for part in distinct_parts(densities):
        if getattr(part, "window", None) == "box":
            widths.append(part.bandwidth[axis])
        elif hasattr(part, "edges"):
            widths.append(np.diff(part.edges[axis]).min())
    return 10 * HAIR * max(widths)


def either_side(edges: Floats, width: float) -> Floats:
    """A hair to the left and to the right of each edge, of boxes or bins that are this wide."""
    hair = np.maximum(HAIR * width, 4 * np.spacing(np.abs(edges)))
    return np.concatenate([edges - hair, edges + hair])


def box_edges(centres: Floats, side: float) -> Floats:
    return np.unique([centres - side / 2, centres + side / 2])


def lattice(centres: Floats, h: float, steps: int) -> Floats:
    """Multiples of h/steps near the centres, and the middle of each gap that they leave."""
    whole = np.unique(np.unique(np.round(centres / h))[:, None] + np.arange(-REACH, REACH + 1))
    gaps = (whole[1:] + whole[:-1])[np.diff(whole) > 1] / 2
    return h * np.append(whole[:, None] + np.arange(steps) / steps, gaps)


def quantile_grid(density: Any, levels: Floats) -> Floats:
    points = density.ppf(levels) if density.ppf else invert(density.cdf, levels)
    if ends := [end for end in getattr(density, "support", ()) if np.isfinite(end)]:
        # An end is computed as location + scale × a, so it is only as exact as the larger end.
        hair = max(4 * np.spacing(np.abs(ends).max()), np.finfo(float).tiny)
        # Even that hair may round to the end itself, so look well outside it too.
        outside = np.add(ends, np.subtract(ends, points[len(points) // 2]) / 100)
        points = np.concatenate([points, np.subtract(ends, hair), np.add(ends, hair), outside])
    return points[np.isfinite(points)]


def invert(cdf: Any, levels: Floats) -> Floats:
    """Quantiles from a cdf alone."""
    from scipy.optimize.elementwise import bracket_root, find_root

    def excess(x: Floats, level: Floats) -> Floats:
        return cdf(x.ravel()).reshape(x.shape) - level

    bracket = bracket_root(excess, -1.0, 1.0, args=(levels,), maxiter=300)  # doubling, to 1e90
    reached = levels[bracket.success]
    if len(reached) == 0 or reached[0] > 1e-8 or reached[-1] < 1 - 1e-8:
        raise ValueError("A density's cdf must rise from 0 to 1, and one of these does not.")
    ends = tuple(end[bracket.success] for end in bracket.bracket)
    return find_root(excess, ends, args=(reached,)).x


@lru_cache(maxsize=32)  # densities never change, so a new prior or loss costs no new grid
def resolved(density: Any) -> Floats:
    """Quantiles, with every interval halved until Simpson's rule on the pdf matches the cdf.

    An interval that hides a jump, a gap or a spike fails that test, whatever the density is.
    """
    grid = np.unique(quantile_grid(density, FINE))
    beyond = np.ptp(grid[[len(grid) // 4, -len(grid) // 4]])  # in case its support has ends
    grid = np.unique([grid[0] - beyond, *grid, grid[-1] + beyond])
    start, end = grid[:-1], grid[1:]
    while len(start):
        x = np.stack([start, (start + end) / 2, end])
        heights = density.pdf(x.ravel()).reshape(x.shape).clip(max=1e200)
        simpson = (end - start) * (np.array([1, 4, 1]) / 6 @ heights)
        misfit = np.abs(simpson - (density.cdf(end) - density.cdf(start)))
        rough = (misfit > 1e-8) & (start < x[1]) & (x[1] < end)  # a tenth of the accuracy promised
        if len(grid) > MOST_POINTS:
            if misfit[rough].sum() > 1e-3:
                raise ValueError(f"The cdf of {density} is not the integral of its pdf.")
            break
        grid = np.append(grid, x[1, rough])
        start, end = x[:2, rough].ravel(), x[1:, rough].ravel()
    return grid
