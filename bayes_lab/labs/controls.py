"""Short ways to make the usual controls. A lab takes any other ipywidgets control too."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import ipywidgets as widgets
from IPython.display import display

Item = TypeVar("Item")
ROUND = [*range(10, 20), 20, 22, 24, 25, 26, 28, *range(30, 50, 2), *range(50, 100, 5)]
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def slider(
    label: str, value: float, low: float, high: float, step: float = 0.01
) -> widgets.ValueWidget:
    """A slider from `low` to `high`. With a whole-number step, its values are integers."""
    if isinstance(step, int):
        return widgets.IntSlider(value, min=low, max=high, step=step, description=label)
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, description=label, readout_format=f".{decimals}f"
    )


def log_slider(label: str, value: float, low: float, high: float) -> widgets.ValueWidget:
    """A slider over round numbers on a log scale. Given only integers, it has only integers."""
    if not 0 < low <= value <= high:
        raise ValueError(f"A log slider needs 0 < low ≤ value ≤ high; got {low}, {value}, {high}.")
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)))
    numbers = {low, value, high, *(float(f"{n}e{power}") for power in powers for n in ROUND)}
    kind = int if all(isinstance(n, int) for n in (value, low, high)) else float
    stops = sorted({kind(n) for n in numbers if low <= n <= high})
    options = [(f"{n:g}", n) for n in stops]
    return widgets.SelectionSlider(options=options, value=value, description=label)


def choice(
    label: str, options: Iterable[Any] | Mapping[str, Any], index: int = 0
) -> widgets.ValueWidget:
    """A menu of values, or of {name: value}."""
    entries = list(options.items() if isinstance(options, Mapping) else options)
    return widgets.Dropdown(options=entries, index=index, description=label)


def plain_label(text: object) -> str:
    """Anyone's text, made short and safe for a control's label, where $ would start a formula."""
    name = str(text)
    return (name if len(name) <= 14 else name[:13] + "…").replace("$", r"\$")


def shown_value(control: widgets.ValueWidget) -> str:
    """A control's value, much as the page shows it."""
    if isinstance(getattr(control, "index", None), int):
        option = list(control.options)[control.index]
        return str(option[0] if isinstance(option, tuple) else option)
    form = getattr(control, "readout_format", "")
    parts = control.value if isinstance(control.value, tuple) else [control.value]
    return ", ".join(format(part, form if form[-1:] in "dfeg%" else "") for part in parts)


def progress(items: Sequence[Item]) -> Iterator[Item]:
    """Loop over `items` under a progress bar, which goes away at the end."""
    bar = widgets.IntProgress(max=len(items), description="Working")
    display({WIDGET_VIEW: bar._repr_mimebundle_()[WIDGET_VIEW]}, raw=True)
    try:
        for item in items:
            yield item
            bar.value += 1
    finally:
        bar.layout.display = "none"
