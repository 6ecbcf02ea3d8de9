"""Examples for the pose network: real and turned faces, and things that are not faces."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from fer_ros.network import INPUT_SIZE, standardised
from fer_ros.results import Floats, Image
from fer_ros.tracking import pose
from fer_ros.tracking.view import NO_WARP, PATCH_SPAN, cut, window
from fer_ros.training import augment, corpus
from fer_ros.training.clutter import Clutter
from fer_ros.training.pose_labels import Fitter, best_angles
from fer_ros.training.teacher import read_mesh
from fer_ros.training.turning import Turner

_SIZE, _SPAN = 128, 0.32
_CENTRED = np.array([(_SIZE - 1) / 2, (_SIZE - 1) / 2, np.log(_SIZE / _SPAN)])
_MOST_DOUBT = {"ferplus": 0.022, "london": 0.04, "pointing04": 0.04}
_TURNED_COPIES = {"ferplus": 2, "london": 40, "pointing04": 4}
_SHARES = {
    "ferplus": 0.40,
    "ferplus turned": 0.26,
    "london": 0.09,
    "london turned": 0.07,
    "pointing04": 0.16,
    "pointing04 turned": 0.02,
}


class Card(NamedTuple):
    """A centred, unspun face. The second channel is the distance from it, in pixels."""

    picture: Image
    tilt: float
    turn: float
    aspect: float


class PoseExamples:
    """An endless supply of patches, each with what the pose network should say of it."""

    def __init__(self, data: Path, cache: Path, rng: np.random.Generator) -> None:
        self._rng = rng
        self._clutter = Clutter(data, rng)
        self._decks: dict[str, list[Card]] = {name: [] for name in _SHARES}
        fitter = Fitter(read_mesh(data / "models/canonical_face_model.obj")[0])
        turner = Turner(fitter.points)
        for name, copies in _TURNED_COPIES.items():
            for image, points, state in _labelled(data, name, cache, fitter):
                picture, points, state = _centred(image, points, state)
                self._decks[name].append(_card(picture, state))
                if abs(state[pose.TURN]) < 0.3 and abs(state[pose.TILT] - 0.05) < 0.27:
                    for _ in range(copies):
                        after = self._new_pose(state)
                        turned = turner(picture, points, state, after, rng.uniform(0.9, 1.1))
                        self._decks[f"{name} turned"].append(_card(turned, after))

    def batch(self, count: int) -> tuple[Floats, Floats]:
        """Standardised patches, and rows of (is a face, six corrections, aspect, cover)."""
        decks = self._rng.choice(list(_SHARES), count, p=list(_SHARES.values()))
        patches, targets = zip(*(self._example(self._decks[name]) for name in decks), strict=True)
        spoilt = [standardised(augment.spoilt(patch, self._rng, 26)) for patch in patches]
        return np.array(spoilt), np.array(targets, np.float32)

    def _example(self, deck: list[Card]) -> tuple[Image, list[float]]:
        rng = self._rng
        card, kind = deck[rng.integers(len(deck))], rng.random()
        if kind < 0.15:
            return self._clutter.patch() if kind < 0.1 else self._clutter.lookalike(), [0.0] * 9
        if kind < 0.2:
            return self._patch(card, self._miss())[0], [0.0] * 9
        spread = (0.022, 0.022, 0.17, 0.4) if kind < 0.46 else (0.007, 0.007, 0.06, 0.1)
        x, y, zoom, spin = np.clip(rng.standard_normal(4), -2.2, 2.2) * spread
        patch, cover = self._patch(card, (x, y, zoom, spin))
        shift = -np.exp(-zoom) * complex(x, y) * np.exp(-1j * spin)
        target = np.array([1, shift.real, shift.imag, -zoom, card.tilt, card.turn, -spin, 0, cover])
        target[7] = card.aspect
        if rng.random() < 0.5:
            return patch[:, ::-1].copy(), list(target * (1, -1, 1, 1, 1, -1, -1, 1, 1))
        return patch, list(target)

    def _miss(self) -> tuple[float, ...]:
        """A window that lies on a face's picture, yet too far off to count as that face."""
        rng, kind = self._rng, self._rng.integers(3)
        place = np.exp(2j * np.pi * rng.random()) * rng.uniform(
            *((0.1, 0.15) if kind else (0, 0.05))
        )
        zoom = rng.uniform(-0.6, 0.2) if kind else rng.uniform(-1.4, -0.85)
        if kind == 2:
            return place.real / 5, place.imag / 5, zoom / 2, rng.uniform(2.2, 4.1)
        return place.real, place.imag, zoom, rng.normal(0, 0.3)

    def _patch(self, card: Card, offset: tuple[float, ...]) -> tuple[Image, float]:
        """What a window sees when it is off by (x, y, zoom, spin), and the covered share."""
        rng, (x, y, zoom, spin) = self._rng, offset
        state = np.r_[np.add(_CENTRED, (x * _SIZE / _SPAN, y * _SIZE / _SPAN, zoom)), 0, 0, spin]
        squeeze = np.eye(2) + np.diag((1, -1)) * rng.normal(0, 0.015)
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (INPUT_SIZE, INPUT_SIZE)
        matrix = window(state, squeeze, INPUT_SIZE, PATCH_SPAN)
        both = cv2.warpAffine(card.picture, matrix, size, None, flags, cv2.BORDER_REPLICATE)
        patch, distance = cv2.split(both)
        margin = np.float32(rng.uniform(1, 16) if rng.random() < 0.6 else 250)
        outside = np.clip((distance - margin) / np.float32(rng.uniform(1, 5)), 0, 1)
        patch = augment.blended(patch, self._clutter.patch(), outside)
        if rng.random() < 0.7:
            return patch, 0.0
        mask = augment.cover(INPUT_SIZE, rng, 0.75)
        share = cv2.mean(mask, (distance == 0).view(np.uint8))[0]
        if share > 0.65:
            return patch, 0.0
        return augment.blended(patch, self._clutter.cover(int(patch[32, 32])), mask), share

    def _new_pose(self, state: Floats) -> Floats:
        yaw, pitch = self._rng.uniform(-65, 65), np.clip(self._rng.normal(3, 17), -35, 40)
        tilt, turn, _ = pose.swing_and_spin(pose.from_angles(yaw, pitch, 0))
        return np.r_[_CENTRED, tilt, turn, 0, state[6]]


