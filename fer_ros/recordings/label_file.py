"""Labels from a CSV file: of whole clips, of time spans, or of poses."""

import functools
from collections import defaultdict
from pathlib import Path

from fer_ros.errors import InputError
from fer_ros.recordings.dataset import Clip, Label
from fer_ros.recordings.table import Row, read_table
from fer_ros.recordings.vocabulary import canonical
from fer_ros.results import Box

_SIDES = {"left": 1, "right": -1}


def read_label_file(path: Path, data: Path, single: bool) -> tuple[list[Clip], list[str]]:
    """Return the clips that a label file describes, and its faulty lines.

    `data` is the folder that holds the clips, or if `single`, the one recording that is wanted.
    """
    rows, faults = list(read_table(path)), []
    if not rows:
        raise InputError(f"{path} has a header but no labels")
    locate = functools.cache(lambda name: _locate(name, data, path.parent))
    names = {row.cells.get("file", "") for row in rows}
    if single and any(locate(name) == data.resolve() for name in names):
        rows = [row for row in rows if locate(row.cells["file"]) == data.resolve()]
    elif single and len(names) > 1:
        rows = [row for row in rows if _as_path(row.cells["file"]).stem == data.stem]
        if len({row.cells["file"] for row in rows}) != 1:
            raise InputError(f"{path} labels {len(names)} recordings; which of them is {data}?")
    elif not single and "file" not in rows[0].cells:
        raise InputError(f"{path} has no `file` column, so name the one recording that it labels")
    labels = defaultdict(list)
    spellings: dict[str, str] = {}  # `Max` and `max` are one person.
    for row in rows:
        try:
            if not (clip := data if single else locate(row.cells["file"])):
                raise InputError(f"there is no clip {row.cells['file']!r} in {data}")
            person = row.cells.get("person", "")
            label = _label(row, spellings.setdefault(person.casefold(), person))
            labels[clip, row.cells.get("topic") or None].append(label)
        except InputError as error:
            faults.append(f"{row.origin}: {error}")
    return [Clip(clip, tuple(found), topic) for (clip, topic), found in labels.items()], faults


def _as_path(name: str) -> Path:
    return Path(name.replace("\\", "/"))


def _locate(name: str, *folders: Path) -> Path | None:
    if not name or len(name) > 1000 or "\0" in name:
        return None
    paths = (folder / _as_path(name) for folder in folders)
    return next((path.resolve() for path in paths if path.exists()), None)


def _label(row: Row, person: str) -> Label:
    label = Label(
        origin=row.origin,
        person=person,
        expression=canonical(row.cells.get("expression", "")),
        start=row.seconds("start"),
        end=row.seconds("end"),
        time=row.seconds("time"),
        frame=row.integer("frame"),
        box=_box(row),
        seat=_SIDES.get(row.cells.get("seat", "").lower()) or row.integer("seat"),
        yaw=row.number("yaw"),
        pitch=row.number("pitch"),
        roll=row.number("roll"),
        attributes=row.others,
    )
    if (label.start is None) != (label.end is None):
        raise InputError("a span needs both a start and an end")
    if label.start is not None and label.end is not None and label.end <= label.start:
        raise InputError("the span does not end after it starts")
    if label.whole and {"start", "time", "frame"} & set(row.cells) and "file" not in row.cells:
        raise InputError("it gives no time")
    if label.seat == 0:
        raise InputError("seats count from 1, at the left of the picture")
    if any(abs(angle or 0) > 180 for angle in label.angles):
        raise InputError("angles are in degrees, from -180 to 180")
    if not (label.expression or label.box or label.posed):
        raise InputError("it gives no expression, pose or box")
    return label


def _box(row: Row) -> Box | None:
    """`width` and `height` without a corner describe the picture, and are no box."""
    x, y, width, height = map(row.number, Box._fields)
    if (x is None and y is None) or "width" not in row.cells:
        return None
    if x is None or y is None or not width or not height or min(width, height) < 0:
        raise InputError("a box needs x, y and a positive width and height")
    return Box(x, y, width, height)
