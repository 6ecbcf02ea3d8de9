"""When to look closely at a tracked face, since a look costs as much as a frame of tracking."""

import math
from dataclasses import dataclass

import cv2

from fer_ros.people.acquaintance import Acquaintance
from fer_ros.people.features import detail
from fer_ros.people.likeness import view_of
from fer_ros.people.sighting import Sighting
from fer_ros.results import Floats

CLEAR = 0.55
"""The weight from which a face is seen well enough to judge it."""
_JOLT = 0.15
"""A fall in the correlation of successive crops that hints at a cut which the tracker missed."""
_SHORTEST_WAIT, _LONGEST_WAIT = 0.29, 3.0
_NEW_VIEW = 25.0


@dataclass
class Watch:
    """What is known of one track."""

    born: float
    open_since: float
    """When it last became an open question who this is."""
    who: Acquaintance | None = None
    former: Acquaintance | None = None
    """Who it was before that."""
    trusted: bool = False
    """Whether `who` rests on the benefit of the doubt, and awaits a better look."""
    unbroken: bool = False
    """Whether the question was reopened though the tracker saw nothing sudden."""
    doubts: int = 0
    """Looks in a row that did not fit `who`."""
    next_look: float = -math.inf
    _disturbed: bool = False
    _cut: bool = False
    _usually_alike: float = 1.0
    _view: complex = 0j
    _detail: Floats | None = None

    def follow(self, time: float, face: Sighting) -> None:
        """Take the next frame, and reopen the question if this may be someone else now."""
        self._disturbed |= face.sudden
        self._cut |= face.sudden
        if face.crop is None:
            return
        if face.weight >= CLEAR:
            last, self._detail = self._detail, detail(face.crop)
            alike = 1 if last is None else cv2.compareHist(last, self._detail, cv2.HISTCMP_CORREL)
            self._disturbed |= self.trusted or alike < self._usually_alike - _JOLT
            self._usually_alike += (alike - self._usually_alike) / 3
        if self._disturbed and time - self.open_since >= _SHORTEST_WAIT:
            self.reopen(time)

    def reopen(self, time: float) -> None:
        """Let go of `who`."""
        if self.who:
            self.who, self.former, self.open_since = None, self.who, time
            self.unbroken = not self._cut and (self.unbroken or not self.trusted)
            self.trusted, self.doubts = False, 0

    def has_lasted(self, time: float) -> bool:
        """Whether this track has been on one person for a while."""
        return bool(self.who) and self.former in (None, self.who) and time - self.born > 0.5

    def wants_look(self, time: float, face: Sighting) -> bool:
        """Whether the question is open, the last look is old, or the head has turned since."""
        if face.crop is None:
            return False
        if self.who is None:
            return face.weight > 0 or not self.former or time > self.open_since + 1
        turned = abs(view_of(face.yaw_deg, face.pitch_deg) - self._view) > _NEW_VIEW
        return face.weight > 0 and not self._disturbed and (time >= self.next_look or turned)

    def looked(self, time: float, view: complex) -> None:
        """Note a look. The older a track, the longer until the next, unless there are doubts."""
        wait = min(max(2 * (time - self.born), _SHORTEST_WAIT), _LONGEST_WAIT)
        self._view, self.next_look = view, time + wait * (not self.doubts)
        self._disturbed = self._cut = False
