"""The robust likelihood of Kumano and Sato (their equations 2 to 6), for many poses at once.

Arrays have the poses along their last axis, so that vector lanes run across particles.
"""

import math

import numpy as np

from fer_ros.kernel import kernel
from fer_ros.results import Floats
from fer_ros.tracking import pose
from fer_ros.tracking.points import BLOCK_POINTS

TEMPER = 0.15
"""Neighbouring points err together, so a cost is worth this share of a log-likelihood."""
ROUNDS = 2
"""Rounds of the gain fit."""
HIDDEN = np.float32(-1.0)
"""The intensity of a point that faces away."""
HIDDEN_COST = np.float32(0.5)
_ONE, _ZERO, _TINY = np.float32(1.0), np.float32(0.0), np.float32(1e-6)


@kernel
def intensities(
    patch: Floats, to_patch: Floats, warp: Floats, points: Floats, normals: Floats, states: Floats
) -> Floats:
    """What the patch shows at each of N points, for each of P states: N x P.

    `to_patch` maps the image to the patch, and the projection is a weak perspective.
    """
    maps = _projections(to_patch, warp, states)
    count, side = len(states), len(patch)
    pixels, limit = patch.ravel(), np.float32(side - 1.001)
    seen = np.empty((len(points), count), np.float32)
    corners, across, down = np.empty(count, np.uint32), seen[0].copy(), seen[0].copy()
    for n in range(len(points)):
        x, y, z = points[n, 0], points[n, 1], points[n, 2]
        for p in range(count):
            u = min(
                max(maps[0, p] * x + maps[1, p] * y + maps[2, p] * z + maps[3, p], _ZERO), limit
            )
            v = min(
                max(maps[4, p] * x + maps[5, p] * y + maps[6, p] * z + maps[7, p], _ZERO), limit
            )
            across[p], down[p] = u - np.floor(u), v - np.floor(v)
            corners[p] = np.int32(np.floor(v) * np.float32(side) + np.floor(u))
        for p in range(count):
            i, j = np.uint64(corners[p]), np.uint64(corners[p] + side)
            upper = pixels[i] + across[p] * (pixels[i + np.uint64(1)] - pixels[i])
            lower = pixels[j] + across[p] * (pixels[j + np.uint64(1)] - pixels[j])
            seen[n, p] = max(upper + down[p] * (lower - upper), _ZERO)
        x, y, z = normals[n, 0], normals[n, 1], normals[n, 2]
        for p in range(count):
            away = maps[8, p] * x + maps[9, p] * y + maps[10, p] * z > 0
            seen[n, p] = HIDDEN if away else seen[n, p]
    return seen


@kernel
def _projections(to_patch: Floats, warp: Floats, states: Floats) -> Floats:
    """For each state, the 2 x 4 map from the face to the patch, then the direction of sight."""
    maps = np.empty((11, len(states)), np.float32)
    for p in range(len(states)):
        first, second, third = pose.rows(states[p, 3], states[p, 4], states[p, 5])
        scale = math.exp(states[p, pose.LOG_SCALE])
        for i in range(2):
            a = scale * (to_patch[i, 0] * warp[0, 0] + to_patch[i, 1] * warp[1, 0])
            b = scale * (to_patch[i, 0] * warp[0, 1] + to_patch[i, 1] * warp[1, 1])
            for j in range(3):
                maps[4 * i + j, p] = a * first[j] + b * second[j]
            u, v = states[p, pose.U], states[p, pose.V]
            maps[4 * i + 3, p] = to_patch[i, 0] * u + to_patch[i, 1] * v + to_patch[i, 2]
        for j in range(3):
            maps[8 + j, p] = third[j]
    return maps


@kernel
def gains(seen: Floats, means: Floats, spreads: Floats, rounds: int) -> Floats:
    """The factor that best brings each block of points to its means: blocks x P.

    Iteratively reweighted least squares: the first of the `rounds` weighs all points alike.
    """
    count = seen.shape[1]
    fitted = np.empty((len(seen) // BLOCK_POINTS, count), np.float32)
    above, below = np.empty(count, np.float32), np.empty(count, np.float32)
    for block in range(len(fitted)):
        gain = fitted[block]
        for step in range(rounds):
            for p in range(count):
                above[p] = below[p] = _TINY
            for n in range(block * BLOCK_POINTS, (block + 1) * BLOCK_POINTS):
                unit = _ONE / spreads[n]
                mean = means[n] * unit
                for p in range(count):
                    value = max(seen[n, p], _ZERO) * unit
                    weighted = value * robust_weight(gain[p] * value - mean) if step else value
                    above[p] += weighted * mean
                    below[p] += weighted * value
            for p in range(count):
                gain[p] = above[p] / below[p]
    return fitted


@kernel
def robust_weight(distance: np.float32) -> np.float32:
    """The weight that least squares gives a point under the Geman-McClure function."""
    root = _ONE + distance * distance
    return _ONE / (root * root)


@kernel
def costs(seen: Floats, means: Floats, spreads: Floats, rounds: int) -> Floats:
    """For each pose, the sum over points of the Geman-McClure function d^2 / (1 + d^2)."""
    fitted = gains(seen, means, spreads, rounds)
    total = np.zeros(seen.shape[1], np.float32)
    for n in range(len(seen)):
        gain, unit = fitted[n // BLOCK_POINTS], _ONE / spreads[n]
        mean = means[n] * unit
        for p in range(len(total)):
            distance = gain[p] * seen[n, p] * unit - mean
            square = distance * distance
            total[p] += HIDDEN_COST if seen[n, p] < 0 else square / (_ONE + square)
    return total
