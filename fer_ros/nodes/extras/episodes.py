"""Publishing events so that every episode that starts also ends, even if the classifier is killed.

Each run of the classifier announces the prefix of its episode ids. A keeper in another process
follows the events, and ends those of any earlier run.
"""

import itertools
import time
from collections.abc import Iterable

from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header, String

from fer_ros.msg import EmotionEvent
from fer_ros.nodes.base.ids import unique_prefix
from fer_ros.nodes.base.messages import event_to_ros
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.graph import CLASSIFIER_RUN, EVENTS
from fer_ros.results import Event

_DEPTH = 600
"""An end and a start for as many faces as can be tracked."""
_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class EventPublisher:
    """The classifier's side."""

    def __init__(self, node: BaseNode) -> None:
        prefix = unique_prefix()
        self._ids = (f"{prefix}{number}" for number in itertools.count(1))
        self._open: dict[str, str] = {}
        self._events = node.publisher(EmotionEvent, EVENTS, _DEPTH)
        node.create_publisher(String, CLASSIFIER_RUN, _LATCHED).publish(String(data=prefix))

    def publish(self, events: Iterable[Event], header: Header) -> None:
        """Send each event, with the id that pairs a start with its end."""
        for event in events:
            if event.started:
                episode = self._open[event.face_id] = next(self._ids)
            else:
                episode = self._open.pop(event.face_id)
            self._events.publish(event_to_ros(event, header, episode))

    def flush(self) -> None:
        """Give subscribers a moment to receive the last events."""
        self._events.wait_for_all_acked(Duration(seconds=0.3))


class EpisodeKeeper:
    """The other process's side."""

    def __init__(self, node: BaseNode) -> None:
        self._open: dict[str, tuple[EmotionEvent, float]] = {}
        self._events = node.publisher(EmotionEvent, EVENTS, _DEPTH)
        node.subscribe(EmotionEvent, EVENTS, self._follow, _DEPTH)
        node.create_subscription(String, CLASSIFIER_RUN, self._end_earlier_runs, _LATCHED)

    def _follow(self, event: EmotionEvent) -> None:
        if event.started:
            self._open[event.episode_id] = event, time.monotonic()
        else:
            self._open.pop(event.episode_id, None)

    def _end_earlier_runs(self, prefix: String) -> None:
        for episode in [key for key in self._open if not key.startswith(prefix.data)]:
            event, seen = self._open.pop(episode)
            event.started, event.reason = False, "stopped"
            event.duration += time.monotonic() - seen
            self._events.publish(event)
