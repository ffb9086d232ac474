"""The Parzen estimate: put a window on every sample, and average."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from .._inputs.arrays import Floats, Integers, as_samples, as_widths, blocks
from .bandwidth import CACHE, LOWEST_EXPONENT, silverman
from .densities import LOG_2PI, Density, brief, either_side

HALF = 0.5 + 1e-12  # a point on the edge of a box is inside it, however the division rounds


class Parzen(Density):
    """p(x) = (1/n) Σₖ (1/V) φ((x − xₖ)/h), where V is the product of the bandwidths.

    `bandwidth` is h, in the data's units: the sd of the "gaussian" window, or the side of the
    "box". Left out, it is Silverman's rule for each feature, times √12 for the box.

    >>> Parzen([0, 1], bandwidth=1).logpdf(50).round(6)
    array([-1202.112086])
    """

    def __init__(
        self, samples: ArrayLike, bandwidth: ArrayLike | None = None, window: str = "gaussian"
    ) -> None:
        if window not in ("gaussian", "box"):
            raise ValueError(f'window must be "gaussian" or "box"; got {window!r}.')
        self.samples = as_samples(samples)
        self.dim = self.samples.shape[1]
        self.window = window
        if bandwidth is None:  # a box of side √12 has sd 1
            bandwidth = silverman(self.samples) * (np.sqrt(12) if window == "box" else 1)
        self.bandwidth = as_widths(bandwidth, self.dim, "bandwidth")
        self.resolution = float(self.bandwidth[-1])
        self._centre = np.quantile(self.samples, 0.5, axis=0, method="lower")
        scaled = self._scale(self.samples)
        self._scaled = scaled[np.argsort(scaled[:, 0])]
        self._tree = KDTree(scaled) if window == "box" and self.dim > 1 else None

    def log_at(self, points: Floats) -> Floats:
        z = self._scale(points)
        log_sum = self._log_boxes(z) if self.window == "box" else log_bumps(z, self._scaled)
        return log_sum - np.log(len(self.samples)) - np.log(self.bandwidth).sum()  # ÷ n V

    def draw(self, n: int, rng: np.random.Generator) -> Floats:
        size = (n, self.dim)
        u = rng.uniform(-0.5, 0.5, size) if self.window == "box" else rng.standard_normal(size)
        return rng.choice(self.samples, n) + self.bandwidth * u

    def landmarks(self, lead: Floats) -> Floats:
        axis = lead.shape[1]
        values, h = self.samples[:, axis], float(self.bandwidth[axis])
        if self.window == "box":
            if axis == 1:  # only the boxes that these lines pass through
                x1, side = self.samples[:, 0], self.bandwidth[0]
                values = values[(lead.min() - side / 2 <= x1) & (x1 <= lead.max() + side / 2)]
            return either_side(np.unique([values - h / 2, values + h / 2]), h)[None]
        # A lattice within 5h of the samples, and the middle of each gap that it leaves.
        whole = np.unique(np.unique(np.round(values / h))[:, None] + np.arange(-5, 6))
        gaps = (whole[1:] + whole[:-1])[np.diff(whole) > 1] / 2
        steps = np.arange(0, 1, 1 / 8 if self.dim == 1 else 1 / 2)
        return h * np.append(whole[:, None] + steps, gaps)[None]

    def cumulative(self, points: Floats) -> Floats:
        z, total = self._scale(points), np.empty(len(points))
        for rows in blocks(len(z), CACHE // len(self.samples)):
            *lead, last = z[rows].T[:, :, None] - self._scaled.T[:, None, :]
            if self.window == "box":
                area = (last + 0.5).clip(0, 1) * (np.abs(lead[0]) <= HALF if lead else 1)
            else:
                area = ndtr(last) * (np.exp(-0.5 * (lead[0] ** 2 + LOG_2PI)) if lead else 1)
            total[rows] = area.mean(axis=1)
        return total / self.bandwidth[:-1].prod()

    def _scale(self, points: Floats) -> Floats:
        """In units of h, measured from the middle of the data so that an offset costs no digits."""
        return (points - self._centre) / self.bandwidth

    def _log_boxes(self, z: Floats) -> Floats:
        """log k, where k samples lie in the unit box around each point."""
        starts = np.flatnonzero(np.diff(z[:, 0])) + 1
        if self._tree is None:
            first, end = within_half(self._scaled[:, 0], z[:, 0])
            k = end - first
        elif self.dim == 2 and 50 * (len(starts) + 1) < len(z):  # long vertical lines, as in grids
            k = np.concatenate([self._along(line) for line in np.split(z, starts)])
        else:
            k = self._tree.query_ball_point(z, HALF, p=np.inf, return_length=True)
        return np.log(k, out=np.full(len(z), -np.inf), where=k > 0)

    def _along(self, line: Floats) -> Integers:
        """k for points that share x₁, which makes it a count in one dimension."""
        strip = self._scaled[slice(*within_half(self._scaled[:, 0], line[0, 0])), 1]
        first, end = within_half(np.sort(strip), line[:, 1])
        return end - first

    def __repr__(self) -> str:
        h = brief(self.bandwidth[0] if np.ptp(self.bandwidth) == 0 else self.bandwidth)
        return f"Parzen({len(self.samples)} samples, bandwidth={h}, window={self.window!r})"


def within_half(ordered: Floats, x: Floats) -> tuple[Integers, Integers]:
    """Where the values within ½ of x start and end."""
    return ordered.searchsorted(x - HALF, "left"), ordered.searchsorted(x + HALF, "right")


def log_bumps(z: Floats, samples: Floats) -> Floats:
    """log Σₖ φ(z − zₖ), for the standard Gaussian window φ(u) = (2π)^(−d/2) exp(−½|u|²).

    It works on a few points at a time, so the table of all pairs is never in memory.
    """
    # The exponent −½|z − zₖ|² = z·zₖ − ½|z|² − ½|zₖ|² is one matrix product.
    z2, samples2 = (np.einsum("nd,nd->n", points, points) for points in (z, samples))
    left = np.column_stack([z, -0.5 * z2, np.ones(len(z))])
    right = np.vstack([samples.T, np.ones(len(samples)), -0.5 * samples2])
    size, reach = max(CACHE // len(samples), 1), np.sqrt(samples2.max())
    space = np.empty((min(size, len(z)), len(samples)), order="F" if size > len(samples) else "C")
    log_sum = np.zeros(len(z))
    for rows in blocks(len(z), size):
        radius = np.sqrt(z2[rows].max())
        if radius < 500:
            exponent = np.matmul(left[rows], right, out=space[: len(z2[rows])])
        else:  # out here the product's terms would cancel, so subtract first
            exponent = -0.5 * cdist(z[rows], samples, "sqeuclidean").clip(max=1e300)
        if radius + reach > np.sqrt(-2 * LOWEST_EXPONENT):  # some terms might underflow
            log_sum[rows] = take_out_largest(exponent)
        log_sum[rows] += np.log(np.exp(exponent, out=exponent).sum(axis=1))
    return log_sum - 0.5 * z.shape[1] * LOG_2PI


def take_out_largest(exponent: Floats) -> Floats:
    """log Σ exp(e) = m + log Σ exp(e − m). Subtracts m where it is needed, and returns it."""
    largest = exponent.max(axis=1)
    shift = np.where(largest < LOWEST_EXPONENT / 2, largest, 0)
    if shift.any():
        exponent -= shift[:, None]
    exponent.clip(LOWEST_EXPONENT, None, out=exponent)
    return shift
