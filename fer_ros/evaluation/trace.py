"""Everything that was said about one recording, in compact arrays."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fer_ros.recordings.recording import DEFAULT_RATE
from fer_ros.results import Box, Face, Floats

Integers = NDArray[np.int64]


class Entry(NamedTuple):
    """The part of a `Face` that is scored."""

    face_id: str
    box: Box
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    probabilities: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Trace:
    """`indices` and `stamps` have an entry a frame, and the other arrays a row a face a frame.

    A row's `frame` is a place in `stamps`, and its `face` a place in `face_ids`. Its
    `probabilities` are all 0 where the expression is `unknown`.
    """

    classes: tuple[str, ...]
    face_ids: tuple[str, ...]
    indices: Integers
    stamps: Floats
    frame: Integers
    face: Integers
    boxes: Floats
    angles: Floats
    probabilities: Floats

    @classmethod
    def collect(
        cls, frames: Iterable[tuple[int, float, Sequence[Face | Entry]]], classes: Sequence[str]
    ) -> "Trace":
        """Gather each frame's index, stamp and faces."""
        ids: dict[str, int] = {}
        indices, stamps, values = array("q"), array("d"), array("d")
        for frame, (index, stamp, faces) in enumerate(frames):
            indices.append(index)
            stamps.append(stamp)
            for face in faces:
                values.extend((frame, ids.setdefault(face.face_id, len(ids)), *face.box))
                values.extend((face.yaw_deg, face.pitch_deg, face.roll_deg))
                values.extend([face.probabilities.get(name, 0.0) for name in classes])
        rows = np.asarray(values).reshape(-1, 9 + len(classes))
        places = rows[:, :2].astype(np.int64).T
        return cls(
            tuple(classes), tuple(ids), np.asarray(indices), np.asarray(stamps),
            places[0], places[1], rows[:, 2:6], rows[:, 6:9], rows[:, 9:],
        )  # fmt: skip

    def rows(self, frame: int) -> range:
        """The rows of one frame."""
        return range(*self.frame.searchsorted([frame, frame + 1]))

    @property
    def answers(self) -> Integers:
        """Each row's most probable class, or the number of classes for `unknown`."""
        known = self.probabilities.any(axis=1)
        return np.where(known, self.probabilities.argmax(axis=1), len(self.classes))

    @property
    def interval(self) -> float:
        """The usual time between two frames."""
        steps = np.diff(self.stamps)
        return float(np.median(steps[steps > 0])) if (steps > 0).any() else 1 / DEFAULT_RATE

    @property
    def elapsed(self) -> Floats:
        """Each frame's seconds from the start. A stamp that steps back or leaps counts as usual."""
        steps, usual = np.diff(self.stamps, prepend=self.stamps[:1]), self.interval
        steps[1:][(steps[1:] <= 0) | (steps[1:] > max(10 * usual, 5.0))] = usual
        return np.cumsum(steps)
