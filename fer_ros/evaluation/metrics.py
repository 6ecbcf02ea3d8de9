"""Scores of plain arrays, each with a 95% interval from resampling people."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from fer_ros.results import UNKNOWN, Floats

MISSED = "missed"
"""The answer where no face was found."""
RESAMPLES = 2000
CALIBRATION_BINS = 10


class Estimate(TypedDict):
    """A figure and its interval. None stands where there is no data, or only one person."""

    value: float | None
    low: float | None
    high: float | None


def expression_scores(
    truth: Sequence[str], answers: Sequence[str], people: ArrayLike, classes: Sequence[str]
) -> dict[str, Any]:
    """Accuracy, unweighted recall, F1 and confusion. `unknown` and `missed` answers are wrong.

    The means over classes cover those that occur in `truth`.
    """
    columns = {name: index for index, name in enumerate((*classes, UNKNOWN, MISSED))}
    person = np.unique(people, return_inverse=True)[1]
    counts = np.zeros((person.max() + 1, len(classes), len(columns)))
    for who, label, answer in zip(person, truth, answers, strict=True):
        counts[who, columns[label], columns[answer]] += 1
    confusions = _resample(counts)
    right = np.diagonal(confusions, axis1=1, axis2=2)
    labelled, answered = confusions.sum(2), confusions.sum(1)[:, : len(classes)]
    recall, precision = _ratio(right, labelled), _ratio(right, answered)
    f1 = np.where(labelled > 0, _ratio(2 * right, labelled + answered), np.nan)
    return {
        "count": len(truth),
        "accuracy": _estimate(right.sum(1) / labelled.sum(1)),
        "unweighted_recall": _estimate(np.nanmean(recall, axis=1)),
        "macro_f1": _estimate(np.nanmean(f1, axis=1)),
        "classes": {
            name: {
                "count": int(labelled[0, k]),
                "precision": _estimate(precision[:, k]),
                "recall": _estimate(recall[:, k]),
                "f1": _estimate(f1[:, k]),
            }
            for k, name in enumerate(classes)
        },
        "confusion": {
            "rows": list(classes),
            "columns": list(columns),
            "counts": confusions[0].astype(int).tolist(),
        },
    }


def mean(values: ArrayLike, people: ArrayLike) -> Estimate:
    """The mean of the values that are not NaN."""
    values = np.asarray(values, float)
    return rate(np.nan_to_num(values), np.isfinite(values), people)


def rate(amounts: ArrayLike, exposures: ArrayLike, people: ArrayLike) -> Estimate:
    """The sum of the amounts over the sum of the exposures."""
    person = np.unique(people, return_inverse=True)[1]
    columns = [np.bincount(person, np.asarray(x, float)) for x in (amounts, exposures)]
    sums = np.array(columns, float).T
    return _estimate(_ratio(*_resample(sums[sums[:, 1] > 0]).T))


def calibration(confidences: ArrayLike, correct: ArrayLike) -> dict[str, Any]:
    """Accuracy in ten equal bins of confidence, and the expected calibration error."""
    confidences = np.asarray(confidences, float)
    bins = np.minimum((confidences * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    counts = np.bincount(bins)
    sure, right = (np.bincount(bins, np.asarray(x, float)) for x in (confidences, correct))
    return {
        "error": float(np.abs(sure - right).sum() / len(bins)) if len(bins) else None,
        "bins": [
            {"count": int(n), "confidence": float(s / n), "accuracy": float(r / n)}
            for n, s, r in zip(counts, sure, right, strict=True)
            if n
        ],
    }


def angle_error(estimates: ArrayLike, truth: ArrayLike) -> Floats:
    """The absolute difference in degrees, the short way round."""
    return np.abs((np.subtract(estimates, truth) + 180.0) % 360 - 180)


def id_switches(subjects: ArrayLike, face_ids: ArrayLike) -> int:
    """CLEAR MOT's identity switches, from sightings in time order; a missed one has the id -1."""
    import motmetrics  # It loads pandas, which nothing else needs.

    order = np.argsort(subjects, kind="stable")
    pairs = np.stack([subjects, face_ids], axis=1)[order]
    pairs = pairs[pairs[:, 1] >= 0]
    changed = np.diff(pairs, axis=0, prepend=-1).any(axis=1)  # A repeated pair cannot switch.
    accumulator = motmetrics.MOTAccumulator(auto_id=True)
    for subject, face_id in pairs[changed].tolist():
        accumulator.update([subject], [face_id], [[0.0]])
    return int((accumulator.mot_events.Type == "SWITCH").sum())


def _resample(sums: Floats) -> Floats:
    """Add up the people's sums: first as they are, then for each draw of them with replacement."""
    n, random = len(sums), np.random.default_rng(0)
    draws = (
        np.bincount(random.integers(n, size=n), minlength=n) for _ in range(RESAMPLES * (n > 1))
    )
    flat = sums.reshape(n, np.prod(sums.shape[1:]))
    return np.array([flat.sum(0), *(draw @ flat for draw in draws)]).reshape(-1, *sums.shape[1:])


def _estimate(values: Floats) -> Estimate:
    """Read a statistic of `_resample`'s totals."""
    if np.isnan(values[0]):
        return Estimate(value=None, low=None, high=None)
    low, high = (
        np.nanpercentile(values[1:], [2.5, 97.5]).tolist() if values[1:].size else [None] * 2
    )
    return Estimate(value=float(values[0]), low=low, high=high)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom > 0)
