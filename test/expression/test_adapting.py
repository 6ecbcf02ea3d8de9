"""Adapting to strangers, and to enrolled people."""

import numpy as np
import pytest

from fer_ros import Pipeline
from fer_ros.expression.adaptation import Adaptation
from fer_ros.people.store import PORTRAIT_SIZE, People, Shots
from fer_ros.results import FaceCrop
from fer_ros.simulation import Act, Conversation

LEAN = np.array([0, 0, 0, 1.8, 0, -0.9, -0.9])


def lean_after(shares):
    rng, adaptation = np.random.default_rng(0), Adaptation(np.zeros(7), neutral=0)
    for shown in rng.choice(7, 1200, p=np.divide(shares, sum(shares))):
        adaptation.add(5 * np.eye(7)[shown] + LEAN + rng.normal(0, 1, 7), 0.1)
    return adaptation.lean()


def test_varied_expressions_reveal_the_lean():
    assert lean_after([1] * 7) == pytest.approx(LEAN, abs=0.3)


@pytest.mark.parametrize(
    "shares", [[34, 1, 1, 1, 1, 1, 1], [0, 1, 0, 0, 0, 0, 0], [1, 0, 9, 0, 0, 0, 0]]
)
def test_a_quiet_person_and_a_lasting_mood_are_left_alone(shares):
    assert lean_after(shares) == 0


@pytest.fixture(scope="module")
def crops():
    pipeline, found = Pipeline(), {}
    for label in ("neutral", "happy", "surprised"):
        act = Act(position=(0, 0, 0.7), expression=label)
        image = Conversation(1, 1, (640, 480), script=lambda *_, act=act: act).frame(0)[0]
        pipeline.reset()
        for n in range(5):
            pipeline.process(image, n / 30)
        (found[label],) = (avatar.crop.image for avatar in pipeline.avatars.values())
    return found


def said(pipeline, name, image):
    pipeline.reset()
    avatars = pipeline.registration.process(0, [FaceCrop("a", name, image, 1, np.ones(7) / 7)])
    return pipeline.classifier.process(0, avatars)[0][0].expression


def test_enrolment_teaches_a_persons_own_way_and_spares_the_other_classes(crops, tmp_path):
    def shots(label):
        portrait = np.zeros((1, PORTRAIT_SIZE, PORTRAIT_SIZE, 3), np.uint8)
        return Shots(crops[label][None], portrait, np.zeros((1, 2), np.float32))

    pipeline = Pipeline(people=tmp_path)
    People(tmp_path).save("Ada", {"neutral": shots("neutral"), "angry": shots("surprised")})
    assert said(pipeline, "", crops["surprised"]) != "angry"
    assert [said(pipeline, "Ada", crop) for crop in crops.values()] == ["neutral", "happy", "angry"]
    People(tmp_path).forget("Ada")
    assert said(pipeline, "Ada", crops["surprised"]) != "angry"
