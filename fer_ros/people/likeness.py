"""Describing a face by a vector, and weighing whether it is a known person's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fer_ros.models import FOLDER
from fer_ros.network import Network
from fer_ros.people.features import colours, gradients, halves
from fer_ros.results import Floats, Image

FILE = FOLDER / "identity.npz"
_VIEW_FALLOFF = 10.0
"""Degrees of difference in view at which an earlier look counts 1/e as much."""
_WIDEST_GAP = 45.0


class Look(NamedTuple):
    """One face described."""

    vector: Floats
    """Three unit vectors, end to end: the network's, the gradients' and the colours'."""
    view: complex


def view_of(yaw: float, pitch: float) -> complex:
    """A pose as a point in a plane, in degrees. Left and right are one view."""
    return complex(abs(yaw), pitch)


class Likeness:
    """The identity model: by default, the one that ships."""

    def __init__(self, arrays: Mapping[str, np.ndarray] | None = None) -> None:
        if arrays is None:
            with np.load(FILE) as file:
                arrays = dict(file)
        self._network = Network(arrays["network"].tobytes())
        # The first row of each is the mean, and the others are the axes along which to shrink.
        self._gradients, self._colours = (
            arrays[name].astype(np.float32) for name in ("gradients", "colours")
        )
        self._starts = np.cumsum([0, int(arrays["features"]), self._gradients.shape[1]])
        self._calibration = arrays["calibration"]

    def describe(self, crop: Image, portrait: Image, yaw: float, pitch: float) -> Look:
        """Describe a face by its frontal crop and its portrait."""
        seen = halves(crop, portrait, yaw, pitch)
        cues = (
            np.sum([self._network(half.patch()) for half in seen], axis=0),
            _whitened([gradients(half.face) for half in seen], self._gradients),
            _whitened([colours(half.head) for half in seen], self._colours),
        )
        vector = np.concatenate([cue / np.float32(np.linalg.norm(cue) + 1e-9) for cue in cues])
        return Look(vector, view_of(yaw, pitch))

    def agreement(self, look: Look, earlier: Sequence[Look]) -> Floats:
        """Each cue's cosine to the mean of looks from a similar view; the gap in view; and 1."""
        gaps = np.array([abs(other.view - look.view) for other in earlier], np.float32)
        mean = np.exp((gaps.min() - gaps) / _VIEW_FALLOFF) @ [other.vector for other in earlier]
        products, squares = np.add.reduceat([mean * look.vector, mean * mean], self._starts, axis=1)
        cosines = products / np.sqrt(squares + 1e-9)
        return np.array([*cosines, min(gaps.min() / _WIDEST_GAP, 1), 1])

    def evidence(self, look: Look, earlier: Sequence[Look]) -> float:
        """The log of how much likelier `look` is from the person of `earlier` than from another."""
        return float(self.agreement(look, earlier) @ self._calibration)


def _whitened(features: Sequence[Floats], whitening: Floats) -> Floats:
    centred, axes = np.mean(features, axis=0) - whitening[0], whitening[1:]
    return centred - (axes @ centred) @ axes
