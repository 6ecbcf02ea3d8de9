"""Video files, webcams and streams, through OpenCV."""

import itertools
import logging
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import cv2

from fer_ros.errors import InputError
from fer_ros.recordings.recording import DEFAULT_RATE, Frame, Recording
from fer_ros.results import Image

VIDEO_SUFFIXES = {
    ".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".flv", ".gif", ".mpg", ".mpeg", ".wmv",
    ".ts", ".mts", ".ogv", ".3gp", ".y4m",
}  # fmt: skip
_set_log_level = getattr(cv2.utils, "logging", cv2).setLogLevel  # It moved after OpenCV 4.11.
_TIMEOUT_MS = 5000
_MOST_DAMAGED = 1000
_TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg plays any text file as ANSI art.

log = logging.getLogger(__name__)
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # Failures are reported in our own words.


class Video(Recording):
    """A video file, a webcam's index or device, or a URL.

    A file's frames carry their presentation times; live frames, the time of their arrival.
    """

    def __init__(self, source: Path | int | str) -> None:
        self.source = source
        self.webcam = isinstance(source, int) or str(source).startswith("/dev/")
        # A stream's password is kept out of messages and reports.
        self.name = f"camera {source}" if self.webcam else re.sub("//.*@", "//", str(source))
        self._unread: cv2.VideoCapture | None = self._open()
        rate, count = map(self._unread.get, (cv2.CAP_PROP_FPS, cv2.CAP_PROP_FRAME_COUNT))
        self.rate = rate if 0 < rate <= 1000 else DEFAULT_RATE
        self.count = int(count) if count > 0 and not self.webcam else None
        self.live = self.webcam or (isinstance(source, str) and self.count is None)

    def _open(self) -> cv2.VideoCapture:
        level = _set_log_level(0)
        if self.webcam:
            capture = cv2.VideoCapture(
                self.source if isinstance(self.source, int) else str(self.source)
            )
            cause = "it is not plugged in, is in use, or this user may not read it"
        elif isinstance(self.source, Path):
            capture = cv2.VideoCapture(str(self.source.absolute()), cv2.CAP_FFMPEG)
            cause = "it is not a video, picture or bag, or it was cut short before its index"
        else:
            limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _TIMEOUT_MS]
            limits += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, _TIMEOUT_MS]
            capture = cv2.VideoCapture(self.source, cv2.CAP_FFMPEG, limits)
            cause = "no video stream answers there"
        _set_log_level(level)
        if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_CODEC:
            raise InputError(f"cannot open {self.name}: {cause}")
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        return capture

    def _read(self) -> Iterator[Frame | InputError]:
        capture, self._unread = self._unread or self._open(), None
        stamp, frames = 0.0, 0
        try:
            for index, image in self._decode(capture):
                yield from [InputError("the video is damaged there")] * (index - frames)
                stated = time.time() if self.live else capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                # Raw streams, and the last frames of some containers, state no time.
                stamp = round(stated if stated > 0 or not index else stamp + 1 / self.rate, 9)
                frames = index + 1
                yield Frame(image, stamp, index, stamp)
        finally:
            capture.release()
        expected = (self.count or 0) / self.rate
        if 0 < frames < (self.count or 0) and stamp < 0.95 * expected - max(0.25, 2 / self.rate):
            log.warning("%s is cut short: read %.1f s of %.1f s", self.name, stamp, expected)

    def _decode(self, capture: cv2.VideoCapture) -> Iterator[tuple[int, Image]]:
        """OpenCV fails alike at damage and at the end, so a file that promises more is tried on."""
        promised = (self.count or 0) if isinstance(self.source, Path) else 0
        failures = 0
        for index in itertools.count():
            found, image = capture.read()
            failures = 0 if found else failures + 1
            if found:
                yield index, cast(Image, image)
            elif index >= promised or failures > _MOST_DAMAGED:
                return
