"""What part of a world the axes show."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats, as_points
from .._inputs.classifiers import Decisions, owner_of
from .._inputs.kinds import check_kind, kind_of
from .._inputs.labels import check_rows_agree, classes_of
from .._inputs.names import Names
from ..core.classifier import Classifier
from ..core.rules import BayesRule, as_rule
from ..core.world import World
from .stems import frame_values, places
from .style import COLOURS, drawn_names

PROBES = {1: 4001, 2: 200}  # along each axis, where a classifier is asked


def frame(ax: Axes, world: World, dim: int) -> None:
    """Give the axes limits that hold nearly all of every class, unless they have some already."""
    if not isinstance(ax, Axes):
        raise ValueError(
            f"The axes come first, as in plot.densities(ax, world). This is {kind_of(ax)}."
        )
    check_kind(world, World)
    if world.dim != dim:
        raise ValueError(f"This picture is for {dim} feature(s), but the world has {world.dim}.")
    if dim == 2 and world.features == (ax.get_ylabel(), ax.get_xlabel()):
        raise ValueError(
            f"The axes show {list(world.features[::-1])}, but the features are "
            f"{list(world.features)}. Fit on the columns in the order of the axes."
        )
    free = [j for j in range(dim) if (ax.get_autoscalex_on, ax.get_autoscaley_on)[j]()]
    if free and isinstance(world, Classifier):  # it does not say where its classes lie
        if not ax.has_data():
            raise ValueError(
                "A classifier does not say where to look. First draw the samples, or set the "
                "limits with ax.set(xlim=…, ylim=…)."
            )
        for j in free:
            (ax.set_xlim, ax.set_ylim)[j]((ax.get_xlim, ax.get_ylim)[j]())
    elif free:
        rng = np.random.default_rng(0)
        drawn = np.array(
            [density.sample(2000, rng).reshape(-1, dim) for density in world.densities]
        )
        for j in free:
            if j in world.discrete:
                frame_values(ax, world, j)
                continue
            ends = np.quantile(drawn[..., j].astype(float), [0.005, 0.995], axis=1)
            low, high = ends[0].min(), ends[1].max()
            margin = 0.1 * (high - low)
            (ax.set_xlim, ax.set_ylim)[j](low - margin, high + margin)


def rule_in_view(ax: Axes, rule: Any, dim: int, labels: Names | None = None) -> BayesRule:
    """Any rule as a BayesRule. A function's classes are `labels`, or its answers in view."""
    if isinstance(rule := owner_of(rule, "decide"), BayesRule):
        return rule
    asked = Decisions(rule, labels, dim)
    if not asked.labels:
        frame(ax, Classifier(asked), dim)
        sides = [ax.get_xbound(), ax.get_ybound()][:dim]
        mesh = np.meshgrid(*(np.linspace(*side, PROBES[dim]) for side in sides))
        answers = asked.answers(np.column_stack([side.ravel() for side in mesh]))
        labels = labels_among(answers)
    return as_rule(rule, labels, dim, None)


def labels_among(answers: np.ndarray) -> Names:
    """At least two labels. 1, 2, … keep their colours even if some are out of view."""
    labels, _ = classes_of(answers, answers)
    if all(type(label) is int and 1 <= label <= len(COLOURS) for label in labels):
        return tuple(range(1, int(max(2, answers.max())) + 1))
    return labels if len(labels) > 1 else (*labels, "another class")


def labelled(model: Any, x: ArrayLike, y: ArrayLike, dim: int) -> World:
    """Whatever knows the classes and the features: a world, or a classifier or a function."""
    if isinstance(model, World):
        return model
    if isinstance(model := owner_of(model, "decide"), BayesRule):
        return model.belief
    return Classifier(
        Decisions(model, None if hasattr(model, "classes_") else classes_of(x, y)[0], dim)
    )


def groups(ax: Axes, x: ArrayLike, y: ArrayLike, world: Any, dim: int) -> list[tuple[str, Floats]]:
    """The name and the points of each class, in the order of a world's or a classifier's labels."""
    check_rows_agree(x, y)
    world = labelled(world, x, y, dim)
    if world.categories and world.dim == dim:
        columns = enumerate(world.points(x).each)
        points = np.transpose([places(ax, world, j, np.asarray(column)) for j, column in columns])
    else:
        points = as_points(x, dim, world.features)
    _, index = classes_of(points, y, world.labels)
    return [(name, points[index == i]) for i, name in enumerate(drawn_names(world.names))]
