"""When a cell is run again, free the widgets of its previous run.

ipywidgets keeps every widget until it is closed, and IPython keeps every cell's value in `Out`.
"""

import gc
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from comm import get_comm_manager
from IPython import get_ipython
from ipywidgets import Widget


@dataclass
class Run:
    """One run of a cell: its live boxes, and the widgets in them that were made in that run."""

    request: str
    boxes: list[Widget] = field(default_factory=list)
    made: set[Widget] = field(default_factory=set)


RUNS: dict[str, Run] = {}  # the last of each cell
OLDER: set[str] = set()  # the ids of the widgets that were there before the present cell


def note_older(_: object = None) -> None:
    OLDER.clear()
    OLDER.update(get_comm_manager().comms)


def close_on_rerun(box: Widget) -> None:
    """Close this box when its cell next makes one."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    if "code" not in request.get("content", {}):
        return
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    previous = RUNS.get(cell)
    if not previous or previous.request != request["header"]["msg_id"]:
        RUNS[cell] = Run(request["header"]["msg_id"])
    RUNS[cell].boxes.append(box)
    RUNS[cell].made.update(part for part in parts(box) if part.model_id not in OLDER)
    if previous and previous is not RUNS[cell]:
        free(previous, get_ipython())


def free(run: Run, shell: Any) -> None:
    """Close its boxes, and their controls too, unless one has a name or is in another box."""
    for box in run.boxes:
        box.close()
        forget_output(box, shell)
    named = [v for v in list(shell.user_ns.values()) if issubclass(type(v), Widget)]
    wanted = [*named, *(box for other in RUNS.values() for box in other.boxes)]
    for widget in run.made.difference(*map(parts, wanted)):
        widget.close()
    run.boxes, run.made = [], set()
    gc.collect()  # a figure's pixels sit in reference cycles, and would pile up


def forget_output(box: Widget, shell: Any) -> None:
    outputs = shell.history_manager.output_hist
    for number in [number for number, value in outputs.items() if value is box]:
        shell.drop_by_id({f"_{number}": outputs.pop(number)})


def parts(widget: Widget) -> Iterator[Widget]:
    """A widget with its layout, its style and all that it holds."""
    yield widget
    looks = getattr(widget, "layout", None), getattr(widget, "style", None)
    for part in (*getattr(widget, "children", ()), *looks):
        if isinstance(part, Widget):
            yield from parts(part)


if shell := get_ipython():
    note_older()
    shell.events.register("pre_run_cell", note_older)
