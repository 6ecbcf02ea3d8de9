"""The linear parts of a model: an SVM for each descriptor, their fusion, and the intensity."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from fer_ros.expression.descriptors import NETWORK
from fer_ros.results import Floats
from fer_ros.scales import softmax
from fer_ros.training.samples import Block

_LEAST_SAY = 0.1
"""No opinion is silenced: one that says little of strangers may say much of enrolled people."""


class Linear(NamedTuple):
    """Outputs as `values @ weights.T + bias`."""

    weights: Floats
    bias: Floats

    def __call__(self, values: Floats) -> Floats:
        """The outputs for rows of values."""
        return values @ self.weights.T + self.bias

    def unprojected(self, block: Block) -> "Linear":
        """The same function of the descriptor itself, not of its principal components."""
        weights = self.weights @ block.axes / block.scale
        return Linear(weights, self.bias - weights @ block.mean)


def fit_svm(name: str, block: Block, truth: np.ndarray, weights: Floats, classes: int) -> Linear:
    """One linear SVM for each class against the rest, on the windows that have a weight."""
    used = weights > 0
    values, truth, weights = block.values[used], truth[used], weights[used] / weights.sum()
    fitted = Linear(np.zeros((classes, values.shape[1])), np.full(classes, -1.0))
    for k in np.unique(truth) if len(set(truth)) > 1 else ():
        svm = LinearSVC(C=150 if name == NETWORK else 1000, tol=1e-2, dual=False)
        svm.fit(values, truth == k, weights)
        fitted.weights[k], fitted.bias[k] = svm.coef_[0], svm.intercept_[0]
    return fitted


def fit_intensity(block: Block, targets: Floats) -> Linear:
    """Ridge regression on the windows whose target is not NaN; with none, a constant 1."""
    used = np.isfinite(targets)
    if not used.any():
        return Linear(np.zeros((1, block.values.shape[1])), np.ones(1))
    ridge = Ridge(alpha=used.sum() / 600).fit(block.values[used], targets[used])
    return Linear(ridge.coef_[None], np.array([ridge.intercept_]))


def mean_probabilities(logits: Floats, owners: np.ndarray) -> Floats:
    """Each excerpt's mean probabilities over its windows, which follow each other."""
    _, starts, counts = np.unique(owners, return_index=True, return_counts=True)
    return np.add.reduceat(softmax(logits), starts) / counts[:, None]


def fit_fusion(opinions: Floats, owners: np.ndarray, truth: np.ndarray) -> Floats:
    """The weight of each opinion (K x windows x classes) that makes strangers' labels likeliest.

    This calibrates the probabilities too. A weak prior keeps it finite when nothing goes wrong.
    """

    def loss(weights: Floats) -> float:
        chances = mean_probabilities(np.tensordot(weights, opinions, 1), owners)
        return -np.log(chances[np.arange(len(truth)), truth] + 1e-9).sum() + weights @ weights / 18

    return minimize(loss, np.ones(len(opinions)), bounds=[(_LEAST_SAY, None)] * len(opinions)).x
