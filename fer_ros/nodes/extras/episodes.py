"""Publishing events so that every episode that starts also ends, even if the classifier is killed.

The classifier keeps its open episodes on a latched topic. A keeper in another process reads that,
and ends them when a new run of the classifier takes over.
"""

import itertools
import time
from collections.abc import Sequence

from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header

from fer_ros.msg import EmotionEvent, OpenEpisodes
from fer_ros.nodes.base.ids import unique_prefix
from fer_ros.nodes.base.messages import event_to_ros
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.graph import EVENTS, OPEN_EPISODES
from fer_ros.results import Event

_DEPTH = 600
"""An end and a start for as many faces as can be tracked."""
_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class EventPublisher:
    """The classifier's side."""

    def __init__(self, node: BaseNode) -> None:
        self._run = unique_prefix()
        self._ids = (f"{self._run}{number}" for number in itertools.count(1))
        self._starts: dict[str, EmotionEvent] = {}
        self._events = node.publisher(EmotionEvent, EVENTS, _DEPTH)
        self._open = node.create_publisher(OpenEpisodes, OPEN_EPISODES, _LATCHED)
        self._open.publish(OpenEpisodes(run=self._run))

    def publish(self, events: Sequence[Event], header: Header) -> None:
        """Send each event, with the id that pairs a start with its end."""
        for event in events:
            if event.started:
                message = self._starts[event.face_id] = event_to_ros(event, header, next(self._ids))
            else:
                message = event_to_ros(event, header, self._starts.pop(event.face_id).episode_id)
            self._events.publish(message)
        if events:
            self._open.publish(OpenEpisodes(run=self._run, starts=list(self._starts.values())))

    def flush(self) -> None:
        """Give subscribers a moment to receive the last events."""
        self._events.wait_for_all_acked(Duration(seconds=0.3))


class EpisodeKeeper:
    """The other process's side. It knows an episode only by its start, and by the time since."""

    def __init__(self, node: BaseNode) -> None:
        self._run = ""
        self._starts: dict[str, tuple[EmotionEvent, float]] = {}
        self._events = node.publisher(EmotionEvent, EVENTS, _DEPTH)
        node.create_subscription(OpenEpisodes, OPEN_EPISODES, self._follow, _LATCHED)

    def _follow(self, episodes: OpenEpisodes) -> None:
        now = time.monotonic()
        if episodes.run != self._run:
            for event, seen in self._starts.values():
                event.started, event.reason = False, "stopped"
                event.duration += now - seen
                self._events.publish(event)
        self._run = episodes.run
        self._starts = {
            start.episode_id: self._starts.get(start.episode_id, (start, now))
            for start in episodes.starts
        }
