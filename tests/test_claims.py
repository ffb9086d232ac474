"""Each "What happened" makes claims about its lab. Move the lab there, and look."""

import re

import pytest

from harness.course import CHAPTERS, run


def reading(chapter, name, key, **settings):
    lab = run(CHAPTERS[chapter])[name]
    lab.reset(**settings)
    text = lab.texts[key]
    lab.reset()
    number = re.match(r"-?[\d.]+", text)
    return float(number[0]) if number else text


@pytest.mark.parametrize(
    ("chapter", "name", "settings", "key", "low", "high"),
    [
        (7, "risk_lab", {"miss": 10}, "total error", 23.14, 23.14),
        (7, "risk_lab", {"miss": 20, "alarm": 2}, "threshold", 0.4952, 0.4952),
        (7, "refer_lab", {"cost": 0.49}, "referred", 0.1, 1),
        (7, "refer_lab", {"cost": 0.5}, "referred", 0, 0),
        (8, "roc_lab", {"budget": 0.001}, "ill found", 29, 32),
        (8, "minimax_lab", {"design": 0.455}, "worst case", 12.8, 12.8),
        (9, "belief_lab", {"n": 200}, "predictive sd", 1.2, 1.2),
        (9, "belief_lab", {"n": 200, "n0": 50}, "MAP mean", 2.2, 2.4),
        (10, "dimension_lab", {"d": 1}, "median error", 15.5, 16.5),
        (10, "dimension_lab", {"d": 4}, "median error", 12, 14),
        (10, "dimension_lab", {"d": 40}, "median error", 30, 36),
        (10, "dimension_lab", {"d": 40, "s": 0.3}, "median error", 16, 18),
        (10, "dimension_lab", {"d": 40, "s": 1}, "median error", 21, 24),
        (11, "overfit_lab", {"h": 0.003}, "training error", 0, 1),
        (11, "overfit_lab", {"h": 0.003}, "true error", 14, 16),
        (
            12,
            "features_lab",
            {"across": "worst radius", "up": "worst smoothness"},
            "total error",
            5.5,
            6.5,
        ),
    ],
)
def test_a_reading(chapter, name, settings, key, low, high):
    assert low <= reading(chapter, name, key, **settings) <= high
