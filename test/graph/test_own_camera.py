"""Graphs that play their own source."""

import re
import signal
import sys
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from harness import FER_ROS, Answers, Graph, Program, scene
from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image

from fer_ros.nodes.base.messages import image_from_ros
from fer_ros.recordings import Frame
from fer_ros.recordings.bag import Bag
from fer_ros.recordings.bag_writer import BagWriter
from fer_ros.recordings.messages import seconds

NOWHERE = dict.fromkeys(("HOME", "ROS_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), "/proc/nowhere")
"""A home that not even root can write to."""


def test_the_demo_needs_no_home_and_no_model_and_ends_by_itself(probe):
    environment = NOWHERE | {"FER_ROS_MODELS": "/proc/nowhere"}
    with Program(*FER_ROS, "demo", "--duration", 8, env=environment) as demo:
        assert demo.finish() == 0
        assert not demo.processes()
    assert "simulated" in demo.log
    assert "Viola" in demo.log
    assert re.search(r"\w+_\d .* (neutral|happy) \d+%", demo.log)
    assert "fer-ros run" in demo.log


def test_a_video_is_played_once_on_time_and_then_the_graph_ends(probe, clip, tmp_path):
    # The graph waits for its recorder. A probe might be found only after the clip has begun.
    with Program(*FER_ROS, "run", clip, "--namespace", "once", "--record", tmp_path / "bag") as run:
        assert run.finish() == 0
        assert not run.processes()
    bag = Bag(tmp_path / "bag")
    sent = list(bag.records(["/once/camera_info"]))
    stamps = [seconds(bag.decode(record).header.stamp) for record in sent]
    assert len(sent) == 30
    assert np.median(np.diff(stamps)) == pytest.approx(1 / 15, 0.01)
    assert all(record.time / 1e9 > stamp - 0.01 for record, stamp in zip(sent, stamps, strict=True))
    topics = ("/once/head_poses", "/once/emotions", "/once/emotion_events")
    answers = Answers(*(list(map(bag.decode, bag.records([topic]))) for topic in topics))
    assert answers.sees_pair()
    assert answers.poses[-1].header.frame_id == "once_camera"
    assert not answers.open_episodes()
    started = [event.started for event in answers.events]
    assert started.count(True) == started.count(False) > 0
    assert "no images" not in run.log


@pytest.fixture(scope="class")
def left(probe, clip):
    options = ("--loop", "--view", "-p", "port=0", "-p", "use_sim_time=true")
    with Graph.run(probe, "left", clip, *options) as graph:
        yield graph


@pytest.fixture(scope="class")
def right(probe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("right")
    with BagWriter(folder / "bag", {}) as bag:
        for n in range(30):
            sideways = np.ascontiguousarray(np.rot90(scene()[0]))
            bag.write_frame(Frame(sideways, 50 + n / 15, n, 50 + n / 15), jpeg_quality=95)
    (folder / "params.yaml").write_text(
        """
        head_tracker:
          ros__parameters:
            rotation: 90
            image_transport: compressed
            qos_overrides./right/markers.publisher.reliability: best_effort
        """
    )
    options = ("--loop", "--params", folder / "params.yaml")
    with Graph.run(probe, "right", folder / "bag", *options) as graph:
        yield graph


class TestTwoCamerasAtOnce:
    """On the left a video, with the live page. On the right a sideways camera's looping bag."""

    def test_both_see_their_people_under_different_ids(self, probe, left, right):
        left.wait_for_start(left.sees_pair)
        probe.until(lambda: sorted(round(h.yaw_deg / 15) for h in right.people()) == [-1, 1])
        assert not set(left.ids()) & set(right.ids())
        assert all(abs(head.roll_deg) < 8 for head in right.people())

    def test_a_bag_keeps_its_stamps_lap_after_lap(self, probe, right):
        def laps():
            return sum(np.diff([seconds(answer.header.stamp) for answer in right.poses]) < -1)

        right.poses.clear()
        probe.until(lambda: laps() >= 2 and "happy" in right.expressions())
        assert all(50 <= seconds(answer.header.stamp) < 52 for answer in right.poses)

    def test_the_parameter_file_sets_transport_and_quality_of_service(self, probe, right):
        probe.until(lambda: probe.node.count_subscribers("/right/image_raw/compressed") == 2)
        assert not probe.node.count_subscribers("/right/image_raw")
        (markers,) = probe.node.get_publishers_info_by_topic("/right/markers")
        assert markers.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT

    def test_stamps_follow_simulated_time(self, probe, left):
        clock = probe.node.create_publisher(Clock, "/clock", 1)
        probe.until(
            lambda: left.poses and left.poses[-1].header.stamp.sec == 42,
            lambda: clock.publish(Clock(clock=Time(seconds=42).to_msg())),
        )

    def test_pictures_are_drawn_once_the_page_is_watched(self, probe, left):
        url = probe.until(lambda: re.search(r"http://\S+", left.log))[0].rstrip("/")
        assert not probe.node.count_subscribers("/left/annotated")
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def page_shows_people():
            with browser.open(f"{url}/state") as answer:
                return left.people() and left.ids()[0] in answer.read().decode()

        probe.until(lambda: page_shows_people() and probe.node.count_subscribers("/left/annotated"))

    def test_a_killed_camera_is_restarted(self, probe, right):
        victim = right.node("camera")
        victim.send_signal(signal.SIGTERM)
        probe.until(lambda: right.node("camera") not in (None, victim))
        right.poses.clear()
        probe.until(lambda: len(right.people()) == 2)

    def test_no_node_outlives_a_killed_supervisor(self, probe, left):
        left.kill()
        probe.until(lambda: not left.processes())
        assert "Traceback" not in left.log


def test_a_second_graph_in_one_namespace_is_refused(probe):
    def refused():  # On a busy machine it may miss the first graph, and then lacks its source.
        with Program(*FER_ROS, "run", "missing.mp4", "--namespace", "taken") as second:
            return second.finish() == 2 and "already running in /taken" in second.log

    first = Node("classifier", namespace="taken", context=probe.context)
    probe.until(refused)
    first.destroy_node()


class Webcam(BaseHTTPRequestHandler):
    """An MJPEG stream that drops after a few frames, and is then down for one try."""

    calls = 0

    def do_GET(self):
        Webcam.calls += 1
        if Webcam.calls == 2:
            return self.send_error(503)
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        jpeg = cv2.imencode(".jpg", np.full((48, 64), 50 * min(Webcam.calls, 3), np.uint8))[1]
        part = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
        for _ in range(40):
            self.wfile.write(part.encode() + jpeg.tobytes() + b"\r\n")
            time.sleep(0.02)


def test_the_camera_node_reconnects_to_a_stream_and_keeps_its_password(probe):
    images = probe.listen(Image, "/fer/image_raw")
    jpegs = probe.listen(CompressedImage, "/fer/image_raw/compressed")
    with ThreadingHTTPServer(("127.0.0.1", 0), Webcam) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        source = f"source:=http://ada:secret@127.0.0.1:{server.server_port}/"
        command = (sys.executable, "-m", "fer_ros.nodes", "camera", "--ros-args", "-p", source)
        with Program(*command) as camera:
            probe.until(lambda: jpegs and images and image_from_ros(images[-1]).mean() > 140)
            declared = probe.call(GetParameters, "/fer/camera/get_parameters", names=["source"])
            camera.interrupt()
            assert camera.finish() == 0
        server.shutdown()
    assert "trying again" in camera.log
    assert declared.values[0].string_value == f"http://127.0.0.1:{server.server_port}/"
    assert "secret" not in camera.log
    assert "Traceback" not in camera.log


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-p", "partcles=100"], "'partcles'"),
        (["-p", "window=99"], "'window'"),
        (["--params", "missing.yaml"], "missing.yaml"),
        (["--namespace", "no good"], "no good"),
        (["--image-topic", "no good"], "no good"),
        (["--image-topic", "/eye", "--loop"], "--loop"),
        (["missing.mp4", "--record", "bag"], "missing.mp4"),
        (["--image-topic", "/eye", "--model", "missing.npz"], "missing.npz"),
        (["--record", "."], "exists already"),
    ],
)
def test_a_mistake_stops_the_start_and_is_named(probe, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with Program(*FER_ROS, "run", *arguments) as run:
        assert run.finish() == 2
        assert not run.processes()
    assert cause in run.log
    assert "Traceback" not in run.log
    assert not list(tmp_path.iterdir())
