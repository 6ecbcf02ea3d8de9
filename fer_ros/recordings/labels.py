"""Finding and checking the labels of one recording or of a collection."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from fer_ros.errors import InputError
from fer_ros.recordings.bag_files import storage_files
from fer_ros.recordings.dataset import Clip, Dataset, Label, some
from fer_ros.recordings.label_file import read_label_file
from fer_ros.recordings.layouts import find_clips, is_one_recording
from fer_ros.recordings.pictures import is_picture, listing
from fer_ros.recordings.table import read_table
from fer_ros.recordings.vocabulary import is_expression


def read_labels(
    data: str | PathLike[str],
    labels: str | PathLike[str] | None = None,
    classes: Collection[str] | None = None,
) -> Dataset:
    """Read the labels of `data`: a recording, a folder of them, or a label file.

    They come from the file `labels`, or else the folder's `labels.csv`, or else from names. One
    recording may have none. Given `classes`, another data set's expression (such as `calm`) is
    left out with a note, and any other word is a fault. `InputError` names each faulty line.
    """
    data = Path(data).expanduser()
    if not data.exists():
        raise InputError(f"there is no file or folder {str(data)!r}")
    if labels is None and data.suffix.lower() in (".csv", ".tsv"):
        data, labels = data.parent, data
    if labels is None and data.is_dir():
        labels = next((path for path in listing(data) if path.name.lower() == "labels.csv"), None)
    notes: list[str] = []
    if labels is None:
        clips, faults = _from_names(data, notes), list[str]()
    else:
        labels = Path(labels).expanduser()
        clips, faults = read_label_file(labels, data, _is_single(data, labels))
    clips = _within(clips, classes, faults, notes)
    clips = [_without_repeats(clip, faults, notes) for clip in clips]
    faults += [fault for clip in clips for fault in _unplaced(clip)]
    if faults:
        raise InputError(some(faults, 20, "\n  "))
    if not clips:
        raise InputError(f"nothing in {data} is left to use. {' '.join(notes)}")
    return Dataset(tuple(clips), tuple(notes))


def _is_single(data: Path, labels: Path) -> bool:
    """A folder of pictures is one video, unless the label file names the pictures in it."""
    first = next(read_table(labels), None)
    if first is None or "file" not in first.cells:
        return is_one_recording(data) or bool(storage_files(data))
    return is_one_recording(data) and not (data.is_dir() and is_picture(Path(first.cells["file"])))


def _from_names(data: Path, notes: list[str]) -> list[Clip]:
    clips = find_clips(data)
    if is_one_recording(data):
        return clips
    if not clips:
        raise InputError(f"the folder {data} holds no videos, pictures or bags")
    bare = [str(clip.path.relative_to(data)) for clip in clips if not clip.labels]
    if len(bare) == len(clips):
        raise InputError(
            f"nothing in {data} is labelled: add labels.csv (file,person,expression), "
            "give --labels, or put the clips in a folder for each class"
        )
    if bare:
        notes.append(f"Left out, having no label: {some(bare)}.")
    return [clip for clip in clips if clip.labels]


def _within(
    clips: list[Clip], classes: Collection[str] | None, faults: list[str], notes: list[str]
) -> list[Clip]:
    """Take away expressions that are not among the classes, and the clips that this empties."""
    if classes is None:
        return clips
    foreign, kept = defaultdict(list), []
    for clip in clips:
        labels = []
        for label in clip.labels:
            if not label.expression or label.expression in classes:
                labels.append(label)
                continue
            foreign[label.expression].append(label.origin)
            if label.posed:
                labels.append(replace(label, expression=""))
        if labels or not clip.labels:
            kept.append(replace(clip, labels=tuple(labels)))
    for word, origins in foreign.items():
        where = some(list(dict.fromkeys(origins)))
        if is_expression(word):
            notes.append(
                f"Left out, as the model has no such class: {len(origins)} labelled "
                f"{word!r} ({where})."
            )
        else:
            faults.append(f"{where}: unknown label {word!r} (known: {', '.join(classes)})")
    return kept


def _without_repeats(clip: Clip, faults: list[str], notes: list[str]) -> Clip:
    """A label that is given twice counts once; two that disagree are a fault."""
    seen: dict[Label, Label] = {}
    for label in clip.labels:
        first = seen.setdefault(replace(label, expression=""), label)
        if first != label:
            faults.append(f"{label.origin} contradicts {first.origin}")
        elif first is not label:
            notes.append(f"Counted once: {label.origin} repeats {first.origin}.")
    return replace(clip, labels=tuple(seen.values()))


def _unplaced(clip: Clip) -> Iterator[str]:
    """People who are labelled at the same time need a box or a seat to tell them apart."""
    loose = [x for x in clip.labels if not (x.box or x.seat)]
    latest: dict[Hashable, Label] = {}  # For each frame, and for spans, the one that ends last.
    for label in sorted(loose, key=lambda label: label.start or 0):
        other = latest.setdefault(when := (label.time, label.frame), label)
        if other.person != label.person and (other.end or math.inf) > (label.start or 0):
            yield f"{label.origin}: give a seat or a box, to tell this person from {other.person!r}"
            return
        latest[when] = max(other, label, key=lambda label: label.end or math.inf)
