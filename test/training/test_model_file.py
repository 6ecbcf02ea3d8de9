"""Saving and loading models."""

import numpy as np
import pytest

from fer_ros import InputError
from fer_ros.models.model import SHIPPED, load_model


def test_a_model_survives_saving(tmp_path):
    load_model().save(tmp_path / "any name")
    assert load_model(tmp_path / "any name").digest == load_model().digest
    assert [path.name for path in tmp_path.iterdir()] == ["any name"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "format 99"),
        ({"bias": np.zeros(3)}, "damaged"),
        ({"usual": np.full(7, np.nan)}, "damaged"),
        ({"descriptors": ["hog"]}, "damaged"),
        ({"labels": np.array([print], object)}, "damaged"),
    ],
)
def test_a_wrong_model_is_refused_with_the_cause(tmp_path, change, cause):
    with np.load(SHIPPED) as arrays:
        np.savez(tmp_path / "model.npz", **dict(arrays) | change)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "model.npz")


@pytest.mark.parametrize("spoil", [lambda b: b"", lambda b: b[:9999], lambda b: b[:500] + b[900:]])
def test_a_damaged_file_is_refused(tmp_path, spoil):
    (tmp_path / "model.npz").write_bytes(spoil(SHIPPED.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "model.npz")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        load_model(tmp_path / "nowhere")
