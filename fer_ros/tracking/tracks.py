"""The set of live tracks: when one starts, and when one ends."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from fer_ros.parameters import TrackerParameters
from fer_ros.results import Box, Detection, Floats
from fer_ros.tracking import pose
from fer_ros.tracking.look import Frame
from fer_ros.tracking.reader import Reader, Reading, state_of
from fer_ros.tracking.shape import FACE_WIDTH
from fer_ros.tracking.template import Template
from fer_ros.tracking.track import Track

_LOST_BELOW = 0.3
_RETRY_SECONDS = 0.7
"""How long the place of a lost face is watched, so that it need not wait for the detector."""
_RETRY_SCORE = 0.6
_SHRINKING = 0.85
"""A face that is already followed may shrink to this share of the smallest size."""
_MOST_TURNED_START = math.radians(80)


class Tracks:
    """Follows every face in a stream of frames."""

    def __init__(self, template: Template) -> None:
        self._template = template
        self._reader = Reader()
        self._numbers = itertools.count()
        self.reset(0)

    def reset(self, seed: int) -> None:
        """Drop every track."""
        self.live: list[Track] = []
        self._lost: list[tuple[float, Floats]] = []
        self._rng = np.random.default_rng(seed)

    def update(
        self, frame: Frame, detections: Sequence[Detection], parameters: TrackerParameters
    ) -> None:
        """Follow the live tracks into a frame, end the lost ones, and start new ones."""
        narrowest = parameters.min_face or min(max(max(frame.image.shape[:2]) / 32, 20), 48)
        for track in self.live:
            track.follow(frame, self._reader)
        kept: list[Track] = []
        # Where two tracks have come to one face, the one that jumped last is the intruder.
        for track in sorted(self.live, key=lambda track: track.calm_since):
            if track.presence < _LOST_BELOW:
                self._lost.append((frame.time, track.state))
            elif _fits(track.state, frame, _SHRINKING * narrowest) and _is_free(track.state, kept):
                kept.append(track)
        self.live = sorted(kept[: parameters.max_faces], key=lambda track: track.number)

        self._lost = [lost for lost in self._lost if frame.time - lost[0] < _RETRY_SECONDS]
        guesses = [(state_of(d.box), d.score) for d in detections[: 4 * parameters.max_faces]]
        guesses += [(state, _RETRY_SCORE) for time, state in self._lost if time < frame.time]
        for guess, score in guesses:
            if len(self.live) < parameters.max_faces and (
                reading := self._confirmed(frame, guess, score, narrowest)
            ):
                filtering = (self._template, parameters.particles, self._rng)
                self.live.append(Track(next(self._numbers), frame, reading, *filtering))

    def rescale(self, before: tuple[int, int], after: tuple[int, int], time: float) -> None:
        """The images change size after `time`: look for each face again where it should be."""
        factor = max(after[0] / before[0], after[1] / before[1])
        self._lost = []
        for track in self.live:
            place = (track.state[:2] - np.divide(before, 2)) * factor + np.divide(after, 2)
            scale = track.state[pose.LOG_SCALE] + math.log(factor)
            self._lost.append((time, np.r_[place, scale, track.state[pose.TILT :]]))
        self.live = []

    def rehearse(self, frame: Frame) -> Track:
        """Take a track of nothing through every step, which compiles the kernels."""
        state = state_of(Box(0, 0, *frame.image.shape[1::-1]))
        reading = self._reader.settle(frame.image, state, frame.lens.sight(state).warp)
        track = Track(-1, frame, reading, self._template, 16, np.random.default_rng(0))
        track.filter.step(track.look.scene, track.state, frame.seconds)
        track.filter.learn(track.look.scene, track.state, frame.seconds)
        track.look.likeness(track.look)
        return track

    def _confirmed(self, frame: Frame, guess: Floats, score: float, least: float) -> Reading | None:
        """The face that the network finds at a guess. The lower its score, the surer it must be."""
        if not (_fits(guess, frame, 0.7 * least) and _is_free(guess, self.live)):
            return None
        warp = frame.lens.sight(guess).warp
        reading = self._reader.settle(frame.image, guess, warp, looks=1)
        if reading.presence < 0.05 or not _fits(reading.state, frame, 0.9 * least):
            return None
        reading = self._reader.settle(frame.image, reading.state, warp)
        state = reading.state
        if (
            reading.presence > 1 - 10 ** (2.5 * (score - 1))
            and reading.doubt < 0.15 + 0.25 * score
            and reading.offset < 0.7
            and math.hypot(state[pose.TILT], state[pose.TURN]) < _MOST_TURNED_START
            and _fits(state, frame, least)
            and _is_free(state, self.live)
        ):
            return reading
        return None


def _width(state: Floats) -> float:
    return FACE_WIDTH * math.exp(state[pose.LOG_SCALE])


def _fits(state: Floats, frame: Frame, narrowest: float) -> bool:
    height, width = frame.image.shape[:2]
    inside = 0 <= state[pose.U] < width and 0 <= state[pose.V] < height
    return inside and narrowest <= _width(state) < 2 * max(width, height)


def _is_free(state: Floats, tracks: Sequence[Track]) -> bool:
    """Whether no track has a face there: two faces cannot both be seen in one place."""
    u, v, width = float(state[pose.U]), float(state[pose.V]), _width(state)
    return all(
        math.hypot(u - t.state[pose.U], v - t.state[pose.V]) > 0.45 * max(width, _width(t.state))
        for t in tracks
    )
