"""Upper bounds on the Bayes error of two Gaussian classes, in any dimension."""

import numpy as np

from .._numerics.search import lowest_between
from .densities import Gaussian
from .world import World


def bhattacharyya_bound(world: World) -> float:
    """The bound at β = ½."""
    return float(np.exp(log_bound(world, 0.5)))


def chernoff_bound(world: World) -> float:
    """The lowest bound over all β from 0 to 1."""
    inside = np.exp(lowest_between(lambda beta: log_bound(world, beta), 0, 1))
    return float(min(inside, *world.priors))  # at β = 0 or 1 it is a prior


def log_bound(world: World, beta: float) -> float:
    """P(error) ≤ P(ω₁)^β P(ω₂)^(1−β) ∫ p(x|ω₁)^β p(x|ω₂)^(1−β) dx, with the integral as e^(−k)."""
    gaussians = [density for density in world.densities if isinstance(density, Gaussian)]
    if len(gaussians) != 2 or len(world.densities) != 2:
        raise ValueError(
            "These bounds are for two classes, each with a bayes_lab Gaussian density."
        )
    one, two = gaussians
    blend = Gaussian(one.mean, cov=(1 - beta) * one.cov + beta * two.cov)
    det_blend, det_one, det_two = (np.linalg.slogdet(g.cov)[1] for g in (blend, one, two))
    k = 0.5 * beta * (1 - beta) * blend.mahalanobis(two.mean)[0] ** 2
    k += 0.5 * (det_blend - (1 - beta) * det_one - beta * det_two)
    log_priors = world.log_priors.clip(min=-1e6)  # a finite stand-in for log 0
    return beta * log_priors[0] + (1 - beta) * log_priors[1] - k
