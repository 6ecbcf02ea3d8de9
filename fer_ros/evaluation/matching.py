"""Finding the face that each label speaks of."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from fer_ros.evaluation.trace import Trace
from fer_ros.recordings.dataset import Label
from fer_ros.results import Floats


def overlap(boxes: Floats, others: Floats) -> Floats:
    """Intersection over union of every pair; 0 unless half of the smaller lies in the larger."""
    a, b = boxes[:, None], others[None]
    far = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    shared = np.maximum(far - np.maximum(a[..., :2], b[..., :2]), 0).prod(axis=-1)
    first, second = a[..., 2:].prod(axis=-1), b[..., 2:].prod(axis=-1)
    union = np.maximum(first + second - shared, 1e-9)
    return np.where(2 * shared >= np.minimum(first, second), shared / union, 0.0)


def assign(fits: Floats) -> dict[int, int]:
    """Give each row at most one column of its own, for the best total of positive fits."""
    pairs = zip(*linear_sum_assignment(fits, maximize=True), strict=True)
    return {int(row): int(column) for row, column in pairs if fits[row, column] > 0}


class Matcher:
    """Pairs labelled people with faces: by box, by seat, or else with the largest face."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.seats = _seats(trace)

    def match(self, frame: int, labels: Sequence[Label]) -> list[int]:
        """The trace's row for each of a frame's people, or -1 for one who was missed."""
        rows = self.trace.rows(frame)
        boxes = self.trace.boxes[rows.start : rows.stop]
        found = assign(np.array([self._fit(label, boxes) for label in labels])) if rows else {}
        return [rows[found[k]] if k in found else -1 for k in range(len(labels))]

    def _fit(self, label: Label, boxes: Floats) -> Floats:
        if label.box:
            return overlap(np.array([label.box]), boxes)[0]
        if not label.seat:
            return 1e-9 * boxes[:, 2]  # So small that it takes no face from a box or a seat.
        if abs(label.seat) > len(self.seats):
            return np.zeros(len(boxes))
        seat = label.seat - 1 if label.seat > 0 else len(self.seats) + label.seat
        distances = np.abs(_centres(boxes)[:, None] - self.seats)
        return (distances.argmin(axis=1) == seat) / (1 + distances[:, seat])


def _seats(trace: Trace) -> Floats:
    """Where the seats are, left to right, so that missing one person does not renumber the rest.

    There are as many as the most faces that a tenth of the frames show together.
    """
    counts = np.bincount(trace.frame)
    if not counts.any():
        return np.empty(0)
    seats = int(np.percentile(counts[counts > 0], 90, method="lower"))
    full = _centres(trace.boxes[counts[trace.frame] == seats]).reshape(-1, seats)
    return np.median(np.sort(full, axis=1), axis=0)


def _centres(boxes: Floats) -> Floats:
    return boxes[:, 0] + boxes[:, 2] / 2
