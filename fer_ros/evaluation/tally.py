"""A running summary of each person in a recording."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from fer_ros.evaluation.table import Table
from fer_ros.results import Face


@dataclass
class _Person:
    name: str = ""
    yaw_sum: float = 0.0
    expressions: Counter[str] = field(default_factory=Counter)
    targets: Counter[str] = field(default_factory=Counter)


class Tally:
    """Counts, so that memory grows with the people and not with the frames."""

    def __init__(self) -> None:
        self.frames = 0
        self.people: dict[str, _Person] = defaultdict(_Person)

    def add(self, faces: Iterable[Face]) -> None:
        """Count one frame."""
        self.frames += 1
        for face in faces:
            person = self.people[face.face_id]
            person.name = face.name or person.name
            person.yaw_sum += face.yaw_deg
            person.expressions[face.expression] += 1
            person.targets[face.looking_at or "nobody"] += 1

    def table(self) -> Table:
        """One row a person."""
        rows = [
            (
                f"{face_id} {person.name}".strip(),
                str(seen := person.expressions.total()),
                f"{person.yaw_sum / seen:+.0f}°",
                _shares(person.expressions),
                _shares(person.targets),
            )
            for face_id, person in self.people.items()
        ]
        return Table("People", ("Person", "Frames", "Mean yaw", "Shows", "Faces"), rows)


def _shares(counts: Counter[str]) -> str:
    return ", ".join(f"{word} {n / counts.total():.0%}" for word, n in counts.most_common(2))
