"""Putting names to faces."""

import math
from collections.abc import Sequence

import numpy as np

from fer_ros.people.likeness import Likeness, Look
from fer_ros.people.store import People, Person
from fer_ros.people.take import thinned

_MOST_LOOKS = 64
_NAMING = 2.0
"""The evidence that names a face while one person is enrolled. It rises with their number."""
_LOYALTY = 0.8
"""For each look, a face keeps its name on this much less evidence than would give it."""


class Roster:
    """What the enrolled people look like."""

    def __init__(self, people: People, likeness: Likeness) -> None:
        self._people, self._likeness = people, likeness
        self._looks: dict[Person, list[Look]] = {}

    def sync(self) -> bool:
        """Catch up with the store, and say whether it had changed."""
        if list(self._looks) == list(self._people):
            return False
        self._looks = {p: self._looks.get(p) or self._describe(p) for p in self._people}
        return True

    def evidence(self, look: Look) -> dict[str, float]:
        """The evidence for each name."""
        return {p.name: self._likeness.evidence(look, seen) for p, seen in self._looks.items()}

    def _describe(self, person: Person) -> list[Look]:
        shots = [shot for shots in person.shots.values() for shot in zip(*shots, strict=True)]
        chosen = (shots[i] for i in thinned(len(shots), _MOST_LOOKS))
        return [self._likeness.describe(crop, head, *angles) for crop, head, angles in chosen]


def best_name(evidence: Sequence[dict[str, float]], present: str = "") -> tuple[str, float]:
    """The name that some looks support, or none, and its log odds against all other answers."""
    means = {name: float(np.mean([each[name] for each in evidence])) for name in evidence[0]}
    if not means:
        return "", 0.0
    stranger = _NAMING + 0.5 * math.log(len(means))
    loyalty = _LOYALTY * len(evidence)
    name = max(means, key=lambda name: means[name] + loyalty / 2 * (name == present))
    odds = means.pop(name) - float(np.logaddexp.reduce([stranger, *means.values()]))
    return (name, odds) if odds > -loyalty * (name == present) else ("", 0.0)
