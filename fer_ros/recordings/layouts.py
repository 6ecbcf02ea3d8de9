"""Labels that lie in the names of files and folders, and in the layouts of public data sets."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fer_ros.errors import InputError
from fer_ros.recordings.bag_files import storage_files
from fer_ros.recordings.dataset import Clip, Label
from fer_ros.recordings.pictures import is_picture, listing
from fer_ros.recordings.video import VIDEO_SUFFIXES
from fer_ros.recordings.vocabulary import canonical, is_expression

_RAVDESS = ("neutral", "calm", "happy", "sad", "angry", "scared", "disgusted", "surprised")
_CK = ("neutral", "angry", "contempt", "disgusted", "scared", "happy", "sad", "surprised")


def is_recording_file(path: Path) -> bool:
    """Whether a file is named like a picture or a video, or is a bag."""
    return is_picture(path) or path.suffix.lower() in VIDEO_SUFFIXES or bool(storage_files(path))


def is_one_recording(path: Path) -> bool:
    """Whether this is a file, a ROS 2 bag, or a folder of pictures and no other recordings."""
    if not path.is_dir() or (path / "metadata.yaml").exists():
        return True
    if files := storage_files(path):
        part = re.escape(path.absolute().name) + r"(_\d+)?\.(mcap|db3).*"
        return all(re.fullmatch(part, file.name) for file in files)  # Its recorder was killed.
    inside = listing(path)
    others = (item.is_dir() or item.suffix.lower() in VIDEO_SUFFIXES for item in inside)
    return any(map(is_picture, inside)) and not any(others)


def find_clips(data: Path) -> list[Clip]:
    """Every recording in `data`, with the labels that its name or place gives it, if any."""
    paths = [data] if is_one_recording(data) else list(_recordings(data))
    named = [_ravdess(p) or _crema_d(p) or _cohn_kanade(p) or _boston(p) or Clip(p) for p in paths]
    if any(clip.labels for clip in named) or paths == [data]:
        return named
    return list(_by_folder(data, paths))


def _recordings(folder: Path) -> Iterator[Path]:
    for path in listing(folder):
        if not path.is_dir():
            if is_recording_file(path):
                yield path
        elif is_one_recording(path):
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link may lead back up.
            yield from _recordings(path)


def _by_folder(data: Path, paths: list[Path]) -> Iterator[Clip]:
    """Read `class/clip`, `class/person/clip` or `person/class/clip`."""
    places = [path.relative_to(data).parts for path in paths]
    first, second = (
        sum(is_expression(parts[level]) for parts in places if len(parts) > level)
        for level in (0, 1)
    )
    level = int(second > first)
    for path, parts in zip(paths, places, strict=True):
        # Pictures that lie right in a class's folder are separate examples, not one video.
        separate = len(parts) == level + 1 and path.is_dir() and not storage_files(path)
        for clip in filter(is_picture, listing(path)) if separate else [path]:
            folders = clip.relative_to(data).parts[:-1]
            if len(folders) <= level:
                yield Clip(clip)
                continue
            person = folders[1 - level] if len(folders) > 1 else ""
            origin = f"folder {Path(*folders[: level + 1])}"
            yield Clip(clip, (Label(origin, person, canonical(folders[level])),))


def _ravdess(path: Path) -> Clip | None:
    """`modality-channel-emotion-intensity-statement-repetition-actor`."""
    if match := re.fullmatch(r"0[12]-0[12]-0([1-8])(?:-0[12]){3}-(\d\d)", path.stem):
        return Clip(path, (Label(path.name, f"actor{match[2]}", _RAVDESS[int(match[1]) - 1]),))
    return None


def _crema_d(path: Path) -> Clip | None:
    """`actor_sentence_emotion_level`."""
    if match := re.fullmatch(r"(\d{4})_[A-Z]{3}_([A-Z]{3})_[A-Z]{1,2}", path.stem):
        return Clip(path, (Label(path.name, f"crema{match[1]}", canonical(match[2])),))
    return None


def _cohn_kanade(path: Path) -> Clip | None:
    """`cohn-kanade-images/S005/001/`, labelled by a number in `Emotion/S005/001/*_emotion.txt`."""
    path = path.absolute()
    person = path.parent.name
    if not re.fullmatch(r"S\d{3}", person):
        return None
    for root in path.parents[2:4]:  # Each archive may have been unpacked into a folder of its own.
        for folder in ("Emotion", "Emotion_labels/Emotion"):
            for file in (root / folder / person / path.name).glob("*_emotion.txt"):
                code = _numbers(file, columns=1)[0, 0]
                if code not in range(len(_CK)):
                    raise InputError(f"{file} holds {code:g}, which is no CK+ emotion (0 to 7)")
                return Clip(path, (Label(file.name, person, _CK[int(code)]),))
    return None


def _boston(path: Path) -> Clip | None:
    """`jam1.avi` beside `jam1.dat`: number, x, y, depth, roll, yaw and pitch, in our signs.

    The first row comes before the first frame.
    """
    if not path.is_file() or not (truth := path.with_suffix(".dat")).exists():
        return None
    person = path.stem.rstrip("0123456789")
    labels = (
        Label(
            f"{truth.name} line {frame + 2}", person, frame=frame, yaw=yaw, pitch=pitch, roll=roll
        )
        for frame, (roll, yaw, pitch) in enumerate(_numbers(truth, columns=7)[1:, 4:].tolist())
    )
    return Clip(path, tuple(labels), relative_pose=True)


def _numbers(path: Path, columns: int) -> np.ndarray:
    try:
        numbers = np.loadtxt(path, ndmin=2)
    except ValueError as error:
        raise InputError(f"cannot read {path}: {error}") from None
    if not numbers.size or numbers.shape[1] != columns:
        raise InputError(f"{path} should have {columns} numbers on each line")
    return numbers
