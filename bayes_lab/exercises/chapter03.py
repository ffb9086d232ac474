"""Parzen windows."""

import numpy as np

from ..core.inputs import Floats
from ..core.parzen import Parzen
from . import causes
from .checker import Function, Number


def box_estimate(x: Floats, samples: Floats, h: float) -> Floats:
    return Parzen(samples, h, "box").pdf(x)


def gaussian_estimate(x: Floats, samples: Floats, h: float) -> Floats:
    return Parzen(samples, h).pdf(x)


def left_out(samples: Floats, h: float) -> Floats:
    return np.array([Parzen(np.delete(samples, i), h).logpdf(x)[0] for i, x in enumerate(samples)])


def left_out_score(samples: Floats, h: float) -> float:
    return left_out(samples, h).mean()


FEW = np.array([0.1, 0.4, 0.5, 1.3, 2.2])
MORE = np.random.default_rng(3).normal(170, 8, 12).round(1)
CASES = [
    (np.array([0.31, 1.21, 3.01]), FEW, 0.5),
    (np.array([160.03, 171.03]), MORE, 7.0),
    (FEW + 0.03, FEW, 2.0),
]

EXERCISES = [
    Number(
        3 / (8 * 0.5),
        {
            causes.NO_H: 3 / 8,
            causes.NO_N: 3 / 0.5,
            "h is the whole side of the box, which reaches h/2 each way.": 5 / (8 * 0.5),
        },
    ),
    Function(
        box_estimate,
        CASES,
        {
            causes.NO_H: lambda x, s, h: h * box_estimate(x, s, h),
            causes.NO_N: lambda x, s, h: len(s) * box_estimate(x, s, h),
            "The box reaches h each way. It should reach h/2.": lambda x, s, h: (
                2 * box_estimate(x, s, 2 * h)
            ),
            "Here h is the side of the box, not half of it.": lambda x, s, h: box_estimate(
                x, s, 2 * h
            ),
        },
    ),
    Function(
        gaussian_estimate,
        CASES,
        {
            causes.NO_H: lambda x, s, h: h * gaussian_estimate(x, s, h),
            causes.NO_N: lambda x, s, h: len(s) * gaussian_estimate(x, s, h),
            "The constant 1/√(2π) is missing.": lambda *case: (
                np.sqrt(2 * np.pi) * gaussian_estimate(*case)
            ),
            causes.VARIANCE_FOR_SD: lambda x, s, h: gaussian_estimate(x, s, h**2),
            causes.SD_FOR_VARIANCE: lambda x, s, h: gaussian_estimate(x, s, h**0.5),
        },
    ),
    Function(
        left_out_score,
        [(FEW, 0.5), (FEW, 2.0), (MORE, 4.0)],
        {
            "Each sample still sees its own bump. Leave it out.": lambda s, h: (
                Parzen(s, h).logpdf(s).mean()
            ),
            "With one sample left out, divide by n − 1.": lambda s, h: (
                left_out_score(s, h) + np.log(1 - 1 / len(s))
            ),
            causes.NO_H: lambda s, h: left_out_score(s, h) + np.log(h),
            "This is the sum of the logs. Return their mean.": lambda s, h: left_out(s, h).sum(),
        },
    ),
]
