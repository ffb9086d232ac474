"""Read a chapter's labs at many settings, without painting their pictures."""

import re
from typing import Any

import bayes_lab as bl

from .course import CHAPTERS, labs


def lab_of(chapter: int, name: str) -> bl.Lab:
    return labs(CHAPTERS[chapter])[name]


def stops_of(lab: bl.Lab, control: str) -> list[Any]:
    return lab.recipe.controls[control].stops()


def readout(lab: bl.Lab, **values: Any) -> dict[str, str]:
    """The readout at these values, which a student must be able to reach."""
    for control, value in values.items():
        assert value in stops_of(lab, control), f"{control} has no stop at {value}"
    assert lab.canvas
    return lab.canvas.frame(lab.recipe.defaults | values)


def number(text: str) -> float:
    """The number that a reading starts with."""
    return float(re.split(r"[%, ]", text.replace("−", "-"))[0])
