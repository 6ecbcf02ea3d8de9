"""Who faces whom, from the heads' positions and directions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fer_ros.kernel import kernel
from fer_ros.results import ROBOT, Floats

CONE = math.radians(25)
"""A head faces nobody who is further than this from its direction."""
LOYALTY = math.radians(4)
"""The present target counts as this much nearer."""
DWELL = 0.15
"""Seconds for which a new target must win before it is reported."""
PITCH_WEIGHT = 0.7
"""People look up and down with their eyes more than with their heads."""


@dataclass
class _Gaze:
    target: str
    rival: str
    rival_since: float


class Attention:
    """Says whom each head faces, and holds an answer until another is clearly better."""

    def __init__(self) -> None:
        self._gazes: dict[str, _Gaze] = {}

    def update(
        self,
        time: float,
        ids: Sequence[str],
        positions: Sequence[Floats] | Floats,
        directions: Sequence[Floats] | Floats,
    ) -> list[str]:
        """Each head's target: another id, `robot` or empty. Vectors are in the optical frame."""
        gazes = {}
        targets = [*ids, ROBOT, ""]
        angles = _angles(_rows(positions), _rows(directions)).tolist()
        for face_id, row in zip(ids, angles, strict=True):
            costs = dict(zip(targets, (*row, CONE), strict=True))
            gaze = self._gazes.get(face_id)
            if gaze and gaze.target in costs:
                costs[gaze.target] -= LOYALTY
            best = min(costs, key=costs.__getitem__)
            if not gaze or gaze.target not in costs:
                gaze = _Gaze(best, best, time)
            elif best != gaze.rival:
                gaze.rival, gaze.rival_since = best, time
            elif time - gaze.rival_since >= DWELL:
                gaze.target = best
            gazes[face_id] = gaze
        self._gazes = gazes
        return [gaze.target for gaze in gazes.values()]

    def reset(self) -> None:
        """Forget every head."""
        self._gazes = {}

    def warm_up(self) -> None:
        """Compile the kernel."""
        _angles(_rows([]), _rows([]))


def _rows(vectors: Sequence[Floats] | Floats) -> Floats:
    return np.array(vectors, np.float64).reshape(-1, 3)


@kernel
def _angles(positions: Floats, directions: Floats) -> Floats:
    """N x (N + 1): the angle by which each head misses each other head, and last the camera."""
    count = len(positions)
    angles = np.full((count, count + 1), math.pi)
    for i in range(count):
        dx, dy, dz = directions[i]
        heading, slope = math.atan2(dx, dz), math.atan2(dy, math.hypot(dx, dz))
        for j in range(count + 1):
            if j != i:
                x, y, z = positions[j] - positions[i] if j < count else -positions[i]
                across = (math.atan2(x, z) - heading + 3 * math.pi) % (2 * math.pi) - math.pi
                down = math.atan2(y, math.hypot(x, z)) - slope
                angles[i, j] = math.hypot(across * math.cos(slope), PITCH_WEIGHT * down)
    return angles
