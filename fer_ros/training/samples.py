"""The windows of excerpts as the live stages see them, and their descriptors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from sklearn.decomposition import PCA

from fer_ros.avatar.window import SlidingWindow
from fer_ros.expression.classifier import BELIEF_FLOOR
from fer_ros.expression.descriptors import NETWORK, Describer, histograms, moments
from fer_ros.results import Floats, Image
from fer_ros.scales import softmax
from fer_ros.tracking.likelihood import ROUNDS, TEMPER, costs
from fer_ros.tracking.points import interest_points
from fer_ros.tracking.template import Looks, Template, softened
from fer_ros.tracking.view import exposed
from fer_ros.training import augment
from fer_ros.training.excerpts import Excerpt

_MOST_WINDOWS = 12
_MOST_COMPONENTS, _MOST_FITTED = 384, 3000


class Block(NamedTuple):
    """One descriptor of every window, along its principal axes, with a total variance of 1."""

    values: Floats
    mean: Floats
    axes: Floats
    scale: float
    total: float
    """The root of the descriptor's total variance, with the axes that were left out."""


def spoilt_copy(excerpt: Excerpt, rng: np.random.Generator) -> Excerpt:
    """The excerpt in a mirror, and as a worse camera would show it."""
    seed = rng.integers(2**32)
    crops = [
        augment.spoilt(c[:, ::-1].copy(), np.random.default_rng(seed), 36) for c in excerpt.crops
    ]
    return replace(excerpt, crops=np.array([exposed(crop, cv2.CV_8U) for crop in crops]))


class Windows:
    """Some windows of each excerpt, evenly spread. `owners` says whose each one is."""

    def __init__(self, excerpts: Sequence[Excerpt], seconds: float) -> None:
        self._excerpts, self._seconds = excerpts, seconds
        self._ends = [
            np.linspace(len(e.times) - 1, 0, min(len(e.times), _MOST_WINDOWS)).round()
            for e in excerpts
        ]
        self.owners = np.repeat(np.arange(len(excerpts)), [len(ends) for ends in self._ends])

    def avatars(self, align: Callable[[Image], Image]) -> list[Image]:
        """Each window's Emotion Avatar Image."""
        return [np.rint(window.mean).astype(np.uint8) for window in self._slide(align)]

    def network_block(self, network: bytes) -> Block:
        """The `network` descriptor."""
        features = Describer([NETWORK], network).features
        return _block([moments(window) for window in self._slide(features)], np.asarray)

    def log_beliefs(self, looks: Looks, kind: str) -> Floats:
        """The mean log belief that a filter holds when it has the pose right."""
        template, (x, y) = Template.of(looks, kind), interest_points(looks.face, kind).T

        def log_belief(crop: Image) -> Floats:
            seen = softened(crop)[y, x, None].astype(np.float32)
            cost = [costs(seen, *row, ROUNDS)[0] for row in zip(*template[2:], strict=True)]
            return np.log(softmax(-TEMPER * np.array(cost)) + BELIEF_FLOOR)

        return np.array([window.mean for window in self._slide(log_belief)])

    def _slide(self, measure: Callable[[Image], np.ndarray]) -> Iterator[SlidingWindow]:
        for excerpt, ends in zip(self._excerpts, self._ends, strict=True):
            window, end_times = SlidingWindow(), excerpt.times[ends.astype(int)]
            for index, time in enumerate(excerpt.times):
                if ((time <= end_times) & (end_times < time + self._seconds)).any():
                    value = measure(excerpt.crops[index])
                    window.add(time, value, excerpt.weights[index], self._seconds)
                if index in ends:
                    yield window


def histogram_block(name: str, avatars: Sequence[Image]) -> Block:
    """The `lpq` or `lbp` descriptor."""
    return _block(avatars, lambda avatar: histograms(name, avatar))


def _block(items: Sequence[np.ndarray], describe: Callable[[np.ndarray], Floats]) -> Block:
    """Histograms are too long to keep for every window, so they are projected as they are made."""
    some = np.array([describe(item) for item in items[:: 1 + len(items) // _MOST_FITTED]])
    count = min(_MOST_COMPONENTS, *some.shape)
    pca = PCA(count, svd_solver="randomized", iterated_power=1, random_state=0).fit(some)
    values = np.concatenate(
        [
            pca.transform(np.array([describe(item) for item in items[start : start + 512]]))
            for start in range(0, len(items), 512)
        ]
    )
    scale = float(np.sqrt(values.var(axis=0).sum())) + 1e-6
    return Block(
        values / scale, pca.mean_, pca.components_, scale, float(np.sqrt(some.var(0).sum())) + 1e-6
    )
