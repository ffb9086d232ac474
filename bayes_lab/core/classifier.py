"""A belief that is a posterior alone, with no densities behind it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats
from .._inputs.classifiers import Adapter, Probabilities
from .._inputs.labels import as_priors
from .._inputs.names import Label
from ..display import Grid, brief, names_of
from .world import Priors, World


class Classifier(World):
    """The belief of any fitted classifier with `predict_proba`.

    `priors` are the classes' shares in its training set. Only `with_priors` needs them, to take
    them out of the posterior and put others in. `labels` puts its classes in another order.
    """

    def __init__(
        self, model: Any, priors: Priors | None = None, labels: Sequence[Label] | None = None
    ) -> None:
        self._model = model if isinstance(model, Adapter) else Probabilities(model, labels)
        self.labels, self.features = self._model.labels, self._model.features
        self.dim, self.names = self._model.dim or 0, names_of(self.labels)
        self.discrete, self.categories, self.continuous = (), {}, self.dim
        count = len(self.labels)
        if priors is None:  # any will do for a posterior, since they cancel
            self.priors, self.log_priors = np.full(count, np.nan), np.zeros(count)
        else:
            self.priors, self.log_priors = as_priors(priors, self.labels)
            if not self.priors.all():
                raise ValueError("priors are the classes' shares in training, so none can be 0.")
        self._log_shares = self.log_priors

    @property
    def densities(self) -> Any:  # type: ignore[override]
        raise ValueError(
            "A classifier gives only P(ω|x), and this needs p(x|ω). Use a World of densities, "
            "such as fit_gaussians(x, y)."
        )

    def with_priors(self, priors: Priors) -> World:
        if np.isnan(self.priors).any():
            raise ValueError(
                "To change a classifier's priors, first give the classes' shares in its training "
                "set: Classifier(model, priors=shares).with_priors(priors)."
            )
        return super().with_priors(priors)

    def points(self, x: ArrayLike) -> Any:
        return self._model.points(x)

    def log_likelihoods_at(self, points: Any) -> Floats:
        """log p(x|ω) − log p(x). The unknown p(x) is the same for every class, and so cancels."""
        with np.errstate(divide="ignore"):
            log_posteriors = np.log(self._model.probabilities(points))
        return log_posteriors - self._log_shares  # p(x|ω) / p(x) = P(ω|x) / P(ω)

    def grids(self) -> Iterator[Grid]:
        priors = ["not given" if np.isnan(p) else brief(p) for p in self.priors]
        yield Grid("Classifier", [("class", "prior"), *zip(self.names, priors, strict=True)])


def as_belief(model: Any, priors: Priors | None = None, labels: Any = None) -> World:
    """A world as it is, or a classifier as a world."""
    return model if isinstance(model, World) else Classifier(model, priors, labels)
