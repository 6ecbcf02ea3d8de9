"""The classifier stage: from avatars to emotions and episodes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from fer_ros.avatar.window import SlidingWindow
from fer_ros.expression.descriptors import Describer
from fer_ros.expression.episodes import Episodes
from fer_ros.models.model import load_model
from fer_ros.parameters import ClassifierParameters
from fer_ros.results import FACE_SIZE, UNKNOWN, Avatar, Emotion, Event, FaceCrop, Probabilities

LEAST_WEIGHT = 0.25
"""A face that is seen worse than this, on average over its window, is `unknown`."""


@dataclass
class _Watch:
    """What is kept of a face while it is in view."""

    features: SlidingWindow = field(default_factory=SlidingWindow)
    beliefs: SlidingWindow = field(default_factory=SlidingWindow)
    episodes: Episodes = field(default_factory=Episodes)


class Classifier:
    """Fuses the linear classifier's scores with the particle filter's belief."""

    def __init__(self, parameters: ClassifierParameters) -> None:
        self.parameters = parameters
        self.model = load_model(parameters.model)
        self._describer = Describer(self.model.descriptors, self.model.network.tobytes())
        self._weights = self.model.weights.astype(np.float32)
        self._watches: dict[str, _Watch] = {}

    def process(
        self, time: float, avatars: Iterable[Avatar]
    ) -> tuple[tuple[Emotion, ...], tuple[Event, ...]]:
        """Take the avatars of everyone in view. A face that is not among them has left."""
        watches, emotions, events = {}, [], []
        for avatar in avatars:
            face_id = avatar.crop.face_id
            watch = watches[face_id] = self._watches.pop(face_id, None) or _Watch()
            emotions.append(self._emotion(time, avatar, watch))
            events += watch.episodes.update(time, emotions[-1])
        lost = self._end_all("lost")
        self._watches = watches
        return tuple(emotions), (*lost, *events)

    def reset(self) -> tuple[Event, ...]:
        """Forget every face, and end their episodes."""
        return self._end_all("stopped")

    def warm_up(self) -> None:
        """Compile the kernels, or load them from the cache."""
        blank = np.zeros((FACE_SIZE, FACE_SIZE), np.uint8)
        crop = FaceCrop("", "", blank, 1.0, np.ones(len(self.model.labels), np.float32))
        self._emotion(0.0, Avatar(crop, blank), _Watch())

    def _end_all(self, reason: str) -> tuple[Event, ...]:
        watches, self._watches = self._watches, {}
        return tuple(event for watch in watches.values() for event in watch.episodes.end(reason))

    def _emotion(self, time: float, avatar: Avatar, watch: _Watch) -> Emotion:
        crop, model, window = avatar.crop, self.model, self.parameters.window
        watch.features.add(time, self._describer.features(crop.image), crop.weight, window)
        watch.beliefs.add(time, np.log(crop.belief + 0.01), crop.weight, window)
        if watch.features.weight < LEAST_WEIGHT * len(watch.features):
            return Emotion(crop.face_id, crop.name, UNKNOWN, 0.0, Probabilities(), 0.0)
        vector = np.concatenate(self._describer.describe(watch.features, avatar.image))
        scores = self._weights @ vector + model.bias
        logits = scores[:-1] + model.belief_weight * watch.beliefs.mean
        odds = np.exp(logits - logits.max(), dtype=float)
        chances = Probabilities(zip(model.labels, (odds / odds.sum()).tolist(), strict=True))
        best = max(chances, key=chances.__getitem__)
        intensity = min(max(float(scores[-1]), 0.0), 1.0)
        return Emotion(crop.face_id, crop.name, best, chances[best], chances, intensity)
