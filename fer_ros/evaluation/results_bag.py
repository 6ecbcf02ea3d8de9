"""Reading a bag of the live graph's results."""

import bisect
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fer_ros.errors import InputError
from fer_ros.evaluation.trace import Entry, Trace
from fer_ros.recordings.bag import Bag
from fer_ros.recordings.bag_writer import PROVENANCE_TOPIC
from fer_ros.recordings.messages import COMPRESSED_IMAGE, IMAGE, seconds
from fer_ros.results import EXPRESSIONS, Box, Floats

HEAD_POSES = "fer_ros/msg/HeadPoseArray"
_STEPS = {
    "face_detector": ("camera_info", "detections"),
    "head_tracker": ("camera_info", "head_poses"),
    "registration": ("faces", "avatars"),
    "classifier": ("avatars", "emotions"),
    "camera to emotion": ("camera_info", "emotions"),
}
"""What is timed: from a message on the first topic to the one about that frame on the second."""


def results_topic(bag: Bag, topic: str | None = None) -> str | None:
    """The head poses to score: those on `topic`, or a bag's only ones if it has no images."""
    poses = [name for name, about in bag.topics.items() if about.type == HEAD_POSES]
    if topic:
        return next((name for name in poses if name.strip("/") == topic.strip("/")), None)
    if not poses or any(about.type in (IMAGE, COMPRESSED_IMAGE) for about in bag.topics.values()):
        return None
    if len(poses) > 1:
        raise InputError(f"{bag.path} has several graphs; choose with --topic: {', '.join(poses)}")
    return poses[0]


class ResultsBag:
    """One graph's results. Its frames are those sent, if `camera_info` says, or else answered."""

    def __init__(self, bag: Bag, topic: str) -> None:
        self.bag, self._namespace = bag, topic.rpartition("/")[0]
        about = bag.first(PROVENANCE_TOPIC)
        self.provenance: dict[str, Any] = json.loads(about.data) if about else {}
        labels = (e.labels for _, message in self._messages("emotions") for e in message.emotions)
        self.classes: tuple[str, ...] = tuple(next(filter(None, labels), EXPRESSIONS))
        self._knows_sent = f"{self._namespace}/camera_info" in bag.topics
        frames = self._messages("camera_info" if self._knows_sent else "head_poses")
        self.stamps: list[float] = []
        self._by_stamp: dict[float, list[tuple[float, int]]] = defaultdict(list)
        for place, (time, message) in enumerate(frames):
            self._by_stamp[stamp := _stamp(message)].append((time, place))
            self.stamps.append(stamp)

    def trace(self) -> Trace:
        """Each frame's heads, with the emotions that were current at that frame."""
        return Trace.collect(self._frames(), self.classes)

    def delivery(self) -> dict[str, Any] | None:
        """Frames sent, answered and dropped, and latencies in ms; None if the bag cannot tell."""
        if not self._knows_sent:
            return None
        times = {name: self._times(name) for step in _STEPS.values() for name in step}
        answered = int(np.isfinite(times["head_poses"]).sum())
        delays = {node: 1000 * (times[b] - times[a]) for node, (a, b) in _STEPS.items()}
        return {
            "sent": len(self.stamps),
            "answered": answered,
            "dropped": len(self.stamps) - answered,
            "latency_ms": {
                node: _percentiles(ms[np.isfinite(ms)])
                for node, ms in delays.items()
                if np.isfinite(ms).any()
            },
        }

    def _messages(self, name: str) -> Iterator[tuple[float, Any]]:
        for record in self.bag.records([f"{self._namespace}/{name}"]):
            yield record.time / 1e9, self.bag.decode(record)

    def _placed(self, name: str) -> Iterator[tuple[int, float, Any]]:
        """Each message's frame: where stamps repeat, the last one sent before the message."""
        for time, message in self._messages(name):
            if sent := self._by_stamp.get(_stamp(message)):
                yield sent[max(0, bisect.bisect(sent, (time, math.inf)) - 1)][1], time, message

    def _times(self, name: str) -> Floats:
        times = np.full(len(self.stamps), np.nan)
        for place, time, _ in self._placed(name):
            times[place] = time
        return times

    def _frames(self) -> Iterator[tuple[int, float, Sequence[Entry]]]:
        poses = _current(self._placed("head_poses"), len(self.stamps))
        emotions = _current(self._placed("emotions"), len(self.stamps))
        for place, ((fresh, heads), (_, shown)) in enumerate(zip(poses, emotions, strict=True)):
            known = {
                e.face_id: dict(zip(e.labels, e.probabilities, strict=False))
                for e in (shown.emotions if shown else ())
            }
            faces = (
                [_face(head, known.get(head.face_id, {})) for head in heads.poses] if fresh else []
            )
            yield place, self.stamps[place], faces


def _stamp(message: Any) -> float:
    """Where only timing matters, the recorder keeps a message's header and drops its pictures."""
    return seconds(getattr(message, "header", message).stamp)


def _current(placed: Iterator[tuple[int, float, Any]], count: int) -> Iterator[tuple[bool, Any]]:
    """For each frame, whether it has a message of its own, and the newest message up to it."""
    newest, coming = None, next(placed, None)
    for place in range(count):
        fresh = False
        while coming and coming[0] <= place:
            fresh, newest, coming = coming[0] == place, coming[2], next(placed, None)
        yield fresh, newest


def _face(head: Any, probabilities: dict[str, float]) -> Entry:
    roi = head.roi
    box = Box(roi.x_offset, roi.y_offset, roi.width, roi.height)
    return Entry(head.face_id, box, head.yaw_deg, head.pitch_deg, head.roll_deg, probabilities)


def _percentiles(values: Floats) -> dict[str, float]:
    figures = np.percentile(values, [50, 95, 99, 100]).tolist()
    return {"count": len(values), **dict(zip(("p50", "p95", "p99", "max"), figures, strict=True))}
