"""Writing ROS 2 bags in MCAP, with no ROS installed."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
from rosbags.interfaces import Connection
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.rosbag2.storage_mcap import McapWriter
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from fer_ros.camera import Camera
from fer_ros.errors import InputError
from fer_ros.recordings.messages import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, info_topic
from fer_ros.recordings.recording import Frame

IMAGE_TOPIC = "/camera/image_raw"
PROVENANCE_TOPIC = "/fer_ros/provenance"
"""Holds one `std_msgs/String` of JSON: a message outlives a cut-off file and `ros2 bag convert`."""
_FLUSH_NS = 10**9


class BagWriter:
    """A new bag, which is finished properly however its `with` block ends.

    `definitions` gives the `.msg` text of each type that ROS does not ship. They are stored in
    the bag, so that other tools can read it. `provenance` says what made the bag.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        provenance: Mapping[str, Any],
        definitions: Mapping[str, str] | None = None,
    ) -> None:
        self.path = Path(path).expanduser()
        if self.path.exists():
            raise InputError(f"{self.path} exists already; name a new folder for the bag")
        self.provenance = provenance
        self._store = get_typestore(Stores.ROS2_JAZZY)
        for name, text in (definitions or {}).items():
            self._store.register(get_types_from_msg(text, name))
        self._flushed_at = 0
        self._connections: dict[str, Connection] = {}
        self._writer = Writer(self.path, version=8, storage_plugin=StoragePlugin.MCAP)
        self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)

    def __enter__(self) -> "BagWriter":
        self._writer.open()
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.close()

    def write_serialized(self, topic: str, kind: str, time_ns: int, data: bytes) -> None:
        """Add a message that is already in CDR."""
        if not self._connections and topic != PROVENANCE_TOPIC:
            text = self._make("std_msgs/msg/String", json.dumps(self.provenance))
            self._write(PROVENANCE_TOPIC, time_ns, text)
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=self._store
            )
        self._writer.write(self._connections[topic], time_ns, data)
        if abs(time_ns - self._flushed_at) >= _FLUSH_NS:
            self._flushed_at = time_ns
            self._flush()

    def write_frame(self, frame: Frame, jpeg_quality: int | None = None) -> None:
        """Add an image, losslessly unless a quality is given, and its calibration if it has one."""
        stamp = self._make("builtin_interfaces/msg/Time", *divmod(round(frame.stamp * 1e9), 10**9))
        header = self._make("std_msgs/msg/Header", stamp, frame.frame_id or "camera")
        time_ns, image = round(frame.recorded_at * 1e9), frame.image
        if frame.camera:
            self._write(info_topic(IMAGE_TOPIC), time_ns, self._info(header, frame.camera))
        encoding = "mono8" if image.ndim == 2 else "bgr8"
        if jpeg_quality is None:
            layout = (*image.shape[:2], encoding, 0, image[0].size)
            self._write(IMAGE_TOPIC, time_ns, self._make(IMAGE, header, *layout, image.ravel()))
        else:
            data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, jpeg_quality])[1].ravel()
            form = f"{encoding}; jpeg compressed {encoding}"
            message = self._make(COMPRESSED_IMAGE, header, form, data)
            self._write(f"{IMAGE_TOPIC}/compressed", time_ns, message)

    def _flush(self) -> None:
        """Small messages take minutes to fill a chunk, all of which a killed process would lose."""
        storage = cast(McapWriter, self._writer.storage)
        if storage.chunk.bio.tell():
            storage.close_chunk()
        storage.bio.flush()

    def _info(self, header: Any, camera: Camera) -> Any:
        k = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
        return self._make(
            CAMERA_INFO,
            header=header,
            height=camera.height,
            width=camera.width,
            distortion_model=camera.distortion_model,
            d=np.array(camera.distortion, float),
            k=k.ravel(),
            r=np.eye(3).ravel(),
            p=(k @ np.eye(3, 4)).ravel(),
            binning_x=0,
            binning_y=0,
            roi=self._make("sensor_msgs/msg/RegionOfInterest", 0, 0, 0, 0, False),
        )

    def _make(self, kind: str, *values: Any, **fields: Any) -> Any:
        return self._store.types[kind](*values, **fields)

    def _write(self, topic: str, time_ns: int, message: Any) -> None:
        data: Any = self._store.serialize_cdr(message, message.__msgtype__)
        self.write_serialized(topic, message.__msgtype__, time_ns, data)
