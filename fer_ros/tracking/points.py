"""The 128 interest points of Kumano and Sato, chosen on a frontal crop."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fer_ros.results import FACE_SIZE, Floats

BLOCKS, BLOCK_POINTS = 4, 32
_PARTS = (
    ((6, 8, 44, 22), 20),
    ((10, 22, 42, 36), 12),
    ((32, 36, 47, 62), 12),
    ((22, 62, 47, 86), 20),
)
"""The brow, eye, nose and mouth of the crop's left half: (left, top, right, bottom), and points."""
_STRADDLE = 3.0


def interest_points(face: Floats, kind: str) -> NDArray[np.intp]:
    """Rows of (x, y), block by block: the upper and lower face on the left, then on the right.

    `paired` points straddle an edge, `edge` points lie on one, and `random` ones lie anywhere.
    """
    rng = np.random.default_rng(0)
    halves = [
        np.vstack([_choose(half, part, count, kind, rng) for part, count in _PARTS])
        for half in (face, face[:, ::-1])
    ]
    halves[1][:, 0] = FACE_SIZE - 1 - halves[1][:, 0]
    return np.vstack(halves).round().astype(np.intp).clip(0, FACE_SIZE - 1)


def _choose(
    face: Floats, part: tuple[int, int, int, int], count: int, kind: str, rng: np.random.Generator
) -> Floats:
    left, top, right, bottom = part
    if kind == "random":
        return rng.uniform((left, top), (right, bottom), (count, 2))
    slopes = np.dstack([np.gradient(face, axis=axis) for axis in (1, 0)])[top:bottom, left:right]
    strength = np.linalg.norm(slopes, axis=2) + 1e-6
    free = np.ones(strength.shape, np.uint8)
    points: list[Floats] = []
    while len(points) < count:
        y, x = np.unravel_index((strength * (free + 1e-3)).argmax(), strength.shape)
        cv2.circle(free, (int(x), int(y)), 4 if kind == "paired" else 3, 0, -1)
        place, across = np.add((x, y), (left, top)), _STRADDLE * slopes[y, x] / strength[y, x]
        points += [place - across, place + across] if kind == "paired" else [place]
    return np.array(points, float)
