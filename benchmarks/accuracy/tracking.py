"""Head pose and tracking through `Pipeline`, on people that no model has trained on."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.timing import FPS, four_people, table
from fer_ros import Pipeline
from fer_ros.evaluation.matching import assign, overlap
from fer_ros.recordings import open_recording
from fer_ros.results import Face
from fer_ros.simulation import Act, Conversation
from fer_ros.training.corpus import is_held_out, pictures

DETECTORS = ("yunet", "viola_jones")
WAYS = (("", 1, 1), (", mirrored", -1, 1), (", reversed", 1, -1))
"""Ways to play a clip: a name, and the steps across the picture and through time."""


def run(data: Path) -> None:
    """Print one table, with a column for each detector."""
    pipelines = [Pipeline(detector=detector) for detector in DETECTORS]
    tests = (clip, pointing, rotated, simulated, still, nobody)
    rows = (
        [results[0][0], *(result for _, result in results)]
        for test in tests
        for results in zip(*(test(pipeline, data) for pipeline in pipelines), strict=True)
    )
    print(table(["Test", "YuNet", "Viola–Jones"], rows))


def stream(pipeline: Pipeline, images: Iterable[np.ndarray]) -> list[tuple[Face, ...]]:
    """The faces of each image, at 30 fps from a fresh start."""
    pipeline.reset()
    return [pipeline.process(image, index / FPS) for index, image in enumerate(images)]


def held(pipeline: Pipeline, image: np.ndarray) -> Face | None:
    """The largest face after a picture has been held for half a second."""
    faces = stream(pipeline, [image] * (FPS // 2))[-1]
    return max(faces, key=lambda face: face.box.width, default=None)


def paired(boxes: Sequence[Sequence[float]], faces: Sequence[Face]) -> dict[int, Face]:
    """The face that lies on each box, by the box's place."""
    fits = overlap(np.reshape(boxes, (-1, 4)), np.reshape([face.box for face in faces], (-1, 4)))
    return {place: faces[column] for place, column in assign(fits).items()}


