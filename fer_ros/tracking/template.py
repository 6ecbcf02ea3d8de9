"""The variable-intensity template: how bright each interest point is under each expression."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fer_ros.results import Floats, Image
from fer_ros.tracking.points import interest_points
from fer_ros.tracking.shape import mean_shape

_OWN_SPREAD = 0.15
"""For a known person, the spread is this share of the mean: the paper's k."""


def softened(crop: Image) -> Image:
    """A frontal crop, as blurred as the patch that the filter sees."""
    return cv2.GaussianBlur(crop, (0, 0), 2.0)


class Looks(NamedTuple):
    """The mean and the spread of frontal crops, E x side x side, for each of E expressions."""

    means: Floats
    spreads: Floats

    @classmethod
    def of(cls, crops: Sequence[Iterable[Image]]) -> "Looks":
        """Learn from the crops of each expression."""
        soft = [[softened(crop) for crop in some] for some in crops]
        means, spreads = ([f(some, axis=0) for some in soft] for f in (np.mean, np.std))
        return cls(np.array(means, np.float32), np.array(spreads, np.float32))

    @property
    def face(self) -> Floats:
        """The mean over the expressions, on which interest points are chosen."""
        return self.means.mean(axis=0)

    def personal(self, crops: Mapping[int, Image]) -> "Looks":
        """These looks for one person, given their crops of some expressions, by index.

        An expression that they did not give differs from theirs as it does in other people.
        """
        if not crops:
            return self
        given, own = list(crops), Looks.of(list(crops.values()))
        means = self.means + (own.means - self.means[given]).mean(axis=0)
        means[given] = own.means
        return Looks(means, np.broadcast_to(own.spreads.mean(axis=0), means.shape))


class Template(NamedTuple):
    """N points on the mean shape, their normals, and E x N normal distributions of intensity."""

    points: Floats
    normals: Floats
    means: Floats
    spreads: Floats

    @classmethod
    def of(cls, looks: Looks, kind: str) -> "Template":
        """Choose interest points of a kind, and read the looks at them."""
        x, y = interest_points(looks.face, kind).T
        shape, means = mean_shape(), looks.means[:, y, x]
        # One spread for all expressions, or the vaguest of them would explain every stranger best.
        spread = np.hypot(looks.spreads[:, y, x].mean(axis=0), _OWN_SPREAD * means.mean(axis=0) + 1)
        parts = (shape.surface[y, x], shape.normals[y, x], means, np.tile(spread, (len(means), 1)))
        return cls(*(np.ascontiguousarray(part, np.float32) for part in parts))
