"""The classifier stage: from avatars to emotions and episodes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from fer_ros.avatar.aligner import Aligner
from fer_ros.avatar.window import SlidingWindow
from fer_ros.clock import Cadence
from fer_ros.expression.adaptation import Adaptation
from fer_ros.expression.descriptors import Describer
from fer_ros.expression.episodes import Episodes
from fer_ros.expression.personal import Personal
from fer_ros.models.model import load_model
from fer_ros.parameters import ClassifierParameters
from fer_ros.people.store import People, Person
from fer_ros.results import (
    FACE_SIZE,
    NEUTRAL,
    UNKNOWN,
    Avatar,
    Emotion,
    Event,
    FaceCrop,
    Floats,
    Probabilities,
)
from fer_ros.scales import ramp, softmax

LEAST_WEIGHT = 0.2
"""A face that is seen worse than this, on average over its window, is `unknown`."""
BELIEF_FLOOR = 0.01
_EVERYDAY, _EVERYDAY_LEAD = (NEUTRAL, "happy"), 3.5
"""A face that is not seen squarely needs up to this much more evidence for any other class."""
_LOYALTY = 0.4
"""What the present expression gains in logits, so that a face on a boundary does not flicker."""
_MOST_ADAPTED = 256
_LONGEST_MOMENT = 0.5


@dataclass
class _Watch:
    """What is kept of a face while it is in view."""

    time: float
    last: int | None = None
    features: SlidingWindow = field(default_factory=SlidingWindow)
    beliefs: SlidingWindow = field(default_factory=SlidingWindow)
    episodes: Episodes = field(default_factory=Episodes)


class Classifier:
    """Fuses the linear classifier with the particle filter's belief, and suits it to the person."""

    def __init__(self, parameters: ClassifierParameters) -> None:
        self.parameters = parameters
        self.model = model = load_model(parameters.model)
        self.people = People(parameters.people)
        self._describer = Describer(model.descriptors, model.network.tobytes())
        self._weights = model.weights.astype(np.float32)
        self._neutral = model.labels.index(NEUTRAL) if NEUTRAL in model.labels else None
        self._everyday = np.isin(model.labels, _EVERYDAY) * (self._neutral is not None)
        self._adaptation = lru_cache(_MOST_ADAPTED)(
            lambda _face_id: Adaptation(model.usual, self._neutral)
        )
        self._personals: WeakKeyDictionary[Person, Personal | None] = WeakKeyDictionary()
        self._watches: dict[str, _Watch] = {}
        self._store_cadence = Cadence()

    def process(
        self, time: float, avatars: Iterable[Avatar]
    ) -> tuple[tuple[Emotion, ...], tuple[Event, ...]]:
        """Take the avatars of everyone in view. A face that is not among them has left."""
        if self._store_cadence.due(time, 2.0):
            self.people.refresh()
        watches, emotions, events = {}, [], []
        for avatar in avatars:
            face_id = avatar.crop.face_id
            watch = watches[face_id] = self._watches.pop(face_id, _Watch(time))
            emotions.append(self._emotion(time, avatar, watch))
            events += watch.episodes.update(time, emotions[-1])
        lost = self._end_all("lost")
        self._watches = watches
        return tuple(emotions), (*lost, *events)

    def reset(self) -> tuple[Event, ...]:
        """Forget every face, and end their episodes."""
        self._adaptation.cache_clear()
        self._store_cadence = Cadence()
        return self._end_all("stopped")

    def warm_up(self) -> None:
        """Compile the kernels, or load them from the cache."""
        blank = np.zeros((FACE_SIZE, FACE_SIZE), np.uint8)
        crop = FaceCrop("", "", blank, 1.0, np.ones(len(self.model.labels), np.float32))
        self._emotion(0.0, Avatar(crop, blank), _Watch(0.0))
        if any(self.people):
            Aligner(self.model.reference)(blank)

    def _end_all(self, reason: str) -> tuple[Event, ...]:
        watches, self._watches = self._watches, {}
        return tuple(event for watch in watches.values() for event in watch.episodes.end(reason))

    def _emotion(self, time: float, avatar: Avatar, watch: _Watch) -> Emotion:
        crop, model, window = avatar.crop, self.model, self.parameters.window
        seconds, watch.time = min(time - watch.time, _LONGEST_MOMENT), time
        watch.features.add(time, self._describer.features(crop.image), crop.weight, window)
        watch.beliefs.add(time, np.log(crop.belief + BELIEF_FLOOR), crop.weight, window)
        seen = watch.features.weight / len(watch.features)
        if seen < LEAST_WEIGHT:
            return Emotion(crop.face_id, crop.name, UNKNOWN, 0.0, Probabilities(), 0.0)

        vector = self._describer.describe(watch.features, avatar.image)
        scores = self._scores(vector)
        logits = scores[:-1] + model.belief_weight * watch.beliefs.mean
        logits += _EVERYDAY_LEAD * ramp(seen, 1.0, 0.7) * self._everyday
        if personal := self._personal(crop.name):
            logits = personal.corrected(logits, vector)
        elif self.parameters.adapt:
            adaptation = self._adaptation(crop.face_id)
            adaptation.add(logits, seconds * seen)
            logits -= adaptation.lean()
        if watch.last is not None:
            logits[watch.last] += _LOYALTY
        chances = softmax(logits).tolist()
        watch.last = best = int(logits.argmax())
        at_rest = 0.0 if self._neutral is None else chances[self._neutral]
        intensity = ramp(at_rest, 1.0, 0.6) * ramp(float(scores[-1]), 0.0, 1.0)
        probabilities = Probabilities(zip(model.labels, chances, strict=True))
        return Emotion(
            crop.face_id, crop.name, model.labels[best], chances[best], probabilities, intensity
        )

    def _scores(self, vector: Floats) -> Floats:
        return self._weights @ vector + self.model.bias

    def _personal(self, name: str) -> Personal | None:
        person = self.people.get(name) if name else None
        if person and person not in self._personals:
            crops = self.model.by_class(person.crops)
            parts = (self.model, self._describer, lambda vector: self._scores(vector)[:-1], crops)
            self._personals[person] = Personal(*parts) if crops else None
        return self._personals[person] if person else None
