"""Pictures of one feature."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats
from .._numerics.probing import regions_on
from .._numerics.regions import Regions
from ..core.classifier import Classifier, as_belief
from ..core.rules import BayesRule
from ..core.world import World
from .style import action_colours, colour, drawn_names, line_style
from .view import PROBES, frame, groups, rule_in_view

SHADES = (0.25, 0.55)  # for odd and even classes, so that they differ in greyscale too
STRIP = 0.9  # the strip of decisions fills the axes above this height


def densities(ax: Axes, world: World, weighted: bool = False, faint: bool = False) -> None:
    """Each p(x|ω), or p(x|ω)P(ω) if `weighted`. `faint` makes them a shaded backdrop."""
    x = across(ax, world)
    for i, (name, y) in enumerate(
        zip(drawn_names(world.names), curves(world, x, weighted), strict=True)
    ):
        if faint:
            fill_under(ax, x, y, facecolor=colour(i), alpha=0.18, label=f"true {name}")
        else:
            ax.plot(x, y, label=name, **line_style(i))


def posteriors(ax: Axes, world: Any) -> None:
    """Each P(ω|x), of a world or a classifier."""
    world = as_belief(world)
    x = across(ax, world)
    for i, (name, y) in enumerate(zip(drawn_names(world.names), world.posterior(x).T, strict=True)):
        ax.plot(x, y, label=name, **line_style(i))


def risks(ax: Axes, rule: BayesRule) -> None:
    """The conditional risk of each action. The rule takes the lowest curve."""
    x, colours = across(ax, rule.belief), action_colours(rule)
    for i, (name, y) in enumerate(zip(drawn_names(rule.names), rule.risks(x).T, strict=True)):
        ax.plot(x, y, label=name, color=colours[i], linestyle=line_style(i)["linestyle"])


def errors(ax: Axes, rule: Any, truth: World, weighted: bool = True) -> None:
    """The true p(x|ω)P(ω), shaded where the rule gets that class wrong, and the decisions."""
    frame(ax, truth, 1)
    rule = rule_in_view(ax, rule, 1, truth.labels)
    edges, rows = regions_for(ax, rule)
    x = np.sort(np.concatenate([across(ax, truth), edges, np.nextafter(edges, np.inf)]))
    x = x.clip(*ax.get_xbound())
    row = rows[np.searchsorted(edges, x)]
    classes = zip(truth.labels, drawn_names(truth.names), curves(truth, x, weighted), strict=True)
    for label, name, y in classes:
        i = rule.belief.labels.index(label)  # the rule's order, which the strip follows too
        wrong = (row != i) & (row < len(rule.belief.labels))
        ax.plot(x, y, label=name, **line_style(i))
        shade = SHADES[i % 2]
        fill_under(ax, x, y * wrong, facecolor=colour(i), alpha=shade, label=f"errors on {name}")
    decisions(ax, rule)


def thresholds(ax: Axes, rule: Any, top: float = 1, **style: Any) -> None:
    """A vertical line at each threshold."""
    rule = rule_in_view(ax, rule, 1)
    frame(ax, rule.belief, 1)
    x = regions_for(ax, rule)[0].repeat(3)
    style = {"color": "black", "linewidth": 1 if len(x) < 24 else 0.3, "linestyle": "-"} | style
    ax.plot(x, np.resize([0, top, np.nan], len(x)), transform=ax.get_xaxis_transform(), **style)


def decisions(ax: Axes, rule: Any) -> None:
    """The thresholds, and a strip along the top that says what is decided where."""
    rule = rule_in_view(ax, rule, 1)
    thresholds(ax, rule)
    if ax.get_autoscaley_on():
        ax.set_ylim(0, 1.15 * ax.get_ylim()[1])
    shown, place = visible(rule, ax), ax.get_xaxis_transform()
    boxes = [[(a, STRIP), (b, STRIP), (b, 1), (a, 1)] for a, b, _ in shown]
    depths = np.resize(SHADES, (len(rule.actions), 1))
    tints = 1 - depths * (1 - to_rgba_array(action_colours(rule)))
    colours = tints[[row for *_, row in shown]]
    strip = PolyCollection(boxes, facecolors=colours, linewidths=0, transform=place, zorder=2.5)
    ax.add_collection(strip, autolim=False)
    name_regions(ax, rule, shown)


def name_regions(ax: Axes, rule: BayesRule, shown: list[tuple[float, float, int]]) -> None:
    """Write in the strip "decide ω₁", or just "ω₁", wherever there is room."""
    inches = ax.bbox.width / ax.figure.dpi / np.ptp(ax.get_xbound())  # for each unit of x
    names = list(zip(drawn_names(rule.headings()), drawn_names(rule.names), strict=True))
    words = {}
    for start, end, row in shown:
        room = inches * (end - start) - 0.05
        if fitting := [path for path, width in map(lettering, names[row]) if width < room]:
            words[(start + end) / 2, (1 + STRIP) / 2] = fitting[0]
    text = PathCollection([*words.values()], color="black", linewidths=0, zorder=3)
    text.set(offsets=np.reshape([*words], (-1, 2)), offset_transform=ax.get_xaxis_transform())
    text.set_transform(ax.figure.dpi_scale_trans)
    ax.add_collection(text, autolim=False)


@lru_cache(maxsize=64)
def lettering(text: str) -> tuple[Path, float]:
    """Centred text as a shape in inches, and its width. A shape is ten times quicker to draw."""
    path = TextPath((0, -3.8), text or "?", size=11)
    width = path.vertices[:, 0].max()
    return Path((path.vertices - [width / 2, 0]) / 72, path.codes), width / 72


def rug(ax: Axes, x: ArrayLike, y: ArrayLike, world: Any) -> None:
    """A tick for each sample along the bottom, with a row for each of the world's classes."""
    classes = groups(x, y, world, 1)
    for i, (_, points) in enumerate(classes):
        heights = np.full(len(points), 0.025 + 0.05 * i / max(len(classes) / 4, 1))

        ax.plot(
            points[:, 0], heights, "|", ms=8, color=colour(i), transform=ax.get_xaxis_transform()
        )


