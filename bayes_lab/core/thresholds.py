"""Find every place along a line where a decision changes.

Look at a grid of landmarks. Zoom in wherever two neighbours are decided differently, and also
wherever the winner's lead is falling so fast that it might vanish and return between them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._inputs.arrays import Floats, Integers

# For points of shape (n, d): the best action, and its lead over the next best.
Contest = Callable[[Floats], tuple[Integers, Floats]]

AROUND_GUESS = np.array([-4e-2, -1e-3, -1e-6, 1e-6, 1e-3, 4e-2])
EVENLY = np.linspace(0, 1, len(AROUND_GUESS) + 3)[1:-1]


class Crossings(NamedTuple):
    """Where the decision changes along each of several parallel lines."""

    line: Integers
    position: Floats
    before: Integers
    after: Integers
    last: Integers  # for each line, the action beyond its last crossing

    def without_slivers(self, width: float) -> "Crossings":
        """On a single line, forget regions so narrow that only rounding can have made them."""
        first = np.diff(self.position, prepend=-np.inf) > width
        final = np.diff(self.position, append=np.inf) > width
        columns = (self.line[first], self.position[first], self.before[first], self.after[final])
        line, position, before, after = (c[columns[2] != columns[3]] for c in columns)
        return Crossings(line, position, before, after, self.last)


def find_crossings(contest: Contest, lead: Floats, grid: Floats, tolerance: float) -> Crossings:
    """Search along the last feature. Row i of `grid` lies on the line fixed by `lead[i]`."""
    lines, found = np.arange(len(grid)), []
    action, margin = look(contest, lead, grid)
    last = action[:, -1]
    while True:
        width, changes = np.diff(grid), action[:, 1:] != action[:, :-1]
        row, i = np.nonzero(changes | may_dip(margin, width, changes))
        ends = row[:, None], np.column_stack([i, i + 1])
        lines, grid, action, margin = lines[row], grid[ends], action[ends], margin[ends]
        change, span = changes[row, i], width[row, i]
        # The lead falls to 0 at a threshold, so a straight line between the two ends finds it.
        guess = (margin[:, 0] + 1e-300) / (margin.sum(axis=1) + 2e-300)
        wide = span > np.maximum(tolerance, 16 * np.spacing(np.abs(grid[:, 0])))
        each = (lines, grid[:, 0] + guess * span, *action.T)
        found.append([column[change & ~wide] for column in each])
        if not wide.any():
            break
        lines, inside = lines[wide], zoom(grid[wide], guess[wide], change[wide])
        # The ends are not decided again: rounding might change one, and lose the threshold.
        pairs = zip(
            (grid, action, margin), (inside, *look(contest, lead[lines], inside)), strict=True
        )
        grid, action, margin = (
            np.hstack([old[wide, :1], new, old[wide, 1:]]) for old, new in pairs
        )
    line, position, before, after = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(position, kind="stable")
    return Crossings(line[order], position[order], before[order], after[order], last)


def look(contest: Contest, lead: Floats, grid: Floats) -> tuple[Integers, Floats]:
    action, margin = contest(np.vstack([lead.T.repeat(grid.shape[1], axis=1), grid.ravel()]).T)
    return action.reshape(grid.shape), margin.reshape(grid.shape)


def may_dip(margin: Floats, width: Floats, changes: np.ndarray) -> np.ndarray:
    """Intervals in which the lead, carried straight on from each side, would fall below 0."""
    rise = np.diff(margin)
    from_left, from_right = np.full((2, *width.shape), np.nan)  # NaN: that side cannot tell
    with np.errstate(all="ignore"):  # landmarks may coincide, and are then skipped here
        ratio = width[:, 1:] / width[:, :-1]
        onward = np.where(ratio < 1e6, margin[:, 1:-1] + rise[:, :-1] * ratio, np.nan)
        backward = np.where(ratio > 1e-6, margin[:, 1:-1] - rise[:, 1:] / ratio, np.nan)
    from_left[:, 1:] = np.where(changes[:, :-1], np.inf, onward)
    from_right[:, :-1] = np.where(changes[:, 1:], np.inf, backward)
    above_noise = margin[:, 1:] + margin[:, :-1] > 1e-11
    return (np.fmax(from_left, from_right) < 0) & above_noise


def zoom(ends: Floats, guess: Floats, change: np.ndarray) -> Floats:
    """New points inside each interval: close around the guess if it has a change, or else even."""
    near = np.column_stack([(guess[:, None] + AROUND_GUESS).clip(0, 1), np.full(len(guess), 0.5)])
    fraction = np.where(change[:, None], np.sort(near), EVENLY)
    return np.minimum(ends[:, :1] + fraction * np.diff(ends), ends[:, 1:])
