"""What every source of images has in common."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from fer_ros.camera import Camera
from fer_ros.errors import InputError
from fer_ros.results import Image

DEFAULT_RATE = 30.0
"""Frames a second of a source that has no clock of its own."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Frame:
    """One BGR or grey image with the source's own stamp, in seconds.

    `index` is its place in the source, counting unreadable frames too. `recorded_at` paces
    playback: it is the stamp, except in a bag, where it is the recorder's clock.
    """

    image: Image
    stamp: float
    index: int
    recorded_at: float
    camera: Camera | None = None
    frame_id: str = ""


class Recording(ABC):
    """A source of frames. Each iteration starts from the beginning."""

    name: str
    count: int | None = None
    """The number of frames, as far as the source says."""
    rate: float = DEFAULT_RATE
    """Frames a second, on average."""
    live: bool = False
    """Whether frames arrive at their own pace. Iteration then ends when the source drops."""

    @abstractmethod
    def _read(self) -> Iterator[Frame | InputError]:
        """Yield each frame, or the reason why it cannot be read."""

    def __iter__(self) -> Iterator[Frame]:
        """Yield the readable frames. Unreadable ones cause a warning; none readable, an error."""
        good = bad = 0
        reason = "it is empty"
        for item in self._read():
            if isinstance(item, Frame):
                good += 1
                yield item
                continue
            if not bad:
                reason = str(item)
                log.warning("%s: skipping frame %d: %s", self.name, good, reason)
            bad += 1
        if not good:
            raise InputError(f"{self.name} has no readable frame: {reason}")
        if bad > 1:
            log.warning("%s: skipped %d unreadable frames of %d", self.name, bad, good + bad)
