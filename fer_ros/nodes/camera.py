"""The camera node: any source to `image_raw`, `image_raw/compressed` and `camera_info`."""

from concurrent.futures import ThreadPoolExecutor

import cv2
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from fer_ros.nodes.base.messages import image_to_ros
from fer_ros.nodes.base.node import BACKLOG, BaseNode
from fer_ros.nodes.base.session import Delivery, stages_ready
from fer_ros.nodes.extras.player import Player, open_source
from fer_ros.nodes.graph import CAMERA_INFO, IMAGE
from fer_ros.recordings import Frame
from fer_ros.recordings.bag_images import BagImages

_SETTLE = 0.3
"""Seconds for new subscriptions to connect before the first frame, and to drain after the last."""


class CameraNode(BaseNode):
    """Plays its source on a thread, as reading may block. It ends when a recording does."""

    sends_megabytes = 32

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._recording = open_source(self.settings.source, self.settings.topic)
        self._player = Player(self._recording, lambda: self.settings.loop)
        self._raw = self.publisher(Image, IMAGE, BACKLOG)
        compressed = f"{self.resolve_topic_name(IMAGE)}/compressed"
        self._compressed = self.publisher(CompressedImage, compressed, BACKLOG)
        self._info = self.publisher(CameraInfo, CAMERA_INFO, 30)
        self._frame_id = "_".join(filter(None, self.get_fully_qualified_name().split("/")))
        self.health.facts["source"] = self._recording.name

    def connect(self) -> None:
        self._playing = ThreadPoolExecutor(1).submit(self._play)

    def watch(self) -> None:
        self.health.fault = self._player.fault

    def done(self) -> bool:
        return self._playing.done() and self._playing.result()

    def close(self) -> None:
        self._player.stop()
        super().close()

    def _play(self) -> bool:
        if self.settings.wait_for_stages and not self._recording.live:
            while not stages_ready(self) and self._player.pause(0.05):
                pass
        self._player.pause(_SETTLE)
        for frame, due in self._player:
            with self.health.handling(Delivery(due, due, None)):
                self._publish(frame, self._header(frame, due))
        self._player.pause(3 * _SETTLE)
        return True

    def _header(self, frame: Frame, due: int) -> Header:
        """A bag keeps its own stamps, so that results can be joined to its other topics."""
        if isinstance(self._recording, BagImages):
            stamp = Time(nanoseconds=max(round(frame.stamp * 1e9), 0))
        elif self.get_parameter("use_sim_time").value:
            stamp = self.get_clock().now()
        else:
            stamp = Time(nanoseconds=due)
        frame_id = self.settings.frame_id or frame.frame_id or self._frame_id
        return Header(stamp=stamp.to_msg(), frame_id=frame_id)

    def _publish(self, frame: Frame, header: Header) -> None:
        self._info.publish(_camera_info(frame, header))
        if self._raw.get_subscription_count():
            self._raw.publish(image_to_ros(frame.image, header))
        if self._compressed.get_subscription_count():
            encoding = "mono8" if frame.image.ndim == 2 else "bgr8"
            quality = [cv2.IMWRITE_JPEG_QUALITY, self.settings.jpeg_quality]
            jpeg = CompressedImage(header=header, format=f"{encoding}; jpeg compressed {encoding}")
            jpeg.data.frombytes(cv2.imencode(".jpg", frame.image, quality)[1].tobytes())
            self._compressed.publish(jpeg)


def _camera_info(frame: Frame, header: Header) -> CameraInfo:
    """The frame's calibration, or the zeros that stand for none."""
    height, width = frame.image.shape[:2]
    info = CameraInfo(header=header, height=height, width=width)
    if frame.camera:
        lens = frame.camera.resized(width, height)
        fx, fy, cx, cy = map(float, (lens.fx, lens.fy, lens.cx, lens.cy))
        info.distortion_model, info.d = lens.distortion_model, list(lens.distortion)
        info.k = [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
        info.r = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]
        info.p = [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0]
    return info
