"""Correcting the classifier for an enrolled person, from the crops that they gave."""

from collections.abc import Callable, Mapping

import numpy as np

from fer_ros.avatar.aligner import Aligner
from fer_ros.avatar.window import SlidingWindow
from fer_ros.expression.descriptors import Describer
from fer_ros.models.model import Model
from fer_ros.results import Floats, Image

_MOST_EXAMPLES = 24
_RUN = 3
"""Each example is a window of this many crops."""
_WIDE, _NARROW = 0.3, 1.5
_RIDGE = 0.05
_OWN_LEAD, _LEAST_LEAD = 10.0, 3.0


class Personal:
    """Kernel ridge regression from a person's examples to what the classifier gets wrong of them.

    A wide kernel shares out the probability of the enrolled expressions among them. A narrow one
    takes probability from the other expressions, so that those stay readable if only some were
    enrolled. `crops` are by class, and `logits` is the classifier for strangers.
    """

    def __init__(
        self,
        model: Model,
        describer: Describer,
        logits: Callable[[Floats], Floats],
        crops: Mapping[int, Image],
    ) -> None:
        self._metric, self._given = model.metric, list(crops)
        align = Aligner(model.reference)
        by_class = [_examples(some, describer, align) for some in crops.values()]
        vectors = np.concatenate(by_class)
        own = np.repeat(np.eye(len(crops)), [len(some) for some in by_class], axis=0)
        self._examples = vectors * self._metric
        self._norms = np.square(self._examples).sum(axis=1)
        distances = self._norms[:, None] + self._norms - 2 * self._examples @ self._examples.T

        def fitted(width: float, targets: Floats) -> Floats:
            return np.linalg.solve(np.exp(-width * distances) + _RIDGE * np.eye(len(own)), targets)

        scores = np.array([logits(vector) for vector in vectors])
        given = scores[:, self._given]
        others = np.delete(scores, self._given, axis=1).max(axis=1, initial=-np.inf)
        self._shares = fitted(_WIDE, _OWN_LEAD * own - given + given.mean(axis=1, keepdims=True))
        self._lift = fitted(_NARROW, np.maximum(others + _LEAST_LEAD - given.max(axis=1), 0))

    def corrected(self, logits: Floats, vector: Floats) -> Floats:
        """The logits for this person, given those for a stranger and the descriptors."""
        point = vector * self._metric
        distances = self._norms + point @ point - 2 * (self._examples @ point)
        given = logits[self._given]
        shared = given + np.exp(-_WIDE * distances) @ self._shares
        total = np.logaddexp.reduce(given) + np.exp(-_NARROW * distances) @ self._lift
        logits = logits.copy()
        logits[self._given] = shared - np.logaddexp.reduce(shared) + total
        return logits


def _examples(crops: Image, describer: Describer, align: Aligner) -> list[Floats]:
    features, avatar, vectors = SlidingWindow(), SlidingWindow(), []
    wanted = np.linspace(len(crops) - 1, 0, min(len(crops), _MOST_EXAMPLES)).round()
    for index, crop in enumerate(crops):
        features.add(index, describer.features(crop), 1.0, _RUN)
        avatar.add(index, align(crop), 1.0, _RUN)
        if index in wanted:
            vectors.append(describer.describe(features, np.rint(avatar.mean).astype(np.uint8)))
    return vectors
