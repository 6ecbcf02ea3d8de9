"""Collecting a person's shots from a running tracker."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future

import numpy as np

from fer_ros.errors import InputError
from fer_ros.models.model import load_model
from fer_ros.people.sighting import Sighting
from fer_ros.people.store import PORTRAIT_SIZE, PORTRAIT_SPAN, Shots
from fer_ros.recordings.vocabulary import canonical, is_expression
from fer_ros.results import UNKNOWN

MOST_SHOTS = 64
"""Shots kept of one expression."""
LONGEST_TAKE = 60.0
LEAST_WEIGHT = 0.2
"""A face that is seen worse than this gives no shot."""


class Take:
    """Some seconds of one face. With no `face_id`, it is of the only face in view."""

    def __init__(self, seconds: float, face_id: str = "") -> None:
        if not 0 <= seconds <= LONGEST_TAKE:
            raise InputError(f"a take lasts 0 to {LONGEST_TAKE:g} seconds, not {seconds:g}")
        self.shots: Future[Shots] = Future()
        self.face_id = face_id
        self._seconds = seconds
        self._start: float | None = None
        self._moments: list[Shots] = []

    def update(self, time: float, faces: Mapping[str, Sighting]) -> None:
        """Take the next frame's faces, by id, and resolve `shots` when the time is up."""
        if self._start is None:
            self._start = time
        if not self.face_id and len(faces) > 1:
            fault = f"{len(faces)} faces are in view ({', '.join(faces)}); enrol one at a time"
            self.shots.set_exception(InputError(fault))
            return
        self.face_id = self.face_id or next(iter(faces), "")
        face = faces.get(self.face_id)
        if face and face.crop is not None and face.weight >= LEAST_WEIGHT:
            portrait = face.picture(PORTRAIT_SIZE, PORTRAIT_SPAN)
            angles = np.array([[face.yaw_deg, face.pitch_deg]], np.float32)
            self._moments.append(Shots(face.crop[None].copy(), portrait[None], angles))
        if time - self._start >= self._seconds:
            self.finish()

    def finish(self) -> None:
        """Resolve `shots` with what there is, unless that has been done."""
        if self.shots.done():
            return
        if self._moments:
            self.shots.set_result(joined(self._moments))
        else:
            self.shots.set_exception(InputError(f"{self.face_id or 'a face'} was not clearly seen"))


def joined(parts: Sequence[Shots]) -> Shots:
    """All the shots together, evenly thinned if they are too many."""
    kept = thinned(sum(len(part.crops) for part in parts), MOST_SHOTS)
    return Shots(*(np.concatenate(arrays)[kept] for arrays in zip(*parts, strict=True)))


def thinned(count: int, most: int) -> np.ndarray:
    """At most `most` evenly spread indices into `count` things."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def checked_expression(word: str, model: str) -> str:
    """The model's name for an expression. One that only another model may know is allowed too."""
    labels = {canonical(label): label for label in load_model(model).labels}
    name = canonical(word)
    if name == UNKNOWN or not (name in labels or is_expression(name)):
        raise InputError(f"{word!r} is no expression; the model has {', '.join(labels.values())}")
    return labels.get(name, name)
