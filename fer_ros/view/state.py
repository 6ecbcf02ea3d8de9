"""What the live page shows."""

import time
from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

import cv2

from fer_ros.results import Face, Image

LIFETIME = 2.0
"""Seconds after which a value that was not renewed is gone."""
PICTURE_SIDE = 1280

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """The newest of a stream of values, or `absent` once the stream stops. Safe across threads."""

    def __init__(self, absent: Value) -> None:
        self._absent = absent
        self._entry = (absent, 0.0)

    def set(self, value: Value) -> None:
        self._entry = (value, time.monotonic())

    def get(self) -> Value:
        value, since = self._entry
        return value if time.monotonic() - since < LIFETIME else self._absent


def describe(
    picture: Image | None, faces: Iterable[Face], avatars: Mapping[str, Image]
) -> dict[str, Any]:
    """Put one moment into the JSON that the page reads. Pictures become `data:` URLs."""
    people = [
        {
            "face_id": face.face_id,
            "name": face.name,
            "expression": face.expression,
            "probabilities": [[label, float(p)] for label, p in face.probabilities.items()],
            "intensity": float(face.intensity),
            "angles": [float(face.yaw_deg), float(face.pitch_deg), float(face.roll_deg)],
            "looking_at": face.looking_at,
            "avatar": _data_url(avatars.get(face.face_id)),
        }
        for face in faces
    ]
    return {"picture": _data_url(picture), "people": people}


def _data_url(image: Image | None) -> str | None:
    if image is None:
        return None
    while max(image.shape) > PICTURE_SIDE:
        image = cv2.pyrDown(image)
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
