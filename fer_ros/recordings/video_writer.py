"""Writing a video file."""

from pathlib import Path

import cv2

from fer_ros.errors import InputError
from fer_ros.results import Image

_SUFFIXES = (".mp4", ".mov", ".avi", ".mkv")


class VideoWriter:
    """MPEG-4 at a steady rate. Every BGR image is fitted to the size of the `first`."""

    def __init__(self, path: Path, rate: float, first: Image) -> None:
        if path.suffix.lower() not in _SUFFIXES:
            raise InputError(f"a video's name must end in one of {', '.join(_SUFFIXES)}: {path}")
        self._size = (first.shape[1] // 2 * 2, first.shape[0] // 2 * 2)
        rate = round(min(max(rate, 0.1), 240), 2)  # MPEG-4 holds the rate as a 16-bit fraction.
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        self._writer = cv2.VideoWriter(
            str(path.absolute()), cv2.CAP_FFMPEG, codec, rate, self._size
        )
        if not self._writer.isOpened():
            raise InputError(f"cannot write the video {path}")

    def write(self, image: Image) -> None:
        """Add one frame."""
        fits = image.shape[1::-1] == self._size
        self._writer.write(image if fits else cv2.resize(image, self._size))

    def close(self) -> None:
        """Finish the file."""
        self._writer.release()
