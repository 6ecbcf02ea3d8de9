"""Telling what kind of source a user has named."""

import re
from os import PathLike
from pathlib import Path

from fer_ros.errors import InputError
from fer_ros.recordings.bag_files import storage_files
from fer_ros.recordings.pictures import PictureFolder, Still, is_picture
from fer_ros.recordings.recording import Recording
from fer_ros.recordings.video import Video


def open_recording(source: str | int | PathLike[str], topic: str | None = None) -> Recording:
    """Open a video, picture, folder of pictures, bag, webcam (index or device) or stream URL.

    `topic` chooses among a bag's image topics. Raises `InputError` if the source is unusable.
    """
    if isinstance(source, int) or (isinstance(source, str) and re.fullmatch(r"\d{1,3}", source)):
        return Video(int(source))
    if isinstance(source, str) and re.match(r"\w+://", source):
        return Video(source)
    path = Path(source).expanduser()
    if not source or not path.exists():
        raise InputError(f"there is no file or folder {str(source)!r}")
    if path.name == "metadata.yaml":
        path = path.parent
    if storage_files(path):
        from fer_ros.recordings.bag import Bag  # Most nodes never need the bag libraries.
        from fer_ros.recordings.bag_images import BagImages

        return BagImages(Bag(path), topic)
    if topic:
        raise InputError(f"{path} is not a bag, so it has no topic {topic}")
    if path.is_dir():
        return PictureFolder(path)
    if path.is_file() and not path.stat().st_size:
        raise InputError(f"the file {path} is empty")
    return Still(path) if is_picture(path) else Video(path)
