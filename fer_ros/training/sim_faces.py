"""Builds the simulator's faces.

Each neutral face is the mean of four people of the London set who look alike. Each expression is
the mean of all the RAVDESS actors.
"""

import csv
from pathlib import Path

import cv2
import numpy as np

from fer_ros.results import EXPRESSIONS, NEUTRAL, Floats, Image
from fer_ros.simulation.faces import ATLAS, FILE, FRONT, unwrap
from fer_ros.simulation.raster import draw_mesh
from fer_ros.training.teacher import Teacher

PEOPLE = 16
GROUP = 4
EXAGGERATION = 1.35
"""Averaging weakens an expression, as everyone makes it differently."""
_EYE_CORNERS = [33, 133, 362, 263]
_UPPER_LIP = [78, 191, 80, 81, 82, 13, 312, 311, 310, 415]
_INNER_LIPS = [*_UPPER_LIP, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95]
_TO_HEAD = np.array([[0, 1, 0], [0, 0, -1], [-1, 0, 0]])

Sample = tuple[Image, Floats]


def build(data: Path, output: Path = FILE) -> None:
    """Average the faces of `data` and write them."""
    teacher = Teacher(data)
    people = [
        _sample(teacher, cv2.imread(str(path)), (150, 140, 150, 190))
        for path in sorted(data.glob("london/neutral_front/*.jpg"))
    ]
    acted = [_acted(teacher, data / "ravdess", expression) for expression in EXPRESSIONS]
    shown = np.array([np.mean([_shape(teacher, p) for _, p in group], axis=0) for group in acted])
    shown = shown[0] + EXAGGERATION * (shown - shown[0])
    layout = unwrap(shown[1:].mean(axis=0))
    rim = _rim(teacher.triangles)

    def skins(samples: list[Sample]) -> Floats:
        return np.array([_skin(*sample, layout, teacher.triangles, rim) for sample in samples])

    shapes, plain = np.array([_shape(teacher, points) for _, points in people]), skins(people)
    groups = _look_alikes(plain, shapes)
    expressive = np.array([skins(group).mean(axis=0) for group in acted])
    mouth = np.zeros((ATLAS, ATLAS), np.uint8)
    cv2.fillPoly(mouth, [(layout[_INNER_LIPS] * 16).astype(np.int32)], (255,), cv2.LINE_AA, 4)
    np.savez_compressed(
        output,
        version=1,
        triangles=teacher.triangles.astype(np.int16),
        rim=rim,
        layout=layout.astype(np.float32),
        shapes=shapes[groups].mean(axis=1).astype(np.float32),
        skins=_jpeg(plain[groups].mean(axis=1)),
        expression_shapes=shown.astype(np.float32),
        expression_skins=_jpeg(expressive[0] + EXAGGERATION * (expressive - expressive[0])),
        mouth=mouth[FRONT, FRONT],
    )


def _sample(teacher: Teacher, image: np.ndarray | None, box: tuple[int, ...]) -> Sample:
    picture = np.asarray(image, np.uint8)
    return picture, teacher.landmarks(picture, box)[0]


def _acted(teacher: Teacher, folder: Path, expression: str) -> list[Sample]:
    """A frame of each strong take: mid-sentence, or before the sentence for `neutral`."""
    samples = []
    with (folder / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            strong = row["intensity"] == "strong" or expression == NEUTRAL
            if row["expression"] == expression and strong:
                video = cv2.VideoCapture(str(folder / row["file"]))
                frames = [video.read()[1] for _ in range(1 if expression == NEUTRAL else 7)]
                samples.append(_sample(teacher, frames[-1], (70, 55, 180, 210)))
    return samples


def _shape(teacher: Teacher, points: Floats) -> Floats:
    """The landmarks fitted to the mean face by a similarity, in head coordinates."""
    target, centred = teacher.vertices - teacher.vertices.mean(0), points - points.mean(axis=0)
    left, strengths, right = np.linalg.svd(centred.T @ target)
    fitted = centred @ left @ right * strengths.sum() / np.square(centred).sum()
    return (fitted - fitted[_EYE_CORNERS].mean(axis=0)) @ _TO_HEAD


def _rim(triangles: np.ndarray) -> np.ndarray:
    """The mesh's outline: the chain of edges that only one triangle has."""
    edges = {(t[k], t[(k + 1) % 3]) for t in triangles.tolist() for k in range(3)}
    following = {start: end for start, end in edges if (end, start) not in edges}
    rim = [min(following)]
    while following[rim[-1]] != rim[0]:
        rim.append(following[rim[-1]])
    return np.array(rim)


def _skin(
    image: Image, points: Floats, layout: Floats, triangles: np.ndarray, rim: np.ndarray
) -> Floats:
    """The face unwrapped. Its outline is drawn inwards, and then outwards, to keep the wall out."""
    source = points[:, :2].clip(0, len(image) - 2)
    middle = source.mean(axis=0)
    source[rim] = middle + 0.92 * (source[rim] - middle)
    flat = np.column_stack([layout, np.zeros(len(layout)), source, np.ones(len(layout))])
    wider = flat.copy()
    wider[rim, :2] = ATLAS / 2 + 1.3 * (layout[rim] - ATLAS / 2)
    wider[:, 3:5] = middle + 0.96 * (source - middle)
    atlas = np.full((ATLAS, ATLAS, 3), 128, np.uint8)
    for vertices in (wider, flat):
        draw_mesh(atlas, vertices, np.vstack([triangles, triangles[:, ::-1]]), image, 1)
    return atlas[FRONT, FRONT].astype(np.float32)


def _look_alikes(skins: Floats, shapes: Floats) -> np.ndarray:
    """Groups of similar people, each as unlike the groups before it as can be."""
    parts = [part.reshape(len(skins), -1) for part in (skins[:, 48:160:2, 48:144:2], shapes)]
    features = np.hstack([(part - part.mean(0)) / np.sqrt(part.var(0).sum()) for part in parts])
    distances = np.array([np.linalg.norm(features - row, axis=1) for row in features])
    novelty, groups = np.linalg.norm(features, axis=1), []
    for _ in range(PEOPLE):
        group = np.argsort(distances[novelty.argmax()])[:GROUP]
        novelty = np.minimum(novelty, np.linalg.norm(features - features[group].mean(0), axis=1))
        novelty[group], distances[:, group] = -1, np.inf
        groups.append(group)
    return np.array(groups)


def _jpeg(pictures: Floats) -> np.ndarray:
    strip = np.vstack(list(pictures)).clip(0, 255).round().astype(np.uint8)
    return cv2.imencode(".jpg", strip, (cv2.IMWRITE_JPEG_QUALITY, 95))[1]
