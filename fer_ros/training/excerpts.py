"""The frontal crops that the live tracker makes of labelled recordings."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

import cv2
import joblib
import numpy as np

from fer_ros import __version__
from fer_ros.detection.detector import Detector
from fer_ros.evaluation.scoring import label_rows
from fer_ros.evaluation.trace import Entry, Trace
from fer_ros.files import write_whole
from fer_ros.models import FOLDER
from fer_ros.parameters import Parameters
from fer_ros.recordings import open_recording
from fer_ros.recordings.dataset import Clip, Label
from fer_ros.recordings.pictures import is_picture
from fer_ros.results import FACE_SIZE, FaceCrop, Floats, Image
from fer_ros.tracking.tracker import HeadTracker

_LEAST_WEIGHT = 0.2
_MOST_CROPS = 600
"""Crops kept of one label; a longer one is thinned to runs that are spread over it."""
_RUN = 20


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The crops of one labelled clip or span, with their image times and weights."""

    person: str
    label: Label
    times: Floats
    crops: Image
    weights: Floats


def excerpts(
    clips: Sequence[Clip], parameters: Parameters, cache: Path | None, jobs: int = -1
) -> Iterator[list[Excerpt]]:
    """Each clip's excerpts, one for each label of an expression; with no crops if no face is seen.

    With a `cache`, the crops are kept there, readable by their owner alone.
    """
    tasks = (joblib.delayed(_excerpts)(clip, parameters, cache) for clip in clips)
    yield from joblib.Parallel(jobs, return_as="generator")(tasks)


def _excerpts(clip: Clip, parameters: Parameters, cache: Path | None) -> list[Excerpt]:
    stored = cache and cache / f"{_key(clip, parameters)}.npz"
    arrays = _cached(stored) if stored else {}
    if not arrays:
        arrays = _watched(clip, parameters)
        if stored:
            np.savez(content := io.BytesIO(), **arrays)  # type: ignore[arg-type]
            write_whole(stored, content.getvalue(), 0o600)
    return [
        Excerpt(
            str(arrays["people"][k]),
            label,
            *(arrays[f"{name}{k}"] for name in ("times", "crops", "weights")),
        )
        for k, label in enumerate(clip.labels)
        if label.expression
    ]


def _cached(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as file:
            return dict(file)
    except (OSError, ValueError, EOFError, BadZipFile):
        return {}


def _watched(clip: Clip, parameters: Parameters) -> dict[str, np.ndarray]:
    detector, tracker = _stages(parameters)
    detector.reset()
    tracker.reset()
    frames: list[tuple[int, float, list[Entry]]] = []
    rows: list[tuple[float, FaceCrop | None]] = []
    for frame in open_recording(clip.path, clip.topic):
        detections = detector.detect(frame.image) if detector.due(frame.stamp) else ()
        time, heads, crops = tracker.process(frame.image, frame.stamp, detections, frame.camera)
        entries = [Entry(h.face_id, h.box, h.yaw_deg, h.pitch_deg, h.roll_deg, {}) for h in heads]
        frames.append((frame.index, frame.stamp, entries))
        rows += [(time, crop) for crop in crops or [None] * len(heads)]
        if heads and is_picture(clip.path):
            break
    found = label_rows(clip, Trace.collect(frames, ()))
    arrays = {"people": np.array([person for person, _ in found])}
    for k, (_, places) in enumerate(found):
        seen = [(t, c) for t, c in (rows[i] for i in places) if c and c.weight >= _LEAST_WEIGHT]
        stride = max(1, -(-len(seen) // _MOST_CROPS))
        seen = [pair for i, pair in enumerate(seen) if i // _RUN % stride == 0]
        images = np.array([crop.image for _, crop in seen], np.uint8)
        arrays[f"times{k}"] = np.array([time for time, _ in seen])
        arrays[f"crops{k}"] = images.reshape(-1, FACE_SIZE, FACE_SIZE)
        arrays[f"weights{k}"] = np.array([crop.weight for _, crop in seen])
    return arrays


@lru_cache(maxsize=1)
def _stages(parameters: Parameters) -> tuple[Detector, HeadTracker]:
    cv2.setNumThreads(1)
    return Detector(parameters), HeadTracker(parameters)


def _key(clip: Clip, parameters: Parameters) -> str:
    """A name that changes with anything that the crops depend on."""
    files = sorted(clip.path.rglob("*")) if clip.path.is_dir() else [clip.path]
    stamps = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
    places = [(x.person, x.start, x.end, x.time, x.frame, x.box, x.seat) for x in clip.labels]
    inputs = repr((__version__, stamps, places, clip.topic, parameters)).encode()
    return hashlib.sha256(inputs + (FOLDER / "pose.onnx").read_bytes()).hexdigest()[:24]
