"""A chapter's labs, made without running the rest of it."""

import linecache
from pathlib import Path
from typing import Any


def borrow(notebook: str | Path, name: str) -> Any:
    """The lab of this name from another notebook.

    It is made by the first code cell, which holds the imports, and the cell that ends with the
    name. If cells are tagged with the name, those and the cells tagged `setup` make it instead.
    """
    import nbformat  # a second's work, which no chapter should wait for

    code = [c for c in nbformat.read(notebook, as_version=4).cells if c.cell_type == "code"]
    if any(name in cell.metadata.get("tags", []) for cell in code):
        cells = [c for c in code if {"setup", name} & set(c.metadata.get("tags", []))]
    elif ending := [cell for cell in code if cell.source.rstrip().rpartition("\n")[2] == name]:
        cells = [code[0], ending[0]] if ending[0] is not code[0] else code[:1]
    else:
        raise ValueError(f"No cell in {Path(notebook).name} ends with the name {name!r}.")
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for cell in cells:
        file = f"{Path(notebook).name}, cell {code.index(cell) + 1}"
        linecache.cache[file] = 0, None, cell.source.splitlines(True), file  # for a lab's errors
        exec(compile(cell.source, file, "exec"), namespace)
    if name not in namespace:
        raise ValueError(f"The cells for {name!r} in {Path(notebook).name} do not define it.")
    return namespace[name]
