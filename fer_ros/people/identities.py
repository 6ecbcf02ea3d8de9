"""Gives each track an id that lasts, and a name if the person is enrolled."""

import math
from collections.abc import Sequence
from concurrent.futures import Future

import numpy as np

from fer_ros.clock import Cadence
from fer_ros.parameters import TrackerParameters
from fer_ros.people.acquaintance import Acquaintance
from fer_ros.people.features import outfit
from fer_ros.people.likeness import Likeness
from fer_ros.people.memory import Memory
from fer_ros.people.roster import Roster
from fer_ros.people.sighting import Identity, Inspection, Sighting
from fer_ros.people.store import PORTRAIT_SIZE, PORTRAIT_SPAN, People, Shots, checked_name
from fer_ros.people.take import Take, checked_expression
from fer_ros.people.watch import CLEAR, Watch
from fer_ros.results import FACE_SIZE

_PATIENCE = 0.35
"""Seconds to wait for a better look before a half-seen face is judged by its place."""
_UNCUT = 0.36
"""In a scene with no cut, a face gets the benefit of the doubt as if seen this much as well."""
_SECOND_THOUGHTS = 4.0
"""Seconds in which a new id still gives way to an old one."""
_SOMEONE_ELSE, _MOST_DOUBTS = -3.0, 3
"""This many looks in a row with evidence this low show that a track has slid to another face."""
_UNBROKEN = 0.37
"""A jolt in a smooth track is mostly a new expression, so it gets the benefit of a poor look."""
_LEGIBLE = 0.25
"""The weight from which a look is worth keeping."""


