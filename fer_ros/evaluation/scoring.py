"""Setting one recording's results beside its labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from fer_ros.evaluation.metrics import MISSED
from fer_ros.evaluation.pairing import pair
from fer_ros.evaluation.trace import Integers, Trace
from fer_ros.recordings.dataset import Clip, Label
from fer_ros.recordings.pictures import is_picture
from fer_ros.results import UNKNOWN, Floats, Image

SIGHTING = np.dtype(
    [
        ("time", "f8"),  # Seconds from the start.
        ("subject", "i4"),  # A place in `Scored.people`.
        ("face", "i4"),  # The id's number; -1 if the person was missed.
        ("truth", "i2"),  # The class; -1 if it is not labelled.
        ("answer", "i2"),  # The class, or after the classes `unknown`, then `missed`.
        ("true_angles", "f4", 3),  # NaN where there is none, here and below.
        ("angles", "f4", 3),
    ]
)
"""One person in one frame."""
Sightings = NDArray[Any]


@dataclass(frozen=True)
class Answer:
    """The verdict on a labelled clip, span or frame: the class of highest mean probability.

    `peak` is the frame and the face id at which that class was most probable.
    """

    clip: str
    person: str
    label: Label
    expression: str
    probabilities: dict[str, float] = field(default_factory=dict)
    peak: tuple[int, str] | None = None

    @property
    def confidence(self) -> float:
        """The mean probability of the answer."""
        return self.probabilities.get(self.expression, 0.0)

    @property
    def correct(self) -> bool:
        """Whether the answer is the label."""
        return self.expression == self.label.expression


@dataclass(frozen=True, eq=False)
class Scored:
    """One recording's answers and sightings. Without labels, each face id stands for a person.

    `flips` counts changes of expression in `face_seconds` of video. `unlabelled` counts faces in
    labelled frames that no label speaks of. `avatars` has pictures for some places in `answers`.
    """

    name: str
    frames: int
    flips: int
    face_seconds: float
    people: tuple[str, ...]
    sightings: Sightings
    labelled: bool = False
    answers: tuple[Answer, ...] = ()
    unlabelled: int = 0
    notes: Sequence[str] = ()
    avatars: dict[int, Image] = field(default_factory=dict)


def score(clip: Clip, trace: Trace, name: str = "") -> Scored:
    """Score a trace. A single picture's pose is that at the end of its hold."""
    name, count, still = name or clip.path.name, len(trace.stamps), is_picture(clip.path)
    result = partial(Scored, name, count, *((0, 0.0) if still else _flips(trace)))
    if not clip.labels:
        everyone = _sightings(trace, trace.frame, trace.face, np.arange(len(trace.face)))
        return result(trace.face_ids, everyone)
    paired = pair(clip, trace, name)
    sightings = _sightings(trace, paired.frame, paired.subject, paired.rows)
    _add_truth(sightings, clip, paired.places, trace.classes)
    answers = tuple(
        _answer(name, person, label, trace, rows)
        for label, (person, rows) in zip(clip.labels, paired.by_label(), strict=True)
        if label.expression
    )
    counted = paired.frame >= (count - 1 if still else 0)
    reported = np.isin(trace.frame, paired.frame[counted]).sum()
    unlabelled = int(reported - (paired.rows[counted] >= 0).sum())
    return result(paired.people, sightings[counted], True, answers, unlabelled, paired.notes)


def label_rows(clip: Clip, trace: Trace) -> list[tuple[str, Integers]]:
    """For each of a clip's labels, its person and the trace's rows in which they were found."""
    return pair(clip, trace, str(clip.path)).by_label()


def _sightings(trace: Trace, frame: Integers, subject: Integers, rows: Integers) -> Sightings:
    sightings, found = np.zeros(len(rows), SIGHTING), rows >= 0
    sightings[:] = (0.0, 0, -1, -1, len(trace.classes) + 1, np.nan, np.nan)
    sightings["subject"] = subject
    if len(trace.stamps):
        sightings["time"] = trace.elapsed.take(frame, mode="clip")
    for column, values in (
        ("face", trace.face),
        ("answer", trace.answers),
        ("angles", trace.angles),
    ):
        sightings[column][found] = values[rows[found]]
    return sightings


def _add_truth(
    sightings: Sightings, clip: Clip, places: Sequence[Integers], classes: Sequence[str]
) -> None:
    for label, place in zip(clip.labels, places, strict=True):
        if label.expression:
            sightings["truth"][place] = classes.index(label.expression)
        if label.posed:
            sightings["true_angles"][place] = np.array(label.angles, float)
    if clip.relative_pose and (found := sightings["face"] >= 0).any():
        first = sightings[found][0]
        for column, rows in (("angles", found), ("true_angles", np.ones_like(found))):
            sightings[column][rows] = _relative(sightings[column][rows], first[column])


def _relative(angles: Floats, zero: Floats) -> Floats:
    """Yaw, pitch and roll, counted from the pose `zero`."""
    poses, origin = (Rotation.from_euler("ZYX", x, degrees=True) for x in (angles, zero))
    return np.asarray((origin.inv() * poses).as_euler("ZYX", degrees=True))


def _answer(clip: str, person: str, label: Label, trace: Trace, rows: Integers) -> Answer:
    known = rows[trace.probabilities[rows].any(axis=1)]
    if not len(known):
        return Answer(clip, person, label, UNKNOWN if len(rows) else MISSED)
    mean = trace.probabilities[known].mean(axis=0)
    best = int(mean.argmax())
    peak = known[trace.probabilities[known, best].argmax()]
    return Answer(
        clip,
        person,
        label,
        trace.classes[best],
        dict(zip(trace.classes, mean.tolist(), strict=True)),
        (int(trace.frame[peak]), trace.face_ids[trace.face[peak]]),
    )


def _flips(trace: Trace) -> tuple[int, float]:
    """Count each face's changes from one class to another, and the time that faces had a class."""
    order = np.argsort(trace.face, kind="stable")
    order = order[trace.probabilities[order].any(axis=1)]
    changes = (np.diff(trace.face[order]) == 0) & (np.diff(trace.answers[order]) != 0)
    durations = np.diff(trace.elapsed, append=trace.elapsed[-1:] + trace.interval)
    return int(changes.sum()), float(durations[trace.frame[order]].sum())
