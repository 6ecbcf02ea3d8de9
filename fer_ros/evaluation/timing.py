"""Finding the frames that each label speaks of."""

from collections.abc import Sequence

import numpy as np

from fer_ros.evaluation.trace import Integers, Trace
from fer_ros.recordings.dataset import Label, some

_ROUNDING = 1e-4


def label_frames(labels: Sequence[Label], trace: Trace) -> tuple[list[Integers], list[str]]:
    """Each label's frames, as places in the trace, and notes on times that are in doubt.

    Times count from the first frame, unless more of them fit as the recording's own stamps.
    """
    if not len(trace.stamps):
        return [np.empty(0, np.int64) for _ in labels], []
    origin, notes = _origin(labels, trace)
    order = np.argsort(trace.stamps, kind="stable")
    times, reach = trace.stamps[order] - origin, trace.interval + _ROUNDING

    def frames(label: Label) -> Integers:
        if label.start is not None and label.end is not None:
            first, last = times.searchsorted([label.start - _ROUNDING, label.end - _ROUNDING])
            if first < last:
                return np.sort(order[first:last])
            return nearest((label.start + label.end) / 2)
        if label.time is not None:
            return nearest(label.time)
        if label.frame is not None:
            return np.arange(*trace.indices.searchsorted([label.frame, label.frame + 1]))
        return np.arange(len(times))

    def nearest(time: float) -> Integers:
        first = max(0, int(times.searchsorted(time)) - 1)
        place = first + int(np.abs(times[first : first + 2] - time).argmin())
        return order[place : place + int(abs(times[place] - time) <= reach)]

    found = [frames(label) for label in labels]
    if outside := [x.origin for x, own in zip(labels, found, strict=True) if not len(own)]:
        notes.append(f"Counted as missed, being outside the recording: {some(outside)}.")
    return found, notes


def _origin(labels: Sequence[Label], trace: Trace) -> tuple[float, list[str]]:
    """The stamp at which the labels' clock reads zero."""
    times = np.array([t for x in labels for t in (x.start, x.end, x.time) if t is not None])
    first, slack = float(trace.stamps[0]), 2 * trace.interval
    low, high = trace.stamps.min() - slack, trace.stamps.max() + slack
    from_start, as_stamps = (np.sum((low <= t) & (t <= high)) for t in (times + first, times))
    if as_stamps > from_start:
        return 0.0, []
    if as_stamps == from_start > 0 and abs(first) > slack:
        return first, [
            f"Label times were counted from the first frame, whose stamp is {first:g} s."
        ]
    return first, []
