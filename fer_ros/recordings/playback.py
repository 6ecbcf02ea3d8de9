"""Ways to take the frames of a recording."""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from fer_ros.recordings.recording import Frame


def read_ahead(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Decode each frame on another core while the one before it is being used."""
    source = iter(frames)
    with ThreadPoolExecutor(1) as reader:
        frame = next(source, None)
        while frame is not None:
            coming = reader.submit(next, source, None)
            yield frame
            frame = coming.result()


def excerpt(
    frames: Iterable[Frame], duration: float | None = None, rate: float | None = None
) -> Iterator[Frame]:
    """The frames of the first `duration` seconds, thinned to at most `rate` a second."""
    start, last_slot = None, None
    for frame in frames:
        start = frame.recorded_at if start is None else start
        elapsed = frame.recorded_at - start + 1e-3  # Containers round times to a millisecond.
        if duration is not None and elapsed > duration and last_slot is not None:
            return
        slot = math.floor(elapsed * rate) if rate else frame.index
        if slot != last_slot:
            last_slot = slot
            yield frame
