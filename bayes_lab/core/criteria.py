"""Rules for when the priors are unknown. Each is the Bayes rule for some other prior."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache

import numpy as np

from .._inputs.arrays import as_number
from .._inputs.kinds import check_kind
from .._numerics.enumeration import ratio_thresholds
from .._numerics.search import root_of_falling
from .evaluation import ACCURACY, Report, evaluate
from .rules import BayesRule, Loss
from .world import World

Gap = Callable[[Report], float]  # how far a rule is from a goal. It falls as P(ω₁) rises

FLAT = "The likelihood ratio is flat over a whole region, which a threshold takes or leaves whole."


def neyman_pearson(world: World, false_alarm: float) -> BayesRule:
    """The rule that misses fewest of ω₂ while deciding ω₂ for this share of ω₁.

    With discrete features only some shares can be had, and it takes the largest within this one.
    """
    check_kind(world, World)
    target = as_number(false_alarm, "false_alarm")
    if not 0 < target < 1:
        raise ValueError(f"false_alarm is a probability, above 0 and below 1; got {target:g}.")

    def excess_alarms(report: Report) -> float:
        return report.class_errors[0] - target

    if world.continuous == 0:
        _, within = steps_around_zero(excess_alarms, world, None)
        return within.rule
    report, _ = nearest_to_zero(excess_alarms, world, None)
    if abs(excess_alarms(report)) > min(ACCURACY[world.continuous], target / 10):
        raise ValueError(
            f"No threshold gives a false-alarm rate of {target:g}; the nearest gives "
            f"{report.class_errors[0]:.4g}. {FLAT} Choose another rate, or decide at random there."
        )
    return report.rule


def minimax(world: World, loss: Loss | None = None) -> BayesRule:
    """The rule whose worst risk over all priors is least. Its priors are the least favourable."""
    check_kind(world, World)
    if loss is not None and len(BayesRule(world, loss).actions) != 2:
        raise ValueError("minimax is for two classes and two actions, so loss must be 2×2.")

    def slope(report: Report) -> float:  # of the risk against P(ω₁): R(ω₁) − R(ω₂)
        risks = class_risks(report)
        return (risks[0] - risks[1]) / (np.ptp(report.rule.loss) or 1)  # free of the loss's units

    if world.continuous == 0:  # the two risks may never be equal, so take the lower worst
        candidates = steps_around_zero(slope, world, loss)
        return min(candidates, key=lambda report: class_risks(report).max()).rule
    report, changes_sign = nearest_to_zero(slope, world, loss)
    # If the slope never changes sign, the worst prior is 0 or 1, and its rule is the answer.
    if changes_sign and abs(slope(report)) > ACCURACY[world.continuous]:
        raise ValueError(
            f"No threshold makes the risk the same in both classes. {FLAT} "
            "The minimax rule would have to decide at random there."
        )
    return report.rule


def class_risks(report: Report) -> np.ndarray:
    """The expected loss within each class."""
    return (report.rule.loss * report.rates).sum(axis=0)  # R(ωⱼ) = Σᵢ λᵢⱼ P(αᵢ|ωⱼ)


def reports_by_odds(world: World, loss: Loss | None) -> Callable[[float], Report]:
    """How the Bayes rule fares, as a function of the log P(ω₁)/P(ω₂) that it assumes."""
    if len(world.labels) != 2:
        raise ValueError(f"This rule is for two classes; the world has {len(world.labels)}.")
    return cache(lambda log_odds: evaluate(BayesRule(world.with_log_odds(log_odds), loss), world))


def steps_around_zero(gap: Gap, world: World, loss: Loss | None) -> list[Report]:
    """On a discrete world `gap` falls in steps. The last Bayes rule above 0, and the next one."""
    report_at, costs = reports_by_odds(world, loss), BayesRule(world, loss).loss
    alarm, miss = costs[1, 0] - costs[0, 0], costs[0, 1] - costs[1, 1]  # λ₂₁ − λ₁₁, λ₁₂ − λ₂₂
    # Decide ω₂ where log P(x|ω₂)/P(x|ω₁) > log P(ω₁)/P(ω₂) + log alarm/miss.
    odds = ratio_thresholds(world.densities) - (np.log(alarm / miss) if alarm * miss > 0 else 0)
    first = bisect_left(odds, True, key=lambda t: gap(report_at(t)) <= ACCURACY[0])
    return [report_at(t) for t in odds.take([first - 1, first], mode="clip")]


def nearest_to_zero(gap: Gap, world: World, loss: Loss | None) -> tuple[Report, bool]:
    """The Bayes rule whose `gap` is nearest to 0, over all priors; and whether it changes sign."""
    report_at = reports_by_odds(world, loss)
    tolerance = 1e-13 if world.continuous == 1 else 1e-7  # finer than `evaluate` can tell apart
    log_odds, changes_sign = root_of_falling(lambda t: gap(report_at(t)), tolerance)
    return report_at(log_odds), changes_sign
