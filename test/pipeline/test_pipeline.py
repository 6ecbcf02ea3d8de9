"""`Pipeline` as users run it: on a photograph, and on simulated scenes with known answers."""

import dataclasses
import pickle

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from skimage import data as samples

from fer_ros import Camera, InputError, Pipeline
from fer_ros.results import EXPRESSIONS
from fer_ros.simulation import Act, Conversation

ASTRONAUT = samples.astronaut()[:300, 60:460, ::-1].copy()


@pytest.fixture(scope="module")
def shared_pipeline():
    return Pipeline()


@pytest.fixture
def pipeline(shared_pipeline):
    shared_pipeline.reset()
    return shared_pipeline


def held(pipeline, image, frames=5, start=0.0, camera=None):
    return [pipeline.process(image, start + n / 30, camera) for n in range(frames)][-1]


def angles(face):
    return np.array([face.yaw_deg, face.pitch_deg, face.roll_deg])


def alone(script, **options):
    return Conversation(people=1, size=(640, 480), script=lambda _, t, __: script(t), **options)


@pytest.mark.parametrize("detector", ["auto", "viola_jones"])
@pytest.mark.parametrize("grey", [False, True])
def test_a_photograph_of_a_smile(detector, grey):
    image = cv2.cvtColor(ASTRONAUT, cv2.COLOR_BGR2GRAY) if grey else ASTRONAUT
    (face,) = held(Pipeline(detector=detector), image)
    assert face.box.x < 165 < face.box.x + face.box.width < 230
    assert face.box.y < 120 < face.box.y + face.box.height < 195
    assert (face.expression, face.name, face.looking_at) == ("happy", "", "robot")
    assert tuple(face.probabilities) == EXPRESSIONS
    assert sum(face.probabilities.values()) == pytest.approx(1)
    assert face.confidence == max(face.probabilities.values())
    assert np.abs(angles(face)).max() < 15


def test_results_are_immutable_and_can_be_sent_to_another_process(pipeline):
    (face,) = held(pipeline, ASTRONAUT)
    with pytest.raises(dataclasses.FrozenInstanceError):
        face.expression = "sad"
    with pytest.raises(TypeError):
        face.probabilities["sad"] = 1
    assert pickle.loads(pickle.dumps(face)) == face


@pytest.mark.parametrize("turn", [-35, 20])
def test_turning_the_picture_anticlockwise_adds_roll(pipeline, turn):
    (before,) = held(pipeline, ASTRONAUT)
    pipeline.reset()
    matrix = cv2.getRotationMatrix2D((200, 150), turn, 1)
    (after,) = held(pipeline, cv2.warpAffine(ASTRONAUT, matrix, (400, 300)))
    assert after.roll_deg - before.roll_deg == pytest.approx(turn, abs=2.5)


def test_a_simulated_talk_is_followed(pipeline):
    talk, errors, ids = Conversation(people=3, duration=4, size=(960, 540), seed=5), [], set()
    for image, stamp, truths in talk:
        faces = sorted(pipeline.process(image, stamp, talk.camera), key=lambda face: face.box.x)
        if stamp > 0.5:
            for face, truth in zip(faces, sorted(truths, key=lambda t: t.box[0]), strict=True):
                away = np.linalg.norm(np.subtract(face.position, truth.position))
                errors.append([*angles(face) - angles(truth), away / truth.position[2]])
                ids.add(face.face_id)
    assert len(ids) == 3
    assert (np.abs(errors).mean(axis=0) < (3.5, 2.2, 1.8, 0.1)).all()


def test_a_face_that_looks_at_the_lens_points_at_it_from_anywhere(pipeline):
    talk = alone(lambda _: Act(position=(0.35, -0.2, 0.9)))
    (face,) = held(pipeline, talk.frame(0)[0], camera=talk.camera)
    assert np.abs(angles(face)).max() < 5
    forward = Rotation.from_quat(face.orientation).apply([1, 0, 0])
    assert forward @ face.position / np.linalg.norm(face.position) < -0.99


