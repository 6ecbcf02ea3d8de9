"""Putting the graph's two outputs together again, for displays."""

import time
from collections.abc import Iterable
from typing import Any

from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from fer_ros.msg import EmotionArray
from fer_ros.nodes.base.messages import emotion_from_ros
from fer_ros.results import UNKNOWN, Emotion, Face, Head, join

_FRESH = 1.5


class Latest:
    """The newest message of a topic, while it is fresh. Nothing is received until it is wanted."""

    def __init__(self, node: Node, kind: type, topic: str, wanted: bool = True) -> None:
        self._node, self._kind, self._topic = node, kind, topic
        self._subscription = self._message = None
        self._arrival = 0.0
        self.want(wanted)

    def want(self, wanted: bool) -> None:
        """Subscribe or unsubscribe."""
        if wanted and not self._subscription:
            self._subscription = self._node.create_subscription(
                self._kind, self._topic, self._keep, qos_profile_sensor_data
            )
        elif self._subscription and not wanted:
            self._node.destroy_subscription(self._subscription)
            self._subscription = self._message = None

    def get(self) -> Any:
        """The message, or None."""
        return self._message if time.monotonic() - self._arrival < _FRESH else None

    def _keep(self, message: Any) -> None:
        self._message, self._arrival = message, time.monotonic()


def describe(heads: Iterable[Head], emotions: EmotionArray | None) -> tuple[Face, ...]:
    """Each head with its emotion, which is `unknown` until the classifier has seen it."""
    known = {e.face_id: emotion_from_ros(e) for e in (emotions.emotions if emotions else ())}
    return tuple(
        join(head, known.get(head.face_id) or Emotion(head.face_id, head.name, UNKNOWN, 0, {}, 0))
        for head in heads
    )
