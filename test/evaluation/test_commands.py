import csv
import json
import signal
import subprocess
import sys
import time

import cv2
import pytest
from skimage.data import astronaut

from fer_ros.cli.main import main
from fer_ros.evaluation.evaluate import evaluate
from fer_ros.evaluation.rows import COLUMNS
from fer_ros.recordings import open_recording
from fer_ros.recordings.video_writer import VideoWriter
from fer_ros.results import EXPRESSIONS
from fer_ros.simulation import Conversation


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """A second of two simulated people, beside its true boxes and poses."""
    path = tmp_path_factory.mktemp("talk") / "talk.mp4"
    frames = list(Conversation(people=2, duration=1, size=(640, 360), fps=30))
    video = VideoWriter(path, 30, frames[0][0])
    rows = [("time", "person", "x", "y", "width", "height", "yaw", "pitch", "roll")]
    for image, stamp, people in frames:
        video.write(image)
        rows += [(stamp, p.face_id, *p.box, p.yaw_deg, p.pitch_deg, p.roll_deg) for p in people]
    video.close()
    with path.with_suffix(".csv").open("w") as file:
        csv.writer(file).writerows(rows)
    return path


def command(*words):
    return main(list(map(str, words)))


def test_a_video_and_a_bag_of_it_give_the_same_bytes(talk, tmp_path, capsys):
    assert command("record", talk, tmp_path / "bag") == 0
    assert command("analyze", talk, "-o", tmp_path / "a.csv", "--video", tmp_path / "a.mp4") == 0
    assert command("analyze", tmp_path / "bag", "-o", tmp_path / "b.csv") == 0
    text = (tmp_path / "a.csv").read_text()
    assert text == (tmp_path / "b.csv").read_text()
    rows = list(csv.DictReader(text.splitlines()))
    assert list(rows[0]) == [*COLUMNS, *(f"p_{name}" for name in EXPRESSIONS)]
    assert [(row["frame"], row["time"]) for row in rows[-2:]] == [("29", "0.966667")] * 2
    assert rows[-1]["face_id"] in capsys.readouterr().out
    assert len(list(open_recording(tmp_path / "a.mp4"))) == 30


def test_parameters_reach_the_provenance(talk, tmp_path):
    (tmp_path / "params.yaml").write_text("seed: 5\nwindow: 2.0\n")
    options = ("--params", tmp_path / "params.yaml", "-p", "seed=7", "--detector", "viola_jones")
    assert command("analyze", talk, "-o", tmp_path / "a.csv", "--duration", 0.1, *options) == 0
    about = json.loads((tmp_path / "a.provenance.json").read_text())
    assert (about["seed"], about["detector"], about["parameters"]["window"]) == (
        7,
        "viola_jones",
        2,
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analyze {talk} -o {talk}", "named like an input"),
        ("analyze {talk} -o {kept} --video {talk}", "is the source"),
        ("analyze {talk} -o {labels}", "is not a table of results"),
        ("analyze {talk} -o {kept} --video {kept}.txt", "must end in"),
        ("analyze {talk} -o {kept} -p sede=1", "unknown parameter 'sede'"),
        ("analyze {labels} -o {kept}", "not a video"),
        ("record {talk} {kept}", "exists already"),
        ("evaluate {talk} --report {kept}", "not a writable folder"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(talk, tmp_path, capsys, words, cause):
    files = {"talk": talk, "labels": talk.with_suffix(".csv"), "kept": tmp_path / "kept.csv"}
    files["kept"].write_text(",".join(COLUMNS))
    before = [path.read_bytes() for path in files.values()]
    assert command(*(word.format(**files) for word in words.split())) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in files.values()] == before


def test_an_interrupted_analysis_keeps_whole_rows(tmp_path):
    cv2.imwrite(str(tmp_path / "0.jpg"), astronaut()[..., ::-1])
    for number in range(1, 5000):
        (tmp_path / f"{number}.jpg").symlink_to("0.jpg")
    out = tmp_path / "a.csv"
    with subprocess.Popen([sys.executable, "-m", "fer_ros", "analyze", tmp_path, "-o", out]) as job:
        while job.poll() is None and not (out.exists() and out.read_text().count("\n") > 5):
            time.sleep(0.05)
        job.send_signal(signal.SIGINT)
    assert job.returncode == 130
    assert {len(row) for row in csv.reader(out.read_text().splitlines())} == {len(COLUMNS) + 7}


def test_poses_are_scored_and_reported(talk, tmp_path):
    assert (
        command("evaluate", talk, "--labels", talk.with_suffix(".csv"), "--report", tmp_path) == 0
    )
    summary = json.loads((tmp_path / "report.json").read_text())
    assert (summary["frames"], summary["people"], summary["tracking"]["id_switches"]) == (30, 2, 0)
    assert summary["tracking"]["coverage"]["value"] > 0.8
    assert summary["pose"]["all"]["error_deg"]["yaw"]["value"] < 10
    assert summary["provenance"]["model_hash"] in (tmp_path / "report.html").read_text()


def test_a_collection_scores_the_same_on_any_number_of_cores(tmp_path):
    photo = astronaut()[..., ::-1]
    for name, image in (("joy/a", photo), ("joy/b", photo), ("sad/c", photo), ("sad/d", photo * 0)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        cv2.imwrite(str(tmp_path / f"{name}.png"), image)
    (tmp_path / "sad/e.mp4").write_text("broken")
    alone, shared = (evaluate(tmp_path, jobs=jobs) for jobs in (1, 2))
    assert alone.summary == shared.summary
    a, b, _, d, e = alone.summary["answers"]
    assert a["probabilities"] == b["probabilities"] != {}
    assert d["answer"] == e["answer"] == "missed"
    assert "e.mp4" in alone.summary["notes"][0]
    assert not any(result.avatars for result in alone.results)


def test_a_replay_through_the_live_graph_accounts_for_every_frame(talk):
    pytest.importorskip("rclpy", reason="needs ROS 2")
    summary = evaluate(talk, talk.with_suffix(".csv"), replay=True).summary
    live = summary["live"]
    assert live["answered"] + live["dropped"] == live["sent"] == 30
    assert set(live["latency_ms"]) >= {
        "face_detector",
        "head_tracker",
        "registration",
        "classifier",
    }
    assert live["agreement"]["pose_deg"]["yaw"] < 10
    assert 0 < summary["tracking"]["coverage"]["value"] <= live["answered"] / 30
