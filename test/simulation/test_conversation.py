import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fer_ros import Pipeline
from fer_ros.errors import InputError
from fer_ros.results import EXPRESSIONS, ROBOT
from fer_ros.simulation import Act, Conversation
from fer_ros.simulation.acting import WIDEST_TURN
from fer_ros.simulation.raster import draw_mesh

SMALL = (320, 240)


def portrait(position=(0, 0, 0.8), **act):
    talk = Conversation(1, size=SMALL, script=lambda *_: Act(position, **act))
    image, _, truths = talk.frame(0)
    return image, truths


def test_a_seed_gives_the_same_frames_in_any_order():
    first, second, other = (Conversation(2, 0.2, SMALL, seed=s, noise=2) for s in (1, 1, 2))
    frames = list(first)
    assert [stamp for _, stamp, _ in frames] == [index / 30 for index in range(6)]
    assert np.array_equal(frames[4][0], second.frame(4)[0])
    assert frames[4][2] == second.frame(4)[2]
    assert not np.array_equal(frames[4][0], other.frame(4)[0])


@pytest.mark.parametrize("people", [0, 1, 4, 7, 16])
def test_everyone_is_in_the_picture_and_no_two_faces_overlap(people):
    talk = Conversation(people, duration=10, size=(640, 480), fps=1)
    for _, _, truths in talk:
        assert len(truths) == people
        taken = np.zeros((480, 640), int)
        for x, y, width, height in (np.round(truth.box).astype(int) for truth in truths):
            assert min(x, y) >= 0 and x + width <= 640 and y + height <= 480
            taken[y : y + height, x : x + width] += 1
        assert taken.max() <= 1


def test_people_turn_towards_whom_they_face_and_show_every_expression():
    frames = [truths for _, _, truths in Conversation(4, duration=120, size=(64, 36), fps=1)]
    assert {truth.expression for truths in frames for truth in truths} == set(EXPRESSIONS)
    turns = [
        truth.yaw_deg * np.sign(other.position[0] - truth.position[0])
        for truths in frames
        for truth in truths
        for other in truths
        if truth.looking_at == other.face_id
    ]
    assert len(turns) > 100 and min(turns) > 0 and max(turns) < WIDEST_TURN + 3
    assert np.median([abs(t.yaw_deg) for ts in frames for t in ts if t.looking_at == ROBOT]) < 3


@pytest.mark.parametrize("angle", ["yaw_deg", "pitch_deg", "roll_deg"])
def test_the_angles_are_those_that_the_tracker_reads_from_real_faces(angle):
    image, (truth,) = portrait((0.2, -0.1, 0.8), **{angle: 25})
    (face,) = Pipeline().process(image, 0)
    for name in ("yaw_deg", "pitch_deg", "roll_deg"):
        assert getattr(face, name) == pytest.approx(getattr(truth, name), abs=10)


def test_size_falls_with_distance():
    near, far = (portrait((0, 0, z))[1][0].box.width for z in (1.0, 2.0))
    assert near / far == pytest.approx(2, rel=0.05)


def test_a_detector_of_real_faces_finds_all_sixteen():
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")
    talk = Conversation(
        16, 16, (160, 160), 1, script=lambda n, time, _: Act((0, 0, 0.4)) if n == time else None
    )
    assert [len(cascade.detectMultiScale(image, minSize=(40, 40))) for image, *_ in talk] == [
        1
    ] * 16


def test_a_panning_camera_loses_people_and_knows_its_orientation():
    talk = Conversation(
        1, size=SMALL, fps=1, script=lambda *_: Act((0, 0, 1)), pan=lambda t: 20 * t
    )
    (truth,) = talk.frame(1)[2]
    assert truth.box.x + truth.box.width < 160
    assert talk.orientation(1) @ truth.position == pytest.approx((0, 0, 1))
    assert talk.frame(3)[2] == talk.frame(9)[2] == ()


@pytest.mark.parametrize("options", [{"people": 17}, {"people": -1}, {"fps": 0}, {"size": (0, 9)}])
def test_impossible_scenes_are_refused(options):
    with pytest.raises(InputError):
        Conversation(**options)


@settings(max_examples=40)
@given(st.integers(0, 2**32 - 1))
def test_triangles_are_drawn_as_a_plain_reference_draws_them(seed):
    rng = np.random.default_rng(seed)
    corners, depths = rng.uniform(-5, 21, (4, 3, 2)), rng.permutation(4)
    texture = np.arange(50, 250, 25, dtype=np.uint8).repeat(6).reshape(8, 2, 3)
    vertices = np.array([(*p, depths[t], 0, 2 * t, 1) for t in range(4) for p in corners[t]])
    image, wanted = np.zeros((16, 16, 3), np.uint8), np.zeros((16, 16), int)
    draw_mesh(image, vertices, np.arange(12, dtype=np.int32).reshape(4, 3), texture, 1)
    for t in np.argsort(-depths):
        outline = corners[t].astype(np.float32)
        for y, x in np.ndindex(16, 16):
            if cv2.contourArea(outline, True) < 0 <= cv2.pointPolygonTest(outline, (x, y), False):
                wanted[y, x] = texture[2 * t, 0, 0]
    assert np.count_nonzero(abs(image[..., 0] - wanted) > 1) <= 1
