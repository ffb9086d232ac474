"""A button that brings a learner's file into the page, which is the way in on Binder."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from ..data import Table, read_class_files, read_table
from .live import close_on_rerun, close_tree
from .readout import error_html

ADVICE = "Choose one table, or one file for each class (up to 200 MB in all)."


class Upload(widgets.VBox):
    """Read what is uploaded, show what was read, and then show `explore(table)`.

    The result is kept in `.table`.
    """

    children: tuple[widgets.Widget, ...]

    def __init__(self, explore: Callable[[Table], widgets.Widget]) -> None:
        self.explore = explore
        self.table: Table | None = None
        self.files = widgets.FileUpload(multiple=True)
        self.label = widgets.Text(
            description="label column", placeholder="the last one", continuous_update=False
        )
        self.label.style.description_width = "initial"
        self.message = widgets.HTML(ADVICE).add_class("jp-RenderedHTMLCommon")
        super().__init__([widgets.HBox([self.files, self.label]), self.message])
        for control in (self.files, self.label):
            control.observe(self._arrived, "value")
        close_on_rerun(self)

    def _arrived(self, _: object) -> None:
        if not self.files.value:
            return
        self._clear()
        self.table, self.message.value = None, "Reading…"
        try:
            self.table = self._read()
            self.message.value = self.table._repr_html_()
            self.children += (self.explore(self.table),)
        except Exception as error:  # Jupyter would hide it
            self.message.value = error_html(error)

    def _read(self) -> Table:
        with TemporaryDirectory() as folder:
            paths = [Path(folder, Path(file["name"]).name) for file in self.files.value]
            for path, file in zip(paths, self.files.value, strict=True):
                path.write_bytes(file["content"])
            if len(paths) == 1:
                return read_table(paths[0], label=self.label.value.strip() or None)
            by_stem = {path.stem: path for path in paths}
            return read_class_files(
                by_stem if len(by_stem) == len(paths) else {p.name: p for p in paths}
            )

    def _clear(self) -> None:
        kept, old = self.children[:2], self.children[2:]
        self.children = kept
        for widget in old:
            widget.close()

    def close(self) -> None:
        if self.comm:
            self._clear()
            self.files.value, self.table = (), None  # the file may be large
            for child in self.children:
                close_tree(child)
        super().close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_() | {
            "text/plain": "Run this cell to get an upload button."
        }
