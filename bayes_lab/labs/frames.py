"""A recipe's frames as image files: quick ones while a control moves, and a sharp one at rest."""

import io
import math
import time
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ..plot.figures import png
from .canvas import Canvas
from .recipe import Recipe, Texts, Values, same

QUICK = 0.05  # seconds; a slower lab is not drawn ahead, which would hold up the next move


class Frame(NamedTuple):
    picture: bytes
    texts: Texts


class Frames:
    def __init__(self, recipe: Recipe) -> None:
        self.canvas = Canvas(recipe)
        self._drawn: Values | None = None  # the values that the canvas shows
        self._ready: list[tuple[Values, Frame]] = []
        self._seconds = math.inf

    def quick(self, values: Values) -> Frame:
        ready, self._ready = self._ready, []
        for prepared, frame in ready:
            if all(map(near, prepared.values(), values.values())):
                return frame
        return self._draw_quick(values)

    def sharp(self, values: Values, again: bool = False) -> Frame:
        """At double density. Unless `again`, a frame that is on the canvas is not drawn anew."""
        if again or not (self._drawn and all(map(same, self._drawn.values(), values.values()))):
            self._draw(values)
        self._ready = []
        return Frame(png(self.canvas.pixels(2)), self._texts)

    def prepare(self, values: Values) -> None:
        """Draw a frame that the next move may ask for."""
        if self._seconds < QUICK and not self.canvas.needs_stage(values):
            with suppress(Exception):  # it will be shown if the move is really made
                self._ready.append((values, self._draw_quick(values)))

    def _draw(self, values: Values) -> None:
        self._drawn = None
        self._texts, self._drawn = self.canvas.frame(values), values

    def _draw_quick(self, values: Values) -> Frame:
        start = time.perf_counter()
        self._draw(values)
        frame = Frame(jpeg(self.canvas.pixels(1)), self._texts)
        self._seconds = time.perf_counter() - start
        return frame


def near(one: Any, other: Any) -> bool:
    """The page reaches a slider's stop by its own arithmetic, so the last digit may differ."""
    floats = isinstance(one, float) and isinstance(other, float)
    return math.isclose(one, other) if floats else same(one, other)


def jpeg(pixels: np.ndarray) -> bytes:
    """Five times quicker to make than a PNG, and its blur does not show on a moving picture."""
    height, width, _ = pixels.shape
    file = io.BytesIO()
    Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1).save(
        file, "jpeg", quality=80
    )
    return file.getvalue()
