import json
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from fer_ros.evaluation.album import Album
from fer_ros.evaluation.report import write_report
from fer_ros.evaluation.scoring import score
from fer_ros.evaluation.summary import summarise
from fer_ros.evaluation.terminal import show_summary
from fer_ros.evaluation.trace import Entry, Trace
from fer_ros.recordings.dataset import Clip, Label
from fer_ros.results import Box

CLASSES = ("calm", "keen")


def face(keen=None, face_id="f", x=0, yaw=0):
    probabilities = {} if keen is None else {"calm": 1 - keen, "keen": keen}
    return Entry(face_id, Box(x, 0, 50, 50), yaw, 0, 0, probabilities)


def scored(frames, *labels, name="a.mp4", start=0, **options):
    """The frames are a second apart."""
    trace = Trace.collect(((k, start + k, faces) for k, faces in enumerate(frames)), CLASSES)
    return score(Clip(Path(name), labels, **options), trace)


def summary(*results):
    return summarise(results, CLASSES)


def test_a_clips_answer_has_the_highest_mean_probability_not_the_most_votes():
    result = scored([[face(0.4)], [face(0.4)], [face(1.0)], [face()], []], Label(expression="keen"))
    (answer,) = result.answers
    assert (answer.expression, answer.confidence) == ("keen", pytest.approx(0.6))
    scores = summary(result)
    assert scores["expression"]["frame_accuracy"]["value"] == 1 / 5
    assert scores["tracking"]["coverage"]["value"] == 4 / 5
    assert scores["tracking"]["unknown"]["value"] == 1 / 4
    assert scores["tracking"]["flips_per_minute"]["value"] == 20


def test_missed_unknown_and_unreadable_clips_count_against_the_score():
    cases = ([[face(0.9)]], [[face()]], [[]], [])
    scores = summary(*(scored(frames, Label(expression="keen")) for frames in cases))
    assert [a["answer"] for a in scores["answers"]] == ["keen", "unknown", "missed", "missed"]
    assert scores["expression"]["accuracy"]["value"] == 1 / 4


@pytest.mark.parametrize(("start", "origin"), [(0, 0), (1.7e9, 0), (1.7e9, 1.7e9)])
def test_spans_count_from_the_start_or_are_stamps(start, origin):
    spans = [Label("line 2", "", "calm", origin + t, origin + t + 2) for t in (0, 2, 50)]
    result = scored([[face(p)] for p in (0.1, 0.3, 0.9, 0.7)], *spans, start=start)
    assert [a.confidence for a in result.answers] == pytest.approx([0.8, 0.8, 0])
    assert result.notes == ["Counted as missed, being outside the recording: line 2."]


def test_a_missed_neighbour_does_not_move_the_seats():
    left, right = face(0.1, "l", x=0), face(0.9, "r", x=200)
    labels = Label(expression="calm", seat=1), Label(expression="keen", seat=2)
    scores = summary(scored([[right, left], [right], [right], [left, right]], *labels))
    assert scores["expression"]["frame_accuracy"]["value"] == 6 / 8
    assert scores["tracking"]["id_switches"] == 0


def test_boxes_give_pose_errors_switches_and_phantoms():
    labels = [Label(person="max", frame=k, box=Box(5, 5, 50, 50), yaw=20) for k in range(4)]
    frames = [[face(yaw=24)], [face(x=300)], [face(face_id="g", yaw=8)], []]
    scores = summary(scored(frames, *labels))
    pose, tracking = scores["pose"]["all"], scores["tracking"]
    assert {axis: e["value"] for axis, e in pose["error_deg"].items()} == {"yaw": 8}
    assert (pose["found"]["value"], pose["close"]["value"]) == (1 / 2, 1 / 4)
    assert (tracking["id_switches"], tracking["unlabelled_faces"]) == (1, 1)


def test_a_pictures_pose_is_read_at_the_end_of_its_hold():
    pose = summary(scored([[], [face(yaw=0)], [face(yaw=9)]], Label(yaw=10), name="a.jpg"))["pose"]
    assert (pose["all"]["count"], pose["all"]["error_deg"]["yaw"]["value"]) == (1, 1)


def test_relative_poses_count_from_the_first_frame():
    labels = [Label(frame=k, yaw=yaw, pitch=0, roll=0) for k, yaw in enumerate((0, 10))]
    scores = summary(scored([[face(yaw=30)], [face(yaw=42)]], *labels, relative_pose=True))
    assert scores["pose"]["all"]["error_deg"]["yaw"]["value"] == pytest.approx(1, abs=1e-4)


def test_scoring_people_whom_the_model_trained_on_gives_a_warning():
    results = [scored([[face(1)]], Label("", name, "keen")) for name in ("Actor_1", "actor10")]
    (warning,) = summarise(results, CLASSES, ["actor01", "actor100"])["warnings"]
    assert "1 of the 2 people scored (Actor_1)" in warning


def test_the_album_stays_bounded_and_finds_a_mistakes_avatar():
    album = Album()
    for frame in range(20000):
        album.add(frame, {"f": SimpleNamespace(image=frame)})
    (wrong,) = scored([[face(1)]], Label(expression="calm")).answers
    assert album.illustrate([replace(wrong, peak=(1003, "f"))]) == {0: 1000}


@pytest.mark.parametrize("frames", [[[face(0.9)], [face(0.8, yaw=20)]], [[]]])
@pytest.mark.parametrize("labelled", [True, False])
def test_the_report_stands_alone_and_keeps_names_as_text(tmp_path, capsys, frames, labelled):
    name = "<script>$\\frac$[/b]"
    result = scored(frames, *[Label("", name, "calm", yaw=3)] * labelled, name="<script>.mp4")
    result = replace(result, avatars={0: np.zeros((96, 96), np.uint8)})
    scores = {"data": name, "provenance": {"seed": 4711}, **summary(result)}
    page = write_report(tmp_path, scores, [result]).read_text()
    assert "<script" not in page
    assert "4711" in page
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="(.*?)"', page))
    assert ("data:image/png" in page) == labelled
    assert json.loads((tmp_path / "report.json").read_text()) == scores
    show_summary(scores)
    assert name in capsys.readouterr().out
