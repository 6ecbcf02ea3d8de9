"""The commands as users run them, each on a small input and a larger one."""

import csv
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import FOUR_PEOPLE, FPS, table
from fer_ros.recordings import Frame
from fer_ros.recordings.bag_writer import BagWriter
from fer_ros.results import EXPRESSIONS, Box
from fer_ros.simulation import Conversation

COMMAND = ("-m", "fer_ros")
FIRST_FRAMES = """import sys, cv2, fer_ros
pipeline, video = fer_ros.Pipeline(), cv2.VideoCapture(sys.argv[1])
for n in range(10):
    pipeline.process(video.read()[1], n / 30)"""


def run(data: Path) -> Iterator[str]:
    """Tabulate the wall time and the CPU time of each command."""
    with TemporaryDirectory() as folder:
        yield table(["Command", "Wall, s", "CPU, s"], _rows(data, Path(folder)))


def _rows(data: Path, folder: Path) -> Iterator[list[object]]:
    yield _row("`fer-ros --help`", *COMMAND, "--help")
    for when in ("compiling", "once compiled"):
        start = ("-c", FIRST_FRAMES, data / FOUR_PEOPLE)
        yield _row(f"`Pipeline`, first ten frames, {when}", *start, NUMBA_CACHE_DIR=str(folder))
    for seconds in (10, 60):
        bag, title = folder / f"bag{seconds}", f"{seconds} s of four faces in a VGA JPEG bag"
        labels = _write_bag(bag, seconds)
        yield _row(f"`analyze`, {title}", *COMMAND, "analyze", bag, "-o", folder / "rows.csv")
        yield _row("`evaluate`, the same", *COMMAND, "evaluate", bag, "--labels", labels)
    for each in (1, 4):
        clips = _link_clips(data, folder / f"takes{each}", people=1, each=each)
        enroll = ("enroll", "Ada", clips, "--people", f"{clips}.people")
        yield _row(f"`enroll`, {7 * each} clips", *COMMAND, *enroll)
    for people in (3, 9):
        clips = _link_clips(data, folder / f"clips{people}", people, each=2)
        yield _row(f"`train`, {14 * people} clips", *COMMAND, "train", clips, "-o", f"{clips}.npz")


def _row(title: str, *arguments: object, **environment: str) -> list[object]:
    """Run Python with these arguments."""
    command, before = [sys.executable, *map(str, arguments)], os.times()
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{title} failed:\n{result.stderr}")
    _, _, user, system, wall = np.subtract(os.times(), before)
    return [title, f"{wall:.2f}", f"{user + system:.2f}"]


def _write_bag(path: Path, seconds: int) -> Path:
    """Record a simulated conversation, and return its labels: one span a second for each face."""
    labels = path.with_suffix(".csv")
    with BagWriter(path, {}) as bag, labels.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["start", "end", "person", "expression", *Box._fields])
        for index, (image, stamp, truths) in enumerate(Conversation(4, seconds, (640, 480), FPS)):
            bag.write_frame(Frame(image, stamp, index, stamp), jpeg_quality=90)
            if index % FPS == 0:
                rows.writerows([stamp, stamp + 1, t.face_id, t.expression, *t.box] for t in truths)
    return labels


def _link_clips(data: Path, folder: Path, people: int, each: int) -> Path:
    """Make a folder for each expression, with `each` RAVDESS clips of each of the first people."""
    with (data / "ravdess" / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    for number, expression in product(range(1, people + 1), EXPRESSIONS):
        (folder / expression).mkdir(parents=True, exist_ok=True)
        wanted = (f"actor{number:02}", expression)
        for row in [row for row in rows if (row["person"], row["expression"]) == wanted][:each]:
            clip = data / "ravdess" / row["file"]
            (folder / expression / clip.name).symlink_to(clip)
    return folder
