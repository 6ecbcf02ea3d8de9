"""The head tracker node: `image_raw` and `detections` to `head_poses` and frontal `faces`."""

import time
from typing import Any

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from fer_ros.camera import Camera
from fer_ros.msg import DetectionArray, FaceCropArray, HeadPoseArray
from fer_ros.nodes.base import messages
from fer_ros.nodes.base.feed import ImageFeed
from fer_ros.nodes.base.ids import unique_prefix
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.extras import rep155
from fer_ros.nodes.extras.display import Display
from fer_ros.nodes.extras.enrolment import Enrolment
from fer_ros.nodes.extras.orientation import CameraOrientation
from fer_ros.nodes.extras.watchdog import FeedWatchdog
from fer_ros.nodes.graph import CAMERA_INFO, DETECTIONS, FACES, HEAD_POSES, IMAGE
from fer_ros.recordings.images import decode_image
from fer_ros.recordings.messages import decode_camera, info_topic, seconds
from fer_ros.results import Detection
from fer_ros.tracking.tracker import HeadTracker

_DETECTIONS_LAST = 1.0
"""Seconds for which detections wait for the next frame."""


class HeadTrackerNode(BaseNode):
    """Answers every frame at once; whatever is for display comes after the pose."""

    sends_megabytes = 8
    reads_images = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        fixed_frame = self.settings.fixed_frame
        self._orientation = CameraOrientation(self, fixed_frame) if fixed_frame else None
        self.stage = HeadTracker(self.settings, id_prefix=unique_prefix())
        self._poses = self.publisher(HeadPoseArray, HEAD_POSES, 30)
        self._faces = self.publisher(FaceCropArray, FACES)
        self._conventions = rep155.face_publishers(self)
        self._display = Display(self)
        self._enrolment = Enrolment(self, self.stage.identities)
        self._camera: Camera | None = None
        self._detections: tuple[Detection, ...] = ()
        self._detected_at = 0.0

    def connect(self) -> None:
        info = self.resolve_topic_name(CAMERA_INFO)
        if info == self.resolve_topic_name(CAMERA_INFO, only_expand=True):  # It is not remapped.
            info = info_topic(self.resolve_topic_name(IMAGE))
        self.subscribe(CameraInfo, info, self._calibrate, qos_profile_sensor_data)
        self.subscribe(DetectionArray, DETECTIONS, self._keep_detections, 1)
        self._feed = ImageFeed(self, self._track, warn=True)
        self._watchdog = FeedWatchdog(self, self._feed)

    def watch(self) -> None:
        self._feed.follow()
        self._display.follow()
        self._enrolment.watch()
        self._watchdog.check()
        if self._watchdog.silent:
            self._withdraw()

    def close(self) -> None:
        self._withdraw()
        super().close()

    def _withdraw(self) -> None:
        for convention in self._conventions:
            convention.withdraw()

    def _calibrate(self, info: CameraInfo) -> None:
        self._camera = decode_camera(info, self._feed.topic)

    def _keep_detections(self, message: DetectionArray) -> None:
        self._detections = tuple(map(messages.detection_from_ros, message.detections))
        self._detected_at = time.monotonic()

    def _track(self, message: Any) -> None:
        image, header = decode_image(message), messages.header_to_ros(message.header)
        fresh = time.monotonic() - self._detected_at < _DETECTIONS_LAST
        detections, self._detections = self._detections if fresh else (), ()
        orientation = self._orientation.at(header) if self._orientation else None
        tracked = self.stage.process(
            image, seconds(header.stamp), detections, self._camera, orientation
        )
        height, width = image.shape[:2]
        poses = [messages.head_to_ros(head, width, height) for head in tracked.heads]
        answer = HeadPoseArray(header=header, poses=poses)
        self._poses.publish(answer)
        if tracked.crops is not None:
            crops = list(map(messages.crop_to_ros, tracked.crops))
            self._faces.publish(FaceCropArray(header=header, time=float(tracked.time), crops=crops))
        for convention in self._conventions:
            convention.publish(answer, image, tracked.crops or ())
        self._display.show(answer, image, tracked.heads)
