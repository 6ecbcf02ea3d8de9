"""What is remembered, in memory only, of someone who has been seen."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from fer_ros.people.likeness import Look
from fer_ros.people.roster import best_name
from fer_ros.results import Floats

_MOST_LOOKS = 16
_SAME_PLACE = 0.25
"""Metres across the line of sight. Distance along it is known less well, and counts a third."""
_GLIMPSED, _HERE = -6.0, 3.0
_ANYWHERE = 3.5
"""The evidence that gives an id back while one person is away. It rises with their number."""


@dataclass(eq=False)
class Acquaintance:
    """One id's owner."""

    face_id: str
    first_seen: float
    last_seen: float
    position: Floats
    looks: list[Look] = field(default_factory=list)
    name: str = ""
    name_odds: float = 0.0
    votes: deque[dict[str, float]] = field(default_factory=lambda: deque(maxlen=5))
    """The latest looks' evidence for each enrolled name."""
    outfits: deque[Floats] = field(default_factory=lambda: deque(maxlen=_MOST_LOOKS))

    def learn(self, look: Look, outfit: Floats) -> None:
        """Keep a look. To make room, drop the older of the two whose views are nearest."""
        self.looks.append(look)
        self.outfits.append(outfit)
        if len(self.looks) > _MOST_LOOKS:
            views = np.array([each.view for each in self.looks])
            gaps = abs(views[:, None] - views) + 1e3 * np.tri(len(views))
            del self.looks[gaps.min(axis=1).argmin()]

    def vote(self, evidence: dict[str, float]) -> None:
        """Weigh another look's evidence for each name."""
        self.votes.append(evidence)
        self.name, self.name_odds = best_name(self.votes, self.name)

    def clash(self, outfit: Floats) -> float:
        """From 0 to 1, how plainly an outfit is not one that this person has worn."""
        difference = abs(np.array(self.outfits) - outfit).max(axis=1).min()
        return float(np.interp(difference, (0.3, 0.7), (0, 1)))

    def was_at(self, position: Floats) -> bool:
        """Whether this is about where they were last seen."""
        along = math.hypot(*position) - math.hypot(*self.position)
        return math.dist(position, self.position) ** 2 - along**2 * 8 / 9 < _SAME_PLACE**2

    def evidence_needed(self, time: float, position: Floats, away: int, clarity: float) -> float:
        """How sure one must be that a face is this person, who is one of `away` out of sight.

        Less is needed where they were a moment ago; the less, the lower the `clarity` (0 to 1).
        """
        anywhere = _ANYWHERE + math.log(away)
        if not self.was_at(position):
            return anywhere
        at_once = np.interp(clarity, (0.2, 0.5), (_GLIMPSED, _HERE))
        return float(np.interp(time - self.last_seen, (1, 3, 60), (at_once, _HERE, anywhere - 0.5)))
