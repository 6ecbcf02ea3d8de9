"""Results as CSV: one row a face a frame."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

from fer_ros.recordings import Frame
from fer_ros.results import Face

COLUMNS = (
    "frame", "time", "face_id", "name", "x", "y", "width", "height",
    "yaw_deg", "pitch_deg", "roll_deg", "expression", "confidence", "looking_at",
    "position_x", "position_y", "position_z", "intensity",
)  # fmt: skip


class RowWriter:
    """Writes `COLUMNS` and one `p_<label>` for each label, which is empty for `unknown`."""

    def __init__(self, file: TextIO, labels: Sequence[str]) -> None:
        self._file, self._labels = file, labels
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow([*COLUMNS, *(f"p_{label}" for label in labels)])

    def write(self, frame: Frame, faces: Iterable[Face]) -> None:
        """Add a frame's rows, and flush them so that even a killed run keeps them."""
        self._writer.writerows([frame.index, f"{frame.stamp:.6f}", *self._cells(f)] for f in faces)
        self._file.flush()

    def _cells(self, face: Face) -> list[str]:
        known = face.probabilities
        return [
            face.face_id,
            _text(face.name),
            *(f"{pixels:.1f}" for pixels in face.box),
            *(f"{angle:.2f}" for angle in (face.yaw_deg, face.pitch_deg, face.roll_deg)),
            _text(face.expression),
            f"{face.confidence:.4f}",
            face.looking_at,
            *(f"{value:.4f}" for value in (*face.position, face.intensity)),
            *(f"{known[label]:.4f}" if known else "" for label in self._labels),
        ]


def _text(value: str) -> str:
    """Keep a spreadsheet from running a user's word as a formula."""
    return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
