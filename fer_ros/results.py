"""The immutable values that the stages hand to each other and to users."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from frozendict import frozendict
from numpy.typing import NDArray

EXPRESSIONS = ("neutral", "happy", "sad", "angry", "scared", "disgusted", "surprised")
NEUTRAL = "neutral"
UNKNOWN = "unknown"
ROBOT = "robot"
FACE_SIZE = 96
"""Side of frontal crops and avatars, in pixels."""

Image = NDArray[np.uint8]
Floats = NDArray[np.floating]
Probabilities = frozendict
"""A `dict` from label to probability that cannot be changed."""


class Box(NamedTuple):
    """A rectangle in pixels."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Detection:
    """A place where a detector saw a face."""

    box: Box
    score: float


@dataclass(frozen=True)
class Head:
    """One person's head in one image. Metres and (x, y, z, w), in the camera's optical frame."""

    face_id: str
    name: str
    box: Box
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    position: tuple[float, float, float]
    orientation: tuple[float, float, float, float]
    confidence: float
    looking_at: str


@dataclass(frozen=True, eq=False)
class FaceCrop:
    """A face turned frontal (grey), how well it was seen (0 to 1), and the filter's belief."""

    face_id: str
    name: str
    image: Image
    weight: float
    belief: Floats


@dataclass(frozen=True, eq=False)
class Avatar:
    """The Emotion Avatar Image of a face's window, and the newest crop in that window."""

    crop: FaceCrop
    image: Image


@dataclass(frozen=True)
class Emotion:
    """What one face shows. `probabilities` is empty when the expression is `unknown`."""

    face_id: str
    name: str
    expression: str
    confidence: float
    probabilities: Mapping[str, float]
    intensity: float


@dataclass(frozen=True)
class Event:
    """The start or the end of an episode of one expression.

    An end has a `reason`: `changed`, `unknown`, `lost` or `stopped`. `duration` is in seconds;
    `confidence` and `intensity` are the episode's peaks so far.
    """

    face_id: str
    name: str
    expression: str
    started: bool
    reason: str
    duration: float
    confidence: float
    intensity: float


@dataclass(frozen=True)
class Face:
    """Everything known about one person in one image: their `Head` and their `Emotion`."""

    face_id: str
    name: str
    box: Box
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    position: tuple[float, float, float]
    orientation: tuple[float, float, float, float]
    pose_confidence: float
    looking_at: str
    expression: str
    confidence: float
    probabilities: Mapping[str, float]
    intensity: float


def join(head: Head, emotion: Emotion) -> Face:
    """Describe a person by their head and their latest emotion."""
    return Face(**vars(head) | vars(emotion), pose_confidence=head.confidence)
