"""What chapter 7 says of its labs."""

import itertools

import pytest

from harness.claims import lab_of, number, readout, stops_of


def test_a_costly_miss_doubles_the_error():
    texts = readout(lab_of(7, "risk_lab"), miss=10)
    assert (texts["threshold"], texts["total error"]) == ("0.4952", "23.14%")


@pytest.mark.parametrize("prior", [0.05, 0.7, 0.95])
def test_doubling_both_costs_doubles_the_risk_and_keeps_the_threshold(prior):
    lab = lab_of(7, "risk_lab")
    for miss, alarm in itertools.product([1, 3.5, 10], [0.5, 1, 2.5]):
        once = readout(lab, miss=miss, alarm=alarm, prior=prior)
        twice = readout(lab, miss=2 * miss, alarm=2 * alarm, prior=prior)
        assert twice["threshold"] == once["threshold"]
        assert -4 < number(once["threshold"]) < 6
        assert number(twice["risk"]) == pytest.approx(2 * number(once["risk"]), abs=0.0016)


def test_referrals_stop_at_half_the_cost_of_a_mistake():
    lab = lab_of(7, "refer_lab")
    for cost in stops_of(lab, "cost"):
        assert (number(readout(lab, cost=cost)["referred"]) > 0) == (cost < 0.5)


def test_the_first_two_referrals_save_one_error():
    lab = lab_of(7, "refer_lab")
    none, few = readout(lab, cost=0.5), readout(lab, cost=0.45)
    saved = number(none["errors"]) - number(few["errors"])
    assert saved / number(few["referred"]) == pytest.approx(0.5, abs=0.05)


def test_a_cheap_referral_is_used_for_seven_in_ten():
    referred = number(readout(lab_of(7, "refer_lab"), cost=0.02)["referred"])
    assert referred == pytest.approx(70, abs=3)
