"""The topics and messages of a ROS 1 or ROS 2 bag, whole or damaged, with no ROS installed."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zstandard
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from fer_ros.errors import InputError
from fer_ros.recordings.bag_files import ROS1_SUFFIXES, storage_files
from fer_ros.recordings.salvage import Record, scan

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

log = logging.getLogger(__name__)


@dataclass
class Topic:
    """A topic's message type, and how many messages it has."""

    type: str
    count: int = 0


class Bag:
    """A bag's folder or file. The parsers raise all sorts at damage, hence the broad `except`s."""

    def __init__(self, path: Path) -> None:
        self.path, self.files = path, storage_files(path)
        self.ros1 = self.files[0].name.endswith(ROS1_SUFFIXES)
        self.topics: dict[str, Topic] = {}
        self.duration = 0.0
        self._types = get_typestore(Stores.ROS1_NOETIC if self.ros1 else Stores.ROS2_JAZZY)
        self._indexed = True
        try:
            self._read_index()
        except PermissionError:
            raise
        except Exception as error:
            self._indexed = False
            self._scan_topics(str(error).rstrip(".") or "its index is damaged")

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        """Yield the serialised messages of these topics, in the order of their recording."""
        if not self._indexed:
            yield from (record for record in self._scan() if record.topic in topics)
            return
        try:
            for reader in self._readers():
                if wanted := [c for c in reader.connections if c.topic in topics]:
                    for c, time, data in reader.messages(wanted):
                        yield Record(c.topic, c.msgtype, c.msgdef.data, time, data)
        except Exception as error:
            log.warning("%s is damaged (%s); the rest of it cannot be read", self.path, error)

    def decode(self, record: Record) -> Any:
        """Deserialise a message. Types that ROS does not ship are built from the bag's own."""
        if record.type not in self._types.fielddefs and not record.definition:
            raise InputError(f"{self.path} does not hold the definition of {record.type}")
        deserialize = self._types.deserialize_ros1 if self.ros1 else self._types.deserialize_cdr
        try:
            if record.type not in self._types.fielddefs:
                self._types.register(get_types_from_msg(record.definition, record.type))
            data = record.data
            if not self.ros1 and data[:4] == _ZSTD_MAGIC:  # Only `metadata.yaml` would have told.
                data = zstandard.ZstdDecompressor().decompressobj().decompress(data)
            return deserialize(data, record.type)
        except Exception as error:
            raise InputError(f"a message on {record.topic} is damaged ({error})") from None

    def first(self, topic: str) -> Any:
        """A topic's first message, or None if there is none or it is damaged."""
        try:
            return next(map(self.decode, self.records([topic])), None)
        except InputError:
            return None

    def _readers(self) -> Iterator[rosbag1.Reader | rosbag2.Reader]:
        whole = not self.ros1 and (self.path / "metadata.yaml").exists()
        for path in [self.path] if whole else self.files:
            with rosbag1.Reader(path) if self.ros1 else rosbag2.Reader(path) as reader:
                yield reader

    def _read_index(self) -> None:
        for reader in self._readers():
            self.duration += reader.duration / 1e9
            for c in reader.connections:
                if c.msgcount:
                    topic = self.topics.setdefault(c.topic, Topic(c.msgtype))
                    topic.count += c.msgcount

    def _scan(self) -> Iterator[Record]:
        for file in self.files:
            try:
                yield from scan(file)
            except Exception as error:
                log.debug("%s ends early: %r", file, error)

    def _scan_topics(self, cause: str) -> None:
        self.topics, start = {}, None
        for record in self._scan():
            self.topics.setdefault(record.topic, Topic(record.type)).count += 1
            start = record.time if start is None else start
            self.duration = (record.time - start) / 1e9
        if not self.topics:
            raise InputError(
                f"{self.path} is not a bag, or is cut short before its first message ({cause})"
            )
        count = sum(topic.count for topic in self.topics.values())
        log.warning(
            "%s is cut short or damaged (%s); reading the %d messages that are whole",
            self.path, cause, count,
        )  # fmt: skip
