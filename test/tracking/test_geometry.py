"""Angles, lenses and cutting, against SciPy and OpenCV."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from fer_ros import Camera
from fer_ros.tracking import pose
from fer_ros.tracking.lens import Lens
from fer_ros.tracking.view import NO_WARP, cut, window

degrees = st.floats(-85, 85)


@given(degrees, degrees, degrees)
def test_angles_follow_rep_103(yaw, pitch, roll):
    matrix = pose.from_angles(yaw, pitch, roll)
    on_own_axes = Rotation.from_euler("ZYX", (yaw, pitch, roll), degrees=True).as_matrix()
    np.testing.assert_allclose(pose.FACE_AXES.T @ matrix @ pose.FACE_AXES, on_own_axes, atol=1e-8)
    state = np.r_[0, 0, 0, pose.swing_and_spin(matrix)]
    assert pose.angles(pose.rotation(state)) == pytest.approx((yaw, pitch, roll), abs=1e-3)


def test_a_frontal_face_has_the_quaternion_of_rep_155():
    expected = Rotation.from_quat([0.5, 0.5, -0.5, 0.5]).as_matrix()
    np.testing.assert_allclose(pose.FACE_AXES, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("model", "distortion"),
    [("plumb_bob", ()), ("plumb_bob", (-0.3, 0.08, 0.001, 0, 0)), ("equidistant", (0.05, 0, 0, 0))],
)
@given(x=st.floats(-0.8, 0.8), y=st.floats(-0.5, 0.5), rotation=st.sampled_from([0, 90, 180, 270]))
def test_a_sight_agrees_with_opencvs_projection(model, distortion, x, y, rotation):
    matrix = np.array([[400, 0, 330], [0, 410, 235], [0, 0, 1.0]])
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints

    def pixel(point):
        lens = (matrix, np.array(distortion or [0.0] * 4))
        return project(point.reshape(1, 1, 3), np.zeros(3), np.zeros(3), *lens)[0].ravel()

    ray = np.array([x, y, 1]) / np.linalg.norm([x, y, 1])
    lens = Lens(Camera(640, 480, 400, 410, 330, 235, distortion, model), rotation)
    axes, warp, focal = lens.sight(pixel(ray))
    np.testing.assert_allclose(axes[:, 2], ray, atol=1e-3)
    np.testing.assert_allclose(axes.T @ axes, np.eye(3), atol=1e-9)
    assert (lens.upright @ axes[:, 0])[1] == pytest.approx(0, abs=1e-9)
    slopes = np.array([(pixel(ray + 1e-4 * axis) - pixel(ray)) / 1e-4 for axis in axes.T[:2]]).T
    np.testing.assert_allclose(warp * focal, slopes, atol=0.02 * focal)


@given(st.floats(1.0, 5.5), st.floats(-3, 3))
def test_a_cut_samples_where_its_window_says(log_side, spin):
    slope = np.add.outer(np.arange(1000) / 10, np.arange(1200) / 8).round().astype(np.uint8)
    to_image = window(np.array([600.3, 500.7, log_side, 0, 0, spin]), NO_WARP, 16, 2.0)
    x, y = np.tensordot(to_image, [*np.indices((16, 16))[::-1], np.ones((16, 16))], 1)
    np.testing.assert_allclose(cut(slope, to_image, 16), y / 10 + x / 8, atol=2)


@pytest.mark.parametrize("place", [(-500, 20), (20, 900), (0, 0), (63.9, 47.9)])
@pytest.mark.parametrize("scale", [30, 30_000])
def test_a_cut_beyond_the_edge_repeats_it(place, scale):
    to_image = window(np.array([*place, np.log(scale), 0, 0, 0]), NO_WARP, 64, 0.2)
    assert (cut(np.full((48, 64, 3), 77, np.uint8), to_image) == 77).all()
