"""Cost against the number of faces, the size of the image and its encoding, in simulation."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
from matplotlib.figure import Figure

from benchmarks.timing import FPS, cpu_ms, frame_ms, table, yardstick_ms
from fer_ros import Pipeline
from fer_ros.recordings.images import decode_image
from fer_ros.simulation import Conversation

DETECTORS = {"YuNet": "yunet", "Viola-Jones": "viola_jones"}
FACES = (0, 1, 2, 4, 8, 12, 16)
SIZES = ((640, 480), (1280, 720), (1920, 1080), (3840, 2160))
SECONDS = 3


def run(data: Path) -> Iterator[str | Figure]:
    """Tabulate the costs, and plot them against the number of faces."""
    columns = [f"{name}, {unit}" for name in DETECTORS for unit in ("ms", "faces followed")]
    by_faces = np.array([_measure(people, (1280, 720)) for people in FACES])
    rows = ([n, *row.round(2)] for n, row in zip(FACES, by_faces, strict=True))
    yield table(["Faces at 720p", *columns], rows)
    yield _plot(by_faces[:, ::2] / yardstick_ms())
    rows = ([f"{w}×{h}", *np.round(_measure(4, (w, h)), 2)] for w, h in SIZES)
    yield table(["Four faces at", *columns], rows)
    yield table(
        ["Decoding a message, ms", "`rgb8`", "`yuv422_yuy2`", "JPEG"], map(_decoding, SIZES)
    )


def _measure(people: int, size: tuple[int, int]) -> list[float]:
    """For each detector, the milliseconds of a frame and the mean number of faces reported."""
    scene, results = Conversation(people, SECONDS, size, FPS), []
    for detector in DETECTORS.values():
        pipeline, counts = Pipeline(detector=detector), []

        def process(image: np.ndarray, stamp: float) -> None:
            counts.append(len(pipeline.process(image, stamp)))  # noqa: B023

        results += [frame_ms(process, (image for image, _, _ in scene)), np.mean(counts[FPS:])]
    return results


def _decoding(size: tuple[int, int]) -> list[object]:
    width, height = size
    image = Conversation(4, size=size, noise=2).frame(0)[0]
    raw = partial(SimpleNamespace, width=width, height=height, is_bigendian=0)
    yuy2 = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_YUY2)
    messages = [
        raw(encoding="rgb8", step=3 * width, data=image.ravel()),
        raw(encoding="yuv422_yuy2", step=2 * width, data=yuy2.ravel()),
        SimpleNamespace(format="jpeg", data=cv2.imencode(".jpg", image)[1]),
    ]
    return [
        f"{width}×{height}",
        *(f"{cpu_ms(partial(decode_image, m), 0.1):.2f}" for m in messages),
    ]


def _plot(yardsticks: np.ndarray) -> Figure:
    figure = Figure(figsize=(6, 3.4), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.plot(FACES, yardsticks, "o-", label=list(DETECTORS))
    axes.set(xlabel="Faces in view (simulated, 720p, 30 fps)", ylabel="Yardsticks a frame")
    axes.set(xticks=FACES, ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    return figure
