"""Fits the tracker's shape to MediaPipe's mean face mesh."""

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import ConvexHull

from fer_ros.results import FACE_SIZE, Floats
from fer_ros.tracking.shape import CROP_EXTENT, Shape

MIDDLE = np.array([0.0, 0.004, -0.02])
"""The middle of the face, in the mesh's coordinates."""


def fit_shape(vertices: Floats) -> Shape:
    """Fit a smooth depth map over the frontal crop to the mesh's vertices."""
    points = vertices - MIDDLE
    steps = (np.arange(FACE_SIZE) + 0.5) / FACE_SIZE - 0.5
    x, y = np.meshgrid(steps * CROP_EXTENT[0], steps * CROP_EXTENT[1])
    spline = RBFInterpolator(points[:, :2], points[:, 2], smoothing=2e-4)
    depth = np.minimum(spline(np.c_[x.ravel(), y.ravel()]).reshape(x.shape), 0.02)
    slope_y, slope_x = np.gradient(depth, y[:, 0], x[0])
    normals = np.dstack([slope_x, slope_y, -np.ones_like(depth)])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    outline = points[ConvexHull(points).vertices]
    return Shape(*(a.astype(np.float32) for a in (np.dstack([x, y, depth]), normals, outline)))
