"""Build a belief from labelled samples."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, as_number, flat_if_single
from .._inputs.labels import by_class
from .._inputs.names import Label, features_of, options_by_feature
from .._inputs.tables import accepts_table
from .densities import Gaussian, scatter
from .world import Priors, World

COVARIANCES = ("full", "diagonal", "shared", "spherical")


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

    Labels are sorted unless `labels` gives their order. Priors default to the class frequencies.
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
) -> World:
    """Fit a Gaussian to each class.

    "full" and "diagonal" give each class its own covariance; "shared" is one Σ for all, and
    "spherical" one σ²I. `ddof=0` is maximum likelihood and `ddof=1` the unbiased divisor.
    Shrinkage s replaces Σ by (1 − s)Σ + s·diag(Σ).
    """
    if covariance not in COVARIANCES:
        raise ValueError(f"covariance must be one of {COVARIANCES}; got {covariance!r}.")
    if ddof not in (0, 1):
        raise ValueError(f"ddof must be 0 (maximum likelihood) or 1 (unbiased); got {ddof!r}.")
    if not 0 <= as_number(shrinkage, "shrinkage") <= 1:
        raise ValueError(f"shrinkage must be between 0 and 1; got {shrinkage}.")
    groups = by_class(x, y, labels)
    scatters = np.array([scatter(points) for points in groups.values()])
    divisors = np.array([len(points) - ddof for points in groups.values()])
    pooled = covariance in ("shared", "spherical")
    if pooled:
        scatters[:], divisors[:] = scatters.sum(axis=0), divisors.sum()
    densities = []
    for (label, points), total, divisor in zip(groups.items(), scatters, divisors, strict=True):
        cov = constrain(total / max(divisor, 1), covariance, shrinkage)  # Σ = S / (n − ddof)
        try:
            densities.append(Gaussian(points.mean(axis=0), cov=cov))
        except ValueError:
            raise ValueError(why_singular(None if pooled else label, points, cov)) from None
    return world_of(groups, densities, priors, x)


def constrain(cov: Floats, covariance: str, shrinkage: float) -> Floats:
    if covariance == "spherical":
        return np.diag(cov).mean() * np.eye(len(cov))
    s = 1 if covariance == "diagonal" else shrinkage
    return (1 - s) * cov + s * np.diag(np.diag(cov))


def why_singular(label: Label | None, points: Floats, cov: Floats) -> str:
    """What is wrong with a fitted covariance, and a cure that works. No label: it is shared."""
    n, d = points.shape
    whose = "The shared covariance" if label is None else f"The covariance of class {label!r}"
    if label is not None and n == 1:
        cause = 'the class has one sample. Collect more, or use covariance="shared"'
    elif (constant := np.flatnonzero(np.diag(cov) == 0)).size:
        cause = f"the feature in column {constant[0]} never varies within the class. Leave it out"
        cause += "" if label is None else ', or use covariance="shared"'
    elif label is not None and n <= d:
        cause = f"{n} samples cannot span {d} features. Try shrinkage=0.1"
    else:
        cause = "some feature is a combination of the others in these samples. Try shrinkage=0.1"
    return f"{whose} is singular: {cause}."


def world_of(
    groups: dict[Label, Floats], densities: list[Any], priors: Priors | None, x: ArrayLike
) -> World:
    sizes = np.array([len(points) for points in groups.values()])
    return World(
        densities, sizes / sizes.sum() if priors is None else priors, list(groups), features_of(x)
    )
