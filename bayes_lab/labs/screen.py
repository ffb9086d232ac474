"""The part of a live lab under its controls. screen.js is its other half."""

from typing import Any

import anywidget
import ipywidgets as widgets
from traitlets import Bytes, List, Unicode

from .frames import Frame
from .live import script
from .picture import FORMATS
from .readout import readout_html


class Screen(anywidget.AnyWidget):
    """The picture as an image file, the readout as HTML, and the caption."""

    _esm = script("screen.js")
    picture = Bytes().tag(sync=True)
    readout = Unicode().tag(sync=True)
    caption = Unicode().tag(sync=True)
    size: Any = List().tag(sync=True)
    formats: Any = List([*FORMATS]).tag(sync=True)
    controls: Any = List().tag(sync=True)  # their model ids

    def show(self, picture: bytes, readout: str) -> None:
        with self.hold_sync():
            self.picture, self.readout = picture, readout

    def send_ahead(self, frame: Frame, control: widgets.Widget, position: float) -> None:
        """The page shows this at once, if its next change takes `control` to `position`."""
        where = {"control": control.model_id, "position": position}
        self.send(where | {"readout": readout_html(frame.texts)}, [frame.picture])
