"""The averaged faces that the simulator uses, and how a head is unwrapped into a picture.

Head coordinates are metres from between the eyes: x out of the face, y to its left, z up.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from fer_ros.results import Floats, Image

FILE = Path(__file__).parents[1] / "models" / "simulated_faces.npz"
ATLAS = 384
"""Side of an unwrapped head: straight ahead is its centre, and straight behind is its rim."""
FRONT = slice(ATLAS // 4, 3 * ATLAS // 4)
"""The rows and columns of the atlas that hold the face."""
CENTRE = np.array([-0.075, 0.0, -0.025])
"""The point of the head from which it is unwrapped."""


@dataclass(frozen=True, eq=False)
class Faces:
    """Neutral faces, and the mean face of each expression, all on one mesh."""

    triangles: NDArray[np.integer]
    rim: NDArray[np.integer]
    """The vertices of the mesh's outline, in order."""
    layout: Floats
    """Each vertex's place in the atlas."""
    shapes: Floats
    skins: Image
    expression_shapes: Floats
    expression_skins: Image
    mouth: Image
    """255 where the skins show the inside of the mouth."""


@cache
def load_faces() -> Faces:
    """Read the faces that ship. Skins are stored as one tall JPEG picture each."""
    with np.load(FILE) as file:
        arrays = {name: file[name] for name in Faces.__dataclass_fields__}
    for name in ("skins", "expression_skins"):
        strip = np.asarray(cv2.imdecode(arrays[name], cv2.IMREAD_COLOR))
        arrays[name] = strip.reshape(-1, ATLAS // 2, ATLAS // 2, 3)
    return Faces(**arrays)


def unwrap(points: Floats) -> Floats:
    """Where points of the head lie in the atlas (the azimuthal equidistant projection)."""
    x, y, z = (points - CENTRE).T
    side = np.hypot(y, z)
    scale = np.arctan2(side, x) / np.pi / np.maximum(side, 1e-9)
    return (np.stack([y * scale, -z * scale], axis=-1) + 1) * ATLAS / 2


def wrap(places: Floats) -> Floats:
    """The directions from `CENTRE` that places in the atlas show."""
    u, v = np.moveaxis(places * 2 / ATLAS - 1, -1, 0)
    radius = np.hypot(u, v)
    scale = np.pi * np.sinc(radius)
    return np.stack([np.cos(np.pi * radius), u * scale, -v * scale], axis=-1)
