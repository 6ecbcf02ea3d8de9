"""TF and REP-155, where their message packages are installed."""

import math
from operator import attrgetter

import numpy as np
import pytest
from geometry_msgs.msg import Quaternion, Transform, TransformStamped
from harness import FakeCamera, Graph
from sensor_msgs.msg import Image

from fer_ros.nodes.base.messages import image_from_ros

tf2 = pytest.importorskip("tf2_msgs.msg", reason="needs the ROS package tf2_msgs")
hri = pytest.importorskip("hri_msgs.msg", reason="needs the ROS package hri_msgs")


@pytest.fixture(scope="module")
def graph(probe):
    with Graph.run(probe, "hri", "--image-topic", "/eye", "-p", "fixed_frame=odom") as graph:
        graph.wait_until_ready()
        yield graph
        assert "Traceback" not in graph.log


@pytest.fixture
def camera(graph):
    with FakeCamera(graph, "/eye") as camera:
        camera.show_until(graph.sees_pair)
        yield camera


def test_a_missing_transform_is_named_and_a_present_one_is_used(graph, camera, probe):
    camera.show_until(lambda: "from 'eye' to the fixed_frame 'odom'" in graph.log)
    tf = probe.node.create_publisher(tf2.TFMessage, "/tf", 10)
    optical = Transform(rotation=Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5))

    def show():
        link = TransformStamped(header=camera.header(), child_frame_id="eye", transform=optical)
        link.header.frame_id = "odom"
        tf.publish(tf2.TFMessage(transforms=[link]))
        camera.show()

    camera.show_until(lambda: "TF leads" in graph.log and graph.sees_pair(), show)


def test_each_face_has_its_frames(graph, camera, probe):
    heard = probe.listen(tf2.TFMessage, "/tf")
    camera.show_until(lambda: heard)
    links = {link.child_frame_id: link for link in heard[-1].transforms}
    for head in graph.people():
        face, gaze = links[f"face_{head.face_id}"], links[f"gaze_{head.face_id}"]
        assert (face.header.frame_id, gaze.header.frame_id) == ("eye", face.child_frame_id)
        assert face.transform.translation.z == pytest.approx(head.pose.position.z, abs=0.02)
        turn = attrgetter(*"xyzw")(face.transform.rotation)
        from_frontal = 2 * math.acos(min(abs(np.dot(turn, (0.5, 0.5, -0.5, 0.5))), 1))
        assert math.degrees(from_frontal) < 40


def test_each_face_has_its_topics_while_it_is_there(graph, camera, probe):
    face = f"/humans/faces/{graph.ids()[0]}"
    tracked = probe.listen(hri.IdsList, "/humans/faces/tracked")
    rois = probe.listen(hri.NormalizedRegionOfInterest2D, f"{face}/roi")
    expressions = probe.listen(hri.Expression, f"{face}/expression")
    pictures = [probe.listen(Image, f"{face}/{name}") for name in ("cropped", "frontalized")]
    camera.show_until(lambda: all((tracked, rois, expressions, *pictures)))
    assert set(tracked[-1].ids) == set(graph.ids())
    assert 0 < rois[-1].xmin < rois[-1].xmax < 0.5
    assert 0 < rois[-1].ymin < 0.5 < rois[-1].ymax < 1
    assert expressions[-1].expression == hri.Expression.HAPPY
    assert [image_from_ros(heard[-1]).shape for heard in pictures] == [(128, 128, 3)] * 2

    topics = [f"{face}/{name}" for name in ("roi", "cropped", "frontalized", "expression")]
    probe.until(lambda: not tracked[-1].ids and not any(map(probe.node.count_publishers, topics)))
