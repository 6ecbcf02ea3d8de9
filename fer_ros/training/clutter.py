"""Patches with no face in them, for backgrounds, covers and counter-examples."""

from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from fer_ros.detection.viola_jones import FRONTAL, cascade
from fer_ros.network import INPUT_SIZE
from fer_ros.results import Box, Image
from fer_ros.tracking.reader import state_of
from fer_ros.tracking.view import NO_WARP, PATCH_SPAN, cut, window
from fer_ros.training import corpus

_SAMPLES = (
    "brick.png cell.png clock_motion.png coffee.png grass.png gravel.png horse.png ihc.png "
    "logo.png moon.png motorcycle_left.png motorcycle_right.png page.png rocket.jpg text.png "
    "phantom.png retina.jpg chessboard_GRAY.png"
)
"""Sample pictures of scikit-image that show no face."""
_SIDE = 320


class Clutter:
    """Cuts patches from sample photographs, necks and shoulders, and heaps of random shapes."""

    def __init__(self, data: Path, rng: np.random.Generator) -> None:
        self._rng = rng
        folder = files("skimage") / "data"
        photos = [cv2.imread(str(folder / name), cv2.IMREAD_GRAYSCALE) for name in _SAMPLES.split()]
        scenes = [cv2.resize(p, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA) for p in photos]
        scenes += [self._heap(scenes) for _ in range(300)] + scenes * 15
        for name, top in (("london", 0.82), ("pointing04", 0.8)):
            table = corpus.pictures(data, name)
            scenes += [
                cv2.cvtColor(image[int(top * len(image)) :], cv2.COLOR_BGR2GRAY)
                for row, image in list(zip(table.rows, table.images, strict=True))[::12]
                if not corpus.is_held_out(row["person"]) and int(row.get("pitch", 0)) <= 0
            ]
        self._scenes = scenes
        self._lookalikes = [
            (scene, box)
            for scene in {id(scene): scene for scene in scenes}.values()
            for box in cascade(FRONTAL).detectMultiScale(scene, 1.1, 0)
        ]

    def lookalike(self) -> Image:
        """A place that Viola-Jones takes for a face."""
        rng = self._rng
        scene, (x, y, width, height) = self._lookalikes[rng.integers(len(self._lookalikes))]
        state = state_of(Box(x, y, width, height))
        state += rng.standard_normal(6) * (width / 12, width / 12, 0.15, 0, 0, 0.2)
        return cut(scene, window(state, NO_WARP, INPUT_SIZE, PATCH_SPAN))

    def patch(self) -> Image:
        """A random place of a random scene, at a random size and angle."""
        rng = self._rng
        scene = self._scenes[rng.integers(len(self._scenes))]
        x, y, angle, zoom, gain = rng.random(5)
        place = (x * scene.shape[1], y * scene.shape[0])
        angle = 360 * angle if gain < 0.5 else 90 * int(4 * angle)
        matrix = cv2.getRotationMatrix2D(place, angle, 0.5 * 4**zoom)
        matrix[:, 2] += np.subtract(INPUT_SIZE / 2, place)
        size = (INPUT_SIZE, INPUT_SIZE)
        patch = cv2.warpAffine(scene, matrix, size, borderMode=cv2.BORDER_REFLECT)
        return cv2.convertScaleAbs(patch, alpha=0.3 + 0.9 * rng.random())

    def cover(self, skin: int) -> Image:
        """Something to hold before a face: often as bright as its `skin`, like a hand."""
        patch = self.patch()
        plain = skin if self._rng.random() < 0.5 else self._rng.uniform(0, 255)
        contrast = self._rng.random()
        return cv2.addWeighted(patch, contrast, patch, 0, plain - contrast * cv2.mean(patch)[0])

    def _heap(self, textures: list[Image]) -> Image:
        """Overlapping shaded shapes and letters, which have the statistics of a cluttered room."""
        rng = self._rng
        scene = textures[rng.integers(len(textures))].copy()
        for size in np.sort(6 / rng.uniform(0.04, 1, rng.integers(20, 250)))[::-1]:
            x, y, grey = (int(v) for v in rng.integers(0, (_SIDE, _SIDE, 256)))
            outline = (
                (x, y),
                (size, size * rng.uniform(0.2, 3)),
                rng.choice([0, rng.random() * 180]),
            )
            kind = rng.random()
            if kind < 0.5:
                cv2.ellipse(scene, outline, grey, -1 if kind < 0.4 else 2, cv2.LINE_AA)
            elif kind < 0.9:
                cv2.fillConvexPoly(scene, cv2.boxPoints(outline).astype(int), grey, cv2.LINE_AA)
            else:
                word = "".join(map(chr, rng.integers(65, 123, 5)))
                cv2.putText(scene, word, (x, y), 0, size / 25, grey, 2, cv2.LINE_AA)
            if rng.random() < 0.02:
                scene = cv2.GaussianBlur(scene, (0, 0), rng.uniform(1, 5))
        return scene