def clip(pipeline: Pipeline, data: Path) -> Iterator[tuple[str, str]]:
    """The four-person clip against its model-labelled reference."""
    images, reference = list(four_people(data)), {}
    with (data / "video/FourPeople_reference.csv").open() as file:
        for row in csv.DictReader(file):
            reference.setdefault(int(row["frame"]) // 2, []).append(row)
    for name, across, forward in WAYS:
        results = stream(pipeline, (image[:, ::across].copy() for image in images[::forward]))
        errors, ids = [], set()
        for index, rows in reference.items():
            boxes = np.array([[float(r[k]) for k in ("x", "y", "width", "height")] for r in rows])
            if across < 0:
                boxes[:, 0] = images[0].shape[1] - boxes[:, 0] - boxes[:, 2]
            for place, face in paired(boxes, results[::forward][index]).items():
                errors.append(abs(face.yaw_deg - across * float(rows[place]["yaw"])))
                ids.add((rows[place]["person"], face.face_id))
        covered = len(errors) / sum(map(len, reference.values()))
        phantoms = {face.face_id for faces in results for face in faces} - {i for _, i in ids}
        yield (
            f"Four people{name}: covered, id switches, phantoms, yaw",
            f"{covered:.1%}, {len(ids) - 4}, {len(phantoms)}, {np.mean(errors):.1f}°",
        )


def pointing(pipeline: Pipeline, data: Path) -> Iterator[tuple[str, str]]:
    """Pointing'04 against its nominal labels."""
    source, errors, count = pictures(data, "pointing04"), [], 0
    for row, image in zip(source.rows, source.images, strict=True):
        yaw, pitch = float(row["yaw"]), float(row["pitch"])
        if is_held_out(row["person"]) and abs(yaw) <= 45 and abs(pitch) <= 30:
            count += 1
            if face := held(pipeline, image):
                errors.append((face.yaw_deg - yaw, face.pitch_deg - pitch))
    yaw, pitch = np.abs(errors).mean(axis=0)
    found = len(errors) / count
    yield "Pointing'04: found, yaw, pitch", f"{found:.1%}, {yaw:.1f}°, {pitch:.1f}°"


def rotated(pipeline: Pipeline, data: Path) -> Iterator[tuple[str, str]]:
    """London's faces turned in the picture, against the line between the marked pupils."""
    source, errors, count = pictures(data, "london"), [], 0
    with (data / "london/landmarks.csv").open() as file:
        pupils = {row[0]: np.array(row[1:5], float) for row in list(csv.reader(file))[1:]}
    for row, image in zip(source.rows, source.images, strict=True):
        if row["file"] in pupils and is_held_out(row["person"]):
            across, down = pupils[row["file"]][2:] - pupils[row["file"]][:2]
            for angle in (-40, -20, 0, 20, 40):
                turn, count = cv2.getRotationMatrix2D((225, 225), angle, 1), count + 1
                if face := held(pipeline, cv2.warpAffine(image, turn, (450, 450))):
                    errors.append(face.roll_deg - angle + np.degrees(np.arctan2(down, across)))
    found = len(errors) / count
    yield "London, turned up to ±40°: found, roll", f"{found:.1%}, {np.abs(errors).mean():.1f}°"


def simulated(pipeline: Pipeline, _: Path) -> Iterator[tuple[str, str]]:
    """Simulated talks, whose heads differ in shape from the tracker's."""
    errors, count = [], 0
    for seed in (11, 12, 13):
        talk = Conversation(people=4, duration=8, seed=seed, noise=2)
        pipeline.reset()
        for image, stamp, truths in talk:
            faces, count = pipeline.process(image, stamp, talk.camera), count + len(truths)
            for place, face in paired([truth.box for truth in truths], faces).items():
                truth = truths[place]
                far = np.linalg.norm(face.position) / np.linalg.norm(truth.position) - 1
                errors.append([*np.subtract(_angles(face), _angles(truth)), far])
    *angles, far = np.abs(errors).mean(axis=0)
    yield (
        "Simulated talks: covered, yaw / pitch / roll, distance",
        f"{len(errors) / count:.1%}, {' / '.join(f'{a:.1f}°' for a in angles)}, {far:.1%}",
    )


def still(pipeline: Pipeline, data: Path) -> Iterator[tuple[str, str]]:
    """Photographs under sensor noise of 4 grey levels, for three seconds after the first."""
    source, rng = pictures(data, "london"), np.random.default_rng(0)
    noises = rng.normal(0, 4, (4 * FPS, 450, 450, 1)).astype(np.int16)
    spreads, flips = [], 0
    chosen = [
        image
        for row, image in zip(source.rows, source.images, strict=True)
        if is_held_out(row["person"]) and "profile" not in row["view"]
    ]
    for image in chosen[::7]:
        results = stream(pipeline, ((image + n).clip(0, 255).astype(np.uint8) for n in noises))
        faces = [faces[0] for faces in results[FPS:]]
        spreads.append(np.std([_angles(face) for face in faces], axis=0).max())
        flips += len({face.expression for face in faces}) > 1
    yield (
        "Still faces in noise: mean and worst spread, faces whose label flips",
        f"{np.mean(spreads):.2f}°, {max(spreads):.2f}°, {flips} of {len(spreads)}",
    )


def nobody(pipeline: Pipeline, data: Path) -> Iterator[tuple[str, str]]:
    """A video with no face."""
    frames = open_recording(data / "video/intel/bottle-detection.mp4")
    results = stream(pipeline, (frame.image for frame in frames))
    yield "No face in view: tracks", str(len({f.face_id for faces in results for f in faces}))


def _angles(head: Face | Act) -> tuple[float, float, float]:
    return head.yaw_deg, head.pitch_deg, head.roll_deg
