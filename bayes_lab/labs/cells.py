"""Labs and the notebook cells that they come from."""

import gc
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

# For each cell: the request that last ran it, and the widgets which that run made.
MADE: dict[str, tuple[str, list[widgets.Widget]]] = {}


def close_on_rerun(widget: widgets.Widget) -> None:
    """ipywidgets keeps every widget for ever, so free those from this cell's previous run."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    if "code" not in request.get("content", {}):
        return
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    run, made = MADE.get(cell, ("", []))
    if run != request["header"]["msg_id"]:
        for old in made:
            old.close()
        if made:
            gc.collect()  # a figure's pixels sit in reference cycles, and would pile up
        made = []
    MADE[cell] = request["header"]["msg_id"], [*made, widget]


def close_tree(widget: widgets.Widget) -> None:
    """Close a widget with its layout, its style and all that it holds."""
    for part in (
        *getattr(widget, "children", ()),
        getattr(widget, "layout", None),
        getattr(widget, "style", None),
    ):
        if part is not None:
            close_tree(part)
    widget.close()


def borrow(notebook: str | Path, name: str) -> Any:
    """The lab of this name from a chapter, made by running the cells that are tagged with it."""
    import nbformat  # a second's work, which no chapter should wait for

    cells = nbformat.read(notebook, as_version=4).cells
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for cell in cells:
        if {"setup", name} & set(cell.metadata.get("tags", [])):
            exec(cell.source, namespace)
    if name not in namespace:
        raise ValueError(f"No cell in {Path(notebook).name} is tagged {name!r} and defines it.")
    return namespace[name]
