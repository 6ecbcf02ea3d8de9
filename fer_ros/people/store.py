"""Enrolled people on disk: one file each, holding the pictures that they gave."""

import hashlib
import io
import logging
import os
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_data_path

from fer_ros.errors import InputError
from fer_ros.files import write_whole
from fer_ros.results import FACE_SIZE, Floats, Image

logger = logging.getLogger(__name__)

VERSION = 1
LONGEST_NAME = 100
PORTRAIT_SIZE = 96
PORTRAIT_SPAN = 0.32
"""Metres that a stored portrait spans: the head with its hair."""


class Shots(NamedTuple):
    """N moments of one face: frontal crops, colour portraits, and (yaw, pitch) in degrees."""

    crops: Image
    portraits: Image
    angles: Floats


@dataclass(frozen=True, eq=False)
class Person:
    """An enrolled person, and their shots of each expression."""

    name: str
    shots: Mapping[str, Shots]

    @property
    def crops(self) -> dict[str, Image]:
        """Each expression's frontal crops, N x 96 x 96."""
        return {expression: shots.crops for expression, shots in self.shots.items()}


class People:
    """The people in a folder. A `Person` stays the same object until their file changes."""

    def __init__(self, folder: str | Path = "") -> None:
        self.folder = Path(folder).expanduser() if folder else user_data_path("fer_ros") / "people"
        if self.folder.is_file():
            raise InputError(f"{self.folder} is a file, but enrolled people are kept in a folder")
        self._files: dict[tuple[str, int, int], Person | None] = {}
        self._people: dict[str, Person] = {}
        self.refresh()

    def __iter__(self) -> Iterator[Person]:
        return iter(self._people.values())

    def get(self, name: str) -> Person | None:
        """The person of this name, in any letter case."""
        return self._people.get(_key(name))

    def refresh(self) -> bool:
        """Read what has changed on disk, and say whether anything has."""
        stamps = self._stamps()
        if stamps == self._files.keys():
            return False
        self._files = {
            stamp: self._files[stamp] if stamp in self._files else _read_or_warn(Path(stamp[0]))
            for stamp in sorted(stamps)
        }
        self._people = {_key(person.name): person for person in self._files.values() if person}
        return True

    def save(self, name: str, shots: Mapping[str, Shots]) -> Person:
        """Store these expressions of a person, and keep their others."""
        name = checked_name(name)
        path = self._path(name)
        earlier = _read(path).shots if path.exists() else {}
        person = Person(name, {**earlier, **shots})
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _write(path, person)
        self.refresh()
        return person

    def forget(self, name: str) -> None:
        """Delete everything about a person, with copies and what interrupted writes have left."""
        self.refresh()
        paths = set(self.folder.glob(f"{self._path(name).stem}.*"))
        paths |= {
            Path(stamp[0])
            for stamp, person in self._files.items()
            if person and _key(person.name) == _key(name)
        }
        if not paths:
            known = ", ".join(sorted(person.name for person in self)) or "nobody"
            raise InputError(f"{name!r} is not enrolled in {self.folder} (enrolled: {known})")
        for path in paths:
            path.unlink(missing_ok=True)
        self.refresh()

    def _path(self, name: str) -> Path:
        digest = hashlib.sha256(_key(name).encode(errors="replace")).hexdigest()
        return self.folder / f"{digest[:20]}.npz"

    def _stamps(self) -> set[tuple[str, int, int]]:
        try:
            with os.scandir(self.folder) as entries:
                files = [entry for entry in entries if entry.name.endswith(".npz")]
                return {(file.path, file.inode(), file.stat().st_mtime_ns) for file in files}
        except OSError:  # No folder yet, or a file went while we looked.
            return set(self._files) if self.folder.is_dir() else set()


def checked_name(name: str) -> str:
    """The name without outer spaces, or an `InputError` if it cannot be shown."""
    name = unicodedata.normalize("NFC", name).strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a name needs 1 to {LONGEST_NAME} characters, not {len(name)}")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(f"the name {name!r} holds a character that cannot be printed")
    return name


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _write(path: Path, person: Person) -> None:
    arrays = {
        f"{field}_{index}": array
        for index, shots in enumerate(person.shots.values())
        for field, array in shots._asdict().items()
    }
    file = io.BytesIO()
    np.savez(file, version=VERSION, name=person.name, labels=list(person.shots), **arrays)
    write_whole(path, file.getvalue(), 0o600)


def _read(path: Path) -> Person:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            version = int(arrays["version"])
            if version <= VERSION:
                shots = {
                    str(label): _checked(Shots(*(arrays[f"{f}_{index}"] for f in Shots._fields)))
                    for index, label in enumerate(arrays["labels"])
                }
                return Person(checked_name(str(arrays["name"])), shots)
    except Exception as error:  # NumPy and zipfile report damage in a dozen ways.
        raise InputError(
            f"{path} cannot be read as an enrolled person ({error}); restore or remove it"
        ) from None
    raise InputError(f"{path} has format {version}, from a newer fer_ros; upgrade to use it")


def _checked(shots: Shots) -> Shots:
    count = max(len(shots.crops), 1)
    shapes = [(count, FACE_SIZE, FACE_SIZE), (count, PORTRAIT_SIZE, PORTRAIT_SIZE, 3), (count, 2)]
    pictures = shots.crops.dtype == shots.portraits.dtype == np.uint8
    if [array.shape for array in shots] != shapes or not (
        pictures and np.isfinite(shots.angles).all()
    ):
        raise ValueError("its pictures have the wrong shape, type or angles")
    return shots


def _read_or_warn(path: Path) -> Person | None:
    try:
        return _read(path)
    except InputError as error:
        logger.warning("%s", error)
        return None
