"""Two ways to choose the bandwidth of a Gaussian window from the samples."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .._inputs.arrays import Floats, Seed, as_samples, blocks

CACHE = 2**16  # how many numbers to work on at once
LOWEST_EXPONENT = -700.0  # exp is slow where it underflows, and so small a term adds nothing
CANDIDATES = 20
MOST_SAMPLES = 5000


def silverman(x: ArrayLike) -> float | Floats:
    """Silverman's rule of thumb for each feature, as R's `bw.nrd0` computes it.

    >>> round(silverman([2, 2, 2, 2, 2, 2, 9]), 6)
    1.613511
    """
    points = varying(x)
    sd = points.std(axis=0, ddof=1)
    iqr = np.ptp(np.quantile(points, [0.25, 0.75], axis=0), axis=0)
    spread = np.where(iqr > 0, np.minimum(sd, iqr / 1.34), sd)
    return per_feature(0.9 * spread * len(points) ** -0.2)  # h = 0.9 min(s, IQR/1.34) n^(−1/5)


def cv_bandwidth(x: ArrayLike, seed: Seed = 0) -> float | Floats:
    """The bandwidth under which each sample is best predicted by all the others.

    Copies of a sample are left out with it. Otherwise rounded data would predict itself
    perfectly as h → 0. With several features, h is a common multiple of their sds. Beyond
    5,000 distinct samples, h is found on 5,000 drawn with `seed`, and scaled by n^(−1/(d+4)).
    """
    points = varying(x)
    sd = points.std(axis=0)
    distinct, copies = np.unique(points, axis=0, return_counts=True)
    n, d = distinct.shape
    kept = np.random.default_rng(seed).permutation(n)[:MOST_SAMPLES]
    z, weights = distinct[kept] / sd, copies[kept].astype(float)
    candidates = np.geomspace(*plausible_range(z, weights), CANDIDATES)
    scores = leave_one_out(z, weights, candidates)
    best = np.exp(np.interp(summit(scores), range(CANDIDATES), np.log(candidates)))
    return per_feature(best * sd * (len(kept) / n) ** (1 / (d + 4)))


def plausible_range(z: Floats, weights: Floats) -> tuple[float, float]:
    """At the best h, d·h² is a mean squared distance between samples that favours near ones."""
    nearest = KDTree(z).query(z, k=2)[0][:, 1] ** 2
    radius = ((z - np.average(z, axis=0, weights=weights)) ** 2).sum(axis=1)
    n = weights.sum()
    typical = (radius + np.average(radius, weights=weights)) * n / (n - weights)
    low, high = np.sqrt(np.average([nearest, typical], axis=1, weights=weights) / z.shape[1])
    return max(low, 1e-9), high


def leave_one_out(z: Floats, weights: Floats, candidates: Floats) -> Floats:
    """Σᵢ log p₋ᵢ(xᵢ) for each candidate h, apart from a constant."""
    scores = -weights.sum() * z.shape[1] * np.log(candidates)  # the factor 1/hᵈ
    for rows in blocks(len(z), CACHE // len(z)):
        squares = cdist(z[rows], z, "sqeuclidean")
        np.fill_diagonal(squares[:, rows], np.inf)  # leave each point out of its own estimate
        nearest = squares.min(axis=1)
        squares -= nearest[:, None]
        # Single precision doubles the speed, and is ample for choosing between candidates.
        excess, counts = squares.astype(np.float32), weights.astype(np.float32)
        for i, h in enumerate(candidates.tolist()):
            terms = excess * (-0.5 / h**2)
            np.exp(terms.clip(-80, None, out=terms), out=terms)
            scores[i] += weights[rows] @ (np.log(terms @ counts) - 0.5 * nearest / h**2)
    return scores


def summit(scores: Floats) -> float:
    """The position of the highest score, refined by a parabola through its neighbours."""
    i = int(scores.argmax())
    if i in (0, len(scores) - 1):
        return i
    left, top, right = scores[i - 1 : i + 2]
    return i + 0.5 * (right - left) / (2 * top - left - right)


def varying(x: ArrayLike) -> Floats:
    """The samples, measured from the first, provided that every feature varies."""
    points = as_samples(x)
    # Values that differ only by rounding, like 0.1 + 0.2 and 0.3, are the same value.
    constant = np.ptp(points, axis=0) <= 4 * np.spacing(np.abs(points).max(axis=0))
    if constant.any():
        which = f" in column {constant.argmax()}" if points.shape[1] > 1 else ""
        raise ValueError(
            f"Every sample has the same value{which}, so there is no spread to choose a "
            "bandwidth from. Give the bandwidth yourself, or use data that varies."
        )
    return points - points[0]


def per_feature(h: Floats) -> float | Floats:
    return float(h[0]) if len(h) == 1 else h
