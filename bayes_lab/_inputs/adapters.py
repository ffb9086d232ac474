"""Let other people's distributions serve as densities: SciPy's, old and new, and a student's."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..display import brief
from .arrays import (
    COUNT_INSTEAD,
    Floats,
    Immutable,
    Seed,
    as_count,
    as_points,
    as_rng,
    as_values,
    flat_if_single,
)
from .categories import Categories
from .counts import likely_values
from .kinds import kind_of
from .labels import as_labels
from .names import Label, Names, is_numbering, keys_of, positions

POLE = 700.0  # stands for the log of an infinite density; exp overflows just above it


def as_densities(
    densities: Sequence[Any], gaussian: Callable[..., Any], features: Sequence[Label] | None = None
) -> tuple[Any, ...]:
    """Densities with our interface, over the same features in the same order."""
    if not isinstance(densities, Sequence | np.ndarray) or len(densities) == 0:
        raise ValueError("Give the densities in a list, such as [Gaussian(0, sd=1), …].")
    adopted = [adopt(density, gaussian) for density in densities]
    if len(set(dims := [density.dim for density in adopted])) > 1:
        raise ValueError(f"The densities must have the same number of features; they have {dims}.")
    wanted = shared_features(adopted, features)
    return tuple(lone_factor(reordered(density, density.features, wanted)) for density in adopted)


def lone_factor(density: Any) -> Any:
    """A product of one density is that density."""
    return density.factors[0] if density.dim == 1 and hasattr(density, "factors") else density


def as_factors(factors: Any, gaussian: Callable[..., Any]) -> tuple[tuple[Any, ...], Names | None]:
    """A density for each feature, and the features' names if they came in a dict."""
    features = keys_of(factors)
    adopted = as_densities(
        list(factors.values()) if isinstance(factors, Mapping) else factors, gaussian
    )
    if adopted[0].dim != 1:
        raise ValueError(f"Give a density for each feature; {adopted[0]} is for {adopted[0].dim}.")
    return adopted, features


def shared_features(densities: Sequence[Any], given: Sequence[Label] | None = None) -> Names | None:
    """The names given for the features, or else those that the densities carry, if any."""
    if given is not None:
        return as_labels(given, densities[0].dim, "features")
    return next((density.features for density in densities if density.features), None)


def reordered(density: Any, features: Names | None, wanted: Names | None) -> Any:
    """A density over `features`, with them in the order wanted if both sides have names."""
    if features is None or wanted is None or features == wanted:
        return density
    if set(features) != set(wanted) and (is_numbering(features) or is_numbering(wanted)):
        return density
    return density.marginal(positions(features, wanted, "a density", "features"))


def check_comparable(belief: Any, truth: Any) -> None:
    """Refuse a world in which this belief's rule cannot be integrated."""
    if truth.dim != belief.dim:
        raise ValueError(f"The rule uses {belief.dim} features; the world has {truth.dim}.")
    if truth.continuous > 2:
        advice = COUNT_INSTEAD
        # A sample has no names, so it would reach this rule in the wrong order.
        if truth.features and belief.features not in (None, truth.features):
            advice = (
                "Count on a large sample instead: x, y = world.sample(100_000, seed=1); "
                "count_errors(rule, pd.DataFrame(x, columns=world.features), y)."
            )
        raise ValueError(
            "evaluate integrates over one or two features, and this world has "
            f"{truth.continuous}. {advice}"
        )
    if not set(truth.labels) <= set(belief.labels):
        raise ValueError(
            f"The world has the classes {list(truth.labels)}, but the rule knows "
            f"{list(belief.labels)}. Give both the same labels."
        )


def adopt(original: Any, gaussian: Callable[..., Any]) -> Any:
    if isinstance(original, Immutable) and hasattr(original, "logpdf"):
        return original
    from scipy import stats  # slow to import

    family = getattr(original, "dist", original)
    if isinstance(original, stats.rv_continuous | stats.rv_discrete) and original.numargs:
        raise ValueError(f"Give {family.name} its parameters, as {family.name}({family.shapes}).")
    if isinstance(family, stats.rv_continuous):
        return Laplace(original) if type(family) is type(stats.laplace) else Frozen(original)
    if isinstance(family, stats.rv_discrete):
        return Counts(original)
    if hasattr(original, "logpmf") and hasattr(original, "rvs"):  # multinomial, and its kin
        return Tallies(original)
    if isinstance(original, stats.gaussian_kde):
        return Kde(original)
    if hasattr(original, "cov_object"):  # multivariate_normal
        return gaussian(original.mean, cov=original.cov)
    if all(hasattr(original, name) for name in ("loc", "shape", "df", "logpdf")):
        return student_t(original.loc, original.shape, original.df)
    if hasattr(original, "logpdf") and not isinstance(original, type):
        if not hasattr(original, "icdf"):
            return Adopted(original)
        if not np.any(hasattr(original, "pmf") and original.pmf(original.median())):
            return RandomVariable(original)
        return Counts(original)
    raise ValueError(
        f"A density is needed, not {kind_of(original)}. Use Gaussian, Mixture, Parzen, "
        "Histogram, Categorical, Independent, or a frozen distribution such as scipy.stats.t(df=3)."
    )


