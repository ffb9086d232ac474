"""The histogram as a density."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, Integers, as_samples
from .densities import Density, either_side

MOST_BINS = 10_000_000


class Histogram(Density):
    """p(x) = k / (n V), where the bin around x has volume V and holds k of the n samples.

    `bins` is a number of bins or their edges, as for `numpy.histogram` and `numpy.histogramdd`.
    As there, samples beyond the given edges are not counted in n.
    """

    def __init__(self, samples: ArrayLike, bins: Any) -> None:
        points = as_samples(samples)
        self.dim = points.shape[1]
        each = [bins] * self.dim if self.dim == 1 or np.isscalar(bins) else bins
        self.edges = tuple(bin_edges(points, each))
        counts, _ = np.histogramdd(points, self.edges)
        if not counts.any():
            raise ValueError("No sample falls inside the bins. Widen them.")
        self._shares = counts / counts.sum()  # k / n
        self.resolution = float(np.diff(self.edges[-1]).min())

    def log_at(self, points: Floats) -> Floats:
        cell, inside = self._locate(points)
        with np.errstate(divide="ignore"):  # an empty bin has log density −∞
            return np.log(inside * self._shares[cell] / self._volume(cell))

    def draw(self, n: int, rng: np.random.Generator) -> Floats:
        chosen = rng.choice(self._shares.size, size=n, p=self._shares.ravel())
        cell = np.unravel_index(chosen, self._shares.shape)
        sides = [rng.uniform(e[i], e[i + 1]) for e, i in zip(self.edges, cell, strict=True)]
        return np.column_stack(sides)

    def landmarks(self, lead: Floats) -> Floats:
        edges = self.edges[lead.shape[1]]
        return either_side(edges, np.diff(edges).min())[None]

    def cumulative(self, points: Floats) -> Floats:
        edges = self.edges[-1]
        last = points[:, -1].clip(edges[0], edges[-1])
        cell, inside = self._locate(np.column_stack([points[:, :-1], last]))
        unfilled = (edges[cell[-1] + 1] - last) / np.diff(edges)[cell[-1]]
        share = self._shares.cumsum(axis=-1)[cell] - unfilled * self._shares[cell]
        return inside * share / self._volume(cell[:-1])

    def _locate(self, points: Floats) -> tuple[tuple[Integers, ...], np.ndarray]:
        """The nearest bin to each point, and whether the point is in it."""
        pairs = list(zip(self.edges, points.T, strict=True))
        cell = tuple(np.searchsorted(edges[1:-1], x, side="right") for edges, x in pairs)
        return cell, np.all([(edges[0] <= x) & (x <= edges[-1]) for edges, x in pairs], axis=0)

    def _volume(self, cell: tuple[Integers, ...]) -> Floats:
        return np.prod([np.diff(self.edges[j])[i] for j, i in enumerate(cell)], axis=0)

    def __repr__(self) -> str:
        return f"Histogram({'×'.join(map(str, self._shares.shape))} bins)"


def bin_edges(points: Floats, bins: Any) -> list[Floats]:
    """The edges along each feature, given a count or the edges themselves for each."""
    try:
        counts = [len(b) - 1 if np.ndim(b) else b for b in bins if not isinstance(b, str)]
        if np.prod(counts, dtype=float) > MOST_BINS:
            raise ValueError(f"at most {MOST_BINS:,} in all")
        edges = [np.histogram_bin_edges(x, b) for x, b in zip(points.T, bins, strict=True)]
        if any(len(e) < 2 or not (np.diff(e) > 0).all() for e in edges):
            raise ValueError("a bin has no width")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"bins must be a positive whole number or increasing edges, for each feature ({error})."
        ) from None
    return [np.array(e, dtype=float) for e in edges]
