"""One graph on another driver's topic, through a bad day. The last test stops it."""

import math
import re
import signal
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from harness import FakeCamera, Graph, scene
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from skimage.data import astronaut
from std_msgs.msg import Empty
from visualization_msgs.msg import Marker, MarkerArray

from fer_ros.nodes.base.messages import image_from_ros, image_to_ros
from fer_ros.nodes.graph import STAGES
from fer_ros.nodes.settings import SETTINGS
from fer_ros.recordings.bag import Bag
from fer_ros.recordings.messages import seconds
from fer_ros.results import EXPRESSIONS
from fer_ros.srv import Enroll, Forget

TOPIC = "/robot/eye/image_raw"
BLACK = np.zeros((480, 640, 3), np.uint8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("graph")


@pytest.fixture(scope="module")
def graph(probe, folder):
    options = ("--image-topic", TOPIC, "--people", folder / "people", "--record", folder / "bag")
    with Graph.run(probe, "day", *options) as graph:
        graph.wait_until_ready()
        yield graph
        assert "Traceback" not in graph.log


@pytest.fixture
def camera(graph):
    with FakeCamera(graph, TOPIC) as camera:
        yield camera


def test_a_wrong_topic_gets_one_warning_with_the_topics_that_exist(graph, probe):
    with FakeCamera(graph, "/robot/other/image_raw"), FakeCamera(graph, TOPIC) as camera:
        camera.show_until(lambda: True, lambda: camera.show(BLACK))
        graph.lines.clear()
        probe.until(lambda: "no images" in graph.log)
        probe.spin(1.0)
    (warning,) = (line for line in graph.lines if "no images" in line)
    assert f"on {TOPIC}" in warning
    assert "/robot/other/image_raw" in warning


def test_people_come_out_under_the_images_header(graph, camera):
    camera.show_until(graph.sees_pair)
    assert graph.poses[-1].header.frame_id == graph.emotions[-1].header.frame_id == "eye"
    assert 1000 < seconds(graph.poses[-1].header.stamp) <= FakeCamera.time + 1e-6
    assert graph.emotions[-1].header.stamp in [answer.header.stamp for answer in graph.poses]
    assert all(re.fullmatch(r"[a-z]\w*", face_id) for face_id in graph.ids())
    smile = next(e for e in graph.emotions[-1].emotions if e.face_id == graph.ids()[0])
    assert tuple(smile.labels) == EXPRESSIONS
    assert sum(smile.probabilities) == pytest.approx(1, abs=1e-5)
    assert smile.confidence == max(smile.probabilities)


def test_a_real_photograph_is_read(graph, camera):
    def smiling():
        return graph.expressions() == ["happy"]

    photograph = astronaut()[..., ::-1]
    camera.show_until(smiling, lambda: camera.show(photograph))
    roi = graph.people()[0].roi
    assert math.dist((roi.x_offset + roi.width / 2, roi.y_offset + roi.height / 2), (224, 120)) < 25


def test_black_frames_get_empty_answers_and_end_episodes(graph, camera):
    camera.show_until(graph.open_episodes)
    camera.show_until(
        lambda: not (graph.people() or graph.emotions[-1].emotions or graph.open_episodes()),
        lambda: camera.show(BLACK),
    )
    assert graph.events[-1].reason in ("lost", "unknown")


def test_silence_ends_episodes_and_brings_no_stale_results(graph, camera, probe):
    camera.show_until(graph.open_episodes)
    probe.until(lambda: not graph.open_episodes())
    said = len(graph.poses), len(graph.emotions)
    probe.spin(1.0)
    assert said == (len(graph.poses), len(graph.emotions))
    stamps = [seconds(answer.header.stamp) for answer in graph.emotions]
    assert len(stamps) == len(set(stamps))


def test_a_best_effort_camera_is_heard(graph):
    with FakeCamera(graph, TOPIC, qos=qos_profile_sensor_data) as camera:
        grey = cv2.cvtColor(scene()[0], cv2.COLOR_BGR2GRAY)
        camera.show_until(graph.sees_pair, lambda: camera.show(grey))


def test_best_effort_frames_larger_than_the_senders_shared_memory_arrive(graph):
    if int(Path("/proc/sys/net/core/rmem_max").read_text()) < 4 << 20:
        pytest.skip("needs sysctl net.core.rmem_max of 4 MiB or more")
    large = scene((1920, 1080))[0]
    with FakeCamera(graph, TOPIC, qos=qos_profile_sensor_data) as camera:
        camera.show_until(graph.sees_pair, lambda: camera.show(large))
        answered = len(graph.poses)
        for _ in range(30):
            camera.show(large)
    assert len(graph.poses) - answered > 15


def test_heavy_loss_gets_a_warning_with_a_cure(graph, probe):
    with FakeCamera(graph, TOPIC, qos=qos_profile_sensor_data) as camera:
        frame = image_to_ros(BLACK)

        def flood():
            for _ in range(30):
                frame.header = camera.header()
                camera.publisher.publish(frame)

        probe.until(lambda: re.search(r"% of the images are .*; (lower|make)", graph.log), flood)


def test_the_resolution_may_change_up_to_1080p(graph, camera):
    camera.show_until(graph.sees_pair)
    large = scene((1920, 1080))[0]
    camera.show_until(graph.sees_pair, lambda: camera.show(large))
    assert graph.people()[1].roi.x_offset > 1000


def test_a_camera_with_only_a_compressed_topic_is_found(graph):
    jpeg = cv2.imencode(".jpg", scene()[0])[1].tobytes()
    with FakeCamera(graph, f"{TOPIC}/compressed", CompressedImage) as camera:

        def show():
            camera.send(CompressedImage(header=camera.header(), format="jpeg", data=jpeg))

        camera.show_until(graph.sees_pair, show)
        camera.send(CompressedImage(header=camera.header(), format="jpeg", data=jpeg[:20]))
        camera.show_until(lambda: "skipping an image" in graph.log, show)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"height": 480, "width": 640, "encoding": "bgr8", "data": bytes(99)}, "too short"),
        ({"encoding": "bgr8"}, "0x0"),
        ({"height": 32, "width": 32, "encoding": "16UC1", "data": bytes(2048)}, "depth"),
        ({"height": 32, "width": 32, "encoding": "odd", "data": bytes(1024)}, "'odd'"),
    ],
)
def test_a_bad_frame_is_skipped_with_one_warning(graph, camera, fields, cause):
    def show_both():
        camera.publisher.publish(Image(header=camera.header(), **fields))
        camera.show()

    camera.show_until(lambda: cause in graph.log and graph.sees_pair(), show_both)
    assert graph.log.count(cause) == 1


