"""Cutting a face out of a picture: as it is seen, or turned frontal."""

import math

import cv2
import numpy as np

from fer_ros.kernel import kernel
from fer_ros.network import INPUT_SIZE, rescaled
from fer_ros.results import FACE_SIZE, Floats, Image
from fer_ros.tracking import pose
from fer_ros.tracking.shape import CROP_EXTENT, mean_shape, stretch

PATCH_SPAN = 0.2
"""Metres across the patch that the pose network and the particle filter look at."""
NO_WARP = np.eye(2)


@kernel
def window(state: Floats, warp: Floats, size: int, span: float) -> Floats:
    """The 2 x 3 map to the image from a square of `size` px and `span` m, centred and unspun.

    `warp` is the lens's local distortion (see `Sight`).
    """
    step = math.exp(state[pose.LOG_SCALE]) * span / size
    cos, sin = step * math.cos(state[pose.SPIN]), step * math.sin(state[pose.SPIN])
    matrix = np.empty((2, 3))
    for row in range(2):
        matrix[row, 0] = warp[row, 0] * cos + warp[row, 1] * sin
        matrix[row, 1] = warp[row, 1] * cos - warp[row, 0] * sin
        matrix[row, 2] = state[row] - (matrix[row, 0] + matrix[row, 1]) * (size - 1) / 2
    return matrix


def cut(image: Image, to_image: Floats, size: int = INPUT_SIZE, colour: bool = False) -> Image:
    """The square that a `window` describes, grey or BGR."""
    part, matrix = _part(image, to_image, (0.0, size - 1.0), 1.0, colour)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(part, matrix, (size, size), None, flags, cv2.BORDER_REPLICATE)


def frontal(image: Image, state: Floats, warp: Floats = NO_WARP, aspect: float = 0.0) -> Image:
    """The face as the mean shape shows it from the front, at a standard exposure.

    Where the surface is turned away from the lens, its mirror image takes its place.
    """
    rotation, scale = pose.rotation(state), math.exp(state[pose.LOG_SCALE])
    to_image = np.empty((2, 4))
    to_image[:, :3], to_image[:, 3] = warp @ (rotation[:2] * (scale * stretch(aspect))), state[:2]
    part, matrix = _part(image, to_image, (-0.09, 0.09), CROP_EXTENT[1] / FACE_SIZE, False)
    places = cv2.transform(mean_shape().surface, matrix)
    face = cv2.remap(part, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return exposed(_mirror_hidden(face, mean_shape().normals, -rotation[2]), cv2.CV_8U)


def exposed(square: np.ndarray, depth: int) -> np.ndarray:
    """A grey square at the exposure of frontal crops and templates, in an OpenCV `depth`."""
    return rescaled(square, 128.0, 48.0, depth)


@kernel
def _mirror_hidden(face: Image, normals: Floats, to_lens: Floats) -> Floats:
    mixed = np.empty(face.shape, np.float32)
    last = face.shape[1] - 1
    for y in range(len(face)):
        for x in range(last + 1):
            sideways = normals[y, x, 0] * to_lens[0]
            facing = sideways + normals[y, x, 1] * to_lens[1] + normals[y, x, 2] * to_lens[2]
            share = min(max(min((0.35 - facing) / 0.3, -5 * sideways), 0.0), 1.0)
            mixed[y, x] = (1 - share) * face[y, x] + share * face[y, last - x]
    return mixed


def _part(
    image: Image, to_image: Floats, limits: tuple[float, float], step: float, colour: bool
) -> tuple[Image, Floats]:
    """The part of the image that an affine map reaches, and the map to that part.

    The map's inputs lie within `limits`. The part is halved until samples that are `step` apart
    no longer alias.
    """
    factor, left, top, right, bottom, to_part = _bounds(to_image, *limits, step, *image.shape[:2])
    part = image[top:bottom, left:right]
    sparse = max(1, factor // 4)  # Sixteen pixels are enough for one sample of a huge face.
    if sparse > 1:
        part = _shrunk(part, sparse, cv2.INTER_LINEAR)
    if (part.ndim == 3) != colour:
        part = cv2.cvtColor(part, cv2.COLOR_GRAY2BGR if colour else cv2.COLOR_BGR2GRAY)
    for _ in range((factor // sparse).bit_length() - 1):
        part = _shrunk(part, 2, cv2.INTER_AREA)
    return part, to_part


@kernel
def _bounds(
    to_image: Floats, low: float, high: float, step: float, height: int, width: int
) -> tuple[int, int, int, int, int, Floats]:
    inputs, factor = to_image.shape[1] - 1, 1
    squares = 0.0
    for i in range(inputs):
        squares += to_image[0, i] ** 2 + to_image[1, i] ** 2
    while step * math.sqrt(squares / 2) > 1.5 * factor and factor < 1024:
        factor *= 2
    to_part, edges = to_image / factor, np.empty((2, 2), np.int64)
    for row, limit in enumerate((width, height)):
        middle, reach = to_image[row, inputs], 2.0 * factor
        for i in range(inputs):
            middle += to_image[row, i] * (high + low) / 2
            reach += abs(to_image[row, i]) * (high - low) / 2
        start = min(max(int(middle - reach), 0), limit - 1)
        edges[0, row], edges[1, row] = start, max(min(int(middle + reach) + 2, limit), start + 1)
        to_part[row, inputs] -= (start + (factor - 1) / 2) / factor
    return factor, edges[0, 0], edges[0, 1], edges[1, 0], edges[1, 1], to_part


def _shrunk(part: Image, factor: int, method: int) -> Image:
    if min(part.shape[:2]) < factor:
        return part
    return cv2.resize(part, None, fx=1 / factor, fy=1 / factor, interpolation=method)
