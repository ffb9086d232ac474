"""Short ways to make the usual controls. A lab takes any other ipywidgets control too."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import ipywidgets as widgets
from IPython.display import display

Item = TypeVar("Item")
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
    """A slider on which equal steps multiply. Its values are floats, shown whole if `low` is."""
    ends = {"min": math.log10(low), "max": math.log10(high)}
    step, form = math.log10(high / low) / 100, ".0f" if isinstance(low, int) else ".2r"
    return widgets.FloatLogSlider(value, **ends, step=step, description=label, readout_format=form)


def choice(
    label: str, options: Iterable[Any] | Mapping[str, Any], index: int = 0
) -> widgets.ValueWidget:
    """A menu of values, or of {name: value}."""
    entries = list(options.items() if isinstance(options, Mapping) else options)
    return widgets.Dropdown(options=entries, index=index, description=label)


def shown_value(control: widgets.ValueWidget) -> str:
    """A control's value, much as the page shows it."""
    if hasattr(control, "label"):
        return str(control.label)
    form = getattr(control, "readout_format", "")
    return format(control.value, form.replace("r", "g")) if form else str(control.value)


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
