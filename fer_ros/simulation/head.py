"""A whole head: an averaged face, with a skull, ears and hair grown around it."""

from dataclasses import dataclass

import cv2
import numpy as np

from fer_ros.results import EXPRESSIONS, Floats, Image
from fer_ros.simulation.faces import ATLAS, CENTRE, FRONT, load_faces, wrap

_RINGS = np.array([0.04, 0.1, 0.18, 0.28, 0.4, 0.55, 0.75, 0.98])
"""The skull's rings, as shares of the way from the face's outline to the back of the head."""
_EAR = 24
"""Radius of the ear's picture, which fills a spare corner of the atlas."""
_HAIR = ((24, 22, 24), (34, 48, 78), (88, 130, 165), (28, 33, 44), (135, 135, 140), (36, 62, 122))
_LONG_HAIRED = (3, 4, 5, 7, 8, 10, 12, 13)


@dataclass(frozen=True)
class _Hair:
    colour: tuple[int, int, int]
    thickness: float
    length: float
    """0 leaves the ears free, and 1 reaches the jaw."""
    parting: float

    def cover(self, directions: Floats) -> Floats:
        """From 0 to 1, how much hair grows in these directions."""
        x, y, z = np.moveaxis(directions, -1, 0)
        around = np.degrees(np.arctan2(np.abs(y), x))
        short = np.interp(around, (0, 35, 60, 78, 105, 130), (0.72, 0.69, 0.5, 0.2, 0.24, -0.4))
        long = np.interp(around, (0, 30, 58, 76, 92, 130), (0.72, 0.68, 0.42, 0.0, -0.6, -0.75))
        line = short + self.length * (long - short) + self.parting * y * np.maximum(x, 0)
        return np.clip((z - line) / 0.07 + 0.5, 0, 1)


