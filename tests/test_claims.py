"""Each "What happened" makes claims about its lab. Move the lab there, and look."""

import re

import numpy as np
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
        (0, "whole_idea_lab", {"miss": 10}, "total error", 15, 30),
        (0, "whole_idea_lab", {"miss": 10}, "error on ill", 0, 10),
        (1, "overlap_lab", {"mean": 0, "sd": 1}, "area of the overlap", 30, 30),
        (1, "overlap_lab", {"mean": 0, "sd": 3}, "area of the overlap", 0, 20),
        (1, "threshold_lab", {"t": 1.61}, "exact error", 10.63, 10.63),
        (1, "threshold_lab", {"t": 1.61}, "on the test set", 0, 10.6),
        (2, "posterior_lab", {"x": 1.62}, "posterior P(ω₂|x)", 0.49, 0.51),
        (2, "prior_lab", {"prior": 0.95}, "threshold", 2.5007, 2.5007),
        (2, "prior_lab", {"prior": 0.95}, "P(ω₂|x = 2)", 0.23, 0.23),
        (3, "bandwidth_lab", {"h": 0.05}, "excess error", 3.5, 4.5),
        (3, "bandwidth_lab", {"h": 2.5}, "excess error", 12, 20),
        (3, "bandwidth_lab", {"h": 0.05, "n": 2000}, "excess error", 0, 0.3),
        (3, "bandwidth_lab", {"h": 2.5, "n": 2000}, "excess error", 12, 20),
        (4, "errors_lab", {"prior": 0.95}, "total error", 3.09, 3.09),
        (4, "errors_lab", {"prior": 0.95}, "error on ω₂", 50, 50),
        (4, "assumed_lab", {"assumed": 0.5}, "excess", 1.42, 1.42),
        (4, "assumed_lab", {"assumed": 0.5, "true": 0.95}, "total error", 3 * 3.09, 4 * 3.09),
        (5, "tails_lab", {"nu": 3}, "tax", 3.14, 3.14),
        (5, "tails_lab", {"nu": 3, "copied": "scale"}, "tax", 0.04, 0.04),
        (5, "modes_lab", {"gap": 5}, "our error", 30, 30),
        (5, "modes_lab", {"gap": 5}, "Bayes error", 10, 11),
        (6, "plane_lab", {"h": 0.03}, "error on the training patients", 0, 0),
        (6, "plane_lab", {}, "error on new patients", 8, 9),
        (6, "plane_lab", {"h": 0.03}, "error on new patients", 11, 12),
        (7, "risk_lab", {"miss": 10}, "total error", 23.14, 23.14),
        (7, "risk_lab", {"miss": 20, "alarm": 2}, "threshold", 0.4952, 0.4952),
        (7, "refer_lab", {"cost": 0.49}, "referred", 0.1, 1),
        (7, "refer_lab", {"cost": 0.5}, "referred", 0, 0),
        (8, "roc_lab", {"budget": 0.001}, "found", 29, 32),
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
            "cancer_lab",
            {"first": "worst radius", "second": "worst smoothness"},
            "total error",
            5.5,
            6.5,
        ),
    ],
)
def test_a_reading(chapter, name, settings, key, low, high):
    assert low <= reading(chapter, name, key, **settings) <= high


@pytest.mark.parametrize(
    ("settings", "shape"),
    [
        ({}, "hyperbola"),
        ({"sd1": 1}, "straight line"),
        ({"mean1": 0, "sd1": 2, "sd2": 2}, "ellipse"),
        ({"sd1": 2, "sd2": 2, "rho1": 0, "rho2": 0}, "circle"),
        ({"sd1": 1, "sd2": 2, "rho1": 0, "rho2": 0}, "parabola"),
        ({"rho1": 0, "rho2": 0}, "two parallel lines"),
        ({"mean1": 0, "sd1": 0.9, "sd2": 0.9}, "none"),
        ({"mean1": 0, "sd1": 1}, "none"),
    ],
)
def test_the_conic_is_named(settings, shape):
    assert reading(6, "conic_lab", "boundary", **settings) == shape


def test_with_few_patients_the_shared_model_wins_most_often():
    lab, winners = run(CHAPTERS[10])["size_lab"], []
    for seed in range(1, 51):
        lab.set(n=14, seed=seed)
        winners.append(np.argmin([float(text.rstrip("%")) for text in lab.texts.values()]))
    lab.reset()
    assert winners.count(0) > 25
