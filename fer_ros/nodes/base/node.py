"""What all our nodes share: settings, logging, quality of service, diagnostics."""

import gc
import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher
from rclpy.qos import QoSPolicyKind, QoSProfile
from rclpy.qos_overriding_options import QoSOverridingOptions
from rclpy.subscription import Subscription

from fer_ros.errors import InputError
from fer_ros.nodes.base.declaration import declare
from fer_ros.nodes.base.health import Health
from fer_ros.nodes.base.session import Delivery, with_delivery
from fer_ros.nodes.graph import NAMESPACE
from fer_ros.nodes.settings import checked_settings

SILENCE = 2.5
"""Seconds without input after which results are stale."""
BACKLOG = 3
"""Inputs that may wait for a stage. Under load the oldest is dropped, so delay stays bounded."""
_WATCH_PERIOD = 0.25
_PEER_PATIENCE = 8.0

log = logging.getLogger(__name__)


class BaseNode(Node):
    """A node creates its publishers when built, and subscribes in `start`, once it is warm."""

    sends_megabytes = 0
    """Room for the images that it publishes."""
    reads_images = False
    stage: Any = None

    def __init__(self, name: str) -> None:
        super().__init__(name, namespace=NAMESPACE)
        logging.getLogger("fer_ros").addHandler(_ToRos(self))
        logging.getLogger("fer_ros").setLevel(logging.INFO)
        self.overrides = {key: given.value for key, given in self._parameter_overrides.items()}
        self.settings = checked_settings(name, self.overrides)
        declare(self, self.settings)
        self.add_on_set_parameters_callback(self._change_settings)
        self.health = Health()
        self._diagnostics = self.publisher(DiagnosticArray, "/diagnostics")
        # Watchdogs must run on while simulated time stands still.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(_WATCH_PERIOD, self.watch, clock=steady)
        self.create_timer(1.0, self._diagnose, clock=steady)

    def start(self, peers: set[str]) -> None:
        """Warm the stage up and find the graph's other nodes, and only then take input.

        DDS delivers nothing between two processes before they have found each other, so without
        that wait the answers to a recording's first frames could be lost.
        """
        if self.stage:
            notice = threading.Timer(
                4.0, log.info, ["compiling kernels; later starts take a few seconds"]
            )
            notice.start()
            self.stage.warm_up()
            notice.cancel()
        gc.freeze()  # A full collection would walk all of Numba, and cost a frame or two.
        wanted = {(peer, self.get_namespace()) for peer in peers}
        deadline = time.monotonic() + _PEER_PATIENCE
        while wanted - set(self.get_node_names_and_namespaces()) and time.monotonic() < deadline:
            time.sleep(0.02)
        self.health.last_input = time.monotonic()
        self.connect()

    def connect(self) -> None:
        """Subscribe to the inputs."""

    def watch(self) -> None:
        """Check on things that send no message, four times a second."""

    def done(self) -> bool:
        """Whether the node's work is over."""
        return False

    def close(self) -> None:
        """Say any last words, and leave the graph."""
        self.destroy_node()

    def publisher(self, kind: type, topic: str, qos: QoSProfile | int = 10) -> Publisher:
        """Publish reliably, unless `qos_overrides` say otherwise."""
        options = self._overriding(topic, "publisher")
        return self.create_publisher(kind, topic, qos, qos_overriding_options=options)

    def subscribe(
        self, kind: type, topic: str, callback: Callable, qos: QoSProfile | int, **options: Any
    ) -> Subscription:
        """Subscribe, heeding `qos_overrides`."""
        overriding = self._overriding(topic, "subscription")
        return self.create_subscription(
            kind, topic, callback, qos, qos_overriding_options=overriding, **options
        )

    def subscribe_input(
        self,
        kind: type,
        topic: str,
        callback: Callable[[Any], None],
        qos: QoSProfile | int = BACKLOG,
        **options: Any,
    ) -> Subscription:
        """Subscribe to the input whose handling the diagnostics describe."""

        def handle(message: Any, delivery: Delivery) -> None:
            with self.health.handling(delivery):
                callback(message)

        self.health.new_publisher()
        return self.subscribe(kind, topic, with_delivery(handle), qos, **options)

    def _overriding(self, topic: str, role: str) -> QoSOverridingOptions:
        """Declare only what is overridden: a declared default would pin later subscriptions."""
        prefix = f"qos_overrides.{self.resolve_topic_name(topic)}.{role}."
        return QoSOverridingOptions(
            [kind for kind in QoSPolicyKind if prefix + kind.name.lower() in self.overrides]
        )

    def _change_settings(self, changes: list[Parameter]) -> SetParametersResult:
        values = self.settings.model_dump()
        values |= {change.name: change.value for change in changes if change.name in values}
        try:
            self.settings = self.settings.checked(**values)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        if self.stage:
            self.stage.parameters = self.settings
        return SetParametersResult(successful=True)

    def _diagnose(self) -> None:
        report = DiagnosticArray(status=[self.health.report(self.get_fully_qualified_name())])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)


class _ToRos(logging.Handler):
    """Passes the stages' log on to the node's."""

    def __init__(self, node: Node) -> None:
        super().__init__()
        self._logger = node.get_logger()

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy ties a severity to each line that logs.
        if record.levelno >= logging.ERROR:
            self._logger.error(record.getMessage())
        elif record.levelno >= logging.WARNING:
            self._logger.warning(record.getMessage())
        else:
            self._logger.info(record.getMessage())
