"""Drawing results on an image."""

import unicodedata
import zlib
from collections.abc import Iterable

import cv2
import numpy as np

from fer_ros.results import UNKNOWN, Face, Image

_PALETTE = ("#56b4e9", "#e69f00", "#2fbf8f", "#f0e442", "#cc79a7", "#f07b3f", "#9d8df1", "#c8c8c8")
_AXIS_COLOURS = ((60, 60, 255), (60, 220, 60), (255, 140, 40))  # x, y, z in BGR, as in RViz
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw(image: Image, faces: Iterable[Face]) -> Image:
    """Return a BGR copy of the image with each face's box, name or id, head axes and expression."""
    canvas = np.dstack([image] * 3) if image.ndim == 2 else image.copy()
    scale = max(0.45, max(canvas.shape) / 2400)
    for face in faces:
        x, y, width, height = map(round, face.box)
        colour = _colour(face.face_id)
        cv2.rectangle(canvas, (x, y), (x + width, y + height), colour, round(3 * scale))
        _draw_axes(canvas, face, round(4 * scale))
        title = (face.name or face.face_id) + (f" > {face.looking_at}" if face.looking_at else "")
        sure = "" if face.expression == UNKNOWN else f" {face.confidence:.0%}"
        line = round(36 * scale)
        _draw_tag(canvas, title, (x, y - line), line, colour)
        _draw_tag(canvas, face.expression + sure, (x, y + height), line, colour)
    return canvas


def _colour(face_id: str) -> tuple[int, ...]:
    """A BGR colour that stays with an id, and differs between ids that count up."""
    number = zlib.adler32(face_id.encode())
    return tuple(bytes.fromhex(_PALETTE[number % len(_PALETTE)][1:]))[::-1]


def _draw_axes(canvas: Image, face: Face, thickness: int) -> None:
    """Draw the face's own axes as the lens sees them: x out of the face, y to its left, z up."""
    yaw, pitch, roll = np.radians([face.yaw_deg, face.pitch_deg, face.roll_deg])
    turns = np.array([[0, 0, yaw], [0, pitch, 0], [roll, 0, 0]])
    about_z, about_y, about_x = (cv2.Rodrigues(turn)[0] for turn in turns)
    x, y, width, height = face.box
    origin = np.array([x + width / 2, y + height / 2])
    axes = zip((about_z @ about_y @ about_x).T, _AXIS_COLOURS, strict=True)
    for axis, colour in sorted(axes, key=lambda pair: pair[0][0]):  # The nearest is on top.
        tip = origin + 0.6 * width * np.array([axis[1], -axis[2]])
        start, end = np.rint([origin, tip]).astype(int).tolist()
        cv2.line(canvas, start, end, colour, thickness, cv2.LINE_AA)


def _draw_tag(
    canvas: Image, text: str, corner: tuple[int, int], height: int, colour: tuple[int, ...]
) -> None:
    """Write dark text on a coloured tag, kept inside the picture. OpenCV's font is ASCII only."""
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    scale, margin = height / 36, height // 4
    width = cv2.getTextSize(text, _FONT, scale, 1)[0][0] + 2 * margin
    x = max(0, min(corner[0], canvas.shape[1] - width))
    y = max(0, min(corner[1], canvas.shape[0] - height))
    cv2.rectangle(canvas, (x, y), (x + width, y + height), colour, cv2.FILLED)
    origin = (x + margin, y + height - margin)
    cv2.putText(canvas, text, origin, _FONT, scale, (20, 20, 20), max(1, round(scale)), cv2.LINE_AA)
