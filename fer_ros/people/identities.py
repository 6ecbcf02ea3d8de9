"""Gives each track an id that lasts, and a name if the person is enrolled."""

import itertools
from collections.abc import Sequence
from concurrent.futures import Future

from fer_ros.parameters import TrackerParameters
from fer_ros.people.sighting import Identity, Sighting
from fer_ros.people.store import People, Shots, checked_name
from fer_ros.people.take import Take


class Identities:
    """Everyone whom the tracker knows."""

    def __init__(self, parameters: TrackerParameters, id_prefix: str = "face") -> None:
        self.people = People(parameters.people)
        self._ids = (f"{id_prefix}{number}" for number in itertools.count(1))
        self._tracks: dict[int, Identity] = {}
        self._takes: list[Take] = []

    def update(self, time: float, sightings: Sequence[Sighting]) -> list[Identity | None]:
        """Say who each live track is; None for a moment while that is in doubt."""
        self._tracks = {
            s.track: self._tracks.get(s.track) or Identity(next(self._ids), "") for s in sightings
        }
        self._takes = [take for take in self._takes if not take.shots.done()]
        for take in self._takes:
            take.update(time, {self._tracks[s.track].face_id: s for s in sightings})
        return [self._tracks[s.track] for s in sightings]

    def enroll(self, name: str, expression: str, seconds: float, face_id: str = "") -> Future[int]:
        """Store the next seconds of a face as a person's expression; gives the number of shots."""
        name = checked_name(name)
        stored: Future[int] = Future()

        def store(shots: Future[Shots]) -> None:
            try:
                self.people.save(name, {expression: shots.result()})
                stored.set_result(len(shots.result().crops))
            except (ValueError, OSError) as error:
                stored.set_exception(error)

        take = Take(seconds, face_id)
        take.shots.add_done_callback(store)
        stored.add_done_callback(lambda _: take.shots.cancel())
        self._takes.append(take)
        return stored

    def forget(self, name: str) -> None:
        """Remove everything about an enrolled person."""
        self.people.forget(name)

    def reset(self) -> None:
        """Drop tracks and strangers."""
        self._tracks = {}

    def warm_up(self) -> None:
        """Get ready for the first frame."""
