"""A running live view, and a person to show on it."""

import pytest

from fer_ros.results import Box, Face
from fer_ros.view.server import LiveView


@pytest.fixture
def view():
    with LiveView(0) as running:
        yield running


@pytest.fixture
def face():
    return Face(
        face_id="face1",
        name="",
        box=Box(10, 10, 50, 50),
        yaw_deg=20.0,
        pitch_deg=-5.0,
        roll_deg=0.0,
        position=(0.0, 0.0, 1.0),
        orientation=(0.5, 0.5, -0.5, 0.5),
        pose_confidence=1.0,
        looking_at="robot",
        expression="happy",
        confidence=0.75,
        probabilities={"neutral": 0.25, "happy": 0.75},
        intensity=0.5,
    )
