"""Joining and leaving the ROS graph, and what differs between ROS releases."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription

from fer_ros.nodes.graph import IMAGE, STAGES


class Delivery(NamedTuple):
    """When a message was sent and received, in nanoseconds, and its number at its publisher."""

    sent: int
    received: int
    number: int | None


@contextlib.contextmanager
def ros_session(arguments: Sequence[str] = ()) -> Iterator[SingleThreadedExecutor]:
    """Start rclpy, and give an executor.

    Signals are left to the caller, so that last messages can still go out after Ctrl-C. No log
    file is written, as the home folder may be read-only.
    """
    rclpy.init(
        args=[*arguments, "--ros-args", "--disable-external-lib-logs"],
        signal_handler_options=SignalHandlerOptions.NO,
    )
    executor = SingleThreadedExecutor()
    try:
        yield executor
    finally:
        executor.shutdown()
        rclpy.shutdown()


def with_delivery(callback: Callable[[Any, Delivery], None]) -> Callable[..., None]:
    """Make a subscription's callback of one that also takes the message's `Delivery`."""
    if not hasattr(Subscription, "CallbackType"):  # Humble tells a callback nothing more.
        return lambda message: callback(message, Delivery(time.time_ns(), time.time_ns(), None))
    return lambda message, info: callback(
        message,
        Delivery(
            info["source_timestamp"],
            info["received_timestamp"] or time.time_ns(),
            info.get("publication_sequence_number"),
        ),
    )


def stages_ready(node: Node) -> bool:
    """Whether every stage in this node's namespace has warmed up and subscribed to its input."""

    def subscribes(stage: str, topic: str) -> bool:
        if topic == IMAGE:  # That may be remapped or compressed, so go by the type.
            with contextlib.suppress(rclpy.node.NodeNameNonExistentError):
                topics = node.get_subscriber_names_and_types_by_node(stage, node.get_namespace())
                return any(kind.endswith("Image") for _, kinds in topics for kind in kinds)
            return False
        endpoints = node.get_subscriptions_info_by_topic(node.resolve_topic_name(topic))
        return any(endpoint.node_name == stage for endpoint in endpoints)

    return all(subscribes(stage, topic) for stage, topic in STAGES.items())
