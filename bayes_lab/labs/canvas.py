"""One kept figure. What stands still is drawn once; each frame paints only its own artists."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..plot.figures import DPI, WIDTH, add_legend, legend_entries


class Canvas:
    """`stage(figure)` draws what never moves, and returns the axes for the frames to use."""

    def __init__(self, stage: Callable[[Figure], Any], height: float) -> None:
        self.figure = Figure(figsize=(WIDTH, height), dpi=DPI)
        self._agg = FigureCanvasAgg(self.figure)
        self.axes = np.ravel(stage(self.figure)).tolist()
        self._owners = [self.figure, *self.figure.axes]
        self._fixed = {child for owner in self._owners for child in owner.get_children()}
        self._moving: list[Artist] = []
        self._backgrounds: dict[int, np.ndarray] = {}
        self._scenery: list[object] = []

    def frame(self, draw: Callable[..., Any]) -> Any:
        """Replace the last frame's artists by whatever `draw(*axes)` adds. Returns its result."""
        for artist in self._moving:
            artist.remove()
        for ax in self.axes:
            ax.set_prop_cycle(None)
            ax.containers[:] = [c for c in ax.containers if self._fixed & set(c.get_children())]
        try:
            return draw(*self.axes)
        finally:
            children = [child for owner in self._owners for child in owner.get_children()]
            known = self._fixed.union(self.figure.legends)
            self._moving = sorted((c for c in children if c not in known), key=Artist.get_zorder)

    def pixels(self, density: int) -> np.ndarray:
        """The current frame as RGBA, at 1 or 2 pixels to the screen pixel."""
        if self._describe_scenery() != self._scenery:
            self._draw_background()
        if density not in self._backgrounds:  # shrunk from the sharp one, so that nothing shifts
            self._backgrounds[density] = np.asarray(Image.fromarray(self._backgrounds[2]).reduce(2))
        if self.figure.dpi != density * DPI:
            self.figure.dpi = density * DPI
        renderer = self._agg.get_renderer()
        pixels = np.asarray(renderer.buffer_rgba())
        pixels[:] = self._backgrounds[density]
        for artist in self._moving:
            artist.draw(renderer)
        return pixels

    def _describe_scenery(self) -> list[object]:
        """The parts of the background that a drawing function might change all the same."""
        each = [
            (a.get_xlim(), a.get_ylim(), a.get_title(), a.get_xlabel(), a.get_ylabel())
            for a in self.axes
        ]
        return [*each, *legend_entries(self.figure)]

    def _draw_background(self) -> None:
        self.figure.dpi = 2 * DPI
        for ax in self.axes:
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # later frames keep these limits
        add_legend(self.figure)
        for artist in self._moving:
            artist.set(animated=True, in_layout=False)  # a full draw leaves these out
        self.figure.set_layout_engine("constrained")
        self._agg.draw()
        self.figure.set_layout_engine("none")
        self._backgrounds = {2: np.array(self._agg.buffer_rgba())}
        self._scenery = self._describe_scenery()
