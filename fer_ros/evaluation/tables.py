"""A summary's figures, laid out as tables."""

from collections.abc import Mapping
from typing import Any

from fer_ros.evaluation.summary import CLOSE_DEG, NEAR_FRONTAL
from fer_ros.evaluation.table import Table

Part = Mapping[str, Any]
_MEASURES = ("Measure", "Value [95% interval]")


def tables(summary: Part) -> dict[str, Table]:
    """The tables that the summary has data for, by name."""
    expression, pose, live = summary["expression"], summary["pose"], summary.get("live")
    found = {
        "expression": expression and _expression(expression),
        "classes": expression and _classes(expression),
        "confusion": expression and _confusion(expression["confusion"]),
        "groups": expression and expression["by_group"] and _groups(expression["by_group"]),
        "pose": pose and _pose(pose),
        "tracking": _tracking(summary["tracking"]),
        "delivery": live and _delivery(live),
        "latency": live and _latency(live["latency_ms"]),
    }
    return {name: table for name, table in found.items() if table}


def figure(estimate: Part, unit: str = "%") -> str:
    """`71.2% [66.0, 75.9]`, or a dash where there is no data."""
    if estimate["value"] is None:
        return "–"
    scale = 100 if unit == "%" else 1
    text = f"{scale * estimate['value']:.1f}{unit}"
    if estimate["low"] is None:
        return text
    return f"{text} [{scale * estimate['low']:.1f}, {scale * estimate['high']:.1f}]"


def _expression(part: Part) -> Table:
    error = part["calibration"]["error"]
    rows = [
        ("Labels scored", f"{part['count']:,}"),
        ("Accuracy", figure(part["accuracy"])),
        ("Unweighted recall", figure(part["unweighted_recall"])),
        ("Macro F1", figure(part["macro_f1"])),
        ("Accuracy frame by frame", figure(part["frame_accuracy"])),
        ("Calibration error", "–" if error is None else f"{error:.3f}"),
    ]
    caption = (
        "The answer for a clip or span is the class with the highest mean probability over its "
        "frames, as they were streamed. A face that was missed or left unknown counts as wrong."
    )
    return Table("Expression", _MEASURES, rows, caption)


def _classes(part: Part) -> Table:
    rows = [
        (name, f"{c['count']:,}", figure(c["precision"]), figure(c["recall"]), figure(c["f1"]))
        for name, c in part["classes"].items()
        if c["count"]
    ]
    header = ("Class", "n", "Precision", "Recall", "F1")
    return Table(
        "Each class", header, rows, "Unweighted recall and macro F1 are these rows' means."
    )


def _confusion(part: Part) -> Table:
    pairs = zip(part["rows"], part["counts"], strict=True)
    rows = [(name, *map(str, counts)) for name, counts in pairs if any(counts)]
    return Table(
        "Confusion: labels down, answers across", ("", *(c[:6] for c in part["columns"])), rows
    )


def _groups(part: Part) -> Table:
    rows = [
        (f"{column}: {value or '(empty)'}", f"{group['count']:,}", figure(group))
        for column, groups in part.items()
        for value, group in groups.items()
    ]
    caption = "Groups are the values of the label file's other columns."
    return Table("Accuracy by group", ("Group", "n", "Accuracy"), rows, caption)


def _pose(part: Part) -> Table:
    ranges = {"All labelled poses": part["all"]}
    if part["near_frontal"] and part["near_frontal"]["count"] < part["all"]["count"]:
        ranges["Yaw ±{:g}°, pitch ±{:g}°".format(*NEAR_FRONTAL)] = part["near_frontal"]
    scores = ranges.values()
    rows = [
        ("Poses", *(f"{s['count']:,}" for s in scores)),
        ("Found", *(figure(s["found"]) for s in scores)),
        *(
            (f"{axis.capitalize()} error", *(figure(s["error_deg"][axis], "°") for s in scores))
            for axis in part["all"]["error_deg"]
        ),
        (f"Within {CLOSE_DEG:g}°", *(figure(s["close"]) for s in scores)),
    ]
    caption = (
        "Errors are mean absolute errors over the faces that were found. The last row needs every "
        "labelled axis to be that close, and counts a missed face as a failure."
    )
    return Table("Head pose", ("Measure", *ranges), rows, caption)


def _tracking(part: Part) -> Table:
    rows = [
        ("Frames left unknown", figure(part["unknown"])),
        ("Label flips a minute", figure(part["flips_per_minute"], "")),
    ]
    if part["coverage"]:
        rows[:0] = [
            ("Coverage", figure(part["coverage"])),
            ("Id switches", f"{part['id_switches']:,}"),
            ("Faces with no label", f"{part['unlabelled_faces']:,}"),
        ]
    caption = (
        "Coverage is the share of labelled frames in which the person was reported. A face with no "
        "label is a phantom or a bystander in such a frame. A flip is a face's change of class."
    )
    return Table("Tracking and stability", _MEASURES, rows, caption)


def _delivery(part: Part) -> Table:
    rows = [(f"Frames {word}", f"{part[word]:,}") for word in ("sent", "answered", "dropped")]
    if same := part.get("agreement"):
        rows += [
            ("Offline faces also found live", f"{same['faces']:.1%}"),
            ("Same label as offline", f"{same['labels']:.1%}"),
            *((f"Mean {a} difference", f"{d:.2f}°") for a, d in same["pose_deg"].items()),
        ]
    caption = "A frame is answered when it gets head poses. Faces in a dropped one count as missed."
    return Table("Live graph", ("Measure", "Value"), rows, caption)


def _latency(part: Part) -> Table:
    rows = [
        (node, f"{ms['count']:,}", *(f"{ms[key]:.1f}" for key in ("p50", "p95", "p99", "max")))
        for node, ms in part.items()
    ]
    caption = "From the sending of a node's input to the sending of its output, waiting included."
    return Table("Latency in ms", ("Node", "n", "Median", "95%", "99%", "Most"), rows, caption)