class Adopted(Immutable):
    """Anything with a `logpdf`. With a `cdf` it can be integrated, and with `sample`, sampled."""

    features = None
    discrete: tuple[int, ...] = ()
    categories: Categories = MappingProxyType({})
    smooth = False  # nothing is known of its shape, so it may jump anywhere
    ppf: Any = None

    def __init__(self, original: Any) -> None:
        self.original = original
        self.dim = getattr(original, "dim", 1)

    def logpdf(self, x: ArrayLike) -> Floats:
        return np.minimum(self._ask("logpdf", flat_if_single(as_points(x, self.dim))), POLE)

    def pdf(self, x: ArrayLike) -> Floats:
        return np.exp(self.logpdf(x))

    def cdf(self, x: ArrayLike) -> Floats:
        # A formula such as 1 − exp(−x) leaves the range where the density is 0.
        return self._ask("cdf", as_values(x, self.dim)).clip(0, 1)

    def sample(self, n: int, seed: Seed = None) -> Floats:
        drawn = self._draw(as_count(n, "n"), as_rng(seed))
        return flat_if_single(np.reshape(drawn, (n, self.dim)))

    def marginal(self, columns: Sequence[int]) -> Any:
        raise ValueError(
            f"{self} cannot be integrated over two features. Use decide, posterior and "
            "count_errors with it."
        )

    def _draw(self, n: int, rng: np.random.Generator) -> Floats:
        if hasattr(self.original, "rvs"):
            return self.original.rvs(size=n, random_state=rng)
        return self._method("sample")(n, rng)

    def _method(self, name: str) -> Any:
        if not hasattr(self.original, name):
            raise ValueError(
                f"{self} has no {name} method, which this needs. Add one, or use only decide, "
                "posterior and count_errors with it."
            )
        return getattr(self.original, name)

    def _ask(self, name: str, points: Floats) -> Floats:
        with np.errstate(divide="ignore", over="ignore"):  # on the way to a density of 0
            values = np.ravel(self._method(name)(points.copy())).astype(float)
        if len(values) != len(points) or np.isnan(values).any():
            raise ValueError(f"{self}.{name} must give one number for each point, and no NaN.")
        return values

    def __repr__(self) -> str:
        return type(self.original).__name__


class Univariate(Adopted):
    """One of SciPy's distributions of one feature."""

    def __init__(self, original: Any) -> None:
        super().__init__(original)
        self.support = np.array(original.support(), dtype=float)
        if self.support.shape != (2,) or np.isnan(self.support).any():
            name = textwrap.shorten(str(self), 60, placeholder=" …")
            raise ValueError(f"{name} is not one valid density. Check its parameters.")

    def logpdf(self, x: ArrayLike) -> Floats:
        with np.errstate(all="ignore"):  # far out, formulas overflow on the way to a density of 0
            log_density = self._formula(as_values(x, 1))
        return np.where(np.isnan(log_density), -np.inf, np.minimum(log_density, POLE))

    def _formula(self, x: Floats) -> Floats:
        return self.original.logpmf(x) if self.discrete else self.original.logpdf(x)

    def cdf(self, x: ArrayLike) -> Floats:
        with np.errstate(all="ignore"):
            return self.original.cdf(as_values(x, 1))

    def _draw(self, n: int, rng: np.random.Generator) -> Floats:
        if hasattr(self.original, "rvs"):
            return super()._draw(n, rng)
        return self.original.sample(n, rng=rng)

    def __repr__(self) -> str:
        if hasattr(self.original, "icdf"):  # the newer kind
            return " ".join(str(self.original).split())
        if not hasattr(self.original, "dist"):
            return super().__repr__()
        arguments = [*map(brief, self.original.args)]
        arguments += [f"{name}={brief(value)}" for name, value in self.original.kwds.items()]
        return f"{self.original.dist.name}({', '.join(arguments)})"


