"""CPU clocks, the yardstick, and tables. The peers' environment imports this too."""

import time
import timeit
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

FPS = 30
FOUR_PEOPLE = "video/FourPeople_1280x720_60.mp4"
YUNET = "models/face_detection_yunet_2023mar.onnx"


def cpu_ms(work: Callable[[], object], seconds: float = 0.4) -> float:
    """Return the median CPU milliseconds of a call, over five batches that follow a warm-up."""
    timer = timeit.Timer(work, timer=time.process_time)
    calls = max(1, int(seconds / 5 / min(timer.repeat(2, 1))))
    return 1e3 * float(np.median(timer.repeat(5, calls))) / calls


def farneback(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """OpenCV's dense optical flow, with the settings of the yardstick."""
    return cv2.calcOpticalFlowFarneback(a, b, None, 0.5, 3, 15, 3, 5, 1.2, 0)


def yardstick_ms() -> float:
    """Time Farneback's flow on 200x200 pixels."""
    a = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (200, 200), np.uint8), (0, 0), 2)
    b = np.roll(a, 2, axis=1)
    return cpu_ms(lambda: farneback(a, b), 0.2)


def cost(ms: float) -> list[str]:
    """Give a cost in milliseconds and in yardsticks, timed now, as machines' speeds drift."""
    return [f"{ms:.3g}" if ms < 100 else f"{ms:.0f}", f"{ms / yardstick_ms():.3g}"]


def four_people(data: Path) -> Iterator[np.ndarray]:
    """Yield the four-person clip at 30 fps, decoded on this thread."""
    capture = cv2.VideoCapture(str(data / FOUR_PEOPLE), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    while (image := capture.read()[1]) is not None:
        yield image
        capture.grab()


def frame_ms(process: Callable[[np.ndarray, float], object], images: Iterable[np.ndarray]) -> float:
    """Return the mean CPU milliseconds of a frame at 30 fps, leaving out the first second."""
    costs = []
    for index, image in enumerate(images):
        start = time.process_time()
        process(image, index / FPS)
        costs.append(time.process_time() - start)
    return 1e3 * float(np.mean(costs[FPS:]))


def table(header: list[str], rows: Iterable[list[object]]) -> str:
    """Lay out a Markdown table: a column of titles, then columns of numbers."""
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
