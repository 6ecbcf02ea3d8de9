"""From model-labelled landmarks to the tracker's state."""

import numpy as np
from scipy.spatial.transform import Rotation

from fer_ros.results import Floats
from fer_ros.tracking import pose
from fer_ros.training.corpus import Pictures
from fer_ros.training.mean_shape import MIDDLE

_TEACHER_GAINS = np.array([0.89, 0.89, 1.0])
"""The share of a known yaw, pitch and roll that the teacher reads, on faces from `Turner`."""
_PROFILE_YAW = 85.0


class Fitter:
    """Fits the mean face to landmarks."""

    def __init__(self, vertices: Floats) -> None:
        self.points = vertices - MIDDLE
        self._weights = np.where(self.points[:, 1] < 0.02, 1.0, 0.15)  # The jaw moves in speech.

    def angles(self, landmarks: Floats) -> Floats:
        """Yaw, pitch and roll in degrees."""
        centred = (p - np.average(p, 0, self._weights) for p in (landmarks, self.points))
        matrix = Rotation.align_vectors(*centred, self._weights)[0].as_matrix()
        return pose.angles(matrix) / _TEACHER_GAINS

    def state(self, landmarks: Floats, angles: Floats) -> Floats:
        """The state with these angles that best fits the landmarks, then the face's aspect."""
        matrix = pose.from_angles(*angles)
        hidden = (abs(angles[0]) > 50) & (self.points[:, 0] * np.sign(angles[0]) > 0.005)
        weights = self._weights * ~hidden
        mean, middle = (np.average(p, 0, weights) for p in (self.points, landmarks[:, :2]))
        root = np.sqrt(weights)[:, None]
        model, seen = (self.points - mean) * root, (landmarks[:, :2] - middle) * root
        stretched = model * (-0.5, 0.5, 0) * (not hidden.any())
        design = np.column_stack([(part @ matrix[:2].T).ravel() for part in (model, stretched)])
        scale, skew = np.linalg.lstsq(design, seen.ravel(), rcond=None)[0]
        place = middle - scale * matrix[:2] @ mean
        return np.array([*place, np.log(abs(scale)), *pose.swing_and_spin(matrix), skew / scale])


def best_angles(table: Pictures, read: Floats) -> Floats:
    """Join the angles that the teacher `read` with those that a data set states; NaN if unknown."""
    angles = read.copy()
    if "view" in table.rows[0]:
        profile = np.char.endswith(table.column("view"), "profile")
        angles[profile, 0] = np.sign(read[profile, 0]) * _PROFILE_YAW
        angles[profile, 2] = 0
        angles[profile & ~(abs(read[:, 0]) > 55)] = np.nan
    if "yaw" in table.rows[0]:
        yaw, pitch = (table.column(name).astype(float) for name in ("yaw", "pitch"))
        sittings = np.char.add(table.column("person"), table.column("series"))
        near = abs(yaw) <= 45
        for sitting in np.unique(sittings):  # Each sitting's straight ahead is some degrees off.
            yaw[sittings == sitting] += np.nanmedian(
                (read[:, 0] - yaw)[near & (sittings == sitting)]
            )
        angles[:, 0] = np.where(near, (read[:, 0] + yaw) / 2, 0.95 * yaw)
        angles[:, 1] = (read[:, 1] + 2 * pitch) / 3
    return angles
