"""The report's figures of scores, sized for a column of a paper."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from fer_ros.evaluation.scoring import Sightings
from fer_ros.evaluation.summary import AXES
from fer_ros.results import Floats

Part = Mapping[str, Any]

STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.hashsalt": "fer_ros",
    "text.parse_math": False,  # A dollar sign in a name is only that.
}
COLOURS = ("#0072b2", "#d55e00", "#009e73")
GUIDE: dict[str, Any] = {"color": "0.6", "linewidth": 0.7, "linestyle": "--", "zorder": 0}
COLUMN, PAGE = 3.4, 7.0
"""Widths in inches."""
_MOST_POINTS = 20_000
_FEW = 5


def confusion(part: Part) -> Figure:
    """Each label's answers, as counts on a scale of their share."""
    counts = np.array(part["counts"])
    rows = [name for name, row in zip(part["rows"], counts, strict=True) if row.any()]
    counts = counts[counts.any(axis=1)]
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure = Figure((max(5.0, 0.45 * counts.shape[1]), 0.9 + 0.38 * len(rows)))
    axes = figure.add_subplot(xlabel="Answer", ylabel="Label", frame_on=False)
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=1)
    for row, column in np.argwhere(counts):
        share = shares[row, column]
        text: dict[str, Any] = {"ha": "center", "color": "white" if share > 0.55 else "black"}
        axes.text(column + 0.5, row + 0.5, f"{share:.0%}", **text)
        axes.text(column + 0.5, row + 0.8, f"{counts[row, column]}", size=6, **text)
    columns = part["columns"]
    axes.set_xticks(
        np.arange(len(columns)) + 0.5, columns, rotation=30, ha="right", rotation_mode="anchor"
    )
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.tick_params(length=0)
    axes.invert_yaxis()
    return figure


def calibration(part: Part) -> Figure:
    """Accuracy against confidence, with the number of answers in each bin."""
    figure = Figure((COLUMN, 2.6))
    axes = figure.add_subplot(
        xlabel="Confidence", ylabel="Accuracy", xlim=(0, 1.03), ylim=(-0.03, 1.1)
    )
    axes.plot([0, 1], [0, 1], **GUIDE)
    confidence, accuracy, counts = _columns(part["bins"], "confidence", "accuracy", "count")
    _curve(axes, confidence, accuracy, counts, COLOURS[0])
    _write_counts(axes, confidence, counts)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return figure


def accuracy_by_yaw(bins: Sequence[Part]) -> Figure:
    """Accuracy frame by frame, against yaw."""
    figure = Figure((COLUMN, 2.6))
    axes = figure.add_subplot(ylabel="Accuracy frame by frame", ylim=(-0.03, 1.1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _against_yaw(axes, bins, COLOURS[0])
    _write_counts(axes, *_columns(bins, "yaw", "count"))
    return figure


def pose_by_yaw(part: Part) -> Figure:
    """Each axis's error, against labelled yaw."""
    figure = Figure((COLUMN, 2.6))
    axes = figure.add_subplot(ylabel="Mean absolute error (°)")
    for k, (axis, bins) in enumerate(part.items()):
        aside = 2 * k - (len(part) - 1)  # So that the intervals do not hide each other.
        shifted = [{**b, "yaw": b["yaw"] + aside} for b in bins]
        _against_yaw(axes, shifted, COLOURS[AXES.index(axis)], axis)
    axes.set_ylim(bottom=0)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def pose_scatter(sightings: Sightings) -> Figure:
    """Estimates against labels, for each labelled axis."""
    pairs = np.stack([sightings["true_angles"], sightings["angles"]])
    known = np.isfinite(pairs).all(axis=0)
    shown = np.flatnonzero(known.any(axis=0))
    figure = Figure((min(PAGE, 2.8 * len(shown)), 2.6))
    for axes, k in zip(figure.subplots(1, len(shown), squeeze=False)[0], shown, strict=True):
        points = pairs[:, known[:, k], k]
        points = points[:, :: 1 + points.shape[1] // _MOST_POINTS]
        axes.plot(*points, ".", color=COLOURS[k], markersize=2.5, alpha=0.35, rasterized=True)
        axes.axline((0, 0), slope=1, **GUIDE)
        limits = (points.min() - 5, points.max() + 5)
        axes.set(xlabel=f"Labelled {AXES[k]} (°)", ylabel=f"Estimated {AXES[k]} (°)")
        axes.set(xlim=limits, ylim=limits, aspect=1)
    return figure


def _against_yaw(axes: Axes, bins: Sequence[Part], colour: str, name: str = "") -> None:
    yaw, value, counts, low, high = _columns(bins, "yaw", "value", "count", "low", "high")
    _curve(axes, yaw, value, counts, colour, name)
    axes.vlines(yaw, low, high, color=colour, linewidth=0.8)
    reach = max(45, np.abs(yaw).max(initial=0)) + 8
    axes.set(xlabel="Yaw (°)", xlim=(-reach, reach))
    axes.xaxis.set_major_locator(MultipleLocator(15 if reach < 70 else 30))


def _curve(axes: Axes, x: Floats, y: Floats, counts: Floats, colour: str, name: str = "") -> None:
    """Join the points, but leave hollow and apart those that rest on very few samples."""
    few = counts < _FEW
    axes.plot(x[~few], y[~few], "o-", color=colour, markersize=3.5, linewidth=1, label=name)
    axes.plot(x[few], y[few], "o", color=colour, markersize=3.5, markerfacecolor="white")


def _write_counts(axes: Axes, x: Floats, counts: Floats) -> None:
    for place, count in zip(x, counts, strict=True):
        text = f"{count:.0f}" if count < 1000 else f"{count / 1000:.0f}k"
        axes.text(place, 1.05, text, size=6, ha="center")


def _columns(bins: Sequence[Part], *keys: str) -> Floats:
    return np.array([[b[key] for b in bins] for key in keys], float)
