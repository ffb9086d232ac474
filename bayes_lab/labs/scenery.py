"""What a stage drew, and whether a frame did anything but add to it."""

from copy import copy
from itertools import combinations
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Every artist reports a change to itself by going stale. But axes go stale whenever anything is
# added to them, so their own properties have to be compared.
PROPERTIES = (
    *("xlim", "ylim", "xscale", "yscale", "autoscalex_on", "autoscaley_on"),
    *("aspect", "box_aspect", "adjustable", "anchor", "subplotspec", "in_layout"),
    *("visible", "frame_on", "axisbelow", "zorder"),
)


class Scenery:
    """A figure just after its stage. Call `watch` before each frame and `clear` after it."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.staged = {ax: set(ax.get_children()) for ax in figure.axes}
        self._parts = figure.findobj(lambda part: not isinstance(part, Axes | Figure))
        self._bookkeeping = {ax: Bookkeeping(ax) for ax in figure.axes}

    def watch(self) -> None:
        self._before = self._describe()
        for part in self._parts:
            part.stale = False

    def added(self, ax: Axes) -> list[Artist]:
        return [child for child in ax.get_children() if child not in self.staged[ax]]

    def untouched(self) -> bool:
        """Whether the frame only added artists, to plain axes with limits that stay put."""
        return (
            not any(part.stale for part in self._parts)
            and self._describe() == self._before
            and all(staged.issubset(ax.get_children()) for ax, staged in self.staged.items())
            and all(is_fixed(ax) for ax in self.staged if self.added(ax))
            and all(map(is_plain, self.staged))
            and not any(
                one.bbox.fully_overlaps(two.bbox) for one, two in combinations(self.staged, 2)
            )
        )

    def clear(self) -> None:
        for ax, bookkeeping in self._bookkeeping.items():
            for artist in self.added(ax):
                artist.remove()
            bookkeeping.restore(ax)

    def _describe(self) -> list[Any]:
        figure = self.figure
        facts: list[Any] = [figure.get_children(), figure.bbox.bounds, figure.get_layout_engine()]
        for ax in filter(is_plain, self.staged):
            facts += [getattr(ax, f"get_{name}")() for name in PROPERTIES]
            facts += [ax.axison, ax.get_position(original=True).bounds]
            for ticker in (ax.xaxis.major, ax.xaxis.minor, ax.yaxis.major, ax.yaxis.minor):
                # `ticklabel_format` and `locator_params` change these, which are not artists.
                facts += [[*map(id, vars(o).values())] for o in (ticker.locator, ticker.formatter)]
        return facts


def is_plain(ax: Axes) -> bool:
    """Other projections, and insets, have more to them than is compared here."""
    return ax.name == "rectilinear" and not ax.child_axes


def is_fixed(ax: Axes) -> bool:
    return not (ax.get_autoscalex_on() or ax.get_autoscaley_on())


class Bookkeeping:
    """What axes remember of artists that have been removed: their extent and their colours."""

    def __init__(self, ax: Axes) -> None:
        self.extent, self.empty = ax.dataLim.frozen(), ax.ignore_existing_data_limits
        self.containers = list(ax.containers)
        # matplotlib can restart a colour cycle but not rewind one, so keep whatever holds one.
        parts = [part for part in vars(ax).values() if not isinstance(part, Artist)]
        holders = [part for part in parts if hasattr(part, "set_prop_cycle")]
        self.cycles = [(holder, copies(vars(holder))) for holder in holders]

    def restore(self, ax: Axes) -> None:
        ax.dataLim.set_points(self.extent.get_points().copy())
        ax.ignore_existing_data_limits = self.empty
        ax.containers[:] = self.containers
        for holder, state in self.cycles:
            vars(holder).update(copies(state))


def copies(state: dict[str, Any]) -> dict[str, Any]:
    return {name: copy(value) for name, value in state.items()}
