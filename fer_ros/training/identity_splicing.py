"""Made-up people, spliced from real ones, since a network would learn a few dozen by heart."""

import cv2
import numpy as np

from fer_ros.network import INPUT_SIZE
from fer_ros.people.features import HALF, Half, half_face
from fer_ros.results import FACE_SIZE, Floats, Image
from fer_ros.tracking.shape import mean_shape
from fer_ros.training.augment import blended, cover, spoilt
from fer_ros.training.identity_examples import Examples

_GRID = np.dstack(np.meshgrid(*[np.arange(INPUT_SIZE, dtype=np.float32)] * 2))


def disguised(face: Image, rng: np.random.Generator) -> Image:
    """Half a face, perhaps in glasses, and lit more from above or below."""
    slope = mean_shape().normals[:, : FACE_SIZE // 2, 1]
    face = cv2.addWeighted(face.astype(np.float32), 1, slope, rng.normal(0, 20), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.15:
        x, y, width, height = rng.integers((22, 27, 15, 7), (28, 34, 21, 14)).tolist()
        thickness = int(rng.integers(1, 4))
        frame = np.zeros_like(face)
        cv2.line(frame, (0, y - 3), (FACE_SIZE, y - 4), 255, thickness)
        for colour, stroke in ((0, cv2.FILLED), (255, thickness)):
            cv2.ellipse(frame, (x, y), (width, height), 0, 0, 360, colour, stroke, cv2.LINE_AA)
        tone = np.full_like(face, 200 if rng.random() < 0.25 else 20)
        face = blended(face, tone, frame * np.float32(rng.uniform(0.3, 0.9) / 255))
    return face


def relit(head: Image, rng: np.random.Generator) -> Image:
    """A colour picture at another exposure and white balance."""
    return cv2.transform(head, np.diag(rng.uniform(0.5, 1.3) * rng.normal(1, 0.05, 3)))


class Splicer:
    """Makes up people: bands of two faces, the hair of a third, and proportions of their own."""

    _SHARES = (("london", 0.55), ("pointing", 0.13), ("actor", 0.12))

    def __init__(self, known: Examples, everyday: Image, rng: np.random.Generator) -> None:
        self._everyday, self._rng = everyday, rng
        self._halves = known.halves(rng)
        self._groups = [[p for p in self._halves if p.startswith(name)] for name, _ in self._SHARES]
        self._bounds = np.cumsum([share for _, share in self._SHARES])

    def pair(self) -> list[Image]:
        """Two patches of one made-up person."""
        rng = self._rng
        source = int(np.searchsorted(self._bounds, rng.random()))
        group = self._groups[source % len(self._groups)]
        first, second, hair = (group[i] for i in rng.integers(len(group), size=3))
        if rng.random() < 0.25:
            second = hair = first
        bands = rng.normal(0.5, 0.9, (5, 1)).clip(0, 1).astype(np.float32)
        share = cv2.resize(bands, (FACE_SIZE // 2, FACE_SIZE))
        proportions = _GRID + self._shifts(1.1, (5, 5))
        everyday = self._everyday[rng.integers(len(self._everyday))]
        patches = []
        for side in (1, -1):
            face = blended(self._half(first).face, self._half(second).face, share)
            other_hair = rng.random() < 0.06
            if source == len(self._groups):
                face = cv2.addWeighted(half_face(everyday, side), 0.8, face, 0.2, 0)
                other_hair = rng.random() < 0.5
            head = self._half(group[rng.integers(len(group))] if other_hair else hair).head
            patches.append(
                self._photographed(Half(disguised(face, rng), head).patch(), proportions)
            )
        return patches

    def _half(self, person: str) -> Half:
        return self._halves[person][self._rng.integers(len(self._halves[person]))]

    def _shifts(self, spread: float, knots: tuple[int, int]) -> Floats:
        """A smooth displacement that keeps the two parts of a patch apart."""
        shifts = self._rng.standard_normal((*knots, 2), np.float32) * spread
        shifts = cv2.resize(shifts, (INPUT_SIZE, INPUT_SIZE))
        shifts[..., 0] *= np.minimum(abs(_GRID[0, :, 0] + 0.5 - HALF) / 8, 1)
        return shifts

    def _photographed(self, image: Image, proportions: Floats) -> Image:
        places = proportions + self._shifts(0.8, (3, 4))
        image = cv2.remap(image, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        if self._rng.random() < 0.1:
            thing = np.full_like(image, self._rng.integers(255))
            image = blended(image, thing, cover(INPUT_SIZE, self._rng, 0.35))
        return spoilt(image, self._rng, 28)
