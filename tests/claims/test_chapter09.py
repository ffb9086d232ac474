"""What chapter 9 says of its labs."""

import numpy as np
import pytest
from readouts import number, reader


@pytest.mark.parametrize("mu", [1.8, 2.26, 2.8])
def test_shrinking_sigma_raises_the_likelihood_and_then_ruins_it(mu):
    lab = reader(9, "likelihood_lab")
    sigmas = lab.stops("sigma")[::4]
    heights = [lab.number("log-likelihood ℓ", mu=mu, sigma=s) for s in sigmas]
    assert 1.1 <= sigmas[np.argmax(heights)] <= 1.35
    assert np.argmin(heights) == 0


def test_a_stubborn_prior_leaves_the_spike_left_of_the_truth():
    texts = reader(9, "belief_lab").texts(n=200, n0=50)
    assert 1.5 < (2.5 - number(texts["MAP mean"])) / number(texts["doubt σₙ"]) < 3


def test_with_many_patients_the_three_densities_merge_and_stay_wide():
    texts = reader(9, "belief_lab").texts(n=200)
    assert number(texts["MAP mean"]) == pytest.approx(number(texts["ML mean"]), abs=0.03)
    assert texts["predictive sd"] == "1.20"


def test_one_patient_and_a_weak_prior_give_a_wide_prediction():
    assert reader(9, "belief_lab").number("predictive sd", n=1, n0=0.1) > 1.6
