"""Model-labelled landmarks, from MediaPipe's face mesh network (Apache-2.0) run by OpenCV."""

from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np

from fer_ros.results import Floats, Image

_SIZE = 192
_EYE_CORNERS = (33, 263)


def read_mesh(path: Path) -> tuple[Floats, np.ndarray]:
    """Read the mean face: vertices in metres (x to image right, y down, z away), and triangles."""
    rows = [line.split() for line in path.read_text().splitlines() if line]
    vertices = np.array([row[1:] for row in rows if row[0] == "v"], float) * (0.01, -0.01, -0.01)
    triangles = [[int(v.split("/")[0]) - 1 for v in row[1:]] for row in rows if row[0] == "f"]
    return vertices, np.array(triangles)


class Teacher:
    """Places the mean face's 468 vertices on a picture."""

    def __init__(self, data: Path) -> None:
        weights = "mediapipe/modules/face_landmark/face_landmark.tflite"
        self._net = cv2.dnn.readNetFromTFLite(str(distribution("mediapipe").locate_file(weights)))
        self.vertices, self.triangles = read_mesh(data / "models/canonical_face_model.obj")
        mirrored = self.vertices * (-1, 1, 1)
        self._twin = np.linalg.norm(self.vertices[:, None] - mirrored, axis=2).argmin(axis=1)

    def landmarks(self, image: Image, box: tuple[float, ...]) -> tuple[Floats, float]:
        """Give 468 x 3 points in pixels for the face in `box`, and their doubt.

        The points are the mean over the picture and its mirror image. The doubt is the distance
        between those two answers as a share of the face's size: above 0.04 they are poor.
        """
        x, y, width, height = box
        points = self._look(image, (x + width / 2, y + height / 2), 1.4 * max(width, height), 0, 1)
        low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
        across = points[_EYE_CORNERS[1]] - points[_EYE_CORNERS[0]]
        size = float((high - low).max())
        view = (image, (low + high) / 2, 1.5 * size, np.arctan2(across[1], across[0]))
        plain, mirrored = self._look(*view, 1), self._look(*view, -1)[self._twin]
        doubt = np.linalg.norm((plain - mirrored)[:, :2], axis=1).mean() / size
        return (plain + mirrored) / 2, float(doubt)

    def _look(
        self, image: Image, centre: Floats | tuple, side: float, angle: float, mirror: int
    ) -> Floats:
        cos, sin = np.cos(angle), np.sin(angle)
        linear = np.array([[cos * mirror, -sin], [sin * mirror, cos]]) * side / _SIZE
        to_image = np.c_[linear, centre - linear @ np.full(2, (_SIZE - 1) / 2)]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(image, to_image, (_SIZE, _SIZE), None, flags, cv2.BORDER_REPLICATE)
        colour = crop if crop.ndim == 3 else cv2.cvtColor(crop, cv2.COLOR_GRAY2BGR)
        self._net.setInput(cv2.dnn.blobFromImage(colour, 1 / 255, swapRB=True))
        points = self._net.forward("conv2d_21").reshape(-1, 3)
        return np.c_[(points[:, :2] - 0.5) @ linear.T + to_image[:, 2], points[:, 2] * side / _SIZE]
