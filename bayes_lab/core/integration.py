"""P(action | class), by integrating each true density over the regions of a rule."""

from collections.abc import Callable, Sequence

import numpy as np

from .._inputs.arrays import Floats, blocks
from .densities import Density, all_landmarks
from .rules import THE_LINE, BayesRule
from .thresholds import Crossings, find_crossings

ACCURACY = {1: 1e-7, 2: 1e-4}  # what is promised, by the number of features
SIMPSON = np.array([1, 4, 2, 4, 1]) / 12
SIMPSON_ERROR = np.array([1, -4, 6, -4, 1]) / 12  # the coarse rule minus the fine one


def action_rates(rule: BayesRule, truths: Sequence[Density]) -> Floats:
    """P(αᵢ|ωⱼ) = ∫ p(x|ωⱼ) dx over the region of αᵢ, indexed [action][truth]."""
    if rule.belief.dim == 1:
        rates = along_lines(rule.crossings, truths, THE_LINE, len(rule.actions))[0]
    else:
        rates = over_plane(rule, truths)
    rates = rates.clip(min=0)
    return rates / rates.sum(axis=0)


def along_lines(found: Crossings, truths: Sequence[Density], lead: Floats, actions: int) -> Floats:
    """The mass of each action on each line, indexed [line][action][truth]."""
    crossings = np.column_stack([lead[found.line], found.position])
    ends = np.column_stack([lead, np.full(len(lead), 1e100)])
    points = np.vstack([crossings, ends])
    below = np.column_stack([truth.cumulative(points) for truth in truths])
    at_crossings, whole = below[: len(crossings)], below[len(crossings) :]
    # A stretch from a to b holds F(b) − F(a), and each crossing ends one stretch and starts one.
    mass = np.zeros((len(lead), actions, len(truths)))
    mass[np.arange(len(lead)), found.last] = whole
    np.subtract.at(mass, (found.line, found.after), at_crossings)
    np.add.at(mass, (found.line, found.before), at_crossings)
    return mass


def over_plane(rule: BayesRule, truths: Sequence[Density]) -> Floats:
    """Solve the problem exactly along vertical lines, then integrate across them."""
    densities = [*rule.belief.densities, *truths]
    tolerance = 1e-3 * min(density.resolution for density in densities)

    def slices(x1: Floats) -> Floats:
        masses = []
        for rows in blocks(len(x1), 64):
            lead = x1[rows, None]
            found = find_crossings(rule.contest, lead, all_landmarks(densities, lead), tolerance)
            masses.append(along_lines(found, truths, lead, len(rule.actions)))
        return np.concatenate(masses)

    return adaptive_simpson(slices, panels_between(np.unique(all_landmarks(densities, THE_LINE))))


def panels_between(marks: Floats) -> Floats:
    """Rows of (start, end) that span four landmarks each, but never the edge of a box or a bin."""
    gaps = np.diff(marks)
    hair = np.flatnonzero(gaps < 1e-4 * np.maximum(np.roll(gaps, 1), np.roll(gaps, -1)))
    cuts = np.unique([*range(0, len(marks), 4), *hair, *(hair + 1), len(marks) - 1])
    return np.column_stack([marks[cuts[:-1]], marks[cuts[1:]]])


def adaptive_simpson(f: Callable[[Floats], Floats], panels: Floats) -> Floats:
    """∫ f, quartering each panel until two Simpson rules agree on it.

    The rules include a panel's ends, so a jump inside it (a vertical boundary) cannot hide.
    """
    total = np.zeros(())
    while len(panels):
        x = np.linspace(panels[:, 0], panels[:, 1], 5, axis=1)
        nodes, index = np.unique(x.ravel(), return_inverse=True)
        areas = np.einsum("p,pk...->p...k", np.ptp(x, axis=1), f(nodes)[index.reshape(x.shape)])
        rough = np.abs(areas @ SIMPSON_ERROR).max(axis=(1, 2)) > 3e-6
        rough &= (np.diff(x) > 0).all(axis=1)  # or else it is as narrow as floats allow
        total = total + (areas[~rough] @ SIMPSON).sum(axis=0)
        panels = np.column_stack([x[rough, :-1].ravel(), x[rough, 1:].ravel()])
    return total
