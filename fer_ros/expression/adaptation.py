"""Learning, without labels, how a stranger's face leans the classifier."""

import math

import numpy as np

from fer_ros.results import EXPRESSIONS, Floats
from fer_ros.scales import ramp

_MEMORY = 240.0
"""Seconds of watching after which a moment counts 1/e."""
_ACQUAINTED = (40.0, 55.0)
"""The seconds of watching at which adapting begins, and is complete."""
_VARIETY = (0.53, 0.6)
"""Likewise, the share of the classes that the person must have shown."""
_MOST_NEUTRAL = 0.2


class Adaptation:
    """One person's mean logits, by the class that they were read as.

    A face that leans toward one class looks just like a lasting mood, until the person has shown
    many expressions. So the lean is taken off only as that variety appears, and long stretches of
    `neutral` count little toward it.
    """

    def __init__(self, usual: Floats, neutral: int | None) -> None:
        self._usual, self._neutral = usual, neutral
        self._sums = np.zeros((len(usual), len(usual)))
        self._seconds = np.full(len(usual), 1e-9)

    def add(self, logits: Floats, seconds: float) -> None:
        """Note that the face gave these logits, before adapting, for so long."""
        kept, best = math.exp(-seconds / _MEMORY), logits.argmax()
        self._sums *= kept
        self._seconds = self._seconds * kept + 1e-12
        self._sums[best] += (logits - logits.mean()) * seconds
        self._seconds[best] += seconds

    def lean(self) -> Floats | float:
        """What to take off this person's logits."""
        total = self._seconds.sum()
        shares = self._seconds / total
        variety = math.exp(-shares @ np.log(shares)) / max(len(shares), len(EXPRESSIONS))
        trust = ramp(variety, *_VARIETY) * ramp(total, *_ACQUAINTED)
        if not trust:
            return 0.0
        if self._neutral is not None:
            shares[self._neutral] = min(shares[self._neutral], _MOST_NEUTRAL)
        return trust * (shares / self._seconds @ self._sums / shares.sum() - self._usual)
