"""Knowing a bag by the names of its files."""

from pathlib import Path

from fer_ros.recordings.pictures import listing

ROS1_SUFFIXES = (".bag", ".bag.active")
_SUFFIXES = (*ROS1_SUFFIXES, ".mcap", ".db3", ".mcap.zstd", ".db3.zstd")


def storage_files(path: Path) -> list[Path]:
    """The files that hold a bag's messages, in order; none if `path` is not a bag."""
    paths = listing(path) if path.is_dir() else [path]
    return [file for file in paths if file.name.endswith(_SUFFIXES) and file.is_file()]
