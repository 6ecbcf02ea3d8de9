"""Drawing textured triangles."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from fer_ros.kernel import kernel
from fer_ros.results import Floats, Image


def draw_mesh(
    image: Image, vertices: Floats, triangles: NDArray[np.integer], texture: Image, samples: int
) -> None:
    """Draw a mesh over `image`, with `samples` x `samples` points a pixel.

    A vertex is (x, y, depth, u, v, brightness), with x, y in the image and u, v in the texture.
    Triangles that run clockwise in the image face away, and are left out.
    """
    size = image.shape[1::-1]
    left, top = np.clip(np.floor(vertices[:, :2].min(axis=0)), 0, size).astype(int)
    right, bottom = np.clip(np.ceil(vertices[:, :2].max(axis=0)) + 1, 0, size).astype(int)
    patch = image[top:bottom, left:right]
    if patch.size:
        fine = cv2.resize(patch, None, fx=samples, fy=samples, interpolation=cv2.INTER_NEAREST)
        local = vertices.astype(np.float32)
        local[:, :2] = (vertices[:, :2] - (left, top) + 0.5) * samples - 0.5
        _fill(np.asarray(fine, np.uint8), local, triangles, texture)
        patch[:] = cv2.resize(fine, patch.shape[1::-1], interpolation=cv2.INTER_AREA)


@kernel
def _fill(image: Image, vertices: Floats, triangles: NDArray[np.integer], texture: Image) -> None:
    height, width = image.shape[:2]
    nearest = np.full((height, width), 1e9, np.float32)
    for t in range(len(triangles)):
        ax, ay, az, au, av, al = vertices[triangles[t, 0]]
        bx, by, bz, bu, bv, bl = vertices[triangles[t, 1]]
        cx, cy, cz, cu, cv, cl = vertices[triangles[t, 2]]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if area > -1e-6:
            continue
        left, right = max(math.ceil(min(ax, bx, cx)), 0), min(int(max(ax, bx, cx)) + 1, width)
        top, bottom = max(math.ceil(min(ay, by, cy)), 0), min(int(max(ay, by, cy)) + 1, height)
        bdx, bdy, cdx, cdy = (cy - ay) / area, (ax - cx) / area, (ay - by) / area, (bx - ax) / area
        for y in range(top, bottom):
            for x in range(left, right):
                b = (x - ax) * bdx + (y - ay) * bdy
                c = (x - ax) * cdx + (y - ay) * cdy
                a = 1 - b - c
                if min(a, b, c) < -1e-5 or a * az + b * bz + c * cz >= nearest[y, x]:
                    continue
                nearest[y, x] = a * az + b * bz + c * cz
                u, v = a * au + b * bu + c * cu, a * av + b * bv + c * cv
                i, j = int(v), int(u)
                p, q = int((v - i) * 64), int((u - j) * 64)
                light = int((a * al + b * bl + c * cl) * 256)
                for k in range(3):
                    upper = texture[i, j, k] * (64 - q) + texture[i, j + 1, k] * q
                    lower = texture[i + 1, j, k] * (64 - q) + texture[i + 1, j + 1, k] * q
                    image[y, x, k] = min((upper * (64 - p) + lower * p) * light >> 20, 255)
