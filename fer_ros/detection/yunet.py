"""The YuNet detector (Wu, Peng and Yu; OpenCV Zoo, MIT), and where its weights come from."""

import contextlib
import hashlib
import os
import threading
from concurrent.futures import Future
from concurrent.futures import TimeoutError as FutureTimeoutError
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from platformdirs import user_cache_path

from fer_ros.errors import InputError
from fer_ros.files import write_whole
from fer_ros.results import Box, Detection, Image

FILE = "face_detection_yunet_2023mar.onnx"
SHA256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"
_MOST_BYTES = 2**20
_LEAST_SCORE = 0.5


class YuNet:
    """Finds faces with YuNet. `patience` is how many seconds a download may take."""

    name = "yunet"

    def __init__(self, patience: float) -> None:
        model, no_config = np.frombuffer(weights(patience), np.uint8), np.zeros(0, np.uint8)
        self._net = cv2.FaceDetectorYN.create("onnx", model, no_config, (320, 320), _LEAST_SCORE)

    def find(self, image: Image) -> list[Detection]:
        """The faces in an upright BGR or grey image."""
        colour = image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        # The network needs two cells of its coarsest grid.
        short = [max(0, 64 - side) for side in colour.shape[:2]]
        colour = cv2.copyMakeBorder(colour, 0, short[0], 0, short[1], cv2.BORDER_CONSTANT)
        self._net.setInputSize(colour.shape[1::-1])
        faces = self._net.detect(colour)[1]
        return [] if faces is None else [Detection(Box(*f[:4]), f[-1]) for f in faces.tolist()]

    def reset(self) -> None:
        """YuNet keeps nothing from image to image."""


def weights(patience: float) -> bytes:
    """YuNet's file, from the folder that `FER_ROS_MODELS` names, or else downloaded once."""
    folder = os.environ.get("FER_ROS_MODELS")
    path = Path(folder or user_cache_path("fer_ros")).expanduser() / FILE
    try:
        return _verified(path.read_bytes())
    except (OSError, ValueError) as error:
        if folder or os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
            raise InputError(f"YuNet cannot be read from {path}: {error}") from None
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    url = f"{hub}/opencv/face_detection_yunet/resolve/main/{FILE}"
    try:
        return _download(url, path).result(patience)
    except (OSError, ValueError, FutureTimeoutError) as error:
        raise InputError(
            f"YuNet cannot be downloaded ({str(error) or 'no answer yet'}); "
            f"put {FILE} in a folder, and name that in FER_ROS_MODELS"
        ) from None


@cache
def _download(url: str, path: Path) -> Future[bytes]:
    """Download in the background, since a dead name server ignores every time limit."""
    done: Future[bytes] = Future()

    def fetch() -> None:
        from urllib.request import urlopen

        try:
            with urlopen(url, timeout=30) as response:
                content = _verified(response.read(_MOST_BYTES))
        except Exception as error:
            done.set_exception(OSError(error))
            return
        with contextlib.suppress(OSError):  # With no place to keep it, it serves this run.
            write_whole(path, content)
        done.set_result(content)

    threading.Thread(target=fetch, daemon=True).start()
    return done


def _verified(content: bytes) -> bytes:
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise ValueError("the file's checksum is wrong")
    return content
