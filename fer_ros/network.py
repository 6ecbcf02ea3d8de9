"""Runs the project's small convolutional networks through OpenCV."""

import cv2
import numpy as np

from fer_ros.results import Floats, Image

INPUT_SIZE = 64
_LEAST_CONTRAST = 2.0


def rescaled(patch: np.ndarray, mean: float, spread: float, depth: int) -> np.ndarray:
    """A grey square with its middle brought to a mean and a spread, so that exposure drops out."""
    margin = len(patch) // 5
    own_mean, own_spread = cv2.meanStdDev(patch[margin:-margin, margin:-margin])
    gain = spread / (own_spread.item() + _LEAST_CONTRAST)
    return cv2.addWeighted(patch, gain, patch, 0, mean - gain * own_mean.item(), dtype=depth)


def standardised(patch: Image) -> Floats:
    """A patch as the networks take it."""
    return rescaled(patch, 0.0, 1.0, cv2.CV_32F)


class Network:
    """A network from grey patches of `INPUT_SIZE` to vectors, given as an ONNX file's bytes."""

    def __init__(self, onnx: bytes) -> None:
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(onnx, np.uint8))

    def __call__(self, patch: Image) -> Floats:
        """The network's output for one patch."""
        self._net.setInput(standardised(patch)[None, None])
        return self._net.forward()[0]
