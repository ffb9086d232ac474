"""Let other people's distributions serve as densities: those of scipy.stats, above all."""

from typing import Any

import numpy as np
from scipy import stats
from scipy.special import ndtr

from .._inputs.arrays import Floats, flat_if_single
from .densities import Density, Gaussian, brief, either_side

TAILS = ndtr(np.linspace(-7, 0, 57))  # probabilities at the spacing of a Gaussian's landmarks


def adopt(frozen: Any) -> Density:
    """Our interface around one of scipy's distributions."""
    if isinstance(getattr(frozen, "dist", frozen), stats.rv_continuous):
        return Univariate(frozen)
    if hasattr(frozen, "cov_object"):
        return Gaussian(frozen.mean, cov=frozen.cov)
    if all(hasattr(frozen, name) for name in ("loc", "shape", "df", "logpdf")):
        if frozen.dim == 1:
            return Univariate(stats.t(frozen.df, frozen.loc[0], np.sqrt(frozen.shape[0, 0])))
        return MultivariateT(frozen)
    if hasattr(frozen, "logpdf") and not isinstance(frozen, type):
        return Homemade(frozen)
    raise ValueError(
        f"A {type(frozen).__name__} cannot serve as a density. Use Gaussian, Mixture, Parzen, "
        "Histogram, or a frozen continuous distribution such as scipy.stats.t(df=3)."
    )


class Homemade(Density):
    """Anything else with a `logpdf`, such as a student's own estimate. It can decide, no more."""

    def __init__(self, original: Any) -> None:
        self.original = original
        self.dim = getattr(original, "dim", 1)
        self.resolution = np.inf

    def log_at(self, points: Floats) -> Floats:
        log_density = np.ravel(self.original.logpdf(flat_if_single(points).copy())).astype(float)
        if len(log_density) != len(points) or not (log_density < np.inf).all():
            raise ValueError(f"{self}.logpdf must give one number for each point, and no NaN.")
        return log_density

    def _refuse(self, *_: Any, **__: Any) -> Floats:
        raise ValueError(
            f"{self} has only a logpdf, so it cannot be sampled or integrated, or searched for "
            "thresholds. Use decide, posterior and count_errors with it."
        )

    draw = landmarks = cumulative = _refuse

    def __repr__(self) -> str:
        return type(self.original).__name__


class Univariate(Density):
    """A distribution of one feature, such as `scipy.stats.lognorm(0.5)`."""

    def __init__(self, frozen: Any) -> None:
        self.frozen = frozen
        self.dim = 1
        self._support = np.array(frozen.support(), dtype=float)
        if self._support.shape != (2,) or np.isnan(self._support).any():
            raise ValueError(f"{self} is not one valid density. Check its parameters.")
        self.resolution = float(np.ptp(frozen.ppf([0.25, 0.75])))

    def log_at(self, points: Floats) -> Floats:
        # Far out, scipy's formulas overflow on their way to a density of 0.
        with np.errstate(all="ignore"):
            log_density = self.frozen.logpdf(points[:, 0])
        return np.nan_to_num(log_density, nan=-np.inf, neginf=-np.inf)

    def draw(self, n: int, rng: np.random.Generator) -> Floats:
        return self.frozen.rvs(size=(n, 1), random_state=rng)

    def landmarks(self, lead: Floats) -> Floats:
        jumps = self._support[np.isfinite(self._support)]
        bins = getattr(getattr(self.frozen, "dist", self.frozen), "_hbins", None)
        if bins is not None:  # an rv_histogram jumps inside its support as well
            jumps = np.interp(bins, bins[[0, -1]], self._support)
        edges = either_side(jumps, self.resolution)
        marks = np.concatenate([self.frozen.ppf(np.r_[TAILS, 1 - TAILS[:-1]]), edges])
        return marks[np.isfinite(marks)][None]

    def cumulative(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):  # as above
            return self.frozen.cdf(points[:, 0])

    def __repr__(self) -> str:
        if not hasattr(self.frozen, "dist"):
            return type(self.frozen).__name__
        arguments = [*map(brief, self.frozen.args)]
        arguments += [f"{name}={brief(value)}" for name, value in self.frozen.kwds.items()]
        return f"{self.frozen.dist.name}({', '.join(arguments)})"


class MultivariateT(Density):
    """`scipy.stats.multivariate_t`, whose slices are themselves t distributions."""

    def __init__(self, frozen: Any) -> None:
        self.frozen = frozen
        self._core = Gaussian(frozen.loc, cov=frozen.shape)
        self.dim = self._core.dim
        self.resolution = self._core.resolution

    def log_at(self, points: Floats) -> Floats:
        return np.reshape(self.frozen.logpdf(points), len(points))

    def draw(self, n: int, rng: np.random.Generator) -> Floats:
        return np.reshape(self.frozen.rvs(size=n, random_state=rng), (n, self.dim))

    def landmarks(self, lead: Floats) -> Floats:
        quantiles = stats.t.ppf(np.r_[TAILS[8::2], 1 - TAILS[8:-1:2]], self.frozen.df)
        if lead.shape[1] == 0:
            wide = self._core.mean[0] + self._core.sd[0] * quantiles
            return np.hstack([wide[None], self._core.landmarks(lead)])
        _, centre, scale = self._slice(lead)
        return centre + scale * quantiles

    def cumulative(self, points: Floats) -> Floats:
        height, centre, scale = self._slice(points[:, 0])
        return height * stats.t.cdf(points[:, 1], self.frozen.df + 1, centre, scale)

    def _slice(self, x1: Floats) -> tuple[Floats, Floats, Floats]:
        """p(x₁), and the centre and scale of p(x₂ | x₁), a t with ν + 1 degrees of freedom."""
        df, mean, factor = self.frozen.df, self._core.mean, self._core.cholesky
        z = (x1 - mean[0]) / factor[0, 0]
        scale = factor[1, 1] * np.sqrt((df + z**2) / (df + 1))
        return stats.t.pdf(z, df) / factor[0, 0], mean[1] + factor[1, 0] * z, scale

    def __repr__(self) -> str:
        return f"multivariate_t({brief(self.frozen.loc)}, df={brief(self.frozen.df)})"
