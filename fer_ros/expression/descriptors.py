"""From a face's window to the vector that the linear classifier reads."""

from collections.abc import Sequence

import cv2
import numpy as np

from fer_ros.avatar.window import SlidingWindow
from fer_ros.expression.lbp import lbp
from fer_ros.expression.lpq import lpq
from fer_ros.network import INPUT_SIZE, Network
from fer_ros.results import Floats, Image

NETWORK = "network"
_HISTOGRAMS = {"lpq": lpq, "lbp": lbp}
DESCRIPTORS = (NETWORK, *_HISTOGRAMS)
_BLOCKS = 8


class Describer:
    """Computes some of the `DESCRIPTORS`, one after the other in one vector.

    `network` is the mean and the spread, over the window, of a network's features of each crop.
    `lpq` and `lbp` are block histograms of the avatar.
    """

    def __init__(self, names: Sequence[str], network: bytes) -> None:
        self._names = names
        self._network = Network(network) if NETWORK in names else None

    def features(self, crop: Image) -> Floats:
        """What a window keeps of one crop."""
        if not self._network:
            return np.zeros(0, np.float32)
        return self._network(cv2.resize(crop, (INPUT_SIZE, INPUT_SIZE)))

    def describe(self, features: SlidingWindow, avatar: Image) -> Floats:
        """The vector, given the window of `features` and the avatar."""
        return np.concatenate(
            [moments(features) if n == NETWORK else histograms(n, avatar) for n in self._names]
        )


def moments(features: SlidingWindow) -> Floats:
    """The `network` descriptor."""
    return np.concatenate([features.mean, features.spread])


def histograms(name: str, avatar: Image) -> Floats:
    """The `lpq` or `lbp` descriptor. Square roots suit a linear classifier better than counts."""
    return np.sqrt(_HISTOGRAMS[name](avatar, _BLOCKS))
