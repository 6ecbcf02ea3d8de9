"""Putting numbers on a scale from 0 to 1."""

import numpy as np

from fer_ros.results import Floats


def ramp(value: float, worst: float, best: float) -> float:
    """0 at the worst value and beyond, 1 at the best and beyond, and a line between."""
    share = (value - worst) / (best - worst)
    return 0.0 if share < 0 else 1.0 if share > 1 else share


def softmax(logits: Floats) -> Floats:
    """Probabilities from logits, along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=float)
    return odds / odds.sum(axis=-1, keepdims=True)
