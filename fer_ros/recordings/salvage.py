"""Reading bag files from front to back, for those whose index is damaged or was never written."""

import io
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO, NamedTuple

import zstandard
from mcap import records
from mcap.stream_reader import StreamReader
from rosbags.rosbag1 import reader as ros1
from rosbags.typesys.msg import normalize_msgtype

from fer_ros.recordings.bag_files import ROS1_SUFFIXES


class Record(NamedTuple):
    """One serialised message, with its type's definition if the bag has it; `time` is in ns."""

    topic: str
    type: str
    definition: str
    time: int
    data: bytes


def scan(path: Path) -> Iterator[Record]:
    """Yield a storage file's messages, and raise whatever its parser does at the damage."""
    if path.suffix == ".zstd":
        with tempfile.TemporaryDirectory() as folder:
            plain = Path(folder, path.stem)
            with path.open("rb") as source, plain.open("wb") as target:
                zstandard.ZstdDecompressor().copy_stream(source, target)
            yield from scan(plain)
    elif path.name.endswith(ROS1_SUFFIXES):
        with path.open("rb") as file:
            if file.readline(20) != b"#ROSBAG V2.0\n":
                raise ValueError("it does not start like a bag")
            yield from _scan_ros1(file, {})
    else:
        yield from _scan_sqlite(path) if path.suffix == ".db3" else _scan_mcap(path)


def _scan_mcap(path: Path) -> Iterator[Record]:
    schemas: dict[int, tuple[str, str]] = {0: ("", "")}
    channels: dict[int, tuple[str, str, str]] = {}
    with path.open("rb") as file:
        for record in StreamReader(file).records:
            if isinstance(record, records.Schema):
                schemas[record.id] = (record.name, record.data.decode())
            elif isinstance(record, records.Channel):
                channels[record.id] = (record.topic, *schemas[record.schema_id])
            elif isinstance(record, records.Message):
                yield Record(*channels[record.channel_id], record.log_time, record.data)


def _scan_sqlite(path: Path) -> Iterator[Record]:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # Accept a file shorter than it claims.
        topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
        for topic, time, data in database.execute("SELECT topic_id, timestamp, data FROM messages"):
            name, kind = topics[topic]
            yield Record(name, kind, "", time, data)


def _scan_ros1(file: BinaryIO, topics: dict[int, tuple[str, str, str]]) -> Iterator[Record]:
    while file.read(1):
        file.seek(-1, io.SEEK_CUR)
        header = ros1.Header.read(file)
        kind = header.get_uint8("op")
        if kind == ros1.RecordType.CONNECTION:
            about = ros1.Header.read(file)
            topics[header.get_uint32("conn")] = (
                header.get_string("topic"),
                normalize_msgtype(about.get_string("type")),
                about.get_string("message_definition"),
            )
            continue
        size = ros1.read_uint32(file)
        if kind == ros1.RecordType.MSGDATA:
            data = ros1.read_bytes(file, size)
            yield Record(*topics[header.get_uint32("conn")], header.get_time("time"), data)
        elif kind != ros1.RecordType.CHUNK:
            file.seek(size, io.SEEK_CUR)
        elif (compression := header.get_string("compression")) != "none":
            chunk = ros1.decompressors[compression](ros1.read_bytes(file, size))
            yield from _scan_ros1(io.BytesIO(chunk), topics)
        # The records of a plain chunk simply follow its header.
