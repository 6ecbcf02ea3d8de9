"""The public data sets that the shipped models learn from, with model-labelled landmarks."""

import csv
import string
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track

from fer_ros.results import Floats, Image
from fer_ros.training.teacher import Teacher

_TILE, _TILES_A_ROW = 48, 50


@dataclass(frozen=True)
class Pictures:
    """One data set: the rows of its table, and a picture for each."""

    rows: list[dict[str, str]]
    images: list[Image]

    def column(self, name: str) -> np.ndarray:
        """One column of the table."""
        return np.array([row[name] for row in self.rows])


def is_held_out(person: str) -> bool:
    """Whether a person is kept from training and tuning, to score the models on.

    The shipped expression model alone learns from RAVDESS's, and so a twin of it is scored.
    """
    source = person.rstrip(string.digits)
    number = int(person.removeprefix(source))
    return {"actor": number > 12, "london": number % 4 == 0, "pointing": number % 3 == 0}[source]


@cache
def pictures(data: Path, name: str) -> Pictures:
    """Read `ferplus` (grey), `london` or `pointing04` (BGR)."""
    folder = data / name
    with (folder / ("votes.csv" if name == "ferplus" else "labels.csv")).open() as table:
        rows = list(csv.DictReader(table))
    if name != "ferplus":
        return Pictures(rows, [np.asarray(cv2.imread(str(folder / row["file"]))) for row in rows])
    tiles = {
        sheet.name: np.asarray(cv2.imread(str(sheet), cv2.IMREAD_GRAYSCALE))
        .reshape(-1, _TILE, _TILES_A_ROW, _TILE)
        .swapaxes(1, 2)
        .reshape(-1, _TILE, _TILE)
        for sheet in folder.glob("*.jpg")
    }
    return Pictures(rows, [tiles[row["sheet"]][int(row["tile"])] for row in rows])


def landmarks(data: Path, name: str, cache_folder: Path) -> tuple[Floats, Floats]:
    """The teacher's points (N x 468 x 3) and doubts (N; infinite with no face) for a data set."""
    stored = cache_folder / f"landmarks-{name}.npz"
    if not stored.exists():
        teacher = Teacher(data)
        images = pictures(data, name).images
        points = np.zeros((len(images), len(teacher.vertices), 3), np.float32)
        doubts = np.full(len(images), np.inf, np.float32)
        for i in track(range(len(images)), f"Labelling {name}"):
            box = (0, 0, _TILE, _TILE) if name == "ferplus" else find_face(data, images[i])
            if box:
                points[i], doubts[i] = teacher.landmarks(images[i], box)
        np.savez(stored, points=points, doubts=doubts)
    with np.load(stored) as arrays:
        return arrays["points"], arrays["doubts"]


def find_face(data: Path, image: Image) -> tuple[float, ...]:
    """The box of the surest face in a BGR picture, or nothing."""
    yunet = _yunet(data)
    yunet.setInputSize(image.shape[1::-1])
    faces = yunet.detect(image)[1]
    return () if faces is None else tuple(faces[0, :4])


@cache
def _yunet(data: Path) -> cv2.FaceDetectorYN:
    weights = data / "models/face_detection_yunet_2023mar.onnx"
    return cv2.FaceDetectorYN.create(str(weights), "", (320, 320), 0.5)