def _labelled(
    data: Path, name: str, cache: Path, fitter: Fitter
) -> Iterator[tuple[Image, Floats, Floats]]:
    table, (points, doubts) = corpus.pictures(data, name), corpus.landmarks(data, name, cache)
    read = np.full((len(points), 3), np.nan)
    for sure in np.flatnonzero(doubts < _MOST_DOUBT[name]):
        read[sure] = fitter.angles(points[sure])
    for i, angles in enumerate(best_angles(table, read)):
        row = table.rows[i]
        held_out = corpus.is_held_out(row["person"]) if "person" in row else row["split"] != "train"
        if np.isfinite(angles).all() and not held_out and int(row.get("not_a_face", 0)) < 2:
            yield table.images[i], points[i, :, :2], fitter.state(points[i], angles)


def _centred(image: Image, points: Floats, state: Floats) -> tuple[Image, Floats, Floats]:
    to_image = window(state, NO_WARP, _SIZE, _SPAN)
    points = cv2.transform(points[None], cv2.invertAffineTransform(to_image))[0]
    outside = np.ones((_SIZE, _SIZE), np.uint8)
    cv2.fillConvexPoly(outside, cv2.convexHull(points).round().astype(np.int32), 0)
    distance = cv2.distanceTransform(outside, cv2.DIST_L2, 3).astype(np.uint8)
    picture = cv2.merge([cut(image, to_image, _SIZE), distance, distance])
    return picture, points, np.r_[_CENTRED, state[pose.TILT], state[pose.TURN], 0, state[6]]


def _card(picture: Image, state: Floats) -> Card:
    return Card(picture[..., :2].copy(), state[pose.TILT], state[pose.TURN], state[6])
