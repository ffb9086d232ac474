"""Names travel with the data: what has names is matched by name, and the rest by position.

pandas objects are recognised by what they offer, so that pandas need not be imported.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np

Label = Hashable
Names = tuple[Label, ...]
CATEGORIES = "bayes_lab categories"  # in a DataFrame's attrs: which of a table's columns they are


def plain(names: Iterable[Any]) -> Names:
    """Names as plain Python values, which print as they were typed."""
    return tuple([name.item() if isinstance(name, np.generic) else name for name in names])


def listed(names: Sequence[Label], most: int = 12) -> str:
    """Names for a message, cut short if there are very many."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return f"{list(names[:most])}{more}"


def is_numbering(names: Names) -> bool:
    """Whether these are the 0, 1, 2, … that pandas puts where nobody gave names."""
    return names == tuple(range(len(names)))


def positions(given: Names, wanted: Names, what: str, kind: str) -> list[int]:
    """Where each wanted name stands among the given ones. Every name match goes through here."""
    if given == wanted:
        return list(range(len(wanted)))
    place = {name: i for i, name in enumerate(given)}
    if len(place) == len(given) == len(wanted) and place.keys() == set(wanted):
        return [place[name] for name in wanted]
    known = set(wanted)
    faults = {
        "Missing": [name for name in wanted if name not in place],
        "Not known": [name for name in given if name not in known],
        "Repeated": [name for i, name in enumerate(given) if place[name] != i],
    }
    details = "".join(f" {fault}: {listed(names)}." for fault, names in faults.items() if names)
    raise ValueError(
        f"The names in {what} are {listed(given)}, but the {kind} are {listed(wanted)}.{details}"
    )


def folded(name: object) -> str:
    """A name without its differences of case, spacing and Unicode form."""
    return " ".join(normalize("NFKC", str(name)).casefold().split())


def position(name: object, names: Sequence[Label], kind: str) -> int:
    """Where a name that someone typed stands among those in a file: as typed, or else folded."""
    for spelled in (str, folded):
        if spelled(name) in (spellings := [spelled(known) for known in names]):
            return spellings.index(spelled(name))
    raise ValueError(f"there is no {kind} {name!r} among {listed(names, 40)}.")


def keys_of(values: Any) -> Names | None:
    """The names in a dict or a Series, or the columns of a DataFrame. A list has none."""
    return plain(values.keys()) if hasattr(values, "keys") else None


def is_unnamed(values: Any, keys: Names, wanted: Names) -> bool:
    """Whether a pandas object has only its default numbering, which is not the names wanted."""
    return not isinstance(values, Mapping) and is_numbering(keys) and set(keys) != set(wanted)


def in_order(values: Any, wanted: Names | None, what: str, kind: str) -> Any:
    """The entries of a dict or a Series, in the order wanted. Anything else is left as it is."""
    keys = keys_of(values)
    if keys is None or wanted is None or is_unnamed(values, keys, wanted):
        return values
    entries = [entry for _, entry in values.items()]
    return [entries[i] for i in positions(keys, wanted, what, kind)]


def is_table(value: Any) -> bool:
    """Whether this is a `bayes_lab.Table`, which lives in a layer above the mathematics."""
    # A DataFrame shows its columns as attributes, and might have these four.
    parts = ("features", "labels", "x", "y")
    return not hasattr(value, "iloc") and all(hasattr(value, part) for part in parts)


def framed(x: Any) -> Any:
    """A table, or a list of points that have names, as a DataFrame. Anything else as it is."""
    named_rows = isinstance(x, list | tuple) and len(x) > 0 and isinstance(first_key(x[0]), str)
    if not (named_rows or is_table(x)):
        return x
    import pandas as pd  # slow to import

    if named_rows:
        names = plain(x[0].keys())
        return pd.DataFrame([in_order(row, names, "a row", "features") for row in x], columns=names)
    frame = x.frame
    if frame.shape[1] == len(x.features):
        return pd.DataFrame(x.x, columns=list(x.features)) if x.named else x.x
    is_category = ~frame.columns.isin(x.features)
    frame = frame.set_axis(frame.columns if x.named else range(frame.shape[1]), axis=1)
    frame.attrs[CATEGORIES] = plain(frame.columns[is_category])  # any part of it keeps this mark
    return frame