class Frozen(Univariate):
    """A distribution such as `scipy.stats.lognorm(0.5)`."""

    def __init__(self, original: Any) -> None:
        from scipy import stats

        super().__init__(original)
        family = getattr(original, "dist", original)
        self.smooth = type(family) is type(getattr(stats, family.name, None))  # one of SciPy's own
        # SciPy repeats this density of angles along the whole line, and its cdf counts the turns.
        self._periodic = type(family) is type(stats.vonmises) and np.isinf(self.support).all()

    def cdf(self, x: ArrayLike) -> Floats:
        self._check_on_line()
        return super().cdf(x)

    def ppf(self, q: Floats) -> Floats:
        self._check_on_line()
        with np.errstate(all="ignore"):
            return self.original.ppf(q)

    def _check_on_line(self) -> None:
        if self._periodic:
            raise ValueError(
                f"{self} is a density on a circle, so it cannot be integrated along a line. "
                "Use count_errors on a large sample."
            )


class Laplace(Frozen):
    """SciPy takes the log of this pdf, which underflows to 0 beyond 745 scales."""

    def __init__(self, original: Any) -> None:
        super().__init__(original)
        self._centre, self._scale = original.mean(), original.std() / np.sqrt(2)

    def _formula(self, x: Floats) -> Floats:
        return -np.abs(x - self._centre) / self._scale - np.log(2 * self._scale)


class RandomVariable(Univariate):
    """One of SciPy's newer kind, such as `scipy.stats.Normal(mu=2.5, sigma=1.2)`."""

    def ppf(self, q: Floats) -> Floats:
        return self.original.icdf(q)


class Counts(Univariate):
    """A discrete distribution, such as `scipy.stats.poisson(2)`. Its "density" is its pmf."""

    discrete = (0,)

    def outcomes(self, column: int) -> Floats:
        return self._likely_values

    @cached_property
    def _likely_values(self) -> Floats:
        return likely_values(self)


class Tallies(Adopted):
    """A fixed number of things counted into several kinds, as by `scipy.stats.multinomial`."""

    def __init__(self, original: Any) -> None:
        means = np.asarray(original.mean(), dtype=float)
        if means.ndim != 1 or np.isnan(means).any():
            raise ValueError(f"This {type(original).__name__} is not one valid distribution.")
        self.original, self.dim, self.total = original, len(means), round(means.sum())
        self.discrete = tuple(range(self.dim))

    def logpdf(self, x: ArrayLike) -> Floats:
        points = as_points(x, self.dim)
        possible = ((points >= 0) & (points % 1 == 0)).all(axis=1)
        possible &= points.sum(axis=1) == self.total
        log_mass = np.full(len(points), -np.inf)
        if possible.any():
            log_mass[possible] = self.original.logpmf(points[possible].astype(int))
        return log_mass

    def outcomes(self, column: int) -> Floats:
        return np.arange(self.total + 1.0)


class Kde(Adopted):
    """`scipy.stats.gaussian_kde`, which has a column for each point."""

    def __init__(self, original: Any) -> None:
        self.original, self.dim = original, original.d

    def logpdf(self, x: ArrayLike) -> Floats:
        return self.original.logpdf(as_points(x, self.dim).T)

    def cdf(self, x: ArrayLike) -> Floats:
        kde, h = self.original, np.sqrt(self.original.covariance[0, 0])
        return np.array(
            [kde.weights @ ndtr((v - kde.dataset[0]) / h) for v in as_values(x, self.dim)]
        )

    def _draw(self, n: int, rng: np.random.Generator) -> Floats:
        return self.original.resample(n, rng).T


def student_t(centre: Floats, shape: Floats, df: float) -> Adopted:
    from scipy import stats

    if len(centre) == 1:
        return Frozen(stats.t(df, centre[0], np.sqrt(shape[0, 0])))
    return MultivariateT(stats.multivariate_t(centre, shape, df))


class MultivariateT(Adopted):
    """`scipy.stats.multivariate_t`, whose marginals and conditionals are t distributions too."""

    def marginal(self, columns: Sequence[int]) -> Adopted:
        t = self.original
        return student_t(t.loc[list(columns)], t.shape[np.ix_(columns, columns)], t.df)

    def conditional(self, x1: Floats) -> tuple[Adopted, Floats, Floats]:
        """Given x₁, x₂ = centre + scale·z, where z is a t with ν + 1 degrees of freedom."""
        t, factor = self.original, np.linalg.cholesky(self.original.shape)
        z = (x1 - t.loc[0]) / factor[0, 0]
        scale = factor[1, 1] * np.sqrt((t.df + z**2) / (t.df + 1))
        return self._conditional_shape, t.loc[1] + factor[1, 0] * z, scale

    @cached_property
    def _conditional_shape(self) -> Adopted:
        return student_t(np.zeros(1), np.eye(1), self.original.df + 1)

    def __repr__(self) -> str:
        return f"multivariate_t({brief(self.original.loc)}, df={brief(self.original.df)})"
