"""Single pictures and folders of them."""

from collections.abc import Iterator
from pathlib import Path

from natsort import natsorted, ns

from fer_ros.errors import InputError
from fer_ros.recordings.images import decode_picture
from fer_ros.recordings.recording import DEFAULT_RATE, Frame, Recording
from fer_ros.results import Image

PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".pgm", ".ppm", ".tif", ".tiff", ".webp"}
HOLD = 0.5
"""Seconds for which a single picture is shown, so that the tracker can settle on it."""


def listing(folder: Path) -> list[Path]:
    """What a folder holds, in natural order (`2` before `10`), without hidden files."""
    paths = (path for path in folder.iterdir() if not path.name.startswith("."))
    return natsorted(paths, key=lambda path: path.name, alg=ns.IGNORECASE)


def is_picture(path: Path) -> bool:
    """Whether a file is named like a picture."""
    return path.suffix.lower() in PICTURE_SUFFIXES


def read_picture(path: Path) -> Image:
    """Read a picture file, upright, as `uint8` BGR or grey."""
    try:
        return decode_picture(path.read_bytes())
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {error}") from None


class Still(Recording):
    """One picture, held for half a second."""

    def __init__(self, path: Path) -> None:
        self.name, self.image = str(path), read_picture(path)
        self.count = round(HOLD * self.rate)

    def _read(self) -> Iterator[Frame]:
        for index in range(self.count or 0):
            yield Frame(self.image, index / self.rate, index, index / self.rate)


class PictureFolder(Recording):
    """A folder's pictures as the frames of one video."""

    def __init__(self, folder: Path, rate: float = DEFAULT_RATE) -> None:
        paths = listing(folder)
        self.paths = [path for path in paths if is_picture(path)]
        self.name, self.count, self.rate = str(folder), len(self.paths), rate
        if not paths:
            raise InputError(f"the folder {folder} is empty")
        if not self.paths:
            raise InputError(
                f"the folder {folder} is no bag and holds no pictures; name one recording "
                f"inside it (it holds {', '.join(path.name for path in paths[:5])})"
            )

    def _read(self) -> Iterator[Frame | InputError]:
        for index, path in enumerate(self.paths):
            try:
                yield Frame(read_picture(path), index / self.rate, index, index / self.rate)
            except InputError as error:
                yield error
