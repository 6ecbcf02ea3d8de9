"""Playing a source as a camera would: on time, and again after it drops."""

import logging
import threading
import time
from collections.abc import Callable, Iterator

from fer_ros.errors import InputError
from fer_ros.nodes.settings import SIMULATION
from fer_ros.recordings import Frame, Recording, open_recording

_RETRY = 1.0
_MOST_DELAY = 0.1
"""Seconds by which playback may catch up. Beyond that it stays behind, and sends no burst."""

log = logging.getLogger(__name__)


class _Simulation(Recording):
    name = "a simulated conversation"

    def __init__(self) -> None:
        from fer_ros.simulation import Conversation  # Its kernels are of no use to a real camera.

        self._scene = Conversation(duration=120.0)
        self._scene.frame(0)  # Compiles them while the stages compile theirs.

    def _read(self) -> Iterator[Frame]:
        for index, (image, stamp, _) in enumerate(self._scene):
            yield Frame(image, stamp, index, stamp, self._scene.camera)


def open_source(source: str, topic: str) -> Recording:
    """Open whatever the `source` parameter may name."""
    return _Simulation() if source == SIMULATION else open_recording(source, topic or None)


class Player:
    """Yields each frame when it is due, with that moment in nanoseconds of the wall clock."""

    def __init__(self, recording: Recording, loop: Callable[[], bool]) -> None:
        self._recording, self._loop = recording, loop
        self._stopped = threading.Event()
        self.fault = ""

    def __iter__(self) -> Iterator[tuple[Frame, int]]:
        frames = self._live() if self._recording.live else self._paced()
        for item in frames:
            if self._stopped.is_set():
                return
            yield item

    def stop(self) -> None:
        """End the playback, from any thread."""
        self._stopped.set()

    def pause(self, seconds: float) -> bool:
        """Wait, and say whether playback goes on."""
        return not self._stopped.wait(seconds)

    def _paced(self) -> Iterator[tuple[Frame, int]]:
        due = time.monotonic()
        while True:
            previous = None
            for frame in self._recording:
                gap = 1 / self._recording.rate if previous is None else frame.recorded_at - previous
                due, previous = due + max(gap, 0), frame.recorded_at
                if due < time.monotonic() - _MOST_DELAY:
                    due = time.monotonic()
                self.pause(due - time.monotonic())
                yield frame, time.time_ns() - round((time.monotonic() - due) * 1e9)
            if not self._loop():
                return

    def _live(self) -> Iterator[tuple[Frame, int]]:
        while True:
            cause = "it sends no more frames"
            try:
                for frame in self._recording:
                    if self.fault:
                        self.fault = ""
                        log.info("%s is back", self._recording.name)
                    yield frame, time.time_ns()
            except InputError as error:
                cause = str(error)
            if not self.fault:
                self.fault = f"lost {self._recording.name}"
                log.warning("%s (%s); trying again every second", self.fault, cause)
            if not self.pause(_RETRY):
                return
