"""`fer-ros train` on pictures of simulated people."""

import cv2
import numpy as np
import pytest

from fer_ros import Pipeline
from fer_ros.cli.main import main
from fer_ros.models.model import load_model
from fer_ros.simulation import Act, Conversation

CLASSES = {"grin": "happy", "[gasp]": "surprised"}


def picture(seed, expression, yaw):
    act = Act(position=(0, 0, 0.6), yaw_deg=yaw, expression=expression)
    return Conversation(1, 1, (320, 240), seed=seed, script=lambda *_: act).frame(0)[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("pictures"), ["file,person,expression"]
    for seed in range(3):
        for label, expression in CLASSES.items():
            for yaw in (-15, 0, 15):
                rows.append(f"{len(rows)}.png,person {seed},{label}")
                cv2.imwrite(str(folder / f"{len(rows) - 1}.png"), picture(seed, expression, yaw))
    cv2.imwrite(str(folder / "blank.png"), np.zeros((240, 320), np.uint8))
    (folder / "labels.csv").write_text("\n".join([*rows, "blank.png,person 0,grin"]))
    return folder


def train(folder, output, *options):
    return main(["train", str(folder), "-o", str(output), "--jobs", "1", *options])


@pytest.mark.parametrize("descriptors", [["network", "lpq"], ["lbp"]])
def test_a_model_of_other_classes_reads_a_stranger(folder, tmp_path, capsys, descriptors):
    assert train(folder, tmp_path / "m.npz", "--leave-one-out", "--descriptors", *descriptors) == 0
    said = capsys.readouterr().out
    assert "19 labels of 3 people" in said
    assert "No face was clearly seen" in said
    pipeline = Pipeline(model=tmp_path / "m.npz")
    assert "person 1" in pipeline.model.trained_on
    for label, expression in CLASSES.items():
        pipeline.reset()
        (face,) = [pipeline.process(picture(7, expression, 8), n / 30) for n in range(5)][-1]
        assert (face.expression, set(face.probabilities)) == (label, set(CLASSES))


def test_the_cache_is_private_and_changes_nothing(folder, tmp_path):
    output, options, digests = tmp_path / "m.npz", ("--descriptors", "lbp"), set()
    for _ in range(2):
        train(folder, output, *options)
        digests.add(load_model(output).digest)
    assert {path.stat().st_mode & 0o777 for path in (tmp_path / "m.npz.cache").iterdir()} == {0o600}
    next((tmp_path / "m.npz.cache").iterdir()).write_bytes(b"damaged")
    train(folder, output, *options)
    train(folder, tmp_path / "other.npz", *options, "--no-cache")
    assert digests == {load_model(output).digest, load_model(tmp_path / "other.npz").digest}
    assert not (tmp_path / "other.npz.cache").exists()


def test_only_a_model_is_replaced(folder, capsys):
    before = (folder / "labels.csv").read_bytes()
    assert train(folder, folder / "labels.csv") == 2
    assert "is not a model" in capsys.readouterr().err
    assert (folder / "labels.csv").read_bytes() == before


def test_one_class_is_refused(folder, tmp_path, capsys):
    (tmp_path / "one.csv").write_text("file,person,expression\n1.png,a,happy\n2.png,b,joy\n")
    assert train(folder, tmp_path / "m.npz", "--labels", str(tmp_path / "one.csv")) == 2
    assert "has 1: happy" in capsys.readouterr().err
