"""Keep every test away from the user's own data, and from the network."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from fer_ros.cli.main import ONE_THREAD

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

os.environ.update(ONE_THREAD)
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def _private_session(tmp_path_factory):
    """Without the data, the folder of models is empty, and so the detector is Viola-Jones."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("ROS_HOME", str(home / "ros"))
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("FER_ROS_MODELS", str(DATA / "models" if DATA.is_dir() else home))
        yield


@pytest.fixture(autouse=True)
def _private_people(tmp_path_factory, monkeypatch):
    """Whoever one test enrols is a stranger to the next."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings, which is no part of the project."""
    if not DATA.is_dir():
        pytest.skip("needs the recordings in ../shared/data")
    return DATA
