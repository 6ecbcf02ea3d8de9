"""Joining a recording's labels to the rows of its trace."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fer_ros.evaluation.matching import Matcher
from fer_ros.evaluation.timing import label_frames
from fer_ros.evaluation.trace import Integers, Trace
from fer_ros.recordings.dataset import Clip, Label


@dataclass(frozen=True, eq=False)
class Pairing:
    """`frame`, `subject` and `rows` have an entry for each labelled person in each frame.

    A subject is a place in `people`; a row is the trace's, or -1 if the person was missed.
    `places` gives each label's entries.
    """

    people: tuple[str, ...]
    frame: Integers
    subject: Integers
    rows: Integers
    places: list[Integers]
    notes: list[str]

    def by_label(self) -> list[tuple[str, Integers]]:
        """For each label, its person and the rows in which they were found."""
        return [
            (self.people[self.subject[place[0]]], self.rows[place[self.rows[place] >= 0]])
            for place in self.places
        ]


def pair(clip: Clip, trace: Trace, name: str) -> Pairing:
    """Find each label's frames, and its face in each of them. `name` is the clip's."""
    frames, notes = label_frames(clip.labels, trace)
    subjects, people = _subjects(clip.labels, name)
    frame, subject, places = _appearances(frames, subjects, len(trace.stamps))
    return Pairing(people, frame, subject, _match(trace, clip.labels, places, frame), places, notes)


def _subjects(labels: Sequence[Label], clip: str) -> tuple[list[int], tuple[str, ...]]:
    """Number the people by name, or else by seat or box. The nameless are called after the clip."""
    keys = [label.person or label.seat or label.box for label in labels]
    names = [x.person or (f"{clip} seat {x.seat}" if x.seat else clip) for x in labels]
    people = dict(zip(keys, names, strict=True))
    numbers = {key: number for number, key in enumerate(people)}
    return [numbers[key] for key in keys], tuple(people.values())


def _appearances(
    frames: Sequence[Integers], subjects: Sequence[int], count: int
) -> tuple[Integers, Integers, list[Integers]]:
    """The distinct (frame, subject) pairs that labels speak of, and each label's places in them.

    A label with no frame gets one of its own after the `count` real ones, where nobody is found.
    """
    size = max(subjects) + 1
    keys = [
        (own if len(own) else np.array([count + k])) * size + subject
        for k, (own, subject) in enumerate(zip(frames, subjects, strict=True))
    ]
    distinct = np.unique(np.concatenate(keys))
    return distinct // size, distinct % size, [distinct.searchsorted(key) for key in keys]


def _match(
    trace: Trace, labels: Sequence[Label], places: Sequence[Integers], frame: Integers
) -> Integers:
    """The trace's row for each entry, or -1. The entries are sorted by `frame`."""
    guides = np.empty(len(frame), object)
    pairs = zip(labels, places, strict=True)
    for label, place in sorted(pairs, key=lambda pair: (bool(pair[0].box), bool(pair[0].seat))):
        guides[place] = label  # Where a person's labels overlap, the most exact is the last.
    matcher, (frames, starts) = Matcher(trace), np.unique(frame, return_index=True)
    groups = zip(frames.tolist(), np.split(guides, starts[1:]), strict=True)
    return np.array([row for f, group in groups for row in matcher.match(f, list(group))])
