"""The six numbers that place a head in a picture.

A state is (u, v, log scale, tilt, turn, spin). The middle of the face lies at pixel (u, v), with
`scale` pixels to a metre. Rotations are in the frame of the ray through that pixel (x right, y
down, z away): first a swing by the rotation vector (tilt, turn, 0), then a spin about the ray.
Turning the picture changes only the spin, and no pose in sight is singular.
"""

import math

import numpy as np

from fer_ros.kernel import kernel
from fer_ros.results import Floats

U, V, LOG_SCALE, TILT, TURN, SPIN = range(6)
Row = tuple[float, float, float]

FACE_AXES = np.array([[0.0, 1.0, 0.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0]])
"""Columns: the REP-103 axes of a frontal face (out, its left, up) in the ray's frame."""


@kernel
def rows(tilt: float, turn: float, spin: float) -> tuple[Row, Row, Row]:
    """The rows of a rotation matrix, for kernels that should not allocate one."""
    angle = math.sqrt(tilt * tilt + turn * turn) + 1e-12
    x, y = tilt / angle, turn / angle
    cos, sin = math.cos(angle), math.sin(angle)
    c, s = math.cos(spin), math.sin(spin)
    a = (cos + x * x * (1 - cos), x * y * (1 - cos), y * sin)
    b = (x * y * (1 - cos), cos + y * y * (1 - cos), -x * sin)
    return (
        (c * a[0] - s * b[0], c * a[1] - s * b[1], c * a[2] - s * b[2]),
        (s * a[0] + c * b[0], s * a[1] + c * b[1], s * a[2] + c * b[2]),
        (-y * sin, x * sin, cos),
    )


@kernel
def rotation(state: Floats) -> Floats:
    """The 3 x 3 rotation of a state."""
    return np.array(rows(state[TILT], state[TURN], state[SPIN]))


def swing_and_spin(matrix: Floats) -> tuple[float, float, float]:
    """The (tilt, turn, spin) of a rotation."""
    x, y, z = matrix[2]
    size = math.atan2(math.hypot(x, y), z) / (math.hypot(x, y) + 1e-12)
    spin = math.atan2(matrix[1, 0] - matrix[0, 1], matrix[0, 0] + matrix[1, 1])
    return y * size, -x * size, spin


def angles(matrix: Floats) -> tuple[float, float, float]:
    """The (yaw, pitch, roll) of a rotation in the ray's frame, in degrees."""
    yaw = math.atan2(-matrix[0, 2], matrix[2, 2])
    pitch = math.atan2(-matrix[1, 2], math.hypot(matrix[0, 2], matrix[2, 2]))
    roll = math.atan2(-matrix[1, 0], matrix[1, 1])
    return math.degrees(yaw), math.degrees(pitch), math.degrees(roll)


def from_angles(yaw: float, pitch: float, roll: float) -> Floats:
    """The rotation in the ray's frame for angles in degrees."""
    turns = np.zeros((3, 6))
    turns[(0, 1, 2), (TURN, TILT, SPIN)] = np.radians([-yaw, pitch, -roll])
    return rotation(turns[0]) @ rotation(turns[1]) @ rotation(turns[2])
