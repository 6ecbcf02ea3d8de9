"""What the simulated people do: where they sit, whom they face, and what they show.

The room's frame is the optical frame of the camera before it pans.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fer_ros.results import EXPRESSIONS, NEUTRAL, ROBOT, Floats

SEAT_WIDTH = 0.42
WIDEST_TURN = 55.0
"""Degrees of yaw that a head reaches. The eyes may add `_EYES` more."""
_EYES = 14.0
_TURN_SECONDS = 0.6
_CHANGE_SECONDS = 0.3
_SHARES = (0.34, 0.26, 0.08, 0.08, 0.06, 0.06, 0.12)


class Act(NamedTuple):
    """One person at one moment. Angles are those that a camera at the room's origin measures."""

    position: tuple[float, float, float]
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    roll_deg: float = 0.0
    expression: str = NEUTRAL
    intensity: float = 1.0
    """From 0, at rest, to 1, the full expression."""
    looking_at: str = ROBOT


def person_id(number: int) -> str:
    """The true id of a simulated person."""
    return f"person{number + 1}"


def facing_origin(position: Floats) -> Floats:
    """The axes (as columns) of an upright face at `position` that looks at the origin."""
    forward = -position / np.linalg.norm(position)
    left = np.array([-forward[2], 0, forward[0]]) / math.hypot(forward[0], forward[2])
    return np.column_stack([forward, left, np.cross(forward, left)])


def seats(people: int, half_width: float, half_height: float) -> Floats:
    """Rows of seats that curve around the camera, given the tangents of its half-angles."""
    rows = max(round(math.sqrt(people * half_height / half_width / 1.3)), 1)
    columns = math.ceil(people / rows)
    distance = max(0.9, SEAT_WIDTH * columns / 2 / half_width, 0.2 * rows / half_height)
    row, column = np.divmod(np.arange(people), max(columns, 1))
    across = (2 * column + 1) / max(columns, 1) - 1
    down = (1 - (2 * row + 1) / rows) * 0.9 - 0.1
    depth = distance * (1.22 - 0.5 * across**2 + 0.1 * row) if columns > 1 else distance + 0.2 * row
    rays = np.c_[across * half_width * 0.92, down * half_height, np.ones(people)]
    return rays * depth[:, None]


class Actor:
    """One person's part, as a function of time."""

    def __init__(self, number: int, everyone: Floats, seed: int) -> None:
        self._seed = (seed, number)
        self._seat = everyone[number]
        random = np.random.default_rng(self._seed)
        self._look_seconds, self._show_seconds = random.uniform((2.5, 3.0), (4.0, 4.5))
        self._rates = random.uniform(0.5, 1.5, 6) * (0.6, 0.9, 0.5, 1.1, 2.6, 0.9)
        self._phases = random.uniform(0, 2 * math.pi, 6)
        self._targets = {ROBOT: np.zeros(2)}
        for other, seat in enumerate(everyone):
            x, y, z = (seat - self._seat) @ facing_origin(self._seat)
            yaw, pitch = np.degrees([math.atan2(y, x), math.atan2(-z, math.hypot(x, y))])
            if other != number and abs(yaw) < WIDEST_TURN + _EYES and abs(pitch) < 25:
                turn = np.clip(yaw, -WIDEST_TURN, WIDEST_TURN)
                self._targets[person_id(other)] = np.array([turn, pitch])

    def act(self, time: float) -> Act:
        """What the person does at `time`. Everyone starts by facing the robot."""
        sway = np.sin(self._rates * time + self._phases) * (0.025, 0.008, 0.03, 2.5, 4.0, 6.0)
        look, since = divmod(time, self._look_seconds)
        before, after = self._target(int(look) - 1), self._target(int(look))
        turned = _ease(since / _TURN_SECONDS)
        yaw, pitch = self._targets[before] * (1 - turned) + self._targets[after] * turned
        show, since = divmod(time + _CHANGE_SECONDS, self._show_seconds)
        expression = _choice((*self._seed, 1, int(show)), EXPRESSIONS, _SHARES)
        return Act(
            tuple((self._seat + sway[:3]).tolist()),
            float(yaw + sway[3]),
            float(pitch + sway[4]),
            float(sway[5]),
            expression,
            _ease(min(since, self._show_seconds - since) / _CHANGE_SECONDS),
            after if turned > 0.5 else before,
        )

    def _target(self, look: int) -> str:
        return _choice((*self._seed, 2, look), tuple(self._targets)) if look > 0 else ROBOT


@lru_cache(maxsize=256)
def _choice(
    seed: tuple[int, ...], options: tuple[str, ...], shares: tuple[float, ...] | None = None
) -> str:
    return str(np.random.default_rng(seed).choice(options, p=shares))


def _ease(share: float) -> float:
    return (1 - math.cos(math.pi * min(share, 1))) / 2
