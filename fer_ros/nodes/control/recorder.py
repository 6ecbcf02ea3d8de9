"""Saving the graph's results to a bag. No picture of a face goes into it."""

import contextlib
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from fer_ros import msg
from fer_ros.detection.detector import Detector
from fer_ros.errors import InputError
from fer_ros.models.model import load_model
from fer_ros.nodes import graph
from fer_ros.nodes.base.session import Delivery, with_delivery
from fer_ros.nodes.control.live import LiveGraph
from fer_ros.nodes.settings import pipeline_keywords
from fer_ros.parameters import Parameters
from fer_ros.provenance import provenance
from fer_ros.recordings.bag_writer import BagWriter

_RESULTS = {
    graph.HEAD_POSES: msg.HeadPoseArray,
    graph.EMOTIONS: msg.EmotionArray,
    graph.EVENTS: msg.EmotionEvent,
    graph.CAMERA_INFO: CameraInfo,
}
_STEPS = {
    graph.DETECTIONS: msg.DetectionArray,
    graph.FACES: msg.FaceCropArray,
    graph.AVATARS: msg.AvatarArray,
}
"""Of these only the header is kept, which tells when each node answered each frame."""
_DEPTH = 1000


@contextlib.contextmanager
def recording(live: LiveGraph, path: Path) -> Iterator[None]:
    """Record while the block lasts. A message's time in the bag is when it was published."""
    parameters = Parameters(**pipeline_keywords({p.name: p.parameters for p in live.processes}))
    origin = provenance(parameters, Detector(parameters).name, load_model(parameters.model).digest)
    definitions = {
        f"fer_ros/msg/{file.stem}": file.read_text()
        for file in Path(msg.__file__).parent.glob("*.msg")
    }
    bag, written = BagWriter(path, origin, definitions), False

    def write(topic: str, kind: type, data: bytes, delivery: Delivery) -> None:
        nonlocal written
        if topic in _STEPS:  # The header comes first in the message, so it can be read alone.
            kind, data = Header, serialize_message(deserialize_message(data, Header))
        name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
        bag.write_serialized(live.node.resolve_topic_name(topic), name, delivery.sent, data)
        written = True

    def remove_if_empty() -> None:
        """A start that failed must not leave the bag's name taken."""
        if not written:
            shutil.rmtree(bag.path)

    with _naming(path), contextlib.ExitStack() as stack:
        bag.__enter__()
        stack.callback(remove_if_empty)
        stack.push(bag)
        for topic, kind in (_RESULTS | _STEPS).items():
            callback = with_delivery(partial(write, topic, kind))
            live.node.create_subscription(kind, topic, callback, _qos(live, topic), raw=True)
        yield


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"recording to {path} failed: {error}") from None


def _qos(live: LiveGraph, topic: str) -> QoSProfile:
    """Reliable, unless the user has made the publisher best-effort."""
    key = f"qos_overrides.{live.node.resolve_topic_name(topic)}.publisher.reliability"
    lossy = any(process.parameters.get(key) == "best_effort" for process in live.processes)
    policy = ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE
    return QoSProfile(depth=_DEPTH, reliability=policy)
