"""The classifier node: `avatars` to `emotions` and `emotion_events`."""

import time

from std_msgs.msg import Empty

from fer_ros.expression.classifier import Classifier
from fer_ros.msg import AvatarArray, EmotionArray
from fer_ros.nodes.base.messages import avatar_from_ros, emotion_to_ros
from fer_ros.nodes.base.node import SILENCE, BaseNode
from fer_ros.nodes.extras import rep155
from fer_ros.nodes.extras.episodes import EventPublisher
from fer_ros.nodes.graph import AVATARS, EMOTIONS, PEOPLE_CHANGED

_REDISCOVERY = 4.0
"""Seconds that subscribers may take to find a node that has replaced a killed one."""


class ClassifierNode(BaseNode):
    """Ends open episodes when its input falls silent, and when it stops."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.stage = Classifier(self.settings)
        self.health.facts["model"] = self.stage.model.digest
        self._emotions = self.publisher(EmotionArray, EMOTIONS)
        self._events = EventPublisher(self)
        self._expressions = rep155.expression_publisher(self)
        self._last = AvatarArray()
        self._born = time.monotonic()
        self._joined_late: bool | None = None

    def connect(self) -> None:
        self.subscribe(Empty, PEOPLE_CHANGED, lambda _: self.stage.people.refresh(), 1)
        self.subscribe_input(AvatarArray, AVATARS, self._answer)

    def watch(self) -> None:
        if self._last.avatars and self.health.silence > SILENCE:
            self._classify(AvatarArray(header=self._last.header, time=self._last.time))

    def close(self) -> None:
        self._events.publish(self.stage.reset(), self._last.header)
        self._events.flush()
        super().close()

    def _answer(self, avatars: AvatarArray) -> None:
        age = time.monotonic() - self._born
        if self._joined_late is None:
            self._joined_late = avatars.time > age
        if age > _REDISCOVERY or not self._joined_late:  # Else a start might go unheard.
            self._emotions.publish(self._classify(avatars))

    def _classify(self, message: AvatarArray) -> EmotionArray:
        if message.time < self._last.time:  # The tracker was restarted, and its time with it.
            self._events.publish(self.stage.reset(), self._last.header)
        self._last = message
        avatars = tuple(map(avatar_from_ros, message.avatars))
        emotions, events = self.stage.process(message.time, avatars)
        self._events.publish(events, message.header)
        answer = EmotionArray(header=message.header, emotions=list(map(emotion_to_ros, emotions)))
        if self._expressions:
            self._expressions.publish(answer)
        return answer