def first_key(values: Any) -> Label:
    return next(iter(keys_of(values) or ()), None)


def features_of(x: Any) -> Names | None:
    """The names of the columns of `x`, if it has any. A Series is one column."""
    if isinstance(x, np.ndarray):
        return None
    if hasattr(x := framed(x), "columns"):
        return plain(x.columns)
    if isinstance(x, Mapping):
        return plain(x)
    return (x.name,) if isinstance(getattr(x, "name", None), str) else None


def measurements(x: Any) -> Any:
    """`x` without the columns that a table marked as categories, for a model that needs numbers."""
    spare = [name for name in getattr(x, "attrs", {}).get(CATEGORIES, ()) if name in x]
    if not spare or x.ndim == 1:
        return x
    kept = x.drop(columns=spare)
    if kept.shape[1] == 0:
        raise ValueError(f"The table has only categories, {listed(spare)}. Use fit_naive_bayes.")
    return kept.to_numpy() if is_numbering(plain(x.columns)) else kept


def without_spare_categories(x: Any, features: Names | None, dim: int | None) -> Any:
    """A table's categories are left out for a model that was made without them."""
    marked = getattr(x, "attrs", {}).get(CATEGORIES)
    if not marked or dim in (None, x.shape[-1]) or set(marked) & set(features or ()):
        return x
    return measurements(x)


def columns_by_name(x: Any, features: Names | None, what: str, dim: int | None = None) -> Any:
    """`x` with its columns in the order of `features`, if both sides have names."""
    if isinstance(x, np.ndarray):  # by far the commonest case, and in the solver's inner loops
        return x
    x = without_spare_categories(framed(x), features, dim)
    if features is None or (keys := keys_of(x)) is None:
        return x
    if isinstance(x, Mapping):  # one point, or a column under each name
        return np.array(in_order(x, features, what, "features"), dtype=object).T
    if x.ndim == 1 and len(features) == 1:  # a Series is one column, or else one point
        if keys != features and (column := features_of(x)) and not is_numbering(features):
            positions(column, features, what, "features")
        return x
    if is_unnamed(x, keys, features) or (is_numbering(features) and set(keys) != set(features)):
        return x
    order = positions(keys, features, what, "features")
    return x if keys == features else x.take(order, axis=x.ndim - 1)


def options_by_feature(options: dict[str, Any], features: Names | None) -> dict[str, Any]:
    """An estimator's options, with any that speaks of the features by name put in their order."""
    return {
        name: in_order(value, features, name, "features")
        if hasattr(value, "iloc") or set(keys_of(value) or ()) & set(features or ())
        else value
        for name, value in options.items()
    }


def feature_name(column: int, features: Names | None) -> str:
    """For a message: "the feature 'age'", or "the feature in column 2"."""
    return repr(features[column]) if features else f"in column {column}"


def selected(density: Any, columns: Any) -> tuple[list[int], Names | None]:
    """The positions and the names of some of a density's features, given by either."""
    features, given = density.features, plain(np.atleast_1d(np.array(columns, dtype=object)))
    place = {name: j for j, name in enumerate(features or ())}
    place |= {j: j % density.dim for j in range(-density.dim, density.dim)}
    if not given or not place.keys() >= set(given):
        known = listed(features or range(density.dim))
        raise ValueError(f"The columns are {listed(given)}, but must be among {known}.")
    chosen = [place[column] for column in given]
    return chosen, features and tuple(features[j] for j in chosen)


def named(values: np.ndarray, features: Names | None) -> Any:
    """Values or columns under their features' names, if there are any."""
    return values if features is None else dict(zip(features, values.T, strict=True))
