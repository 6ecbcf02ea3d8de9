"""Keeping a bounded number of avatars, to show beside mistakes that are only known later."""

from collections.abc import Mapping, Sequence

from fer_ros.evaluation.scoring import Answer
from fer_ros.results import Avatar, Image

WORST = 12
"""How many mistakes a report shows."""
_CAPACITY = 4096


def worst(answers: Sequence[Answer]) -> list[int]:
    """The places of the wrong answers that were given with the most confidence."""
    wrong = [place for place, answer in enumerate(answers) if not answer.correct]
    return sorted(wrong, key=lambda place: -answers[place].confidence)[:WORST]


class Album:
    """Avatars from evenly spaced frames. When it is full, the spacing doubles."""

    def __init__(self) -> None:
        self._spacing = 1
        self._pictures: dict[tuple[int, str], Image] = {}

    def add(self, frame: int, avatars: Mapping[str, Avatar]) -> None:
        """Offer the avatars of the next frame."""
        if frame % self._spacing == 0:
            self._pictures |= {(frame, face_id): a.image for face_id, a in avatars.items()}
        if len(self._pictures) > _CAPACITY:
            self._spacing *= 2
            self._pictures = {k: v for k, v in self._pictures.items() if k[0] % self._spacing == 0}

    def illustrate(self, answers: Sequence[Answer]) -> dict[int, Image]:
        """For each of the worst answers, the avatar that is nearest to its peak."""
        pictures = {}
        for place in worst(answers):
            if peak := answers[place].peak:
                own = [(abs(f - peak[0]), f) for f, face_id in self._pictures if face_id == peak[1]]
                if own:
                    pictures[place] = self._pictures[min(own)[1], peak[1]]
        return pictures
