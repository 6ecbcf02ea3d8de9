"""A private ROS domain, and a probe in it."""

import os
from importlib.util import find_spec

import cv2
import pytest

if not (find_spec("rclpy") and find_spec("fer_ros.msg")):
    pytest.skip("needs ROS 2 and the built messages", allow_module_level=True)

from harness import Probe, scene


@pytest.fixture(scope="session")
def probe():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        patch.setenv("ROS_DOMAIN_ID", str(1 + os.getpid() % 100))
        with Probe() as probe:
            yield probe


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Two seconds of the pair, as a video."""
    path = tmp_path_factory.mktemp("clip") / "a pair: 'talking'.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 15, (640, 480))
    for _ in range(30):
        writer.write(scene()[0])
    writer.release()
    return path
