"""The form for the rule: the model, the priors and the losses."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..data import Table
from .parts import Part, field, labelled, menu, number, words
from .script import MODELS, Model

HINTS = {
    "bandwidth": ("Silverman's rule", "In the features' units: one, or one for each with spaces."),
    "shrinkage": ("0", "From 0 to 1. It weakens the correlations."),
    "ridge": ("0", "Added to every variance."),
    "smoothing": ("1", "Added to the count of each category."),
    "n_neighbors": ("5", "How many of the nearest rows vote."),
}
TITLES = {"n_neighbors": "neighbours"}
MOST_CLASSES = 12  # for a loss table that can be typed


class RuleForm(widgets.VBox):
    def __init__(self, on_change: Callable[[Any], None]) -> None:
        self.parts = [Part(on_change) for _ in range(3)]
        self.models, self.settings, self.costs = self.parts
        super().__init__(self.parts, layout={"flex": "none"})

    def clear(self) -> None:
        for part in self.parts:
            part.renew(None)

    def sync(self, train: Table) -> tuple[Model, dict[str, Any], Any, Any]:
        """Bring the controls up to date, and read the model, its options, priors and loss."""
        categories = [name for name in train.frame if name not in train.features]
        if self.models.renew(True):
            suited = (name for name, model in MODELS.items() if model.categories or not categories)
            choice = menu("model", MODELS, next(suited))
            self.models.children = [labelled(self.models.watch("model", choice))]
        model = MODELS[self.models.values()["model"]]
        if self.settings.renew(model.options):
            boxes = {
                o: self.settings.watch(o, field(TITLES.get(o, o), hint=HINTS[o][0]))
                for o in model.options
            }
            self.settings.children = [labelled(box, HINTS[o][1]) for o, box in boxes.items()]
        if self.costs.renew(train.labels):
            self.costs.children = self._tables(train.labels, train.names)
        check_fit(model, train, categories)
        options = {name: setting(box, train) for name, box in self.settings.controls.items()}
        if (k := options.get("n_neighbors")) is not None and k not in range(1, len(train.y)):
            raise ValueError(f"“neighbours” must be a whole number from 1 to {len(train.y) - 1}.")
        return model, options, self._priors(train), self._loss(train.labels)

    def _tables(self, labels: Sequence[Any], names: Sequence[str]) -> list[widgets.Widget]:
        def box(key: Any, title: str, value: str = "") -> widgets.Text:
            return self.costs.watch(key, field(title, value, width="auto"))

        classes = list(zip(labels, names, strict=True))
        advice = words("Blank priors share what is left, as their classes do in the file.")
        priors = [box(label, f"prior of {name}") for label, name in classes]
        if len(labels) > MOST_CLASSES:
            fixed = words(f"With more than {MOST_CLASSES} classes, every mistake costs 1.")
            return [*map(labelled, priors), advice, fixed]
        cells = [words(""), *(words(f"truly {name}") for name in names), words("prior"), *priors]
        for decision, action in classes:
            cells.append(words(f"loss if we decide {action}"))
            for truth, name in classes:
                title = f"loss of deciding {action} when truly {name}"
                cells.append(box((decision, truth), title, str(int(decision != truth))))
        columns = f"14.3em repeat({len(labels)}, minmax(4.5em, 8.7em))"
        return [widgets.GridBox(cells, layout={"grid_template_columns": columns}), advice]

    def _priors(self, train: Table) -> dict[Any, float] | None:
        boxes = {label: self.costs.controls[label] for label in train.labels}
        typed = {label: number(box) for label, box in boxes.items() if box.value.strip()}
        sizes = {c: int(np.sum(train.y == c)) for c in train.labels if c not in typed}
        rest = 1 - math.fsum(typed.values())
        if min(typed.values(), default=1) <= 0 or (rest <= 0 if sizes else abs(rest) > 1e-9):
            raise ValueError(
                f"Each “prior” must be above 0, and together they must make 1. Those typed make "
                f"{1 - rest:.10g}. Leave one blank to give it the rest, or type fractions like 1/3."
            )
        shares = {c: float(f"{rest * n / sum(sizes.values()):.15g}") for c, n in sizes.items()}
        for label, share in shares.items():
            boxes[label].placeholder = f"{share:.4g}"
        return {label: (typed | shares)[label] for label in train.labels} if typed else None

    def _loss(self, labels: Sequence[Any]) -> dict[Any, Any] | None:
        if len(labels) > MOST_CLASSES:
            return None
        return {
            d: {truth: number(self.costs.controls[d, truth]) for truth in labels} for d in labels
        }


def setting(box: widgets.Text, train: Table) -> float | list[float] | None:
    values = [number(box, text.rstrip(",;")) for text in box.value.split()]
    most = len(train.features) if box.tooltip == "bandwidth" else 1
    if len(values) not in (0, 1, most):
        each = f", or one for each of the {most} features" * (most > 1)
        raise ValueError(f"“{box.tooltip}” holds {len(values)} numbers. It takes one{each}.")
    return values if values[1:] else values[0] if values else None


def check_fit(model: Model, train: Table, categories: list[str]) -> None:
    if categories and not model.categories:
        raise ValueError(
            f"{categories[0]!r} holds categories, and this model needs numbers. "
            "Leave it out of the “features”, or choose the model “Naive Bayes”."
        )
    if len(train.y) > model.most_rows:
        raise ValueError(
            f"With more than {model.most_rows:,} rows this model is too slow for the workbench. "
            "Choose another “model”, or upload fewer rows."
        )