class HeadModel:
    """Person `number`'s mesh and pictures. The first `face_size` vertices are the face."""

    def __init__(self, number: int, random: np.random.Generator) -> None:
        faces = load_faces()
        self._number = number
        self._hair = _Hair(
            _HAIR[number % len(_HAIR)],
            thickness=random.uniform(0.01, 0.02),
            length=float(number in _LONG_HAIRED),
            parting=random.uniform(-0.2, 0.2),
        )
        self._stretch = random.uniform((0.92, 0.96, 0.97), (1.08, 1.04, 1.03))
        self.face_size = len(faces.layout)
        self.vertices, self.layout = faces.shapes[number].astype(float), faces.layout
        self.triangles = faces.triangles.astype(np.int32)
        self._add_skull()
        for side in () if self._hair.length else (1, -1):
            self._add_ear(side)
        self.vertices *= self._stretch
        self.normals = self._normals()
        self.skin_colour = np.median(faces.skins[number][80:125, 45:147].reshape(-1, 3), axis=0)
        self._paint(random)
        self._textures: dict[str, Image] = {}

    def shape(self, expression: str) -> Floats:
        """The vertices while showing an expression."""
        shapes = load_faces().expression_shapes
        vertices = self.vertices.copy()
        vertices[: self.face_size] += shapes[EXPRESSIONS.index(expression)] - shapes[0]
        return vertices

    def texture(self, expression: str) -> Image:
        """The atlas while showing an expression: the person's skin, shaded as the mean face is."""
        if expression not in self._textures:
            faces = load_faces()
            rest, shown = faces.expression_skins[[0, EXPRESSIONS.index(expression)]].astype(float)
            shading = (shown.mean(axis=2) + 8) / (rest.mean(axis=2) + 8)
            skin = faces.skins[self._number] * shading[..., None]
            mouth = (shown + shown.mean(axis=2, keepdims=True)) / 2
            skin += (mouth - skin) * (faces.mouth[..., None] / 255)
            atlas = self._around.copy()
            atlas[FRONT, FRONT] += skin * self._bare[FRONT, FRONT]
            self._textures[expression] = atlas.clip(0, 255).astype(np.uint8)
        return self._textures[expression]

    def _add_skull(self) -> None:
        """Continue the face's outline, ring by ring, into an egg shape."""
        rim = load_faces().rim
        outward = self.layout[rim] - ATLAS / 2
        radius = np.linalg.norm(outward, axis=1, keepdims=True)
        share = _RINGS[:, None, None]
        places = ATLAS / 2 + outward * (1 + share * (ATLAS / 2 / radius - 1))
        directions = wrap(places)
        hair = self._hair.cover(directions)[..., None]
        low = np.array([0.092, 0.07, 0.08]) + hair * self._hair.length * (0, 0.01, 0.04)
        axes = np.where(directions > 0, (0.098, 0, 0.118), low * (1, 0, 1)) + low * (0, 1, 0)
        egg = directions / np.linalg.norm(directions / axes, axis=-1, keepdims=True)
        gap = self.vertices[rim] - CENTRE - egg[0]
        rings = CENTRE + egg + gap * np.exp(-share / 0.15)
        rings += directions * hair * self._hair.thickness * np.minimum(share / 0.1, 1)
        added = len(self.vertices) + np.arange(len(_RINGS) * len(rim)).reshape(-1, len(rim))
        inner = np.vstack([rim, added[:-1]])
        inner_next, added_next = np.roll(inner, -1, axis=1), np.roll(added, -1, axis=1)
        quads = [np.dstack([inner_next, inner, added]), np.dstack([inner_next, added, added_next])]
        self._add(rings.reshape(-1, 3), places.reshape(-1, 2), np.reshape(quads, (-1, 3)))

    def _add_ear(self, side: int) -> None:
        """A disc that stands off the head."""
        turn = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        back, up = np.append(np.cos(turn), 0), np.append(np.sin(turn), 0)
        root = np.abs(self.vertices[: self.face_size, 1]).max() - 0.002
        x = -0.078 - 0.014 * back - 0.004 * up
        y = side * (root + 0.009 * (back + 1) + 0.003 * up)
        first = len(self.vertices)
        fan = first + np.array([(12, k, (k + 1) % 12) for k in range(12)])
        places = _EAR + (_EAR - 2) * np.c_[back, -up]
        self._add(np.c_[x, y, -0.018 + 0.029 * up], places, fan[:, ::side])

    def _add(self, vertices: Floats, places: Floats, triangles: np.ndarray) -> None:
        self.vertices = np.vstack([self.vertices, vertices])
        self.layout = np.vstack([self.layout, places])
        self.triangles = np.vstack([self.triangles, triangles]).astype(np.int32)

    def _normals(self) -> Floats:
        a, b, c = self.vertices[self.triangles.T]
        normals = np.zeros_like(self.vertices)
        np.add.at(normals, self.triangles, np.cross(b - a, c - a)[:, None])
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)

    def _paint(self, random: np.random.Generator) -> None:
        """Make `_around`, the atlas without the face, and `_bare`, the face's share of it."""
        faces = load_faces()
        face = np.zeros((ATLAS, ATLAS), np.float32)
        cv2.fillPoly(face, [faces.layout[faces.rim].round().astype(np.int32)], (1,))
        inside = np.clip(2 * cv2.GaussianBlur(face, (0, 0), 9) - 1, 0, 1)[..., None] ** 2
        directions = wrap(np.dstack(np.meshgrid(np.arange(ATLAS), np.arange(ATLAS))))
        noise = cv2.GaussianBlur(random.normal(size=(ATLAS, ATLAS)), (0, 0), 0.9, sigmaY=7)
        strands = noise / noise.std()
        ragged = directions + 0.015 * strands[..., None] * (0, 0, 1)
        cover = self._hair.cover(ragged)[..., None]
        hair = (np.array(self._hair.colour) + 10) * (0.9 + 0.13 * strands[..., None]) - 6
        skin = self.skin_colour * (0.86 + 0.25 * np.minimum(directions[..., 2:], 0))
        self._bare = inside * (1 - cover)
        self._around = hair * cover + skin * (1 - cover) * (1 - inside)
        folds = np.hypot(*np.mgrid[-_EAR:_EAR, -_EAR + 5 : _EAR + 5]) / _EAR
        shade = np.interp(folds, (0.1, 0.5, 0.7, 0.9), (0.35, 0.8, 0.6, 0.88))
        self._around[: 2 * _EAR, : 2 * _EAR] = self.skin_colour * shade[..., None] * (0.92, 0.94, 1)
