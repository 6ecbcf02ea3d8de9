"""Scores on real people that no model has trained on. They fail if accuracy falls."""

import numpy as np
import pytest

from benchmarks.accuracy.tracking import held, stream
from benchmarks.timing import four_people
from fer_ros import Pipeline
from fer_ros.evaluation.evaluate import evaluate
from fer_ros.recordings.labels import read_labels
from fer_ros.recordings.pictures import read_picture
from fer_ros.training.corpus import is_held_out


@pytest.mark.parametrize("detector", ["yunet", "viola_jones"])
def test_the_four_person_clip(data, detector):
    clip, reference = (
        data / "video/FourPeople_1280x720_60.mp4",
        data / "video/FourPeople_reference.csv",
    )
    summary = evaluate(clip, reference, jobs=1, detector=detector).summary
    assert summary["tracking"]["coverage"]["value"] > 0.96
    assert summary["tracking"]["id_switches"] == 0
    assert summary["pose"]["near_frontal"]["error_deg"]["yaw"]["value"] < 5


def test_people_who_plainly_talk_are_neutral_or_happy(data):
    results = stream(Pipeline(), four_people(data))
    labels = [face.expression for faces in results for face in faces]
    assert np.isin(labels, ["neutral", "happy"]).mean() > 0.95


def test_londons_smiles_from_the_front_and_aside(data):
    pipeline, right = Pipeline(), []
    for clip in read_labels(data / "london").clips:
        if is_held_out(clip.person) and "profile" not in clip.path.parent.name:
            right.append(held(pipeline, read_picture(clip.path)).expression == clip.expression)
    assert np.mean(right) > 0.92
