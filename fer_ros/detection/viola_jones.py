"""The papers' detector. It offers every likely place; the tracker's network rejects the wrong."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from fer_ros.results import Box, Detection, Image

FRONTAL, PROFILE = "haarcascade_frontalface_alt2.xml", "haarcascade_profileface.xml"
_UPRIGHT = (FRONTAL, 0, 1, 1.0)
"""A pass: a cascade, degrees of turn, -1 to mirror, and a zoom."""
_ASKEW = (
    (FRONTAL, 30, 1, 0.6),
    (PROFILE, 0, 1, 0.6),
    (FRONTAL, -30, 1, 0.6),
    (PROFILE, 0, -1, 0.6),
    (FRONTAL, 0, -1, 0.55),
)
_WHOLE_EVERY = 9
_TILE, _CHANGE = 8, 9


@cache
def cascade(name: str) -> cv2.CascadeClassifier:
    """One of the cascades that come with OpenCV."""
    return cv2.CascadeClassifier(cv2.data.haarcascades + name)  # type: ignore[attr-defined]


class ViolaJones:
    """Searches for upright faces each time, and for tilted and turned ones by turns.

    Most searches skip what has not changed since the last, and had no face then.
    """

    name = "viola_jones"

    def __init__(self) -> None:
        self._found: list[Detection] = []
        self.reset()

    def find(self, image: Image) -> list[Detection]:
        """The faces in an upright BGR or grey image."""
        grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        spread = cv2.meanStdDev(grey)[1].item()
        gain = float(np.clip(50 / (spread + 1e-6), 1, 6))  # The cascade passes over dim windows.
        grey = cv2.addWeighted(grey, gain, grey, 0, (128 - gain * cv2.mean(grey)[0]) * (gain > 1))
        grey = self._without_stale(grey)
        boxes = list(_search(grey, *_UPRIGHT))
        everything = self._searches == 0 or len(boxes) < 2
        for askew in _ASKEW if everything else [_ASKEW[self._searches % len(_ASKEW)]]:
            boxes += _search(grey, *askew)
        self._searches += 1
        groups, votes = cv2.groupRectangles(boxes * 2, 1, 0.3)  # Doubled, so that singles stay.
        self._found = [
            Detection(Box(*map(float, box)), float(0.5 * count / (count + 6)))
            for box, count in zip(groups, votes, strict=True)
        ]
        return self._found

    def reset(self) -> None:
        """Forget the last search."""
        self._searches = 0
        self._tiles = np.zeros((0, 0), np.uint8)
        self._found = []

    def _without_stale(self, grey: Image) -> Image:
        """Blank what needs no search: the cascade drops a flat window at once."""
        size = (len(grey[0]) // _TILE + 1, len(grey) // _TILE + 1)
        last, self._tiles = self._tiles, cv2.resize(cv2.blur(grey, (_TILE, _TILE)), size)
        if last.shape != self._tiles.shape or self._searches % _WHOLE_EVERY == 0:
            return grey
        fresh = (cv2.absdiff(last, self._tiles) > _CHANGE).view(np.uint8)
        for detection in self._found:
            cv2.rectangle(fresh, [round(v / _TILE) for v in detection.box], 1, -1)
        fresh = cv2.dilate(fresh, np.ones((5, 5), np.uint8))
        mask = cv2.resize(fresh, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
        return cv2.copyTo(grey, mask, np.full_like(grey, 128))


def _search(grey: Image, name: str, turn: float, mirror: int, zoom: float) -> Iterator[list[int]]:
    height, width = grey.shape
    matrix = cv2.getRotationMatrix2D((0, 0), turn, zoom) * (mirror, 1, 0)
    left, top, *size = cv2.boundingRect(
        cv2.transform(np.array([[(0, 0), (width, 0), (0, height), (width, height)]]), matrix)
    )
    matrix[:, 2] = -left, -top
    turned = cv2.warpAffine(grey, matrix, size, borderValue=128)
    back = cv2.invertAffineTransform(matrix)
    for x, y, side, _ in cascade(name).detectMultiScale(turned, 1.25, 0):
        u, v = back @ (x + side / 2, y + side / 2, 1) - side / zoom / 2
        yield [round(u), round(v), round(side / zoom), round(side / zoom)]
