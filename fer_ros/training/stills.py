"""Frontal crops of FER+, for the descriptor network: as photographed, and from other sides."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from rich.progress import track

from fer_ros.results import EXPRESSIONS, Box, Floats, Image
from fer_ros.tracking import pose
from fer_ros.tracking.reader import Reader, state_of
from fer_ros.tracking.view import NO_WARP, frontal
from fer_ros.training import corpus
from fer_ros.training.pose_labels import Fitter
from fer_ros.training.teacher import read_mesh
from fer_ros.training.turning import Turner

_SIZE = 128
_POSE_ERROR = np.array([0.7, 0.7, 0.02, 0.06, 0.06, 0.02])


class Stills(NamedTuple):
    """Crops, the same faces turned away and back again, their share of votes, and their split."""

    crops: Image
    turned: Image
    votes: Floats
    held_out: np.ndarray


def ferplus_stills(data: Path, cache: Path) -> Stills:
    """The faces of FER+ on which most voters saw one of our expressions."""
    stored = cache / "ferplus-stills.npz"
    if not stored.exists():
        np.savez(stored, **_make(data, cache)._asdict())
    with np.load(stored) as file:
        return Stills(**file)


def _make(data: Path, cache: Path) -> Stills:
    table, (points, doubts) = (
        corpus.pictures(data, "ferplus"),
        corpus.landmarks(data, "ferplus", cache),
    )
    votes = np.column_stack([table.column(name).astype(np.float32) for name in EXPRESSIONS])
    fitter, reader = Fitter(read_mesh(data / "models/canonical_face_model.obj")[0]), Reader()
    turner, rng, rows = Turner(fitter.points), np.random.default_rng(0), []
    for i in track(np.flatnonzero(votes.sum(axis=1) >= 6), "Cropping FER+"):
        image = table.images[i]
        reading = reader.settle(image, state_of(Box(0, 0, *image.shape)), NO_WARP)
        if reading.presence < 0.5:
            continue
        crop = turned = frontal(image, reading.state, aspect=reading.aspect)
        if doubts[i] < 0.022 and abs(reading.state[pose.TURN]) < 0.35:
            angles = (rng.choice((-1, 1)) * rng.uniform(25, 55), rng.normal(5, 13), 0)
            swing = pose.swing_and_spin(pose.from_angles(*angles))
            after = np.array([_SIZE / 2, _SIZE / 2, np.log(_SIZE / 0.3), *swing])
            margin = (_SIZE - len(image)) // 2
            picture = cv2.cvtColor(np.pad(image, margin, "edge"), cv2.COLOR_GRAY2BGR)
            before = np.r_[reading.state[:2] + margin, reading.state[2:]]
            relief = rng.uniform(0.85, 1.15)
            side = turner(picture, points[i, :, :2] + margin, before, after, relief)
            turned = frontal(side, after + rng.normal(0, _POSE_ERROR), aspect=reading.aspect)
        rows.append((crop, turned, votes[i] / votes[i].sum(), table.rows[i]["split"] != "train"))
    return Stills(*map(np.array, zip(*rows, strict=True)))
