"""The stages chained in one process."""

from os import PathLike, fspath
from typing import Any

from fer_ros.avatar.registration import Registration
from fer_ros.camera import Camera
from fer_ros.detection.detector import Detector
from fer_ros.expression.classifier import Classifier
from fer_ros.parameters import Parameters
from fer_ros.picture import checked
from fer_ros.results import Avatar, Emotion, Event, Face, Floats, Image, join
from fer_ros.tracking.tracker import HeadTracker


class Pipeline:
    """Head poses and expressions from a stream of images. Keywords are the `Parameters`."""

    def __init__(self, **parameters: Any) -> None:
        self.parameters = Parameters.checked(
            **{k: fspath(v) if isinstance(v, PathLike) else v for k, v in parameters.items()}
        )
        self.detector = Detector(self.parameters)
        self.tracker = HeadTracker(self.parameters)
        self.registration = Registration(self.parameters)
        self.classifier = Classifier(self.parameters)
        self.model = self.classifier.model
        self.avatars: dict[str, Avatar] = {}
        """Each visible face's latest avatar, by `face_id`."""
        self.events: tuple[Event, ...] = ()
        """The episodes that the last call started or ended."""
        self._emotions: dict[str, Emotion] = {}

    def process(
        self,
        image: Image,
        stamp: float,
        camera: Camera | None = None,
        orientation: Floats | None = None,
    ) -> tuple[Face, ...]:
        """Take the next `uint8` BGR or grey image, stamped in seconds, and describe its faces.

        `camera` is the calibration, if known. `orientation` is the 3x3 rotation from the optical
        frame to a fixed one, if the camera turns and knows it.
        """
        image = checked(image)
        detections = self.detector.detect(image) if self.detector.due(stamp) else ()
        tracked = self.tracker.process(image, stamp, detections, camera, orientation)
        self.events = ()
        if tracked.crops is not None:
            avatars = self.registration.process(tracked.time, tracked.crops)
            emotions, self.events = self.classifier.process(tracked.time, avatars)
            self.avatars = {avatar.crop.face_id: avatar for avatar in avatars}
            self._emotions = {emotion.face_id: emotion for emotion in emotions}
        return tuple(join(head, self._emotions[head.face_id]) for head in tracked.heads)

    def warm_up(self) -> None:
        """Compile the kernels or load them from the cache, which the first faces otherwise do."""
        for stage in (self.detector, self.tracker, self.registration, self.classifier):
            stage.warm_up()

    def reset(self) -> None:
        """Drop tracks and strangers, and end open episodes. Models and enrolled people stay."""
        self.detector.reset()
        self.tracker.reset()
        self.registration.reset()
        self.events = self.classifier.reset()
        self.avatars, self._emotions = {}, {}
