"""Which way the camera is turned in a fixed frame, from TF.

`tf2_ros` is not among the ROS wheels, and rotations are all that we need of it.
"""

import bisect
import logging
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header

from fer_ros.errors import InputError
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.extras.rep155 import installed
from fer_ros.recordings.messages import seconds
from fer_ros.results import Floats

_HISTORY = 500
_DEEPEST = 100
_PATIENCE = 60
"""Frames for which TF may be incomplete before the warning."""

log = logging.getLogger(__name__)


@dataclass
class _Link:
    """A frame's recent rotations in its parent, as (time, x, y, z, w)."""

    parent: str
    samples: deque[tuple[float, ...]] = field(default_factory=lambda: deque(maxlen=_HISTORY))

    def add(self, sample: tuple[float, ...]) -> None:
        if self.samples and sample[0] < self.samples[-1][0] - 1:  # A bag has looped.
            self.samples.clear()
        if self.samples and sample[0] <= self.samples[-1][0]:
            self.samples.pop()
        self.samples.append(sample)

    def at(self, time: float) -> Floats:
        """The rotation matrix between the nearest samples, or at the nearest end."""
        index = bisect.bisect(self.samples, (time,)) if time else len(self.samples)
        before = np.array(self.samples[max(index - 1, 0)])
        after = np.array(self.samples[min(index, len(self.samples) - 1)])
        share = (time - before[0]) / (after[0] - before[0]) if after[0] > before[0] else 0.0
        sign = np.copysign(1, before[1:] @ after[1:])  # q and -q are the same rotation.
        blend = (1 - share) * before[1:] + share * sign * after[1:]
        x, y, z, w = blend / np.linalg.norm(blend)
        cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        return np.eye(3) + 2 * w * cross + 2 * cross @ cross


class RotationTree:
    """The rotations of a TF tree."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, child: str, parent: str, time: float, turn: tuple[float, ...]) -> None:
        """Note a child's (x, y, z, w) in its parent. Like TF, pass over one that is no rotation."""
        if abs(sum(value * value for value in turn) - 1) < 0.02:
            if child not in self._links or self._links[child].parent != parent:
                self._links[child] = _Link(parent)
            self._links[child].add((time, *turn))

    def between(self, frame: str, fixed: str, time: float) -> Floats | None:
        """The rotation from `frame` to `fixed`, or None if they are not connected."""
        (root, turn), (fixed_root, fixed_turn) = self._rise(frame, time), self._rise(fixed, time)
        return fixed_turn.T @ turn if root == fixed_root else None

    def _rise(self, frame: str, time: float) -> tuple[str, Floats]:
        turn = np.eye(3)
        for _ in range(_DEEPEST):  # A faulty tree may hold a loop.
            if not (link := self._links.get(frame)):
                break
            frame, turn = link.parent, link.at(time) @ turn
        return frame, turn


class CameraOrientation:
    """Listens to TF, and never waits for it: a late transform is stood in for by the newest."""

    def __init__(self, node: BaseNode, fixed_frame: str) -> None:
        if not (tf2 := installed("tf2_msgs")):
            raise InputError("parameter 'fixed_frame' needs the ROS package tf2_msgs")
        self._fixed, self._tree, self._misses = fixed_frame.lstrip("/"), RotationTree(), 0
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.subscribe(tf2.TFMessage, "/tf", self._keep, 100)
        node.subscribe(tf2.TFMessage, "/tf_static", self._keep, latched)

    def at(self, header: Header) -> Floats | None:
        """The rotation from an image's frame to the fixed one."""
        turn = self._tree.between(header.frame_id.lstrip("/"), self._fixed, seconds(header.stamp))
        if turn is not None and self._misses >= _PATIENCE:
            log.info("TF leads to the fixed_frame now")
        self._misses = self._misses + 1 if turn is None else 0
        if self._misses == _PATIENCE:
            log.warning(
                "TF does not lead from %r to the fixed_frame %r; taking the camera as still",
                header.frame_id,
                self._fixed,
            )
        return turn

    def _keep(self, message: Any) -> None:
        for item in message.transforms:
            child, turn = item.child_frame_id.lstrip("/"), item.transform.rotation
            if not child.startswith(("face_", "gaze_")):  # Ours, and ever new.
                parent, time = item.header.frame_id.lstrip("/"), seconds(item.header.stamp)
                self._tree.add(child, parent, time, (turn.x, turn.y, turn.z, turn.w))
