"""Everyone who has been seen since the start, and which of them a face is."""

import itertools
import math
from collections.abc import Container, Iterable, Sequence

from fer_ros.people.acquaintance import Acquaintance
from fer_ros.people.likeness import Likeness
from fer_ros.people.roster import best_name
from fer_ros.people.sighting import Inspection

MOST_REMEMBERED = 200
"""People out of sight who keep their id. Those seen longest ago are forgotten first."""
_OTHER_CLOTHES = -6.0
_RAREST_CLOTHES = 2.5


class Memory:
    """A bounded set of acquaintances. It never gives the same id twice."""

    def __init__(self, likeness: Likeness, id_prefix: str) -> None:
        self.everyone: list[Acquaintance] = []
        self._likeness = likeness
        self._ids = (f"{id_prefix}{number}" for number in itertools.count(1))

    def meet(self, seen: Inspection, away: Iterable[Acquaintance]) -> Acquaintance:
        """Give a newcomer an id, and make room among those who are away."""
        for who in sorted(away, key=lambda who: who.last_seen)[:-MOST_REMEMBERED]:
            self.everyone.remove(who)
        newcomer = Acquaintance(next(self._ids), seen.time, seen.time, seen.face.position)
        newcomer.learn(seen.look, seen.outfit)
        self.everyone.append(newcomer)
        return newcomer

    def evidence(self, seen: Inspection, candidates: Iterable[Acquaintance]) -> list[float]:
        """The evidence of face and clothes for each. Clothes that fit count as they are rare."""
        clashes = {who: who.clash(seen.outfit) for who in self.everyone}
        fitting = max(len(clashes) - sum(clashes.values()), 1)
        rarity = min(1.5 * math.log(max(len(clashes), 1) / fitting), _RAREST_CLOTHES)
        return [
            self._likeness.evidence(seen.look, who.looks)
            + (1 - clashes[who]) * rarity
            + clashes[who] * seen.face.weight * _OTHER_CLOTHES
            for who in candidates
        ]

    def recall(
        self,
        seen: Inspection,
        away: Sequence[Acquaintance],
        expected: Container = (),
        clarity: float = 1.0,
    ) -> tuple[Acquaintance | None, float]:
        """The likeliest of those who are away, and the evidence beyond what is needed.

        A `clarity` below 1 gives those who are `expected` the benefit of the doubt.
        """
        name, name_odds = best_name([seen.names])
        odds = {}
        for who, evidence in zip(away, self.evidence(seen, away), strict=True):
            odds[who] = evidence - who.evidence_needed(
                seen.time, seen.face.position, len(away), clarity if who in expected else 1.0
            )
            if name and who.name == name:
                odds[who] = max(odds[who], min(name_odds, who.name_odds) - 1)
            elif name and who.name not in ("", name):
                odds[who] -= name_odds
        return max(odds.items(), key=lambda item: item[1], default=(None, -math.inf))
