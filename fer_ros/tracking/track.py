"""One face, followed by its particle filter and anchored by the pose network."""

import math

import cv2
import numpy as np

from fer_ros.clock import Cadence
from fer_ros.results import Floats
from fer_ros.tracking import pose
from fer_ros.tracking.look import Frame, Look
from fer_ros.tracking.particle_filter import ParticleFilter
from fer_ros.tracking.reader import UNITS, Reader, Reading
from fer_ros.tracking.template import Template
from fer_ros.tracking.view import PATCH_SPAN, cut, window

_READING_RATES = (5.0, 15.0)
"""The network reads a calm face this many times a second, and a changing face that many."""
_ALIKE = 0.86
"""A patch that correlates less than this with the last one has jumped, or is something else."""
_MATCHED = 0.7
_GLIMPSED = (0.6, 0.25)
"""How alike a side of the patch must stay for a face to count as hidden: at first, and later."""
_HIDDEN_SECONDS = 0.4
_LONGEST_STEP = 0.15
"""After more seconds than this, the last frame says too little of the next."""
_DRIFT_A_SECOND, _DRIFT_A_TURN, _DRIFT_A_CHANGE = 0.001, 0.7, 0.2
"""How fast the variance of the filter's pose grows between readings, in the network's units."""
_MOMENTUM, _SPEED_SECONDS = np.array([1.0, 1.0, 0.0, 0.6, 0.6, 0.6]), 0.04
_SEARCH_SIZE, _SEARCH_SPAN = 16, 3


class Track:
    """A face from its first `reading` until it is lost."""

    def __init__(
        self,
        number: int,
        frame: Frame,
        reading: Reading,
        template: Template,
        particles: int,
        rng: np.random.Generator,
    ) -> None:
        self.number = number
        self._particles, self._rng = particles, rng
        self._cadence = Cadence()
        self._speed = np.zeros(6)
        self.presence, self.aspect = reading.presence, reading.aspect
        """The probability that this is still a face, and how tall it is for its width."""
        self.sudden = False
        """Whether the picture changed abruptly in this frame."""
        self.hidden = False
        """Whether the face cannot be seen just now, and `state` is where it was last."""
        self.calm_since = frame.time
        self.look: Look
        self._start(frame, reading, template)

    @property
    def state(self) -> Floats:
        """Where the face is."""
        return self.filter.state

    def follow(self, frame: Frame, reader: Reader) -> None:
        """Find the face in the next frame."""
        last, smooth = self.state, frame.seconds <= _LONGEST_STEP
        expected = last + self._speed * frame.seconds * smooth
        look = Look.at(frame, expected)
        likeness = look.likeness(self.look)
        if smooth and likeness >= _ALIKE:
            self.look, self.sudden, self.hidden = look, self.hidden, False
            self._step(frame, reader, expected, likeness)
        elif not self._find_again(frame, reader, expected):
            # While a side of the head still shows, something is passing in front: wait a moment.
            glimpsed = look.rim_likeness(self.look) > _GLIMPSED[self.hidden]
            self.hidden, self.sudden = True, False
            self.presence *= math.exp(-frame.seconds / _HIDDEN_SECONDS) * glimpsed
        if self.sudden or self.hidden:
            self.calm_since = frame.time
        speed = (self.state - last) * _MOMENTUM * (smooth / frame.seconds)
        if self.sudden:
            speed[pose.LOG_SCALE :] = 0
        self._speed += (speed - self._speed) * (1 - math.exp(-frame.seconds / _SPEED_SECONDS))

    def use(self, template: Template) -> None:
        """Go on with this template."""
        if template is not self.filter.template:
            self._start_filter(template, self.state)

    def _start(self, frame: Frame, reading: Reading, template: Template) -> None:
        self.reading, self._variance = reading, reading.doubt**2
        self.look = Look.at(frame, reading.state)
        self._start_filter(template, reading.state)

    def _start_filter(self, template: Template, state: Floats) -> None:
        self.filter = ParticleFilter(
            template, self.aspect, self.look.scene, state, self._particles, self._rng
        )

    def _step(self, frame: Frame, reader: Reader, expected: Floats, likeness: float) -> None:
        self.filter.step(self.look.scene, expected, frame.seconds)
        state = self.state
        turned = math.dist(state[pose.TILT :], expected[pose.TILT :]) / UNITS[pose.TURN]
        self._variance += _DRIFT_A_SECOND * frame.seconds + (_DRIFT_A_TURN * turned) ** 2
        self._variance += max(0.0, 0.99 - likeness) * _DRIFT_A_CHANGE
        unsure = self._variance > self.reading.doubt**2 or self.presence < 0.9
        if self._cadence.due(frame.time, _READING_RATES[bool(unsure)]):
            self.reading = reader.read(self.look.patch, expected, self.look.sight.warp)
            self.presence += (self.reading.presence - self.presence) * 0.3
            if self.reading.presence > 0.5:
                state = self._anchored(state)
        self.filter.learn(self.look.scene, state, frame.seconds)

    def _anchored(self, state: Floats) -> Floats:
        """Undo the filter's drift: a Kalman update by the reading, which errs but never drifts."""
        error = self.reading.state - state
        units = error / UNITS[:6]
        units[:2] /= math.exp(state[pose.LOG_SCALE])
        noise = self.reading.doubt**2
        self._variance += max(0.0, units @ units / 6 - 2 * noise)  # More than noise explains.
        gain = self._variance / (self._variance + noise)
        self._variance *= 1 - gain
        self.aspect += (self.reading.aspect - self.aspect) * 0.05
        return state + gain * error

    def _find_again(self, frame: Frame, reader: Reader, expected: Floats) -> bool:
        """Search around the place for the last patch, and let the network judge what is there."""
        last, size = self.look, _SEARCH_SIZE * _SEARCH_SPAN
        to_image = window(expected, last.sight.warp, size, PATCH_SPAN * _SEARCH_SPAN)
        wanted = cv2.resize(last.patch, (_SEARCH_SIZE, _SEARCH_SIZE), interpolation=cv2.INTER_AREA)
        scores = cv2.matchTemplate(cut(frame.image, to_image, size), wanted, cv2.TM_CCOEFF_NORMED)
        _, score, _, corner = cv2.minMaxLoc(scores)
        guess = expected.copy()
        if score > _MATCHED:
            guess[:2] = to_image @ (*np.add(corner, (_SEARCH_SIZE - 1) / 2), 1)
        reading = reader.settle(frame.image, guess, last.sight.warp)
        if reading.presence < 0.8 or reading.offset > 1.0:
            return False
        self._start(frame, reading, self.filter.template)
        self.sudden = self.hidden or self.look.likeness(last) < _ALIKE
        self.presence, self.hidden = reading.presence, False
        self.aspect += (reading.aspect - self.aspect) * (1.0 if self.sudden else 0.3)
        return True