@pytest.mark.parametrize("stamps", [[0], [5], [7.0, 6.99, 7.01], [2e9, 1, 1e6]])
def test_tracking_goes_on_whatever_the_stamps(graph, camera, stamps):
    stamp = cycle(stamps)
    camera.show_until(lambda: not graph.people(), lambda: camera.show(BLACK, next(stamp)))
    camera.show_until(lambda: len(graph.people()) == 2, lambda: camera.show(stamp=next(stamp)))
    assert seconds(graph.poses[-1].header.stamp) in map(pytest.approx, stamps)


def test_the_cameras_own_calibration_makes_poses_metric(graph, camera, probe):
    image, lens = scene(field_of_view=90, size=(1280, 720))
    publisher = probe.node.create_publisher(CameraInfo, "/robot/eye/camera_info", 1)
    k = [lens.fx / 2, 0, lens.cx / 2, 0, lens.fy / 2, lens.cy / 2, 0, 0, 1]

    def show(image, info):
        publisher.publish(info)
        camera.show(image)

    for_half_size = CameraInfo(width=640, height=360, k=np.array(k, float))
    camera.show_until(graph.sees_pair, lambda: show(image, for_half_size), frames=30)
    camera.show_until(graph.sees_pair, lambda: show(None, CameraInfo()), frames=30)
    probe.node.destroy_publisher(publisher)


@pytest.mark.parametrize("node", STAGES)
def test_parameters_are_declared_as_they_are_defined(graph, probe, node):
    defined = SETTINGS[node].model_json_schema()["properties"]
    answer = probe.call(DescribeParameters, f"/day/{node}/describe_parameters", names=[*defined])
    for declared, schema in zip(answer.descriptors, defined.values(), strict=True):
        assert declared.description == schema["description"]
        assert declared.read_only != schema["live"]
        ranges = [*declared.integer_range, *declared.floating_point_range]
        expected = [(schema["minimum"], schema["maximum"])] if "minimum" in schema else []
        assert [(r.from_value, r.to_value) for r in ranges] == expected


def test_live_parameters_change_and_others_are_refused(graph, camera, probe):
    def change(name, value):
        wish = [Parameter(name, value=value).to_parameter_msg()]
        answer = probe.call(SetParameters, "/day/head_tracker/set_parameters", parameters=wish)
        return answer.results[0].successful

    def emotions_in_a_second():
        graph.emotions.clear()
        start = FakeCamera.time
        camera.show_until(lambda: FakeCamera.time > start + 3 and graph.emotions)
        return len(graph.emotions) / (FakeCamera.time - start)

    assert not change("emotion_rate", 1000.0)
    assert not change("particles", 100)
    camera.show_until(graph.sees_pair)
    assert change("emotion_rate", 1.0)
    assert emotions_in_a_second() < 3
    assert change("emotion_rate", 10.0)
    assert emotions_in_a_second() > 4


