"""Chapter 2's claims about its labs."""

import numpy as np
from readouts import reader


def test_a_marker_that_is_unusual_in_both_classes_is_almost_surely_ill():
    lab = reader(2, "posterior_lab")
    assert lab.number("evidence p(x)", x=6) < 0.002
    assert lab.number("posterior P(ill|x)", x=6) > 0.999


def test_the_posteriors_tie_near_one_point_six():
    lab = reader(2, "posterior_lab")
    assert lab.number("posterior P(ill|x)", x=1.6) < 0.5 < lab.number("posterior P(ill|x)", x=1.62)


def test_the_same_marker_means_less_where_the_illness_is_rare():
    lab = reader(2, "prior_lab")
    assert lab.number("P(ill|x = 2)") == 0.71
    assert lab.number("P(ill|x = 2)", prior=0.95) == 0.23
    assert lab.number("threshold", prior=0.95) == 2.5007


def test_the_threshold_moves_right_and_fastest_at_the_ends():
    lab = reader(2, "prior_lab")
    steps = np.diff([lab.number("threshold", prior=prior) for prior in lab.stops("prior")[::7]])
    assert steps.min() > 0
    assert min(steps[0], steps[-1]) > 3 * steps[len(steps) // 2]
