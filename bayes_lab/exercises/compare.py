"""Whether two results are the same, whatever holds them."""

from collections.abc import Mapping, Sequence, Set, ValuesView
from numbers import Integral, Number
from typing import Any

import numpy as np

RELATIVE = 1e-5  # room for another order of operations, a root finder, or single precision


def same(result: Any, expected: Any, within: float = 0) -> bool:
    """Numbers may differ by `within`, and by one part in 100,000. Anything else must be equal.

    Names are matched if both sides have them. Axes of length 1 do not count.

    >>> same({2: 0.75, 1: 0.25}, np.array([0.25, 0.75])), same(["1", "2"], [1, 2])
    (True, False)
    """
    if has_names(result) and has_names(expected):
        return set(result.keys()) == set(expected.keys()) and all(
            same(result[name], part, within) for name, part in expected.items()
        )
    if isinstance(expected, Mapping):
        return False
    if isinstance(expected, Set):
        return same(unordered(result), unordered(expected), within)
    result = by_position(result)
    if not isinstance(expected, tuple) and (wanted := as_numbers(expected)) is not None:
        got = as_numbers(result)
        return got is not None and close(got.squeeze(), wanted.squeeze(), within)
    ours, theirs = parts(expected), parts(result)
    if ours is None and theirs is None:
        equal = result == expected  # pandas' NA gives neither true nor false
        return isinstance(equal, bool | np.bool_) and bool(equal)
    ours, theirs = [expected] if ours is None else ours, [result] if theirs is None else theirs
    return len(ours) == len(theirs) and all(
        same(a, b, within) for a, b in zip(theirs, ours, strict=True)
    )


def close(got: np.ndarray, wanted: np.ndarray, within: float) -> bool:
    return got.shape == wanted.shape and bool(matches(got, wanted, within).all())


def matches(got: np.ndarray, wanted: np.ndarray, within: float) -> np.ndarray:
    if wanted.dtype.kind not in "biu":
        return np.isclose(got, wanted, RELATIVE, within, equal_nan=True)
    if got.dtype.kind in "biu" and within < 1:
        return got == wanted
    return np.isclose(got, wanted, 0, within + RELATIVE)  # a count is never off by one


def as_numbers(value: Any) -> np.ndarray | None:
    """`value` as an array, if it is a regular one that holds nothing but numbers."""
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        return None
    if array.dtype == object and all(isinstance(item, Number) for item in array.flat):
        # Fractions and Decimals. An integer too long for 64 bits is left to be compared by ==.
        long = any(isinstance(item, int) and item.bit_length() > 63 for item in array.flat)
        kind = complex if any(isinstance(item, complex) for item in array.flat) else float
        return None if long else array.astype(kind)
    return array if array.dtype.kind in "biufc" else None


def has_names(value: Any) -> bool:
    """A dict, or a Series or DataFrame in which no name is repeated."""
    return hasattr(value, "items") and len(set(value.keys())) == len(value.keys())


def by_position(value: Any) -> Any:
    """The values of a dict or Series: by key if the keys are whole numbers, as labels are."""
    if not has_names(value) or getattr(value, "ndim", 1) != 1:
        return value
    keys = list(value.keys())
    return [
        value[k] for k in (sorted(keys) if all(isinstance(k, Integral) for k in keys) else keys)
    ]


def parts(value: Any) -> list[Any] | None:
    """The items of an ordered container, or None if `value` is a single thing."""
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist() if np.ndim(value) else None
    ordered = isinstance(value, Sequence | ValuesView) and not isinstance(value, str | bytes)
    return list(value) if ordered else None


def unordered(value: Any, *case: Any) -> list[Any]:
    """The items in a standard order. It serves as the `essence` of a result whose order is free."""
    items = list(value) if isinstance(value, Set) else parts(by_position(value))
    items = [value] if items is None else items
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=str)


def all_numbers(value: Any) -> np.ndarray:
    """Every real number anywhere in `value`, in one flat array."""
    value = list(value) if isinstance(value, Set) else by_position(value)
    if (array := as_numbers(value)) is not None:
        return array.real.astype(float).ravel()
    return np.concatenate([[], *map(all_numbers, parts(value) or [])])


def decimals(results: Any) -> int | None:
    """The number of decimals to which all these results are rounded, if they are.

    >>> decimals([0.25, (0.5, 0.125)]), decimals([0.25, 1 / 3])
    (3, None)
    """
    numbers = all_numbers(results)
    numbers = numbers[np.isfinite(numbers)]
    largest = np.abs(numbers).max(initial=0)
    # Past twelve significant figures, every float looks rounded.
    limit = min(12 - int(np.log10(largest)), 300) if largest else 0
    return next((d for d in range(limit) if np.allclose(numbers.round(d), numbers, 1e-14, 0)), None)
