"""What every density can do, and the two that are given by a formula: Gaussian and Mixture."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from .._inputs.arrays import (
    Floats,
    Immutable,
    Seed,
    as_count,
    as_numbers,
    as_points,
    as_probabilities,
    as_samples,
    as_widths,
    flat_if_single,
)

LOG_2PI = float(np.log(2 * np.pi))


class Density(Immutable, ABC):
    """A probability density over `dim` features."""

    dim: int
    resolution: float  # the size of its finest detail along the last feature

    def logpdf(self, x: ArrayLike) -> Floats:
        """log p(x) for each point."""
        return self.log_at(as_points(x, self.dim))

    def pdf(self, x: ArrayLike) -> Floats:
        """p(x) for each point."""
        return np.exp(self.logpdf(x))

    def sample(self, n: int, seed: Seed = None) -> Floats:
        """n independent points."""
        return flat_if_single(self.draw(as_count(n, "n"), np.random.default_rng(seed)))

    @abstractmethod
    def log_at(self, points: Floats) -> Floats:
        """log p for points that are already checked, of shape (n, dim)."""

    @abstractmethod
    def draw(self, n: int, rng: np.random.Generator) -> Floats:
        """Random points, of shape (n, dim)."""

    # Exact evaluation, in one or two dimensions, needs two more things.

    @abstractmethod
    def landmarks(self, lead: Floats) -> Floats:
        """Values of the next feature, close enough that nothing surprising lies between them.

        Each row of `lead` fixes the features before it: none, or x₁. The result has a row for
        each row of `lead`, or a single row that serves them all.
        """

    @abstractmethod
    def cumulative(self, points: Floats) -> Floats:
        """∫ p along the last feature, from −∞ up to each point. In one dimension, the cdf."""


class Gaussian(Density):
    """The normal density, in any dimension. Name the spread, as `sd=` or as `cov=`.

    >>> Gaussian(2.5, sd=1.2).pdf(1.2).round(6)
    array([0.184877])
    """

    def __init__(
        self, mean: ArrayLike, *, sd: ArrayLike | None = None, cov: ArrayLike | None = None
    ) -> None:
        if (sd is None) == (cov is None):
            raise ValueError(
                "Give the spread once, as Gaussian(mean, sd=…) or Gaussian(mean, cov=…). "
                "To estimate it from samples, use Gaussian.fit."
            )
        self.mean = np.atleast_1d(as_numbers(mean, "mean"))
        if self.mean.ndim != 1 or self.mean.size == 0:
            raise ValueError(f"mean must be a number or a flat list; got shape {self.mean.shape}.")
        self.dim = len(self.mean)
        if sd is None:
            self.cov = np.atleast_2d(as_numbers(cov, "cov"))
        else:
            self.cov = np.diag(as_widths(sd, self.dim, "sd") ** 2)
        self.cholesky = cholesky(self.cov, self.dim)  # Σ = L Lᵀ
        self.sd = np.sqrt(np.diag(self.cov))
        self.resolution = float(self.cholesky[-1, -1])
        self._whiten = np.linalg.inv(self.cholesky / self.sd[:, None]) / self.sd  # L⁻¹
        # ½ log|Σ| = Σᵢ log Lᵢᵢ. The determinant itself would overflow in many dimensions.
        self._log_peak = -0.5 * self.dim * LOG_2PI - np.log(np.diag(self.cholesky)).sum()

    @classmethod
    def fit(cls, samples: ArrayLike) -> "Gaussian":
        """The Gaussian of maximum likelihood."""
        points = as_samples(samples)
        return cls(points.mean(axis=0), cov=scatter(points) / len(points))

    def mahalanobis(self, x: ArrayLike) -> Floats:
        """The distance of each point from the mean, in standard deviations."""
        return np.linalg.norm(self._standardise(as_points(x, self.dim)), axis=0)

    def log_at(self, points: Floats) -> Floats:
        z = self._standardise(points)
        return self._log_peak - 0.5 * np.einsum("dn,dn->n", z, z)  # zᵀz = (x − μ)ᵀ Σ⁻¹ (x − μ)

    def draw(self, n: int, rng: np.random.Generator) -> Floats:
        return self.mean + rng.standard_normal((n, self.dim)) @ self.cholesky.T  # x = μ + L z

    def landmarks(self, lead: Floats) -> Floats:
        if lead.shape[1] == 1:  # along x₂, around the mean of p(x₂ | x₁)
            centre = self.mean[1] + (lead - self.mean[0]) * self.cov[0, 1] / self.cov[0, 0]
            return centre + self.resolution * np.linspace(-6, 6, 25)
        if self.dim == 1:
            return self.mean + self.sd * np.linspace(-8, 8, 129)[None]
        thinness = min(self.sd[1] / self.resolution, 200)  # a thin diagonal ridge needs more
        return self.mean[0] + self.sd[0] * np.linspace(-6, 6, int(49 * thinness))[None]

    def cumulative(self, points: Floats) -> Floats:
        *lead, last = self._standardise(points)
        height = np.exp(-0.5 * (lead[0] ** 2 + LOG_2PI)) / self.sd[0] if lead else 1  # p(x₁)
        return height * ndtr(last)

    def _standardise(self, points: Floats) -> Floats:
        """z = L⁻¹(x − μ), with a column for each point."""
        return np.dot(self._whiten, points.T - self.mean[:, None])

    def __repr__(self) -> str:
        if self.dim == 1:
            return f"Gaussian({brief(self.mean[0])}, sd={brief(self.sd[0])})"
        if self.dim > 3:
            return f"Gaussian in {self.dim} dimensions"
        return f"Gaussian({brief(self.mean)}, cov={brief(self.cov)})"


class Mixture(Density):
    """p(x) = Σₖ wₖ pₖ(x), for any densities pₖ."""

    def __init__(self, components: Sequence[Any], weights: ArrayLike) -> None:
        self.components = as_densities(components)
        self.weights = as_probabilities(weights, len(self.components), "weights")
        self.dim = self.components[0].dim
        self.resolution = min(part.resolution for part in self.components)

    def log_at(self, points: Floats) -> Floats:
        terms = [np.log(weight) + part.log_at(points) for weight, part in self._parts()]
        return np.logaddexp.reduce(terms)

    def draw(self, n: int, rng: np.random.Generator) -> Floats:
        counts = rng.multinomial(n, self.weights)
        parts = [part.draw(k, rng) for part, k in zip(self.components, counts, strict=True)]
        return rng.permutation(np.concatenate(parts))

    def landmarks(self, lead: Floats) -> Floats:
        return all_landmarks(self.components, lead)

    def cumulative(self, points: Floats) -> Floats:
        return np.sum([weight * part.cumulative(points) for weight, part in self._parts()], axis=0)

    def _parts(self) -> list[tuple[float, Density]]:
        return [(w, part) for w, part in zip(self.weights, self.components, strict=True) if w > 0]

    def __repr__(self) -> str:
        return " + ".join(f"{brief(weight)} {part}" for weight, part in self._parts())


def as_densities(densities: Sequence[Any]) -> tuple[Density, ...]:
    """Densities over the same features. Those from scipy.stats get our interface."""
    if not isinstance(densities, Sequence | np.ndarray) or len(densities) == 0:
        raise ValueError("Give the densities in a list, such as [Gaussian(0, sd=1), …].")
    if not all(isinstance(density, Density) for density in densities):
        from .adopted import adopt  # scipy.stats is slow to import

        densities = [d if isinstance(d, Density) else adopt(d) for d in densities]
    if len(set(dims := [density.dim for density in densities])) > 1:
        raise ValueError(f"The densities must have the same number of features; they have {dims}.")
    return tuple(densities)


def all_landmarks(densities: Sequence[Density], lead: Floats) -> Floats:
    """The landmarks of several densities together, ascending along each row."""
    marks = [density.landmarks(lead) for density in dict.fromkeys(densities)]
    return np.sort(np.hstack([np.broadcast_to(m, (len(lead), m.shape[1])) for m in marks]))


def either_side(edges: Floats, resolution: float) -> Floats:
    """Landmarks for a density that jumps: a hair to the left and to the right of each edge."""
    hair = np.maximum(1e-11 * resolution, 4 * np.spacing(np.abs(edges)))
    return np.concatenate([edges - hair, edges + hair])


def scatter(points: Floats) -> Floats:
    """Σₖ (xₖ − x̄)(xₖ − x̄)ᵀ. Measuring from the first point keeps a constant feature at 0."""
    deviations = points - points[0]
    deviations -= deviations.mean(axis=0)
    return deviations.T @ deviations


def cholesky(cov: Floats, dim: int) -> Floats:
    """The L of Σ = L Lᵀ. Σ is judged by its correlations, so that units play no part."""
    if cov.shape != (dim, dim):
        raise ValueError(f"The mean has {dim} features, so cov must be a {dim}×{dim} matrix.")
    if (np.diag(cov) <= 0).any():
        raise ValueError("cov is not positive definite: every variance must be greater than 0.")
    sd = np.sqrt(np.diag(cov))
    correlation = cov / np.outer(sd, sd)
    if np.abs(correlation - correlation.T).max() > 1e-8:
        raise ValueError("cov must be symmetric: cov[i][j] must equal cov[j][i].")
    if dim > 1 and np.linalg.eigvalsh(correlation)[0] < 1e-14 * dim:
        raise ValueError(
            "cov is not positive definite: some combination of the features has a variance of 0 "
            "or less. With two features, |cov[0][1]| must be less than the product of their sds."
        )
    return sd[:, None] * np.linalg.cholesky(correlation)


def brief(values: Any) -> str:
    """A number, or nested lists of them, to four significant figures."""
    if np.ndim(values):
        return "[" + ", ".join(map(brief, values)) + "]"
    return f"{float(f'{values:.4g}') + 0:g}"
