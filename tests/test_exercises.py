"""The checker, tried on the notebooks' own blanks and solutions, and on wrong answers."""

import re
from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import bayes_lab as bl
from bayes_lab.exercises import causes, find
from bayes_lab.exercises.checker import Function
from harness.course import CHAPTERS, cells, run


@cache
def exercises():
    """{number: (chapter, the learner's variable, the blank, the solution)}"""
    found = {}
    for path in CHAPTERS:
        listed = cells(path)
        for cell, below in pairwise(listed):
            if cell.cell_type == "code" and (
                call := re.search(r'check\("(.+)", (\w+)\)', cell.source)
            ):
                hint, _, solution = below.source.partition("<summary>Solution</summary>")
                assert "<summary>Hint</summary>" in hint
                code = re.search(r"```python\n(.*?)```", solution, re.DOTALL)[1]
                found[call[1]] = path, call[2], cell.source, code
    return found


def verdict(number, code):
    path, name, *_ = exercises()[number]
    namespace = dict(run(path))
    exec(code, namespace)
    return bl.check(number, namespace[name])


def test_every_chapter_has_three_and_every_check_is_used():
    for chapter in range(1, 13):
        count = sum(number.startswith(f"{chapter}.") for number in exercises())
        assert count >= 3
        with pytest.raises(ValueError, match="no exercise"):
            find(f"{chapter}.{count + 1}")


@pytest.mark.parametrize("number", exercises())
def test_blank_solution_and_known_mistakes(number):
    *_, blank, solution = exercises()[number]
    assert verdict(number, blank).status == "not attempted"
    assert verdict(number, solution).status == "right"
    exercise = find(number)
    for cause, mistake in exercise.mistakes.items():
        with np.errstate(all="ignore"):  # underflow is one of the mistakes
            result = bl.check(number, mistake)
        assert (result.status, result.details.get("Likely cause")) == ("wrong", cause)
        assert {"You got", "It should be"} <= set(result.details)
        assert isinstance(exercise, Function) == ("Input" in result.details)


@pytest.mark.parametrize(
    ("number", "right", "slip", "cause"),
    [
        ("1.2", "2.5, 1.2", "2.5, 1.44", causes.VARIANCE_FOR_SD),
        ("2.2", " * priors", "", causes.NO_PRIOR),
        ("2.2", " / joint.sum(axis=1, keepdims=True)", "", causes.NOT_NORMALISED),
        ("2.2", "means, sds) *", "means, sds**2) *", causes.VARIANCE_FOR_SD),
        (
            "2.3",
            "norm.logpdf(x[:, None], means, sds)",
            "np.log(norm.pdf(x[:, None], means, sds))",
            causes.UNDERFLOW,
        ),
        ("3.2", "axis=1) / h", "axis=1)", causes.NO_H),
        ("3.3", "axis=1) / h", "axis=1)", causes.NO_H),
        ("3.3", "np.mean", "np.sum", causes.NO_N),
        ("6.2", " + np.log(prior)", "", causes.NO_PRIOR),
        ("7.2", "loss.T", "loss", causes.TRANSPOSED),
        ("11.2", "np.sqrt(variances)", "variances", causes.VARIANCE_FOR_SD),
    ],
)
def test_a_slip_in_the_solution_is_named(number, right, slip, cause):
    solution = exercises()[number][-1]
    assert right in solution
    with np.errstate(all="ignore"):
        assert verdict(number, solution.replace(right, slip)).details["Likely cause"] == cause


def in_place(x, means, sds, priors):
    priors *= 5
    rows = [norm.pdf(point, means, sds) * priors for point in x]
    return pd.DataFrame([row / row.sum() for row in rows])


@pytest.mark.parametrize(
    ("number", "answer"),
    [
        *(
            ("2.1", answer)
            for answer in [0.16, 0.155, 15.5, "16%", Fraction(18, 116), np.array([0.155])]
        ),
        ("1.2", lambda n, p, seed: list(find("1.2").right(n, p, seed))),
        ("2.2", in_place),
        ("2.4", lambda *case: find("2.4").right(*case)[::-1].tolist()),
        ("3.3", lambda x, s, h: [[norm.pdf(point, s, h).mean()] for point in x]),
        ("6.2", lambda x, m, cov, p: bl.Gaussian(m, cov=cov).logpdf(x) + np.log(p)),
        ("6.3", lambda *case: (-2 * find("6.3").right(*case)[0], find("6.3").right(*case)[1])),
        ("8.3", lambda miss: round(find("8.3").right(miss), 2)),
        ("9.2", lambda s: [s.mean(0).tolist(), pd.DataFrame(s).cov(ddof=0)]),
    ],
)
def test_other_right_answers(number, answer):
    assert bl.check(number, answer).status == "right"


def test_an_exception_is_reported_with_the_learners_line():
    def posterior(x, means, sds, priors):
        return norm.pdf(x, means, sds)

    result = bl.check("2.2", posterior)
    line = f"Line {posterior.__code__.co_firstlineno + 1}"
    assert result.details[line].startswith("return norm.pdf(x, means, sds)")
    assert result.details["Error"].startswith("ValueError")


def test_other_blanks_and_oddities():
    def idle(x, samples, h):
        pass

    def forgetful(x, samples, h):
        np.mean(samples)

    assert bl.check("3.2", idle).status == "not attempted"
    assert "return" in bl.check("3.2", forgetful).details["Likely cause"]
    assert "shape" in bl.check("3.2", lambda x, s, h: x[:, None] - s).details["Likely cause"]
    for number in ("2.1", "1.2", "3.2", "6.3", "9.2"):
        for odd in ("<b>", [1, [2]], lambda *case: "<b>", lambda *case: 7, lambda: 0):
            result = bl.check(number, odd)
            assert result.status == "wrong"
            assert "&lt;b&gt;" in result._repr_html_() or "<b>" not in repr(result)