class Identities:
    """Everyone whom the tracker knows: enrolled people, and strangers seen since the start."""

    def __init__(self, parameters: TrackerParameters, id_prefix: str = "face") -> None:
        self.people = People(parameters.people)
        self._model = parameters.model
        self._likeness = Likeness()
        self._roster = Roster(self.people, self._likeness)
        self._memory = Memory(self._likeness, id_prefix)
        self._takes: list[Take] = []
        self._watches: dict[int, Watch] = {}
        self._store_cadence = Cadence()

    def update(self, time: float, sightings: Sequence[Sighting]) -> list[Identity | None]:
        """Say who each live track is; None for a moment while that is in doubt."""
        self._follow_store(time)
        self._watches = {
            s.track: self._watches.get(s.track) or Watch(time, time) for s in sightings
        }
        for face in sightings:
            self._watches[face.track].follow(time, face)
        for face in sightings:
            watch = self._watches[face.track]
            if watch.wants_look(time, face):
                self._examine(time, face, watch)
            if watch.who:
                watch.who.last_seen, watch.who.position = time, face.position
        identities = _identities([watch.who for watch in self._watches.values()])
        self._takes = [take for take in self._takes if not take.shots.done()]
        for take in self._takes:
            seen = zip(identities, sightings, strict=True)
            take.update(time, {who.face_id: face for who, face in seen if who})
        return identities

    def film(self, seconds: float, face_id: str = "") -> Take:
        """Collect shots from the next seconds of a face; by default, of the only one in view."""
        self._takes.append(Take(seconds, face_id))
        return self._takes[-1]

    def enroll(self, name: str, expression: str, seconds: float, face_id: str = "") -> Future[int]:
        """Store the next seconds of a face as a person's expression; gives the number of shots."""
        name, expression = checked_name(name), checked_expression(expression, self._model)
        stored: Future[int] = Future()

        def store(shots: Future[Shots]) -> None:
            if stored.set_running_or_notify_cancel():
                try:
                    self.people.save(name, {expression: shots.result()})
                    stored.set_result(len(shots.result().crops))
                except (ValueError, OSError) as error:
                    stored.set_exception(error)

        take = self.film(seconds, face_id)
        take.shots.add_done_callback(store)
        stored.add_done_callback(lambda _: take.shots.cancel())
        return stored

    def forget(self, name: str) -> None:
        """Remove everything about an enrolled person."""
        self.people.forget(name)

    def reset(self) -> None:
        """Drop tracks and strangers, and end takes with what they have."""
        for take in self._takes:
            take.finish()
        self._watches, self._memory.everyone, self._store_cadence = {}, [], Cadence()

    def warm_up(self) -> None:
        """Compile the kernels, and describe the enrolled people."""
        portrait = np.zeros((PORTRAIT_SIZE, PORTRAIT_SIZE, 3), np.uint8)
        self._likeness.describe(np.zeros((FACE_SIZE, FACE_SIZE), np.uint8), portrait, 0.0, 0.0)
        self._follow_store(-math.inf)

    def _follow_store(self, time: float) -> None:
        if self._store_cadence.due(time, 2.0):
            self.people.refresh()
        if not self._roster.sync():
            return
        for who in self._away():
            if who.name and not self.people.get(who.name):
                self._memory.everyone.remove(who)
        for who in self._memory.everyone:
            who.votes.clear()
            who.name = person.name if (person := self.people.get(who.name)) else ""
        for watch in self._watches.values():
            watch.next_look = time

    def _away(self) -> list[Acquaintance]:
        present = {watch.who for watch in self._watches.values()}
        return [who for who in self._memory.everyone if who not in present]

    def _examine(self, time: float, face: Sighting, watch: Watch) -> None:
        """Take a look at a face, decide who it is, and learn from it."""
        assert face.crop is not None
        portrait = face.picture(PORTRAIT_SIZE, PORTRAIT_SPAN)
        look = self._likeness.describe(face.crop, portrait, face.yaw_deg, face.pitch_deg)
        seen = Inspection(time, face, look, outfit(face.picture), self._roster.evidence(look))
        if watch.who and face.weight >= CLEAR:
            self._reconsider(seen, watch, watch.who)
        if not watch.who:
            self._decide(seen, watch)
        watch.looked(time, look.view)
        if (who := watch.who) and not (watch.doubts or watch.trusted):
            if face.weight >= _LEGIBLE and who.first_seen < time:
                who.learn(look, seen.outfit)
            if face.weight >= _LEGIBLE or not who.name:
                who.vote(seen.names)

    def _decide(self, seen: Inspection, watch: Watch) -> None:
        """Give a track an old id or a new one, or wait for a better look."""
        weight, waited, away = seen.face.weight, seen.time - watch.open_since, self._away()
        # While someone else is followed without a break, the scene has not been cut.
        uncut = any(other.has_lasted(seen.time) for other in self._watches.values())
        # A doubtful track may be on a hand, and its person's face may be this one.
        rivals = {w.who: w for w in self._watches.values() if w.who and w.trusted}
        who, odds = self._memory.recall(seen, [*away, *rivals])
        if away and odds < 0:
            expected = away if waited >= _PATIENCE else [watch.former]
            clarity = weight * (_UNCUT if uncut else 1)
            clarity = min(clarity, _UNBROKEN) if watch.unbroken else clarity
            who, odds = self._memory.recall(seen, away, expected, clarity)
            watch.trusted = odds >= 0
        if who and odds >= 0:
            watch.who = who
            if who in rivals:
                rivals[who].reopen(seen.time)
            if not (uncut or watch.trusted):
                who.votes.clear()
            return
        vacated = any(seen.time - a.last_seen < 2 and a.was_at(seen.face.position) for a in away)
        if not who or waited >= _hesitation(odds, 0 if uncut and (vacated or rivals) else weight):
            watch.who = self._memory.meet(seen, away)

    def _reconsider(self, seen: Inspection, watch: Watch, own: Acquaintance) -> None:
        """Notice that a track has slid to someone else, or that a newcomer was here before."""
        wrong = self._memory.evidence(seen, [own])[0] < _SOMEONE_ELSE
        watch.doubts = watch.doubts + 1 if wrong else 0
        if watch.doubts >= _MOST_DOUBTS:
            watch.reopen(seen.time)
        elif not wrong and seen.time - own.first_seen < _SECOND_THOUGHTS:
            earlier = [who for who in self._away() if who.last_seen < own.first_seen]
            who, odds = self._memory.recall(seen, earlier)
            if odds > 2:
                self._memory.everyone.remove(own)
                watch.who = who


def _hesitation(odds: float, weight: float) -> float:
    """Seconds for which a face goes unreported, while it may yet prove to be someone known.

    The wait is longest at `weight` 0, which also stands for a place that was someone's just now.
    """
    if_clear = np.interp(odds, (-8.5, -6.0, -3.0), (0.0, 0.19, _PATIENCE))
    return float(np.interp(weight, (_LEGIBLE, CLEAR), (1.5, if_clear)))


def _identities(present: Sequence[Acquaintance | None]) -> list[Identity | None]:
    """Where two faces claim one name, only the likelier has it."""
    claims = sorted((who for who in present if who and who.name), key=lambda who: who.name_odds)
    owners = {who.name: who for who in claims}
    return [
        Identity(who.face_id, who.name if owners.get(who.name) is who else "") if who else None
        for who in present
    ]
