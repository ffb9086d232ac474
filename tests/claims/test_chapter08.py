"""What chapter 8 says of its labs and its bounds."""

import numpy as np
import pytest
from readouts import reader
from scipy.stats import norm

import bayes_lab as bl


def test_the_tightest_budget_finds_three_in_ten():
    found = reader(8, "roc_lab").number("ill found", budget=0.001)
    assert found == pytest.approx(30, abs=1.5)


@pytest.mark.parametrize("budget", [0.001, 0.01, 0.05, 0.5, 0.8])
def test_the_bar_is_the_slope_of_the_roc_curve(budget):
    rates = budget * np.array([0.999, 1.001])
    slope = np.ptp(norm.sf(norm.isf(rates), 2.5, 1.2)) / np.ptp(rates)
    bar = reader(8, "roc_lab").number("bar η", budget=budget)
    assert bar == pytest.approx(slope, abs=0.006)


def test_the_worst_case_is_least_at_the_top_of_the_arch_and_always_in_view(world):
    lab = reader(8, "minimax_lab")
    priors = lab.stops("design")
    worst = [lab.number("worst case", design=prior) for prior in priors]
    towns = [world.with_priors([prior, 1 - prior]) for prior in priors]
    arch = [bl.evaluate(bl.BayesRule(town), town).error for town in towns]
    assert priors[np.argmin(worst)] == priors[np.argmax(arch)] == 0.455
    assert max(worst) < lab.canvas.axes[0].get_ylim()[1]


def test_the_bhattacharyya_bound_gives_a_floor_and_a_ceiling():
    for mean, sd, prior in np.random.default_rng(0).uniform([0, 0.2, 0.02], [5, 4, 0.98], (50, 3)):
        world = bl.World([bl.Gaussian(0, sd=1), bl.Gaussian(mean, sd=sd)], [prior, 1 - prior])
        bound, error = bl.bhattacharyya_bound(world), bl.evaluate(bl.BayesRule(world), world).error
        assert (1 - np.sqrt(1 - 4 * bound**2)) / 2 <= error <= bound
