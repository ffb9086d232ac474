"""A button that brings a learner's file to a lab of their own."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from ..data import Table, read_class_files, read_table
from ..labs.live import Live, close_tree
from ..labs.readout import error_html
from .inbox import Inbox, class_names
from .parts import panel

ADVICE = "Choose one table, or one file for each class (up to 200 MB in all)."


class Upload(Live):
    """Read what is uploaded, show what was read, and then show `explore(table)`.

    The result is kept in `.table`.
    """

    invitation = "Run this cell to get an upload button."

    def __init__(self, explore: Callable[[Table], widgets.Widget]) -> None:
        self.explore = explore
        self.table: Table | None = None
        self.view: widgets.Widget | None = None
        self.files = widgets.FileUpload(multiple=True)
        self.label = widgets.Text(
            description="label column", placeholder="automatic", continuous_update=False
        )
        self.label.style.description_width = "initial"
        self.message = panel(ADVICE)
        self._top = [widgets.HBox([self.files, self.label]), self.message]
        super().__init__(self._top)
        self.files.observe(self._arrived, "value")
        self.label.observe(self._show, "value")

    def still(self) -> dict[str, Any]:
        view = self.view.still() if isinstance(self.view, Live) else {}
        text = [repr(self.table) if self.table else self.invitation, view.get("text/plain", "")]
        html = self.message.value + view.get("text/html", "")
        return {"text/plain": "\n".join(text).strip(), "text/html": html}

    def close(self) -> None:
        if getattr(self, "comm", None):
            self.files.value, self.table = (), None  # the file may be large
        super().close()

    def _arrived(self, _: object) -> None:
        if self.label.value and self.table:  # it named a column of the previous file
            self.label.value = ""
        else:
            self._show()

    def _show(self, _: object = None) -> None:
        if not self.files.value:
            return
        self.children = self._top
        if self.view:
            close_tree(self.view)
        self.table, self.view, self.message.value = None, None, "Reading…"
        try:
            self.table = self._read()
            self.message.value = self._on_screen(self.table._repr_html_())
            self.view = self.explore(self.table)
            self.children = [*self._top, self.view]
        except Exception as error:  # Jupyter would hide it
            self.message.value = self._on_screen(error_html(error))
        self.changed()

    def _on_screen(self, html: str) -> str:
        html = html.replace("use read_class_files", "upload all those files together")
        return html.replace("with label=...", "under “label column”")

    def _read(self) -> Table:
        inbox = Inbox()
        try:
            files = inbox.receive(self.files.value)
            if len(files) == 1:
                return read_table(files[0].path, label=self.label.value.strip() or None)
            paths = [file.path for file in files]
            return read_class_files(dict(zip(class_names(files), paths, strict=True)))
        finally:
            inbox.clear()
