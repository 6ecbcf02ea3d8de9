"""Turning a photographed face to new poses, which are then known exactly."""

import numpy as np
from scipy.spatial import ConvexHull, Delaunay

from fer_ros.results import Floats, Image
from fer_ros.simulation.raster import draw_mesh
from fer_ros.tracking import pose

_RINGS = ((1.08, 0.2), (1.18, 0.5), (1.28, 1.0), (2.2, 1.0))
"""Around the face: how far out each ring lies, and how far toward the back."""
_BACK = 0.075


class Turner:
    """Drapes pictures over the mean face, continued around the head's sides."""

    def __init__(self, points: Floats) -> None:
        self._depths = points[:, 2]
        self._rim = ConvexHull(points[:, :2]).vertices
        self._triangles = Delaunay(self._with_rings(points)[:, :2]).simplices[:, ::-1].copy()

    def __call__(
        self, picture: Image, landmarks: Floats, before: Floats, after: Floats, relief: float
    ) -> Image:
        """Redraw a three-channel picture of a face in state `before` as in state `after`.

        `relief` scales the face's depth, since real faces differ in it.
        """
        axes = pose.rotation(before)[:2] * np.exp(before[pose.LOG_SCALE])
        depths = self._depths * relief
        flat = landmarks - before[:2] - depths[:, None] * axes[:, 2]
        points = self._with_rings(np.c_[flat @ np.linalg.inv(axes[:, :2]).T, depths])
        texels = np.clip(points @ axes.T + before[:2], 0, len(picture) - 1.01)
        placed = points @ pose.rotation(after).T * np.exp(after[pose.LOG_SCALE])
        placed[:, :2] += after[:2]
        turned = np.full_like(picture, 255)
        draw_mesh(turned, np.c_[placed, texels, np.ones(len(points))], self._triangles, picture, 1)
        return turned

    def _with_rings(self, points: Floats) -> Floats:
        rim = points[self._rim]
        rings = [
            np.c_[rim[:, :2] * out, rim[:, 2] + (_BACK - rim[:, 2]) * back] for out, back in _RINGS
        ]
        return np.vstack([points, *rings])
