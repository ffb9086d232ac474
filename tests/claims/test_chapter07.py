"""What chapter 7 says of its labs."""

import itertools

import pytest
from readouts import number, reader


def test_a_costly_miss_doubles_the_error():
    texts = reader(7, "risk_lab").texts(miss=10)
    assert (texts["threshold"], texts["total error"]) == ("0.4952", "23.14%")


@pytest.mark.parametrize("prior", [0.05, 0.7, 0.95])
def test_doubling_both_costs_doubles_the_risk_and_keeps_the_threshold(prior):
    lab = reader(7, "risk_lab")
    for miss, alarm in itertools.product([1, 3.5, 10], [0.5, 1, 2.5]):
        once = lab.texts(miss=miss, alarm=alarm, prior=prior)
        twice = lab.texts(miss=2 * miss, alarm=2 * alarm, prior=prior)
        assert twice["threshold"] == once["threshold"]
        assert -4 < number(once["threshold"]) < 6
        assert number(twice["risk"]) == pytest.approx(2 * number(once["risk"]), abs=0.0016)


def test_referrals_stop_at_half_the_cost_of_a_mistake():
    lab = reader(7, "refer_lab")
    for cost in lab.stops("cost"):
        assert (lab.number("referred", cost=cost) > 0) == (cost < 0.5)


def test_the_first_two_referrals_save_one_error():
    lab = reader(7, "refer_lab")
    none, few = lab.texts(cost=0.5), lab.texts(cost=0.45)
    saved = number(none["errors"]) - number(few["errors"])
    assert saved / number(few["referred"]) == pytest.approx(0.5, abs=0.05)


def test_a_cheap_referral_is_used_for_seven_in_ten():
    referred = reader(7, "refer_lab").number("referred", cost=0.02)
    assert referred == pytest.approx(70, abs=3)
