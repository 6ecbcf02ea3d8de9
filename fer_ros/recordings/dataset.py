"""Recordings and what is known to be true of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fer_ros.results import Box


@dataclass(frozen=True)
class Label:
    """The truth about one person: in a whole recording, from `start` to `end`, or in one frame.

    One frame is named by its `time` or else its index. Where several people are in view, `box` or
    `seat` (1 is leftmost, -1 rightmost) says who is meant. `origin` is where the label was read.
    """

    origin: str = field(default="", compare=False)
    person: str = ""
    expression: str = ""
    start: float | None = None
    end: float | None = None
    time: float | None = None
    frame: int | None = None
    box: Box | None = None
    seat: int | None = None
    yaw: float | None = None
    pitch: float | None = None
    roll: float | None = None
    attributes: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The label file's other columns."""

    @property
    def angles(self) -> tuple[float | None, float | None, float | None]:
        """Yaw, pitch and roll in degrees, where they are given."""
        return self.yaw, self.pitch, self.roll

    @property
    def posed(self) -> bool:
        """Whether any angle is given."""
        return self.angles != (None, None, None)

    @property
    def whole(self) -> bool:
        """Whether it speaks of the whole recording."""
        return self.start is None and self.time is None and self.frame is None


@dataclass(frozen=True)
class Clip:
    """A recording with its labels. `relative_pose` ones count from the pose in the first frame."""

    path: Path
    labels: tuple[Label, ...] = ()
    topic: str | None = None
    relative_pose: bool = False

    @property
    def person(self) -> str:
        """Who is in the recording, if the labels name just one person."""
        return _only({label.person for label in self.labels})

    @property
    def expression(self) -> str:
        """The expression of the whole recording, if it has one."""
        whole = all(label.whole for label in self.labels)
        return _only({label.expression for label in self.labels}) if whole else ""


@dataclass(frozen=True)
class Dataset:
    """Labelled recordings, and `notes` for the user on whatever was left out."""

    clips: tuple[Clip, ...]
    notes: tuple[str, ...] = ()


def some(items: Sequence[str], most: int = 5, separator: str = ", ") -> str:
    """List the first few items, and say how many more there are."""
    rest = [f"and {len(items) - most} more"] if len(items) > most else []
    return separator.join([*items[:most], *rest])


def _only(values: set[str]) -> str:
    return values.pop() if len(values) == 1 else ""
