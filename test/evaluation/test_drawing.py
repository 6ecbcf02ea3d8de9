import numpy as np
import pytest

from fer_ros.drawing import draw
from fer_ros.results import Box, Face


def face(box, yaw=0.0, pitch=0.0):
    return Face("f1", "Zoë", box, yaw, pitch, 0, (0, 0, 1), (0, 0, 0, 1), 1, "", "sad", 1, {}, 0)


@pytest.mark.parametrize(
    ("yaw", "pitch", "side"), [(40, 0, (1, 0)), (-40, 0, (-1, 0)), (0, 40, (0, 1))]
)
def test_the_red_axis_points_where_the_nose_does(yaw, pitch, side):
    canvas = draw(np.zeros((300, 300), np.uint8), [face(Box(100, 100, 100, 100), yaw, pitch)])
    rows, columns = np.nonzero((canvas == (60, 60, 255)).all(axis=2))
    assert np.rint((np.mean([columns, rows], axis=1) - 150) / 20).tolist() == list(side)


def test_a_face_at_the_edge_is_drawn_on_a_copy():
    image = np.zeros((60, 80, 3), np.uint8)
    assert draw(image, [face(Box(-30, -30, 60, 60))]).any()
    assert not image.any()
