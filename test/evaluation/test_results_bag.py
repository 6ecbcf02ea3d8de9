from pathlib import Path

import numpy as np
import pytest
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from fer_ros.evaluation.results_bag import ResultsBag, results_topic
from fer_ros.recordings.bag import Bag
from fer_ros.recordings.bag_writer import BagWriter

DEFINITIONS = {
    f"fer_ros/msg/{path.stem}": path.read_text()
    for path in (Path(__file__).parents[2] / "msg").glob("*.msg")
}
STORE = get_typestore(Stores.ROS2_JAZZY)
for name, text in DEFINITIONS.items():
    STORE.register(get_types_from_msg(text, name))


def make(kind, **fields):
    for name, (node, detail) in STORE.fielddefs[kind][1]:
        if name not in fields:
            fields[name] = (
                make(detail) if node == Nodetype.NAME else "" if detail[0] == "string" else 0
            )
    return STORE.types[kind](**fields)


@pytest.fixture
def results(tmp_path):
    """Two laps of two stamps. The second frame has an emotion, and the third is dropped."""
    head = make("fer_ros/msg/HeadPose", face_id="f", yaw_deg=12)
    chances = np.array([0.25, 0.75], np.float32)
    emotion = make(
        "fer_ros/msg/Emotion", face_id="f", labels=["calm", "keen"], probabilities=chances
    )
    with BagWriter(tmp_path / "run", {"seed": 3}, DEFINITIONS) as writer:

        def write(topic, ms, message):
            data = STORE.serialize_cdr(message, message.__msgtype__)
            writer.write_serialized(f"/robot/{topic}", message.__msgtype__, ms * 10**6, data)

        for k in range(4):
            header = make(
                "std_msgs/msg/Header", stamp=make("builtin_interfaces/msg/Time", sec=k % 2)
            )
            write("camera_info", 100 * k, header)
            if k != 2:
                write(
                    "head_poses",
                    100 * k + 10 + k,
                    make("fer_ros/msg/HeadPoseArray", header=header, poses=[head]),
                )
            if k == 1:
                write("avatars", 130, header)
                write(
                    "emotions",
                    135,
                    make("fer_ros/msg/EmotionArray", header=header, emotions=[emotion]),
                )
    bag = Bag(tmp_path / "run")
    return ResultsBag(bag, results_topic(bag))


def test_every_frame_is_accounted_for_and_each_node_is_timed(results):
    delivery = results.delivery()
    assert (delivery["sent"], delivery["answered"], delivery["dropped"]) == (4, 3, 1)
    medians = {node: ms["p50"] for node, ms in delivery["latency_ms"].items()}
    assert medians == pytest.approx({"head_tracker": 11, "classifier": 5, "camera to emotion": 35})


def test_heads_carry_the_emotion_that_was_current(results):
    trace = results.trace()
    assert (trace.classes, results.provenance) == (("calm", "keen"), {"seed": 3})
    assert trace.frame.tolist() == [0, 1, 3]
    assert trace.probabilities.tolist() == [[0, 0], [0.25, 0.75], [0.25, 0.75]]
