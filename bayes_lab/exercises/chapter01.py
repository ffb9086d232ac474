"""Overlap and priors."""

from typing import Any

import numpy as np
from scipy.stats import norm

from ..core.densities import Gaussian
from ..core.world import World
from . import causes
from .checker import Function, Number, Verdict, show

LENGTHS = "x and y should be two arrays, each with n entries."
LABELS = "The labels should be 1 (healthy) and 2 (ill)."
SHARE = "The share of label 1 should be the prior."
MEANS = "The markers do not belong with their labels. Shuffle x and y in the same order."
SPREAD = "The spreads should be 1 and 1.2."
ORDER = "The sample is not shuffled: one class comes first."
SEED = "The same seed should give the same sample, and another seed another."


def sample_people(n: int, prior: float, seed: int, sd: float = 1.2) -> Any:
    return World([Gaussian(0, sd=1), Gaussian(2.5, sd=sd)], [prior, 1 - prior]).sample(n, seed)


class Sampling(Function):
    """Any way of drawing is right, so judge the sample by its statistics, with room for chance."""

    def fault(
        self, answer: Any, result: Any, case: tuple[Any, ...], given: dict[str, str]
    ) -> Verdict | None:
        n, prior, seed = case
        try:
            x, y = np.array([np.ravel(part) for part in result], dtype=float).reshape(2, n)
        except (TypeError, ValueError):
            return self._says(given, show(result), f"two arrays of {n} numbers", LENGTHS)
        if set(y) != {1, 2}:
            return self._says(given, f"labels {show(np.unique(y))}", "labels [1, 2]", LABELS)
        sd = x[y == 2].std()
        squared = abs(sd - 1.2**2) < 0.06
        facts = [
            ("share of label 1", (y == 1).mean(), prior, 0.02, SHARE),
            ("mean of the healthy", x[y == 1].mean(), 0, 0.1, MEANS),
            ("mean of the ill", x[y == 2].mean(), 2.5, 0.1, MEANS),
            ("sd of the healthy", x[y == 1].std(), 1, 0.06, SPREAD),
            ("sd of the ill", sd, 1.2, 0.06, causes.VARIANCE_FOR_SD if squared else SPREAD),
            ("share of label 1 in the first half", (y[: n // 2] == 1).mean(), prior, 0.03, ORDER),
        ]
        for name, got, wanted, room, cause in facts:
            if not abs(got - wanted) < room:
                return self._says(given, f"{name} {got:.3g}", f"about {wanted:g}", cause)
        again, other = (np.ravel(answer(n, prior, s)[0]) for s in (seed, seed + 1))
        if not np.array_equal(again, x) or np.array_equal(other, x):
            return self._says(given, "samples that ignore the seed", "one sample a seed", SEED)
        return None

    def _says(self, given: dict[str, str], got: str, wanted: str, cause: str) -> Verdict:
        details = {"You got": got, "It should be": wanted, "Likely cause": cause}
        return Verdict("wrong", "Not yet.", given | details)


def threshold_error(t: float, prior: float, sd: float = 1.2) -> float:
    return prior * norm.sf(t) + (1 - prior) * norm.cdf(t, 2.5, sd)


EXERCISES = [
    Number(
        0.7 * 0.05 + 0.3 * 0.3,
        {
            causes.NO_PRIOR: 0.05 + 0.3,
            "This is the plain average, but the classes are not equally common.": 0.35 / 2,
            "The priors are the wrong way round.": 0.3 * 0.05 + 0.7 * 0.3,
        },
        within=0.001,
    ),
    Sampling(
        sample_people,
        [(20_000, 0.7, 1), (30_001, 0.25, 2)],
        {
            causes.VARIANCE_FOR_SD: lambda n, prior, seed: sample_people(n, prior, seed, 1.2**2),
            SHARE: lambda n, prior, seed: sample_people(n, 0.5, seed),
            ORDER: lambda *case: [
                a[np.argsort(sample_people(*case)[1])] for a in sample_people(*case)
            ],
            MEANS: lambda *case: (sample_people(*case)[0][::-1], sample_people(*case)[1]),
            SEED: lambda n, prior, seed: sample_people(n, prior, 0),
        },
    ),
    Function(
        threshold_error,
        [(1.0, 0.7), (2.0, 0.7), (0.5, 0.2), (-3.0, 0.9)],
        {
            causes.NO_PRIOR: lambda t, prior: 2 * threshold_error(t, 0.5),
            "The two errors are averaged, not weighted by the priors.": lambda t, prior: (
                threshold_error(t, 0.5)
            ),
            causes.VARIANCE_FOR_SD: lambda t, prior: threshold_error(t, prior, 1.2**2),
            "These are the areas that the rule gets right.": lambda *case: (
                1 - threshold_error(*case)
            ),
            "The priors are the wrong way round.": lambda t, prior: threshold_error(t, 1 - prior),
            causes.PERCENTAGE: lambda *case: 100 * threshold_error(*case),
        },
    ),
]
