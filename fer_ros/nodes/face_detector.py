"""The face detector node: `image_raw` to `detections`, at its own slow rate."""

import os
from typing import Any

from fer_ros.detection.detector import Detector
from fer_ros.msg import DetectionArray
from fer_ros.nodes.base.feed import ImageFeed
from fer_ros.nodes.base.messages import detection_to_ros, header_to_ros
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.graph import DETECTIONS
from fer_ros.recordings.images import decode_image
from fer_ros.recordings.messages import seconds


class FaceDetectorNode(BaseNode):
    """Decodes only the frames that it searches. The tracker does the warning for both."""

    reads_images = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.stage = Detector(self.settings)
        self.health.facts["detector"] = self.stage.name
        self._detections = self.publisher(DetectionArray, DETECTIONS)

    def connect(self) -> None:
        os.nice(5)  # Where cores are few, a search gives way to a pose.
        self._feed = ImageFeed(self, self._search, warn=False)

    def watch(self) -> None:
        self._feed.follow()

    def _search(self, message: Any) -> None:
        if self.stage.due(seconds(message.header.stamp)):
            found = list(map(detection_to_ros, self.stage.detect(decode_image(message))))
            self._detections.publish(
                DetectionArray(header=header_to_ros(message.header), detections=found)
            )