def test_every_stage_reports_its_health(graph, camera, probe):
    heard = probe.listen(DiagnosticArray, "/diagnostics")

    def running():
        return {s.name: s for array in heard for s in array.status if s.message == "running"}

    camera.show_until(lambda: running().keys() >= {f"/day/{node}" for node in STAGES})
    values = {item.key: item.value for item in running()["/day/head_tracker"].values}
    assert float(values["rate_hz"]) > 0
    assert float(values["latency_max_ms"]) >= float(values["latency_ms"]) > 0
    assert int(values["dropped"]) > 0  # The bad frames.
    probe.node.destroy_subscription(heard.subscription)


def test_pictures_and_markers_are_made_for_subscribers(graph, camera, probe):
    pictures = probe.listen(Image, "/day/annotated", 1)
    markers = probe.listen(MarkerArray, "/day/markers", 1)

    def labels():
        return [m.text for array in markers[-1:] for m in array.markers if m.text]

    camera.show_until(lambda: graph.sees_pair() and pictures and "happy" in "".join(labels()))
    changed = (image_from_ros(pictures[-1]) != scene()[0]).any(axis=2)
    assert 0.002 < changed.mean() < 0.3
    assert markers[-1].markers[0].action == Marker.DELETEALL
    assert {label.split()[0] for label in labels()} == set(graph.ids())
    probe.node.destroy_subscription(pictures.subscription)
    probe.node.destroy_subscription(markers.subscription)


def test_a_person_is_enrolled_and_forgotten_while_the_graph_runs(graph, camera, probe, folder):
    changes = probe.listen(Empty, "/day/people_changed")
    camera.show_until(graph.sees_pair)
    assert not probe.call(Enroll, "/day/enroll", camera.show, name="").success
    assert not probe.call(Enroll, "/day/enroll", camera.show, name="Who of the two?").success
    request = {"name": "Ada", "face_id": graph.ids()[1], "duration": 1.0}
    answer = probe.call(Enroll, "/day/enroll", camera.show, **request)
    assert answer.success, answer.message
    camera.show_until(lambda: changes and [head.name for head in graph.people()] == ["", "Ada"])

    assert probe.call(Forget, "/day/forget", name="Ada").success
    camera.show_until(lambda: len(changes) > 1 and [h.name for h in graph.people()] == ["", ""])
    assert not list((folder / "people").iterdir())
    assert "not enrolled" in probe.call(Forget, "/day/forget", name="Ada").message


def test_a_sitting_without_images_is_given_up(graph, probe):
    answer = probe.call(Enroll, "/day/enroll", name="Ada", duration=0.5)
    assert not answer.success
    assert "camera" in answer.message


@pytest.mark.parametrize("node", STAGES)
def test_a_killed_node_is_restarted_and_its_episodes_end(graph, camera, probe, node):
    camera.show_until(lambda: graph.sees_pair() and graph.open_episodes())
    before, episodes, victim = graph.ids(), graph.open_episodes(), graph.node(node)
    victim.send_signal(signal.SIGKILL)
    probe.until(lambda: graph.node(node) not in (None, victim), camera.show)
    graph.emotions.clear()
    if node == "face_detector":  # Only newcomers show that it is back.
        camera.show_until(lambda: not graph.people(), lambda: camera.show(BLACK))
    camera.show_until(lambda: len(graph.emotions) > 5 and graph.sees_pair())
    if node in ("head_tracker", "classifier"):
        camera.show_until(lambda: not episodes & graph.open_episodes())
    if node == "head_tracker":
        assert not set(graph.ids()) & set(before)
    elif node != "face_detector":
        assert graph.ids() == before


def test_ctrl_c_ends_episodes_and_leaves_only_a_bag_of_results(graph, camera, probe, folder):
    camera.show_until(lambda: graph.sees_pair() and graph.open_episodes())
    graph.interrupt()
    probe.until(lambda: graph.poll() is not None and not graph.open_episodes())
    assert graph.finish() == 0
    assert not graph.processes()
    assert graph.events[-1].reason == "stopped"
    ends = [event.episode_id for event in graph.events if not event.started]
    assert len(ends) == len(set(ends))

    bag = Bag(folder / "bag")
    assert bag.topics["/day/head_poses"].count > 100
    assert bag.topics["/day/faces"].type == bag.topics["/day/avatars"].type == "std_msgs/msg/Header"
    *_, last = map(bag.decode, bag.records(["/day/emotion_events"]))
    assert (last.started, last.reason) == (False, "stopped")
