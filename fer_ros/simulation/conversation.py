"""A simulated conversation, frame by frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from fer_ros.camera import Camera
from fer_ros.errors import InputError
from fer_ros.results import NEUTRAL, Box, Floats, Image
from fer_ros.simulation.acting import Act, Actor, facing_origin, person_id, seats
from fer_ros.simulation.faces import load_faces
from fer_ros.simulation.figure import Figure
from fer_ros.simulation.room import Room

_NEAREST = 0.25


@dataclass(frozen=True)
class Truth:
    """What is known of a person whose face's centre is in the picture, hidden or not."""

    face_id: str
    box: Box
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    position: tuple[float, float, float]
    expression: str
    looking_at: str


class Conversation:
    """People who turn to each other and to the robot, and change expression.

    `script(number, time, act)` may change what person `number` (from 0) would do, or give None
    to take them out of the room. `pan(time)` turns the camera to the right, in degrees. `noise`
    is the sensor's, in grey levels. Person `number` has the same face whatever the seed.
    """

    def __init__(
        self,
        people: int = 4,
        duration: float = 10.0,
        size: tuple[int, int] = (1280, 720),
        fps: float = 30.0,
        seed: int = 0,
        *,
        field_of_view: float = 60.0,
        noise: float = 0.0,
        script: Callable[[int, float, Act], Act | None] = lambda number, time, act: act,
        pan: Callable[[float], float] = lambda time: 0.0,
    ) -> None:
        most = len(load_faces().shapes)
        if not 0 <= people <= most:
            raise InputError(f"the simulator has 0 to {most} people, not {people}")
        if not (fps > 0 and duration >= 0 and min(size) > 0):
            raise InputError(f"cannot simulate {duration} s of {size} pixels at {fps} fps")
        self.duration, self.fps = duration, fps
        self.camera = Camera.from_field_of_view(*size, field_of_view)
        self._seed, self._noise, self._script, self._pan = seed, noise, script, pan
        random = np.random.default_rng(seed)
        places = seats(people, *np.divide(size, 2 * self.camera.fx))
        self._room = Room(self.camera, random)
        self._actors = [Actor(number, places, seed) for number in range(people)]
        self._figures = [Figure(number, random) for number in range(people)]

    def __len__(self) -> int:
        return round(self.duration * self.fps)

    def __iter__(self) -> Iterator[tuple[Image, float, tuple[Truth, ...]]]:
        return map(self.frame, range(len(self)))

    def orientation(self, time: float) -> Floats:
        """The rotation from the optical frame to the room's."""
        return _turn(1, self._pan(time))

    def frame(self, index: int) -> tuple[Image, float, tuple[Truth, ...]]:
        """The BGR image, stamp and truth of any frame, even one after the end."""
        time = index / self.fps
        image = self._room.view(self._pan(time))
        acts = {
            number: act
            for number, actor in enumerate(self._actors)
            if (act := self._script(number, time, actor.act(time)))
        }
        far_first = sorted(acts, key=lambda number: -np.linalg.norm(acts[number].position))
        truths = {number: self._draw(image, time, number, acts[number]) for number in far_first}
        if self._noise:
            random = np.random.default_rng((self._seed, index))
            grain = random.standard_normal(image.shape, np.float32) * np.float32(self._noise)
            image = np.asarray(cv2.add(image, grain, dtype=cv2.CV_8U), np.uint8)
        return image, time, tuple(truth for number in acts if (truth := truths[number]))

    def _draw(self, image: Image, time: float, number: int, act: Act) -> Truth | None:
        position = np.array(act.position) @ self.orientation(time)
        if position[2] < _NEAREST:
            return None
        turned = _turn(2, act.yaw_deg) @ _turn(1, act.pitch_deg) @ _turn(0, act.roll_deg)
        axes = facing_origin(position) @ turned
        box = self._figures[number].draw(image, self.camera, act, position, axes)
        x, y = box.x + box.width / 2, box.y + box.height / 2
        if not (0 <= x < self.camera.width and 0 <= y < self.camera.height):
            return None
        return Truth(
            person_id(number),
            box,
            act.yaw_deg,
            act.pitch_deg,
            act.roll_deg,
            tuple(position.tolist()),
            act.expression if act.intensity >= 0.5 else NEUTRAL,
            act.looking_at,
        )


def _turn(axis: int, degrees: float) -> Floats:
    return np.asarray(cv2.Rodrigues(np.eye(3)[axis] * np.radians(degrees))[0], float)
