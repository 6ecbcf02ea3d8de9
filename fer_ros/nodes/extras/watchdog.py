"""Telling the user why images do not arrive."""

import logging
import time

from fer_ros.nodes.base.feed import KINDS, ImageFeed
from fer_ros.nodes.base.node import SILENCE, BaseNode
from fer_ros.nodes.base.session import stages_ready
from fer_ros.nodes.base.transport import PROFILE, VARIABLE
from fer_ros.nodes.graph import ANNOTATED

_LOSS_PERIOD = 3.0
_HEAVY_LOSS = 0.3
_BUSY = 0.6
_LOSS_CURE = (
    "make the camera publish reliably, use its compressed topic, allow larger sockets "
    f"(sysctl net.core.rmem_max=16777216), or start it with {VARIABLE}={PROFILE}"
)
_LINK_CURE = "the network or this machine is too slow: use the compressed topic, or a lower rate"
_LOAD_CURE = "lower the camera's rate or size, or `max_faces`"

log = logging.getLogger(__name__)


class FeedWatchdog:
    """Warns once for each spell of silence, and once for each cause of heavy loss."""

    def __init__(self, node: BaseNode, feed: ImageFeed) -> None:
        self._node, self._feed = node, feed
        self.silent = False
        self._counts = self._count()
        self._warned: set[str] = set()
        self._loss = ""

    def check(self) -> None:
        """Look at the feed, and put what is wrong into the node's diagnostics."""
        health = self._node.health
        if not health.handled and self._camera_is_waiting():
            health.last_input = time.monotonic()
        was_silent, self.silent = self.silent, health.silence > SILENCE
        if self.silent and not was_silent:
            log.warning("%s", self._describe_silence())
        elif was_silent and not self.silent:
            log.info("images arrive on %s", self._feed.topic)
        if time.monotonic() - self._counts[0] > _LOSS_PERIOD:
            self._check_loss()
        health.fault = f"no images on {self._feed.topic}" if self.silent else self._loss

    def _camera_is_waiting(self) -> bool:
        node = self._node
        ours = ("camera", node.get_namespace()) in node.get_node_names_and_namespaces()
        return ours and not stages_ready(node)

    def _describe_silence(self) -> str:
        node, topic = self._node, self._feed.topic
        existing = [
            name
            for name, kinds in node.get_topic_names_and_types()
            if KINDS.keys() & kinds
            and node.count_publishers(name)
            and not name.startswith(("/humans/", node.resolve_topic_name(ANNOTATED)))
        ]
        text = (
            f"no images on {topic} for {SILENCE:g} s; "
            f"the image topics that exist are: {', '.join(existing) or 'none'}"
        )
        if topic in existing and not self._feed.reliable:
            text += f". If it is sending, its best-effort frames are lost: {_LOSS_CURE}"
        return text

    def _count(self) -> tuple[float, int, int, float]:
        health = self._node.health
        return time.monotonic(), health.handled, health.dropped - self._feed.skipped, health.busy

    def _check_loss(self) -> None:
        before, self._counts = self._counts, self._count()
        seconds, handled, lost, busy = (b - a for a, b in zip(before, self._counts, strict=True))
        self._loss = ""
        if lost > max(_HEAVY_LOSS * (lost + handled), 10):
            overloaded = busy > _BUSY * seconds
            cause = "dropped, as the tracker cannot keep up" if overloaded else "lost on the way"
            self._loss = f"{lost / (lost + handled):.0%} of the images are {cause}"
            if cause not in self._warned:
                self._warned.add(cause)
                transport = _LINK_CURE if self._feed.reliable else _LOSS_CURE
                cure = _LOAD_CURE if overloaded else transport
                log.warning("%s: %s; %s", self._feed.topic, self._loss, cure)
