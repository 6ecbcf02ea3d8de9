"""The examples, each in its own process, against messages sent over DDS."""

import os
import signal
import subprocess
import sys
import sysconfig
import time
from array import array
from pathlib import Path

import cv2
import numpy as np
import pytest

rclpy = pytest.importorskip("rclpy")

from sensor_msgs.msg import Image  # noqa: E402
from std_msgs.msg import String  # noqa: E402

from fer_ros.msg import EmotionEvent  # noqa: E402

EXAMPLES = Path(__file__).parents[2] / "examples"
DOMAIN = 180 + os.getpid() % 20
SYSTEM_PYTHON = ["/usr/bin/python3", "-I", "-c"]
# A distribution's cv_bridge needs that distribution's NumPy and OpenCV; rclpy comes from us.
WITH_OUR_ROS = f"""import cv2, numpy, runpy, sys
sys.path.insert(0, {sysconfig.get_path("platlib")!r})
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")"""


@pytest.fixture
def node(monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(DOMAIN))
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    context = rclpy.Context()
    context.init()
    yield rclpy.create_node("examples_test", context=context)
    context.shutdown()


@pytest.fixture
def start():
    processes = []

    def run(*command):
        processes.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.communicate()


def repeat_until(done, node, action):
    executor = rclpy.executors.SingleThreadedExecutor(context=node.context)
    executor.add_node(node)
    deadline = time.monotonic() + 90
    while not done():
        assert time.monotonic() < deadline
        action()
        executor.spin_once(0.1)


def test_only_the_start_of_a_smile_is_greeted(node, start):
    heard = []
    node.create_subscription(String, "/speech", lambda speech: heard.append(speech.data), 10)
    events = node.create_publisher(EmotionEvent, "/fer/emotion_events", 10)
    greeter = start(sys.executable, EXAMPLES / "react_to_smile.py")

    def act():
        events.publish(EmotionEvent(name="Sam", expression="sad", started=True))
        events.publish(EmotionEvent(name="Eve", expression="happy", started=False))
        events.publish(EmotionEvent(name="Ada", expression="happy", started=True))

    repeat_until(lambda: len(heard) >= 3, node, act)
    assert set(heard) == {"Nice to see you smile, Ada!"}
    greeter.send_signal(signal.SIGINT)
    assert "Traceback" not in greeter.communicate(timeout=60)[1]


def test_cv_bridge_reads_an_image_and_no_file_is_overwritten(node, start, tmp_path):
    probe = f"import cv_bridge, sys; assert sys.version_info[:2] == {sys.version_info[:2]}"
    if not Path(SYSTEM_PYTHON[0]).exists() or start(*SYSTEM_PYTHON, probe).wait():
        pytest.skip("needs python3-cv-bridge, for the same version of Python")
    picture = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)
    message = Image(height=24, width=32, step=96, encoding="bgr8", data=array("B", picture.ravel()))
    images = node.create_publisher(Image, "/fer/annotated", 1)
    command = (*SYSTEM_PYTHON, WITH_OUR_ROS, EXAMPLES / "save_snapshot.py", tmp_path / "a.png")

    reader = start(*command)
    repeat_until(lambda: reader.poll() is not None, node, lambda: images.publish(message))
    assert reader.returncode == 0, reader.stderr.read()
    np.testing.assert_array_equal(cv2.imread(str(tmp_path / "a.png")), picture)
    assert "exists already" in start(*command).stderr.read()
