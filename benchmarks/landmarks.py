"""How well a flow carries landmarks between different people of the London set."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from fer_ros.results import Floats, Image

SIZE = 200
INNER_LANDMARKS = 109


class Portrait(NamedTuple):
    """A grey crop of a face, and its landmarks as (x, y)."""

    image: Image
    points: Floats


def portrait_pairs(
    london: Path, people: slice = slice(None), span: float = 3.0, seed: int = 0
) -> list[tuple[Portrait, Portrait]]:
    """Pair each person with the next. Each crop is shifted by up to 10 px and scaled by up to 8%.

    A crop is `span` times as wide as the mean distance between the pupils.
    """
    table = np.loadtxt(london / "landmarks.csv", str, delimiter=",", skiprows=1)
    points = table[:, 1:].astype(float).reshape(len(table), -1, 2)[:, :INNER_LANDMARKS]
    scale = SIZE / span / np.linalg.norm(points[:, 0] - points[:, 1], axis=1).mean()
    random = np.random.default_rng(seed)

    def portrait(index: int) -> Portrait:
        zoom = scale * random.uniform(0.92, 1.08)
        offset = SIZE / 2 + random.uniform(-10, 10, 2) - zoom * points[index].mean(axis=0)
        picture = cv2.imread(str(london / table[index, 0]), cv2.IMREAD_GRAYSCALE)
        image = cv2.warpAffine(picture, np.c_[zoom * np.eye(2), offset], (SIZE, SIZE))
        return Portrait(image, zoom * points[index] + offset)

    chosen = np.arange(len(table))[people]
    return [(portrait(a), portrait(b)) for a, b in zip(chosen, np.roll(chosen, -1), strict=True)]


def landmark_error(
    flow: Callable[[Image, Image], Floats], pairs: list[tuple[Portrait, Portrait]]
) -> float:
    """Return the mean distance, in pixels, from where landmarks are carried to where they lie."""
    errors = []
    for reference, target in pairs:
        x, y = np.clip(np.rint(reference.points), 0, SIZE - 1).astype(int).T
        carried = reference.points + flow(reference.image, target.image)[y, x]
        errors.append(np.linalg.norm(carried - target.points, axis=1))
    return float(np.mean(errors))
