"""The faces that identity is learnt from."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from fer_ros.people.features import Half, halves
from fer_ros.people.store import PORTRAIT_SIZE, PORTRAIT_SPAN
from fer_ros.results import Box, Floats, Image
from fer_ros.simulation import Conversation
from fer_ros.tracking import pose
from fer_ros.tracking.reader import Reader, state_of
from fer_ros.tracking.view import NO_WARP, cut, frontal, window
from fer_ros.training import corpus

CROWD = 12000
"""Faces of FER+, each of whom counts as another person."""
_JITTER = np.array([0.001, 0.001, 0.012, 0.04, 0.04, 0.015])


class Examples(NamedTuple):
    """Faces as the tracker cuts them. Two `sittings` of a person differ in view, take or day."""

    people: np.ndarray
    sittings: np.ndarray
    crops: Image
    portraits: Image
    angles: Floats

    def where(self, chosen: np.ndarray) -> "Examples":
        """The examples that a mask chooses."""
        return Examples(*(column[chosen] for column in self))

    def halves(self, rng: np.random.Generator | None = None) -> dict[str, list[Half]]:
        """Each person's well-seen halves; with `rng`, before other backgrounds."""
        found: dict[str, list[Half]] = {}
        for person, _, crop, portrait, angles in zip(*self, strict=True):
            scene = _elsewhere(portrait, rng) if rng else portrait
            found.setdefault(person, []).extend(halves(crop, scene, *angles))
        return found


def known_people(data: Path, cache: Path, rng: np.random.Generator) -> Examples:
    """The people of London, Pointing'04 and RAVDESS who are not held out."""
    reader, rows = Reader(), []
    for person, sitting, image, box in _photographs(data, cache, rng):
        reading = reader.settle(image, state_of(box), NO_WARP)
        for _ in range(3 if person.startswith("london") else 1):
            error = rng.normal(0, _JITTER)
            error[:2] *= np.exp(reading.state[pose.LOG_SCALE])
            state = reading.state + error
            yaw, pitch, _roll = pose.angles(pose.rotation(state))
            if reading.presence > 0.5 and abs(yaw) < 70 and abs(pitch) < 45:
                to_image = window(state, NO_WARP, PORTRAIT_SIZE, PORTRAIT_SPAN)
                crop = frontal(image, state, NO_WARP, reading.aspect)
                portrait = cut(image, to_image, PORTRAIT_SIZE, colour=True)
                rows.append((person, sitting, crop, portrait, (yaw, pitch)))
    return Examples(*map(np.array, zip(*rows, strict=True)))


def crowd(data: Path) -> Image:
    """Frontal crops of everyday faces."""
    images = corpus.pictures(data, "ferplus").images[:CROWD]
    return _crops((image, Box(0, 0, *image.shape)) for image in images)


def rendered() -> Image:
    """Frontal crops of the simulator's faces, which share the smoothness of averages."""
    talk = Conversation(16, duration=60, size=(1920, 1080), fps=1)
    return _crops((image, truth.box) for image, _, truths in talk for truth in truths)


def _crops(faces: Iterable[tuple[Image, Box]]) -> Image:
    reader, crops = Reader(), []
    for image, box in faces:
        reading = reader.settle(image, state_of(box), NO_WARP)
        if reading.presence > 0.5:
            crops.append(frontal(image, reading.state, NO_WARP, reading.aspect))
    return np.array(crops)


def _photographs(
    data: Path, cache: Path, rng: np.random.Generator
) -> Iterator[tuple[str, str, Image, Box]]:
    for name, sitting in (("london", "view"), ("pointing04", "series")):
        table, (landmarks, _) = corpus.pictures(data, name), corpus.landmarks(data, name, cache)
        for row, image, points in zip(table.rows, table.images, landmarks, strict=True):
            if points.any() and not corpus.is_held_out(row["person"]):
                yield (
                    row["person"],
                    row[sitting],
                    image,
                    Box(*cv2.boundingRect(points[:, :2].copy())),
                )
    with (data / "ravdess/labels.csv").open() as file:
        for row in csv.DictReader(file):
            if not corpus.is_held_out(row["person"]):
                video = cv2.VideoCapture(str(data / "ravdess" / row["file"]))
                frames = [video.read()[1] for _ in range(rng.integers(1, 9))]
                yield row["person"], row["repetition"], frames[-1], Box(70, 50, 180, 210)


def _elsewhere(portrait: Image, rng: np.random.Generator) -> Image:
    """The portrait, usually with blotches in place of the studio's plain wall."""
    if rng.random() < 0.3:
        return portrait
    wall = np.zeros((PORTRAIT_SIZE + 2,) * 2, np.uint8)
    cv2.ellipse(wall, (49, 52), (20, 34), 0, 0, 360, 1, cv2.FILLED)
    flags = 4 | cv2.FLOODFILL_MASK_ONLY | cv2.FLOODFILL_FIXED_RANGE | 2 << 8
    for corner in ((3, 20), (PORTRAIT_SIZE - 4, 20)):
        cv2.floodFill(portrait.copy(), wall, corner, 0, (28,) * 3, (28,) * 3, flags)
    knots = rng.integers(2, 12)
    blotches = cv2.resize(rng.integers(0, 256, (knots, knots), np.uint8), portrait.shape[:2])
    return np.where(wall[1:-1, 1:-1, None] == 2, blotches[..., None], portrait)
