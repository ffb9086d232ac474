"""The Lab: redraw while a control moves, and sharpen the picture when it rests."""

import asyncio
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from traitlets import Unicode

from ..plot.figures import DPI, DRAWING, WIDTH, picture, png, show_caption
from . import readout
from .canvas import Canvas
from .cells import close_on_rerun, close_tree
from .controls import shown_value

REST = 0.3  # seconds without a move before the sharp picture is sent
Presets = Mapping[str, Mapping[str, Any]]


class Picture(widgets.Image):
    """An Image whose tooltip serves screen readers. The page needs a description to show one."""

    description = Unicode("").tag(sync=True)


class Lab(widgets.VBox):
    """Controls, a picture and a readout. Make one with the `lab` decorator.

    controls   {name: widget}
    values     {name: current value}
    texts      the readout, as {name: text}
    error      the exception that the last frame raised, or None
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        stage: Callable[..., Any],
        controls: Mapping[str, widgets.ValueWidget],
        height: float = 3.3,
    ) -> None:
        if isinstance(height, widgets.Widget):
            raise ValueError("height is the height of the picture. Give that control another name.")
        self.draw, self.stage, self.controls, self.height = draw, stage, dict(controls), height
        self.description = " ".join((draw.__doc__ or draw.__name__).split())
        self.defaults = self.values
        self.staged = [name for name in inspect.signature(stage).parameters if name in controls]
        self.canvas: Canvas | None = None
        self.error: Exception | None = None
        self.texts: dict[str, str] = {}
        self._stage_values: dict[str, Any] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._held = False

        shape = {"width": "100%", "max_width": "100%", "height": "auto", "margin": "0"}
        # With its size stated, the picture holds its place while a frame loads.
        size = {"width": WIDTH * DPI, "height": round(height * DPI)}
        self.image = Picture(format="png", tooltip=self.description, layout=shape, **size)
        self.readout = widgets.HTML()
        rest_of_row = f"auto / {len(controls) % 2 + 1} / auto / -1"
        self.buttons = widgets.HBox(layout={"flex_flow": "row wrap", "grid_area": rest_of_row})
        self._add_button("Reset", self.reset)
        for control in self.controls.values():
            control.style.description_width = "initial"
            control.layout.width, control.layout.margin = "auto", "2px"
            control.observe(self._moved, "value")
        columns = {"grid_template_columns": "repeat(2, minmax(0, 1fr))", "grid_gap": "0 1.5em"}
        grid = widgets.GridBox([*self.controls.values(), self.buttons], layout=columns)
        super().__init__([grid, self.image, self.readout], layout={"max_width": f"{WIDTH * DPI}px"})
        self.add_class("bayes-lab")
        close_on_rerun(self)
        self.redraw(density=2)

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> None:
        """Move several controls, and redraw once."""
        if unknown := [name for name in values if name not in self.controls]:
            raise ValueError(f"This lab has the controls {list(self.controls)}, not {unknown}.")
        self._held = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._held = False
            self.redraw(density=2)

    def reset(self, **values: Any) -> None:
        """Put every control back, except for those that are given here."""
        self.set(**self.defaults | values)

    def add_presets(self, presets: Presets) -> "Lab":
        """Add a button for each {name: settings}. Controls that it does not name are reset."""
        for name, settings in presets.items():
            self._add_button(name, partial(self.reset, **settings))
        return self

    def _add_button(self, name: str, action: Callable[[], None]) -> None:
        button = widgets.Button(description=name, layout={"width": "auto", "padding": "0 0.5em"})
        button.on_click(lambda _: action())
        self.buttons.children += (button,)

    def redraw(self, density: int = 1) -> None:
        """Call the drawing function, and show its picture and numbers, or else its error."""
        with DRAWING:
            try:
                canvas = self._staged_canvas()
                self.texts = readout.as_texts(canvas.frame(partial(self.draw, **self.values)))
                self.image.value = png(canvas.pixels(density))
            except Exception as error:  # Jupyter would hide it, and the lab would seem dead
                self.error, self.texts = error, {"error": str(error)}
                self.readout.value = readout.error_html(error)
            else:
                self.error, self.readout.value = None, readout.readout_html(self.texts)
            self.image.layout.visibility = "hidden" if self.error else None

    def sharpen(self) -> None:
        """Paint the current frame again, at double density."""
        with DRAWING:
            if self.canvas and not self.error:
                self.image.value = png(self.canvas.pixels(2))

    def close(self) -> None:
        """Free the figure. The controls stay open, as another lab may be using them."""
        if getattr(self, "comm", None):
            self.canvas = None
            for control in self.controls.values():
                control.unobserve(self._moved, "value")
            self.children[0].children = [self.buttons]
            for child in self.children:
                close_tree(child)
        super().close()

    def _moved(self, _: object) -> None:
        if self._held:
            return
        if self._timer:
            self._timer.cancel()
        self.redraw()
        with suppress(RuntimeError):  # outside a kernel there is no event loop to wait in
            self._timer = asyncio.get_running_loop().call_later(REST, self.sharpen)

    def _staged_canvas(self) -> Canvas:
        """The canvas, made anew only when a control that the stage asks for has changed."""
        wanted = {name: self.controls[name].value for name in self.staged}
        if self.canvas is None or wanted != self._stage_values:
            self.readout.value = readout.readout_html({"": "Working…"})
            self.canvas = Canvas(partial(self.stage, **wanted), self.height)
            self._stage_values = wanted
        return self.canvas

    def __repr__(self) -> str:
        pairs = [*self._settings().items(), *self.texts.items()]
        return "\n  ".join([f"Lab: {self.description}", *(f"{k}: {v}" for k, v in pairs)])

    def _settings(self) -> dict[str, str]:
        return {c.description or name: shown_value(c) for name, c in self.controls.items()}

    def _ipython_display_(self) -> None:
        """The live widget, with a still picture for wherever there is no kernel."""
        data, metadata = self._repr_mimebundle_() | {"text/plain": repr(self)}, None
        with DRAWING:
            if self.canvas and not self.error:
                still = readout.still(self._settings(), self.canvas.pixels(2), self.texts)
                image, metadata = picture(still, repr(self))
                data |= image
        display(data, metadata=metadata, raw=True)
        show_caption(self.description)


def lab(
    stage: Callable[..., Any],
    *,
    height: float = 3.3,
    presets: Presets | None = None,
    **controls: widgets.ValueWidget,
) -> Callable[[Callable[..., Any]], Lab]:
    """Turn a drawing function into a Lab.

    `stage(figure)` draws what never moves and returns the axes. It may also name controls as
    parameters, and is then run again when those change. The drawing function gets the axes and
    every control's value, draws with ordinary matplotlib calls, and returns {name: value} for
    the readout. Its docstring is the lab's caption.
    """
    return lambda draw: Lab(draw, stage, controls, height).add_presets(presets or {})
