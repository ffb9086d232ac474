"""Rules for when the priors are unknown. Each is the Bayes rule for some other prior."""

from collections.abc import Callable
from functools import cache

import numpy as np

from .._inputs.arrays import as_number
from .._numerics.search import root_of_falling
from .evaluation import ACCURACY, Report, evaluate
from .rules import BayesRule, Loss
from .world import World

FLAT = "The likelihood ratio is flat over a whole region, which a threshold takes or leaves whole."


def neyman_pearson(world: World, false_alarm: float) -> BayesRule:
    """The rule that misses fewest of ω₂ while deciding ω₂ for this share of ω₁."""
    target = as_number(false_alarm, "false_alarm")
    if not 0 < target < 1:
        raise ValueError(f"false_alarm is a probability, above 0 and below 1; got {target:g}.")
    report, _ = balance(world, None, lambda report: report.class_errors[0] - target)
    if abs(report.class_errors[0] - target) > min(ACCURACY[world.dim], target / 10):
        raise ValueError(
            f"No threshold gives a false-alarm rate of {target:g}; the nearest gives "
            f"{report.class_errors[0]:.4g}. {FLAT} Choose another rate, or decide at random there."
        )
    return report.rule


def minimax(world: World, loss: Loss | None = None) -> BayesRule:
    """The rule whose worst risk over all priors is least. Its priors are the least favourable."""
    if loss is not None and len(BayesRule(world, loss).actions) != 2:
        raise ValueError("minimax is for two classes and two actions, so loss must be 2×2.")

    def slope(report: Report) -> float:  # of the risk against P(ω₁): R(ω₁) − R(ω₂)
        risks = (report.rule.loss * report.rates).sum(axis=0)
        return (risks[0] - risks[1]) / (np.ptp(report.rule.loss) or 1)

    report, crossed = balance(world, loss, slope)
    # If the slope never changes sign, the worst prior is 0 or 1, and its rule is the answer.
    if crossed and abs(slope(report)) > ACCURACY[world.dim]:
        raise ValueError(
            f"No threshold makes the risk the same in both classes. {FLAT} "
            "The minimax rule would have to decide at random there."
        )
    return report.rule


def balance(world: World, loss: Loss | None, gap: Callable[[Report], float]) -> tuple[Report, bool]:
    """Find the prior odds at which `gap`, which falls as P(ω₁) rises, is nearest to 0.

    Also says whether `gap` changed sign at all.
    """
    if len(world.labels) != 2:
        raise ValueError(f"This rule is for two classes; the world has {len(world.labels)}.")

    @cache
    def report_at(log_odds: float) -> Report:
        return evaluate(BayesRule(world.with_log_odds(log_odds), loss), world)

    tolerance = 1e-13 if world.dim == 1 else 1e-7  # well within what `evaluate` can tell apart
    log_odds, crossed = root_of_falling(lambda t: gap(report_at(t)), tolerance)
    return report_at(log_odds), crossed
