"""The pose network: one look at a patch says whether it holds a face, and how that face lies."""

import math
from typing import NamedTuple

import numpy as np

from fer_ros.models import FOLDER
from fer_ros.network import INPUT_SIZE, Network
from fer_ros.results import Box, Floats, Image
from fer_ros.scales import ramp
from fer_ros.tracking import pose
from fer_ros.tracking.view import PATCH_SPAN, cut, window

UNITS = np.array([0.015, 0.015, 0.15, 0.35, 0.35, 0.25, 0.15])
"""One unit of the network's six pose outputs (metres, log scale, radians), and of its aspect."""
_DOUBTS = (0.6, 0.24)
"""What the network cannot place, such as a hand, is the less likely to be a face."""


class Reading(NamedTuple):
    """What the network makes of a patch."""

    presence: float
    """The probability of a face."""
    state: Floats
    aspect: float
    """The log of how much taller for its width the face is than the mean shape."""
    cover: float
    """The share of the face that is hidden behind something."""
    doubt: float
    """The error that the network expects of itself, in `UNITS`."""
    offset: float
    """How far off the patch was, in `UNITS`. A reading from far off is a rough one."""


def state_of(box: Box) -> Floats:
    """A first guess at the state of a face that a detector has boxed."""
    scale = max(box.width, box.height) / 0.185
    return np.array([box.x + box.width / 2, box.y + box.height * 0.53, math.log(scale), 0, 0, 0])


class Reader:
    """Reads faces with the network that ships."""

    def __init__(self) -> None:
        self._network = Network((FOLDER / "pose.onnx").read_bytes())

    def read(self, patch: Image, state: Floats, warp: Floats) -> Reading:
        """Read the patch that was cut at `state`."""
        presence, *outputs, cover, log_doubt = self._network(patch).tolist()
        x, y, zoom, tilt, turn, spin, aspect = (outputs * UNITS).tolist()
        u, v = window(state, warp, 1, 1.0) @ (x, y, 1.0)
        found = np.array([u, v, state[pose.LOG_SCALE] + zoom, tilt, turn, state[pose.SPIN] + spin])
        offset = math.hypot(*outputs[:3], outputs[5])
        doubt = math.exp(log_doubt)
        presence = _sigmoid(presence) * ramp(doubt, *_DOUBTS)
        return Reading(presence, found, aspect, _sigmoid(cover), doubt, offset)

    def settle(self, image: Image, state: Floats, warp: Floats, looks: int = 4) -> Reading:
        """Look again, each time where the last look pointed, until the face is centred."""
        for _ in range(looks):
            patch = cut(image, window(state, warp, INPUT_SIZE, PATCH_SPAN))
            reading = self.read(patch, state, warp)
            if reading.presence < 0.01 or reading.offset < 0.4:
                break
            state = reading.state
        return reading


def _sigmoid(x: float) -> float:
    return 0.5 + 0.5 * math.tanh(x / 2)
