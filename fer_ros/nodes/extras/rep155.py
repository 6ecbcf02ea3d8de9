"""TF and the face topics of REP-155 (ROS4HRI), each where its message package is installed."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import cv2
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from sensor_msgs.msg import Image, RegionOfInterest
from std_msgs.msg import Header

from fer_ros import results
from fer_ros.msg import EmotionArray, HeadPoseArray
from fer_ros.nodes.base.messages import image_to_ros
from fer_ros.nodes.base.node import BaseNode
from fer_ros.results import UNKNOWN, FaceCrop

_FACES = "/humans/faces"
_SIDE = 128
_FACE_TO_GAZE = Transform(rotation=Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5))


def installed(package: str) -> Any:
    """The messages of an optional package, or None."""
    return import_module(f"{package}.msg") if find_spec(package) else None


class _PerFace:
    """One publisher of each kind for a face's whole life, and none after it."""

    def __init__(self, node: BaseNode, kinds: Mapping[str, type]) -> None:
        self._node, self._kinds = node, kinds
        self.topics: dict[str, dict[str, Any]] = {}

    def keep(self, face_ids: Iterable[str]) -> None:
        present = set(face_ids)
        for face_id in self.topics.keys() - present:
            for publisher in self.topics.pop(face_id).values():
                self._node.destroy_publisher(publisher)
        for face_id in present - self.topics.keys():
            self.topics[face_id] = {
                name: self._node.publisher(kind, f"{_FACES}/{face_id}/{name}", 1)
                for name, kind in self._kinds.items()
            }


class Frames:
    """`face_<id>` under the camera's frame, and `gaze_<id>` under that."""

    def __init__(self, node: BaseNode, tf2: Any) -> None:
        self._kind = tf2.TFMessage
        self._tf = node.publisher(self._kind, "/tf", 100)

    def publish(self, answer: HeadPoseArray, image: results.Image, _: Sequence[FaceCrop]) -> None:
        transforms = []
        for head in answer.poses:
            face, point = f"face_{head.face_id}", head.pose.position
            placed = Transform(
                translation=Vector3(x=point.x, y=point.y, z=point.z), rotation=head.pose.orientation
            )
            transforms += [
                TransformStamped(header=answer.header, child_frame_id=face, transform=placed),
                TransformStamped(
                    header=Header(stamp=answer.header.stamp, frame_id=face),
                    child_frame_id=f"gaze_{head.face_id}",
                    transform=_FACE_TO_GAZE,
                ),
            ]
        if transforms and answer.header.frame_id:  # TF refuses a frame with no name.
            self._tf.publish(self._kind(transforms=transforms))

    def withdraw(self) -> None:
        """Transforms expire by themselves."""


class Faces:
    """`tracked`, and each face's `roi`, `cropped` and `frontalized`."""

    def __init__(self, node: BaseNode, hri: Any) -> None:
        self._hri, self._header = hri, Header()
        self._tracked = node.publisher(hri.IdsList, f"{_FACES}/tracked")
        kinds = {"roi": hri.NormalizedRegionOfInterest2D, "cropped": Image, "frontalized": Image}
        self._faces = _PerFace(node, kinds)

    def publish(
        self, answer: HeadPoseArray, image: results.Image, crops: Sequence[FaceCrop]
    ) -> None:
        header = self._header = answer.header
        self._announce([head.face_id for head in answer.poses])
        height, width = image.shape[:2]
        for head in answer.poses:
            topics, roi = self._faces.topics[head.face_id], head.roi
            region = self._hri.NormalizedRegionOfInterest2D(
                header=header,
                xmin=roi.x_offset / width,
                ymin=roi.y_offset / height,
                xmax=(roi.x_offset + roi.width) / width,
                ymax=(roi.y_offset + roi.height) / height,
                c=head.confidence,
            )
            topics["roi"].publish(region)
            _offer(topics["cropped"], _cut(image, roi), header)
        for crop in crops:
            _offer(self._faces.topics[crop.face_id]["frontalized"], crop.image, header)

    def withdraw(self) -> None:
        """Say that nobody is tracked any more, as listeners keep the last list."""
        if self._faces.topics:
            self._announce([])

    def _announce(self, face_ids: list[str]) -> None:
        self._faces.keep(face_ids)
        self._tracked.publish(self._hri.IdsList(header=self._header, ids=face_ids))


class Expressions:
    """Each face's `expression`. REP-155 has no word for `unknown`, so then nothing is said."""

    def __init__(self, node: BaseNode, hri: Any) -> None:
        self._kind = hri.Expression
        self._faces = _PerFace(node, {"expression": self._kind})

    def publish(self, answer: EmotionArray) -> None:
        self._faces.keep(emotion.face_id for emotion in answer.emotions)
        for emotion in answer.emotions:
            if emotion.expression != UNKNOWN:
                self._faces.topics[emotion.face_id]["expression"].publish(
                    self._kind(
                        header=answer.header,
                        expression=emotion.expression,
                        confidence=emotion.confidence,
                    )
                )


def face_publishers(node: BaseNode) -> list[Frames | Faces]:
    """What the head tracker can offer."""
    offers = ((Frames, installed("tf2_msgs")), (Faces, installed("hri_msgs")))
    return [kind(node, package) for kind, package in offers if package and node.settings.ros4hri]


def expression_publisher(node: BaseNode) -> Expressions | None:
    """What the classifier can offer."""
    hri = installed("hri_msgs")
    return Expressions(node, hri) if hri and node.settings.ros4hri else None


def _cut(image: results.Image, roi: RegionOfInterest) -> results.Image:
    return image[roi.y_offset :, roi.x_offset :][: roi.height, : roi.width]


def _offer(publisher: Any, picture: results.Image, header: Header) -> None:
    """Publish a picture centred in a black BGR square, if anyone subscribes."""
    if not (picture.size and publisher.get_subscription_count()):
        return
    height, width = (max(side * _SIDE // max(picture.shape[:2]), 1) for side in picture.shape[:2])
    top, left = (_SIDE - height) // 2, (_SIDE - width) // 2
    small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    margins = (top, _SIDE - height - top, left, _SIDE - width - left)
    square = cv2.copyMakeBorder(small, *margins, cv2.BORDER_CONSTANT, value=0)
    colour = square if square.ndim == 3 else cv2.cvtColor(square, cv2.COLOR_GRAY2BGR)
    publisher.publish(image_to_ros(colour, header))
