"""Refuse one kind of thing in the place of another, and say what to write instead."""

import inspect
from collections.abc import Callable
from typing import Any

from .arrays import Immutable

HOW_TO_MAKE = {
    "World": "World(densities, priors), a fitted one, or a rule's own rule.belief",
    "BayesRule": "BayesRule(world)",
    "Report": "evaluate(rule, world)",
}
ESTIMATOR = (
    "An estimator turns one class's samples into a density, and its options go by name: "
    "fit(x, y, Gaussian.fit), fit(x, y, Parzen, bandwidth=0.3), fit(x, y, Histogram, bins=10) "
    "or fit(x, y, Mixture.fit, components=2)."
)
FITTER = (
    "fit must be a function from x and y to a belief, such as fit_gaussians or "
    "lambda x, y: fit(x, y, Parzen), or a classifier, such as KNeighborsClassifier(5)."
)


def check_kind(value: Any, kind: type) -> None:
    if not isinstance(value, kind):
        raise ValueError(
            f"This needs a {kind.__name__}, such as {HOW_TO_MAKE[kind.__name__]}. "
            f"It was given {kind_of(value)}."
        )


def kind_of(value: Any) -> str:
    """For a message: "a Gaussian", or "the class Gaussian" if it was never called."""
    if isinstance(value, type):
        return f"the class {value.__name__}"
    name = type(value).__name__
    return f"{'an' if name[0] in 'AEIOaeio' else 'a'} {name}"


def check_estimator(estimator: Any) -> None:
    if not callable(estimator):
        raise ValueError(f"The estimator is {kind_of(estimator)}. {ESTIMATOR}")
    made_by_hand = isinstance(estimator, type) and issubclass(estimator, Immutable)
    if made_by_hand and "fit" in vars(estimator):
        name = estimator.__name__
        raise ValueError(f"{name} takes parameters, not samples. Write {name}.fit. {ESTIMATOR}")


def called(function: Callable[..., Any], advice: str, /, *arguments: Any, **options: Any) -> Any:
    """The function's result. A TypeError from inside it is left as it is, for its author."""
    try:
        return function(*arguments, **options)
    except TypeError:
        try:
            inspect.signature(function).bind(*arguments, **options)
        except TypeError as mismatch:
            name = getattr(function, "__qualname__", "The function")
            raise ValueError(f"{name} does not fit this call ({mismatch}). {advice}") from None
        raise
