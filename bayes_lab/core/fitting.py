"""Build a belief from labelled samples."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, flat_if_single
from .._inputs.categories import Coded, Columns, Shares, as_training_rows, typed_columns, values_in
from .._inputs.kinds import ESTIMATOR, called, check_estimator
from .._inputs.labels import by_class
from .._inputs.names import Label, Names, features_of, measurements, options_by_feature
from .._inputs.parameters import (
    check_gaussian_options,
    check_naive_options,
    check_spread,
    why_singular,
)
from .._inputs.tables import accepts_table
from .._numerics.sums import sum_of_squares
from .densities import Gaussian, deviations, scatter
from .discrete import Categorical, Independent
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
    check_estimator(estimator)
    x = measurements(x)
    groups = by_class(x, y, labels, as_training_rows(x))
    options = options_by_feature(options, features_of(x))
    if estimator == Categorical.fit:  # smoothing is for the values that only other classes have
        options.setdefault("values", values_in(groups))
    densities = []
    for label, points in groups.items():
        try:
            densities.append(called(estimator, ESTIMATOR, flat_if_single(points), **options))
        except ValueError as error:
            raise ValueError(f"Class {label!r}: {error}") from error
    return world_of(groups, densities, priors, features_of(x))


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
    x = measurements(x)
    groups = by_class(x, y, labels)
    pooled = covariance in ("shared", "spherical")
    classes = list(groups.values())
    if pooled:
        covs = [estimate_covariance(classes, covariance, ddof, shrinkage)] * len(classes)
    else:
        covs = [estimate_covariance([own], covariance, ddof, shrinkage) for own in classes]
    covs = [cov + ridge * (np.eye(len(cov)) if cov.ndim == 2 else 1) for cov in covs]  # Σ + λI
    densities = []
    for (label, points), cov in zip(groups.items(), covs, strict=True):
        try:
            spread = {"cov": cov} if cov.ndim == 2 else {"sd": np.sqrt(cov)}
            densities.append(Gaussian(points.mean(axis=0), **spread))
        except ValueError:
            whose = None if pooled else label
            raise ValueError(why_singular(whose, len(points), cov, covs, features_of(x))) from None
    return world_of(groups, densities, priors, features_of(x))


@accepts_table
def fit_naive_bayes(
    x: Any,
    y: ArrayLike,
    smoothing: float = 1,
    ddof: int = 0,
    priors: Priors | None = None,
    labels: Sequence[Label] | None = None,
) -> World:
    """Take the features to be independent within each class, and fit each on its own.

    Numeric columns are Gaussian. Text, boolean and categorical ones are counted, with `smoothing`
    added to the count of each value that any class has. Priors are not smoothed.
    """
    check_naive_options(smoothing, ddof)

    def gaussian(rows: Floats) -> Gaussian:  # a product of Gaussians is one with a diagonal Σ
        mean = rows.mean(axis=0)
        return Gaussian(mean, sd=np.sqrt(sum_of_squares(rows, mean) / (len(rows) - ddof)))

    def factors(columns: Sequence[Any]) -> list[Any]:  # pⱼ(xⱼ|ω) of one feature, for each class
        if not isinstance(columns[0], Coded):
            return [gaussian(column[:, None]) for column in columns]
        counts = np.array([column.tally() for column in columns]) + smoothing
        shares = counts / counts.sum(axis=1, keepdims=True)  # P(v) = (count + a) / (n + a·values)
        return [Categorical(Shares(columns[0].values, row)) for row in shares]

    points, features = typed_columns(x)
    groups = by_class(x, y, labels, points)
    check_spread(groups, features)
    if isinstance(points, Columns):  # some of them are categories
        table = map(factors, zip(*(rows.each for rows in groups.values()), strict=True))
        densities: list[Any] = [Independent(own) for own in zip(*table, strict=True)]
    else:
        densities = [gaussian(rows) for rows in groups.values()]
    return world_of(groups, densities, priors, features)


def estimate_covariance(pool: list[Floats], covariance: str, ddof: int, shrinkage: float) -> Floats:
    """Σ from one class, or pooled over several. A diagonal Σ is returned as its d variances."""
    divisor = max(sum(len(points) - ddof for points in pool), 1)  # not 0, for a lone sample
    if covariance in ("diagonal", "spherical"):
        variances = (np.vstack([deviations(points) for points in pool]) ** 2).sum(axis=0) / divisor
        return variances if covariance == "diagonal" else np.full_like(variances, variances.mean())
    cov = np.sum([scatter(points) for points in pool], axis=0) / divisor  # Σ = S / (n − ddof)
    return (1 - shrinkage) * cov + shrinkage * np.diag(np.diag(cov))


def world_of(
    groups: dict[Label, Floats], densities: list[Any], priors: Priors | None, features: Names | None
) -> World:
    """The fitted world. Unless priors are given, P(ωⱼ) = nⱼ/n."""
    sizes = np.array([len(points) for points in groups.values()])
    return World(
        densities, sizes / sizes.sum() if priors is None else priors, list(groups), features
    )