def in_view(rule: Any, ax: Axes) -> str:
    """The thresholds within the axes, in words for a readout."""
    rule = rule_in_view(ax, rule, 1)
    shown = visible(rule, ax)
    if len(shown) == 1:
        more = isinstance(rule.belief, Classifier) or len(rule.regions()) > 1
        return f"always {rule.names[shown[0][2]]}" + (" in view" if more else "")
    if len(shown) > 5:
        return f"{len(shown) - 1} of them"
    scale = int(np.floor(np.log10(np.ptp(ax.get_xbound()) / 5)))  # whatever the units
    decimals = max((4 if len(shown) < 4 else 2) - scale, 0)
    return ", ".join(f"{start:z.{decimals}f}" for start, _, _ in shown[1:]).replace("-", "−")


def visible(rule: BayesRule, ax: Axes) -> list[tuple[float, float, int]]:
    low, high = ax.get_xbound()
    edges, rows = regions_for(ax, rule)
    stretches = zip([-np.inf, *edges], [*edges, np.inf], rows.tolist(), strict=True)
    return [(max(a, low), min(b, high), row) for a, b, row in stretches if a < high and b > low]


def regions_for(ax: Axes, rule: BayesRule) -> tuple[Floats, np.ndarray]:
    """The thresholds, and the action between them. A classifier is asked only about the view."""
    if isinstance(rule.belief, Classifier):
        return probed(rule, *ax.get_xbound())
    return rule.boundaries(), np.array([row for _, _, row in rule.regions()])


@lru_cache(maxsize=4)  # one picture asks several times
def probed(rule: BayesRule, low: float, high: float) -> Regions:
    return regions_on(rule.rows, np.linspace(low, high, PROBES[1]))


def across(ax: Axes, world: World) -> Floats:
    frame(ax, world, 1)
    return np.linspace(*ax.get_xbound(), 601)


def curves(world: World, x: Floats, weighted: bool) -> Floats:
    likelihoods = np.exp(world.log_likelihoods(x).T)
    return likelihoods * world.priors[:, None] if weighted else likelihoods


def fill_under(ax: Axes, x: Floats, y: Floats, **style: Any) -> None:
    """Like fill_between, as a collection of one shape, which is several times quicker."""
    shape = np.column_stack([np.r_[x[0], x, x[-1]], np.r_[0, y, 0]])
    ax.add_collection(
        PolyCollection([shape], linewidths=0, **style), autolim=ax.get_autoscaley_on()
    )
