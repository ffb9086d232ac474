"""SciPy's discrete distributions: which values hold their probability."""

from typing import Any

import numpy as np

from .arrays import COUNT_INSTEAD, Floats

NEGLIGIBLE = 1e-18  # a value this improbable is lost in the rounding of any sum
MOST_VALUES = 2**22
LEFT_OVER = 1e-8  # what a heavy tail may keep beyond the last value: a tenth of what is promised


def likely_values(density: Any) -> Floats:
    """Values a unit apart, outwards from the median until those further out add nothing."""
    original, (low, high) = density.original, density.support
    if (listed := getattr(getattr(original, "dist", original), "xk", None)) is not None:
        values = listed + (low - listed[0])  # rv_discrete(values=…), perhaps shifted
        return values[density.pdf(values) > 0].astype(float)
    middle, reach = float(original.median()), 64
    while True:
        values = np.arange(max(low, middle - reach), min(high, middle + reach) + 0.5)
        p = density.pdf(values)
        outermost = p[np.abs(values - middle) > reach - 1].sum()
        at_limit = 4 * len(values) > MOST_VALUES
        if p.sum() > 1 - LEFT_OVER and (outermost < NEGLIGIBLE or at_limit):
            return values[p > NEGLIGIBLE]
        if at_limit or reach > MOST_VALUES:
            raise ValueError(f"{density} has too many likely values to sum over. {COUNT_INSTEAD}")
        reach *= 4
