"""Receiving images from any camera: finding its transport and reliability, and decoding lazily."""

import logging
import re
from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import SubscriptionEventCallbacks
from rosbags.typesys import Stores, get_typestore
from sensor_msgs.msg import CompressedImage, Image

from fer_ros.errors import InputError
from fer_ros.nodes.base.node import BACKLOG, BaseNode
from fer_ros.nodes.graph import IMAGE
from fer_ros.recordings import messages

KINDS = {messages.IMAGE: Image, messages.COMPRESSED_IMAGE: CompressedImage}
_TYPES = get_typestore(Stores.ROS2_JAZZY)
_MOST_WARNINGS = 20

log = logging.getLogger(__name__)


class ImageFeed:
    """Calls back with each image message, whose pixels are still in the received buffer.

    A callback that raises `InputError` skips its frame, with one warning for each kind of fault.
    """

    def __init__(self, node: BaseNode, callback: Callable[[Any], None], warn: bool) -> None:
        self._node, self._callback, self._warn = node, callback, warn
        self._base = node.resolve_topic_name(IMAGE)
        self._faults: set[str] = set()
        self._subscription = None
        self.skipped = 0
        self.topic, self.kind, self.reliable = self._choose()
        self.follow()

    def follow(self) -> None:
        """Subscribe in the way that suits the present publishers."""
        if self._subscription:
            choice = self._choose()
            if choice == (self.topic, self.kind, self.reliable) or not self._offers(choice[0]):
                return
            self._node.destroy_subscription(self._subscription)
            self.topic, self.kind, self.reliable = choice
        policy = ReliabilityPolicy.RELIABLE if self.reliable else ReliabilityPolicy.BEST_EFFORT
        qos = QoSProfile(depth=BACKLOG, reliability=policy)
        # rclpy would warn of a mismatch that is about to be mended.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscription = self._node.subscribe_input(
            KINDS[self.kind], self.topic, self._receive, qos, raw=True, event_callbacks=quiet
        )

    def _choose(self) -> tuple[str, str, bool]:
        """The topic, its type, and whether all who publish it do so reliably.

        Reliable delivery repairs large frames, but gets nothing from a best-effort publisher.
        """
        topic, transport = self._base, self._node.settings.image_transport
        compressed = f"{topic.removesuffix('/compressed')}/compressed"
        if transport == "auto" and not self._offers(topic) and self._offers(compressed):
            topic = compressed
        if transport == "compressed" and not self._is_compressed(topic):
            topic = compressed
        kind = messages.COMPRESSED_IMAGE if self._is_compressed(topic) else messages.IMAGE
        policies = {offer.qos_profile.reliability for offer in self._offers(topic)}
        return topic, kind, ReliabilityPolicy.BEST_EFFORT not in policies

    def _is_compressed(self, topic: str) -> bool:
        kinds = {offer.topic_type for offer in self._offers(topic)}
        return messages.COMPRESSED_IMAGE in kinds or topic.endswith("/compressed")

    def _offers(self, topic: str) -> list[Any]:
        offers = self._node.get_publishers_info_by_topic(topic)
        return [offer for offer in offers if offer.topic_type in KINDS]

    def _receive(self, data: bytes) -> None:
        try:
            self._callback(self._parse(data))
        except InputError as error:
            self._node.health.dropped += 1
            self.skipped += 1
            fault = re.sub(r"\d+", "", str(error))
            if self._warn and fault not in self._faults and len(self._faults) < _MOST_WARNINGS:
                self._faults.add(fault)
                log.warning("skipping an image on %s, and any more like it: %s", self.topic, error)

    def _parse(self, data: bytes) -> Any:
        try:
            return _TYPES.deserialize_cdr(data, self.kind)
        except Exception as error:  # The parser raises whatever the damage leads it into.
            raise InputError(f"the message is damaged ({type(error).__name__})") from None
