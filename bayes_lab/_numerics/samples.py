"""What in a sample would mislead a leave-one-out score: wild values, and ties."""

import numpy as np
from scipy.spatial import KDTree

from .._inputs.arrays import Floats


def without_wild(points: Floats) -> Floats:
    """The rows that no wide gap cuts off from the rest, in any feature.

    Wide is 1.5 times the middle 80% of the values, which is 3.8 sds for a Gaussian: such a gap
    is next to impossible there, and a narrower one moves the best bandwidth very little.
    """
    ordered, tenth = np.sort(points, axis=0), len(points) // 10
    middle = ordered[-1 - tenth] - ordered[tenth]
    wide = (np.diff(ordered, axis=0) > 1.5 * middle) & (middle > 0)
    low = np.where(wide[:tenth], ordered[1 : tenth + 1], -np.inf).max(axis=0, initial=-np.inf)
    outer = slice(len(points) - 1 - tenth, len(points) - 1)
    high = np.where(wide[outer], ordered[outer], np.inf).min(axis=0, initial=np.inf)
    tame = points[((low <= points) & (points <= high)).all(axis=1)]
    return tame if len(tame) > len(points) / 2 and np.ptp(tame, axis=0).all() else points


def rounding_step(values: Floats) -> float:
    """The unit that most of the values were rounded to, or 0 if they were not."""
    gaps = np.diff(np.unique(values))
    step = np.quantile(gaps, 0.25, method="lower")  # not the least: a few may be more exact
    multiples = gaps / step
    whole = (np.abs(multiples - multiples.round()) < 1e-3) & (multiples > 0.5)
    return float(step) if whole.mean() > 0.5 else 0.0


def twins_by_rounding(distinct: Floats, copies: Floats, steps: Floats) -> Floats:
    """How many of each point's other copies are there by chance, because of rounding.

    Chance puts about as many in a cell as in each cell near it. A heap far above those, such as
    a repeated row or a code for "none", is not evidence of a narrow density.
    """
    twins, tied = np.zeros(len(distinct)), np.flatnonzero(copies > 1)
    if steps.all() and len(tied):
        cells = (distinct - distinct[0]) / steps
        near = KDTree(cells).query_ball_point(cells[tied], 2.5, p=np.inf)  # two cells each way
        around = np.array([copies[cell].sum() for cell in near]) - copies[tied]
        twins[tied] = np.minimum(copies[tied] - 1, around)
    return twins


def distance_range(z: Floats, copies: Floats) -> tuple[float, float]:
    """The root-mean-square distance to the nearest other point, and to all, for each feature."""
    nearest = KDTree(z).query(z, k=2)[0][:, 1] ** 2
    radius = ((z - np.average(z, axis=0, weights=copies)) ** 2).sum(axis=1)
    n = copies.sum()
    typical = (radius + np.average(radius, weights=copies)) * n / (n - copies)
    low, high = np.sqrt(np.average([nearest, typical], axis=1, weights=copies) / z.shape[1])
    return max(low, 1e-9), high  # below that, single precision would overflow
