import numpy as np
import pytest

from fer_ros import Pipeline
from fer_ros.errors import InputError
from fer_ros.people import memory
from fer_ros.people.features import _histograms
from fer_ros.people.store import People
from fer_ros.recordings import open_recording
from fer_ros.recordings.pictures import read_picture
from fer_ros.simulation import Act, Conversation

LEFT, MIDDLE, RIGHT = (-0.25, 0, 0.9), (0, 0, 0.9), (0.25, 0, 0.9)


class Stage:
    """Shows a pipeline simulated people at given places."""

    def __init__(self, pipeline):
        self.pipeline, self.index, self.places = pipeline, 0, {}
        self.talk = Conversation(6, size=(480, 270), fps=15, script=self._act)

    def _act(self, number, time, _):
        return Act(self.places[number], 8 * np.sin(time)) if number in self.places else None

    def show(self, places, seconds=1.0):
        """The last frame's faces, from left to right."""
        self.places = places
        for _ in range(round(15 * seconds)):
            faces = self.pipeline.process(*self.talk.frame(self.index)[:2])
            self.index += 1
        return sorted(faces, key=lambda face: face.box.x)

    def ids(self, places, seconds=1.0):
        return [face.face_id for face in self.show(places, seconds)]

    def names(self, places):
        return [face.name for face in self.show(places)]


@pytest.fixture
def stage():
    return Stage(Pipeline())


def test_people_who_return_after_ten_minutes_in_other_seats_keep_their_ids(stage):
    first, second = stage.ids({1: LEFT, 4: RIGHT})
    for _ in range(400):
        stage.index += 22
        assert stage.pipeline.process(np.zeros((270, 480), np.uint8), stage.index / 15) == ()
    stage.index += 1
    assert stage.ids({4: LEFT, 1: RIGHT}) == [second, first]


def test_ids_survive_crossing(stage):
    near, far = stage.ids({1: (-0.2, 0, 0.8), 4: (0.2, 0, 1.1)})
    for x in np.linspace(-0.2, 0.2, 30):
        stage.show({1: (x, 0, 0.8), 4: (-x, 0, 1.1)}, 1 / 15)
    assert stage.ids(stage.places) == [far, near]


def test_another_person_in_the_same_place_gets_another_id(stage):
    ids = [stage.ids({number: MIDDLE})[0] for number in (0, 1, 2, 4, 1, 0)]
    assert len(set(ids[:4])) == 4 and ids[4:] == [ids[1], ids[0]]


def test_reset_forgets_strangers_and_never_repeats_an_id(stage):
    before = stage.ids({1: MIDDLE})
    stage.pipeline.reset()
    assert stage.ids({1: MIDDLE}) not in (before, [])


def test_only_so_many_strangers_are_remembered_and_none_on_disk(stage, monkeypatch):
    monkeypatch.setattr(memory, "MOST_REMEMBERED", 2)
    ids = [stage.ids({number: MIDDLE})[0] for number in (0, 1, 2, 4, 2, 0)]
    assert ids[4] == ids[2] and ids[5] not in ids[:5]
    assert not People().folder.exists()


def test_a_person_enrolled_live_is_named_until_forgotten(stage):
    known, both = stage.pipeline.tracker.identities, {1: LEFT, 4: RIGHT}
    ids = stage.ids(both)
    stored = known.enroll("Ada", "Neutral", 0.5, ids[1])
    assert stage.names(both) == ["", "Ada"]
    assert stored.result(0) == len(People().get("Ada").crops["neutral"]) > 3
    assert stage.ids(both) == ids
    assert Stage(Pipeline()).names({4: LEFT, 2: RIGHT}) == ["Ada", ""]
    People().forget("Ada")
    assert stage.names(both) == ["", ""]


@pytest.mark.parametrize(
    ("places", "face_id", "message"),
    [({1: LEFT, 4: RIGHT}, "", "2 faces"), ({}, "", "not clearly"), ({1: LEFT}, "x9", "x9")],
)
def test_live_enrolment_needs_one_certain_face(stage, places, face_id, message):
    stage.show(places)
    stored = stage.pipeline.tracker.identities.enroll("Ada", "happy", 0.3, face_id)
    stage.show(places)
    with pytest.raises(InputError, match=message):
        stored.result(0)
    assert list(People()) == []


def test_a_cancelled_enrolment_stores_nothing(stage, caplog):
    stage.pipeline.tracker.identities.enroll("Ada", "happy", 0.3).cancel()
    stage.show({1: MIDDLE})
    assert list(People()) == [] and "Traceback" not in caplog.text


@pytest.mark.parametrize(
    "request_",
    [("", "happy", 1), ("Ada", "hapy", 1), ("Ada", "unknown", 1), ("Ada", "sad", np.nan)],
)
def test_a_bad_request_is_refused_at_once(stage, request_):
    with pytest.raises(InputError):
        stage.pipeline.tracker.identities.enroll(*request_)


def test_real_people_are_told_apart_and_known_again_when_they_smile(data):
    pipeline, ids = Pipeline(), []
    people = [
        path for path in (data / "london/neutral_front").iterdir() if int(path.name[:3]) % 4 == 0
    ]
    for view in ("neutral_front", "smiling_front"):
        for person in sorted(people)[:8]:
            image = read_picture(next((data / "london" / view).glob(f"{person.name[:3]}_*")))
            for frame in range(10):
                faces = pipeline.process(image, len(ids) + frame / 10)
            ids.append(faces[0].face_id)
    assert len(set(ids)) == 8 and ids[:8] == ids[8:]


def test_gradient_histograms_match_a_plain_reference():
    rng = np.random.default_rng(0)
    strengths, angles = rng.uniform(0, (9, 2 * np.pi), (16, 24, 2)).astype(np.float32).T

    def tents(size):
        return np.maximum(1 - abs((np.arange(size) + 4.5) / 8 - np.c_[: size // 8 + 2]), 0)

    turns = abs((angles[..., None] * 6 / np.pi - np.arange(12) + 6) % 12 - 6)
    wanted = np.einsum("iy,jx,yx,yxk->ijk", tents(24), tents(16), strengths, (1 - turns).clip(0))
    assert _histograms(strengths, angles) == pytest.approx(wanted / 64, abs=1e-4)


def test_a_sudden_grimace_is_the_same_person(data):
    pipeline, frames = Pipeline(), list(open_recording(data / "cremad/1001_DFA_FEA_XX.flv"))
    ids = [face.face_id for frame in frames for face in pipeline.process(frame.image, frame.stamp)]
    assert ids == ids[:1] * len(frames)
