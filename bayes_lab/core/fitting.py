"""Build a belief from labelled samples."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, flat_if_single
from .._inputs.labels import by_class
from .._inputs.names import Label, features_of, options_by_feature
from .._inputs.parameters import check_gaussian_options, why_singular
from .._inputs.tables import accepts_table
from .densities import Gaussian, deviations, scatter
from .world import Priors, World


@accepts_table
def fit(
    x: ArrayLike,
    y: ArrayLike,
    estimator: Callable[..., Any],
    priors: Priors | None = None,
    labels: Sequence[Label] | None = None,
    **options: Any,
) -> World:
    """Estimate each class's density as `estimator(samples, **options)`.

    A table may stand for `x, y`. Labels are sorted, unless the table or `labels` orders them.
    Priors default to the class frequencies.
    """
    groups = by_class(x, y, labels)
    options = options_by_feature(options, features_of(x))
    densities = []
    for label, points in groups.items():
        try:
            densities.append(estimator(flat_if_single(points), **options))
        except ValueError as error:
            raise ValueError(f"Class {label!r}: {error}") from error
    return world_of(groups, densities, priors, x)


@accepts_table
def fit_gaussians(
    x: ArrayLike,
    y: ArrayLike,
    covariance: str = "full",
    ddof: int = 0,
    shrinkage: float = 0,
    priors: Priors | None = None,
    labels: Sequence[Label] | None = None,
    ridge: float = 0,
) -> World:
    """Fit a Gaussian to each class.

    "full" and "diagonal" give each class its own covariance; "shared" is one Σ for all, and
    "spherical" one σ²I. `ddof=0` is maximum likelihood and `ddof=1` the unbiased divisor.
    Shrinkage s replaces Σ by (1 − s)Σ + s·diag(Σ), and then a ridge λ adds λI.
    """
    check_gaussian_options(covariance, ddof, shrinkage, ridge)
    groups = by_class(x, y, labels)
    pooled = covariance in ("shared", "spherical")
    pools = [[*groups.values()]] if pooled else [[points] for points in groups.values()]
    covs = [estimate_covariance(pool, covariance, ddof, shrinkage) for pool in pools]
    covs = [cov + ridge * (np.eye(len(cov)) if cov.ndim == 2 else 1) for cov in covs]  # Σ + λI
    densities = []
    for (label, points), cov in zip(groups.items(), cycle(covs), strict=False):
        try:
            spread = {"cov": cov} if cov.ndim == 2 else {"sd": np.sqrt(cov)}
            densities.append(Gaussian(points.mean(axis=0), **spread))
        except ValueError:
            whose = None if pooled else label
            raise ValueError(why_singular(whose, len(points), cov, covs, features_of(x))) from None
    return world_of(groups, densities, priors, x)


def estimate_covariance(pool: list[Floats], covariance: str, ddof: int, s: float) -> Floats:
    """Σ from one class, or pooled over several. A diagonal Σ is returned as its d variances."""
    divisor = max(sum(len(points) - ddof for points in pool), 1)
    if covariance in ("diagonal", "spherical"):
        variances = (np.vstack([deviations(points) for points in pool]) ** 2).sum(axis=0) / divisor
        return variances if covariance == "diagonal" else np.full_like(variances, variances.mean())
    cov = np.sum([scatter(points) for points in pool], axis=0) / divisor  # Σ = S / (n − ddof)
    return (1 - s) * cov + s * np.diag(np.diag(cov))


def world_of(
    groups: dict[Label, Floats], densities: list[Any], priors: Priors | None, x: ArrayLike
) -> World:
    sizes = np.array([len(points) for points in groups.values()])
    return World(
        densities, sizes / sizes.sum() if priors is None else priors, list(groups), features_of(x)
    )
