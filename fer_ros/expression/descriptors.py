"""From a face's window to the vector that the linear classifier reads."""

from collections.abc import Sequence

import cv2
import numpy as np

from fer_ros.avatar.window import SlidingWindow
from fer_ros.expression.lbp import lbp
from fer_ros.expression.lpq import lpq
from fer_ros.network import INPUT_SIZE, Network
from fer_ros.results import Floats, Image

DESCRIPTORS = ("network", "lpq", "lbp")
_HISTOGRAMS = {"lpq": lpq, "lbp": lbp}
_BLOCKS = 8


class Describer:
    """Computes some of the `DESCRIPTORS`.

    `network` is the mean and the spread, over the window, of a network's features of each crop.
    `lpq` and `lbp` are the square roots of block histograms of the avatar.
    """

    def __init__(self, names: Sequence[str], network: bytes) -> None:
        self._names = names
        self._network = Network(network) if "network" in names else None

    def features(self, crop: Image) -> Floats:
        """What a window keeps of one crop."""
        return self._network(shrunk(crop)) if self._network else np.zeros(0, np.float32)

    def describe(self, features: SlidingWindow, avatar: Image) -> list[Floats]:
        """Each descriptor, given the window of `features` and the avatar."""
        return [
            np.concatenate([features.mean, features.spread])
            if name == "network"
            else np.sqrt(_HISTOGRAMS[name](avatar, _BLOCKS))
            for name in self._names
        ]


def shrunk(crop: Image) -> Image:
    """A frontal crop at the network's size."""
    return cv2.resize(crop, (INPUT_SIZE, INPUT_SIZE))
