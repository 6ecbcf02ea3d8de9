"""What the tracker tells this package about a face, and what it gets back."""

from collections.abc import Callable
from typing import NamedTuple

from fer_ros.people.likeness import Look
from fer_ros.results import Floats, Image


class Sighting(NamedTuple):
    """One tracked face in one frame."""

    track: int
    """Unique to an unbroken track."""
    yaw_deg: float
    pitch_deg: float
    position: Floats
    """Metres, in the fixed frame if there is one, and otherwise in the optical frame."""
    weight: float
    """How well the face is seen, from 0 to 1."""
    crop: Image | None
    """The face turned frontal, in the frames that have one."""
    sudden: bool
    """The picture has changed abruptly, so this may be someone else now."""
    picture: Callable[[int, float], Image]
    """Cuts an upright BGR square around the face, given its side in pixels and in metres."""


class Inspection(NamedTuple):
    """A close look at a sighting: the face, the clothes, and the evidence for each name."""

    time: float
    face: Sighting
    look: Look
    outfit: Floats
    names: dict[str, float]


class Identity(NamedTuple):
    """Who a face is. `name` is empty unless the person is enrolled."""

    face_id: str
    name: str
