"""Which action has the least risk, and by how much. Tables of risks have a row for each point."""

import numpy as np

from .._inputs.arrays import Floats, Integers

TIE = 1e-12  # risks closer than this share differ only by rounding
FLOOR = 1e-305  # added to a risk of 0 before its log is taken

# The loops run over the few actions, because NumPy's own reductions are slow along a short axis.


def first_least(risks: Floats) -> Integers:
    """argmin along each row, with ties going to the first action."""
    least = risks.min(axis=1) * (1 + TIE)
    chosen, undecided = np.zeros(len(risks), dtype=np.intp), np.ones(len(risks), dtype=bool)
    for risk in risks.T[:-1]:
        undecided &= risk > least
        chosen += undecided
    return chosen


def winning_margin(risks: Floats) -> Floats:
    """log(second least risk / least risk), which falls to 0 at a threshold."""
    first, second, *others = risks.T
    least, runner_up = np.minimum(first, second), np.maximum(first, second)
    for risk in others:
        least, runner_up = np.minimum(least, risk), np.minimum(runner_up, np.maximum(least, risk))
    return np.log((runner_up + FLOOR) / (least + FLOOR))


def margin_of_each(risks: Floats) -> list[Floats]:
    """For each action, a smooth function that is above 0 exactly where the action is taken."""
    handicaps = TIE * np.arange(risks.shape[1])  # so that a tie goes to the first
    logs = np.log(risks.T + FLOOR) + handicaps[:, None]
    return [np.delete(logs, i, axis=0).min(axis=0) - own for i, own in enumerate(logs)]
