"""Image time: seconds that always move forward, whatever the stamps do."""

import math

LONGEST_STEP = 2.0
"""A jump in the stamps counts as this long, so that windows start afresh after it."""
_EARLY = 0.15
"""Beats come this share of a period early, so that jitter in the stamps does not move them."""
_SHORTEST_STEP = 1e-4
_LATEST = 0.5
"""A stamp that steps back by more than this is a jump, not a late frame."""


class Clock:
    """Turns stamps into image time, which starts at 0.

    A stamp that is zero, repeated, a little late or not a number counts as one usual frame period.
    That time is borrowed, and later good stamps pay it back.
    """

    def __init__(self) -> None:
        self.time = 0.0
        self._stamp: float | None = None
        self._period = 1 / 30
        self._debt = 0.0

    def advance(self, stamp: float) -> float:
        """Take the next frame's stamp, and return the seconds since the frame before."""
        last, self._stamp = self._stamp, stamp if math.isfinite(stamp) else self._stamp or 0.0
        if last is None:
            return 0.0
        gap = self._stamp - last
        if not -_LATEST <= gap <= LONGEST_STEP:
            step, self._debt = LONGEST_STEP, 0.0
        elif gap < _SHORTEST_STEP:
            step = self._period
            self._debt = min(self._debt + step - gap, 2 * step - gap)
        else:
            step = max(gap - self._debt, min(gap, self._period) / 2)
            self._debt -= gap - step
            self._period += (min(step, 0.5) - self._period) / 8
        self.time += step
        return step


class Cadence:
    """Picks the frames in which a job is due, so that it keeps its rate at any frame rate.

    The beats lie on a fixed grid of image time, so a live run and a replay pick the same frames.
    """

    def __init__(self) -> None:
        self._last = math.nan

    def due(self, time: float, rate: float) -> bool:
        """Whether a beat has passed since the last call."""
        last, self._last = self._last, time
        return (time * rate + _EARLY) // 1 != (last * rate + _EARLY) // 1