def test_someone_three_metres_from_a_vga_camera_is_seen_and_a_smaller_face_is_not():
    for distance, count in ((3.0, 1), (6.0, 0)):
        image = alone(lambda _, z=distance: Act(position=(0, 0, z))).frame(0)[0]
        assert len(held(Pipeline(), image)) == count
        assert len(held(Pipeline(detector="viola_jones"), image)) == count


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_camera_on_its_side(pipeline, rotation):
    image = alone(lambda _: Act(position=(0.2, 0.05, 0.9), yaw_deg=25, roll_deg=8)).frame(0)[0]
    (upright,) = held(pipeline, image)
    (face,) = held(Pipeline(rotation=rotation), np.rot90(image, rotation // 90))
    assert angles(face) == pytest.approx(angles(upright), abs=2)
    turn = Rotation.from_euler("z", rotation, degrees=True)
    assert turn.apply(face.position) == pytest.approx(upright.position, abs=0.03)


def test_a_change_of_resolution_keeps_the_person_and_the_pose(pipeline):
    talk = alone(lambda _: Act(position=(0.1, 0, 0.8), yaw_deg=-20))
    (before,) = held(pipeline, talk.frame(0)[0], 10, camera=talk.camera)
    (after,) = held(pipeline, cv2.resize(talk.frame(0)[0], (320, 240)), 3, 10 / 30, talk.camera)
    assert after.face_id == before.face_id
    assert after.position == pytest.approx(before.position, abs=0.04)
    assert angles(after) == pytest.approx(angles(before), abs=3)


def test_an_empty_calibration_is_none():
    assert Camera.from_info(640, 480, [0.0] * 9, [], "") is None


def test_a_face_that_is_gone_is_not_reported(pipeline):
    assert held(pipeline, ASTRONAUT, 20)
    assert pipeline.process(np.zeros_like(ASTRONAUT), 20 / 30) == ()
    assert [(event.expression, event.reason) for event in pipeline.events] == [("happy", "lost")]
    assert held(pipeline, cv2.resize(samples.coffee(), (400, 300)), 30, 1.0) == ()


@pytest.mark.parametrize(
    "act",
    [Act(position=(0, 0, 0.7), yaw_deg=74), Act(position=(0.46, 0, 0.8))],
    ids=["in profile", "half outside"],
)
def test_too_little_of_a_face_gives_no_emotion(pipeline, act):
    def script(time):
        share = min(time, 1.0)
        x, _, z = act.position
        return Act(position=(x * share, 0, z), yaw_deg=act.yaw_deg * share, expression="happy")

    for image, stamp, _ in alone(script, duration=2):
        faces = pipeline.process(image, stamp)
        assert all(np.isfinite([*angles(face), *face.position, *face.box]).all() for face in faces)
    assert all(face.expression == "unknown" and not face.probabilities for face in faces)


@pytest.mark.parametrize("fps", [10, 30])
def test_the_label_follows_a_change_within_700_ms(pipeline, fps):
    def script(time):
        return Act(position=(0, 0, 0.8), expression="happy" if time >= 1.5 else "neutral")

    labels, events = {}, []
    for image, stamp, _ in alone(script, duration=3, fps=fps):
        labels[stamp] = [face.expression for face in pipeline.process(image, stamp)]
        events += pipeline.events
    assert all(said == ["neutral"] for stamp, said in labels.items() if 0.2 < stamp < 1.5)
    assert all(said == ["happy"] for stamp, said in labels.items() if stamp >= 2.2)
    pipeline.reset()
    told = [(e.expression, e.started, e.reason) for e in (*events, *pipeline.events)]
    assert told == [("happy", True, ""), ("happy", False, "stopped")]


def test_a_still_face_in_noise_is_steady(pipeline):
    rng = np.random.default_rng(0)
    noisy = ((ASTRONAUT + rng.normal(0, 4, (300, 400, 1))).clip(0, 255) for _ in range(90))
    faces = [pipeline.process(x.astype(np.uint8), n / 30) for n, x in enumerate(noisy)][30:]
    assert np.std([angles(face) for (face,) in faces], axis=0).max() < 0.3
    assert {face.expression for (face,) in faces} == {"happy"}


@pytest.mark.parametrize(
    "stamp",
    [lambda n: 0.0, lambda n: n % 20 / 30, lambda n: 1e18 if n == 9 else n / 30, lambda n: np.nan],
    ids=["zero", "looping", "wild", "not a number"],
)
def test_bad_stamps_do_not_stop_tracking(pipeline, stamp):
    results = [pipeline.process(ASTRONAUT, stamp(n)) for n in range(50)][5:]
    assert len({(face.face_id, face.expression) for (face,) in results}) == 1


def test_the_same_input_gives_the_same_output_after_a_reset(pipeline):
    (first,) = held(pipeline, ASTRONAUT, 12)
    pipeline.reset()
    (second,) = held(pipeline, ASTRONAUT, 12)
    assert dataclasses.replace(second, face_id=first.face_id) == first


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (None, "NumPy array"),
        (ASTRONAUT.astype(np.float32), "float32"),
        (np.zeros((50, 50, 2), np.uint8), r"\(50, 50, 2\)"),
        (np.zeros((0, 0, 3), np.uint8), "0x0"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000)), "20000x20000"),
    ],
)
def test_a_bad_image_is_refused_and_harms_nothing(pipeline, image, cause):
    (before,) = held(pipeline, ASTRONAUT)
    with pytest.raises(InputError, match=cause):
        pipeline.process(image, 0.2)
    assert pipeline.process(ASTRONAUT, 0.2)[0].face_id == before.face_id


@pytest.mark.parametrize("shape", [(16, 16), (16, 5000, 3), (3000, 17, 1)])
@pytest.mark.parametrize("detector", ["auto", "viola_jones"])
def test_odd_shapes_hold_nobody(shape, detector):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert held(Pipeline(detector=detector), image, 12) == ()


@pytest.mark.parametrize("bad", [{"particels": 10}, {"window": 0}, {"detector": "hog"}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Pipeline(**bad)
