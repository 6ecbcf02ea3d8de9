"""The annotated image and the RViz markers, made only while someone subscribes."""

from collections.abc import Iterator, Sequence

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose, Vector3
from sensor_msgs.msg import Image
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from fer_ros import results
from fer_ros.drawing import draw
from fer_ros.msg import EmotionArray, HeadPoseArray
from fer_ros.nodes.base.messages import image_to_ros
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.base.scene import Latest, describe
from fer_ros.nodes.graph import ANNOTATED, EMOTIONS, MARKERS
from fer_ros.results import ROBOT, Face, Head

_ATTENTIVE = ColorRGBA(r=0.2, g=0.8, b=0.4, a=1.0)
_ELSEWHERE = ColorRGBA(r=0.4, g=0.6, b=1.0, a=1.0)
_TEXT = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)


class Display:
    """Lives with the tracker, which has the image at hand, and borrows the latest emotions."""

    def __init__(self, node: BaseNode) -> None:
        self._pictures = node.publisher(Image, ANNOTATED, 1)
        self._markers = node.publisher(MarkerArray, MARKERS, 1)
        self._emotions = Latest(node, EmotionArray, EMOTIONS, wanted=False)

    def follow(self) -> None:
        """Listen to the emotions only while someone looks."""
        self._emotions.want(self._watched())

    def show(self, poses: HeadPoseArray, image: results.Image, heads: Sequence[Head]) -> None:
        """Publish what is subscribed to."""
        if not self._watched():
            return
        faces = describe(heads, self._emotions.get())
        if self._pictures.get_subscription_count():
            self._pictures.publish(image_to_ros(draw(image, faces), poses.header))
        if self._markers.get_subscription_count():
            markers = [Marker(header=poses.header, action=Marker.DELETEALL)]
            for face, head in zip(faces, poses.poses, strict=True):
                markers += _markers(face, head.pose, poses.header)
            self._markers.publish(MarkerArray(markers=markers))

    def _watched(self) -> bool:
        return any(p.get_subscription_count() for p in (self._pictures, self._markers))


def _markers(face: Face, pose: Pose, header: Header) -> Iterator[Marker]:
    """A head, an arrow from its nose, and a label above. They fade if no more come."""
    colour = _ATTENTIVE if face.looking_at == ROBOT else _ELSEWHERE
    point = pose.position
    above = Pose(position=Point(x=point.x, y=point.y - 0.2, z=point.z))
    label = f"{face.name or face.face_id}\n{face.expression}"
    shapes = (
        (Marker.SPHERE, pose, (0.18, 0.15, 0.22), colour, ""),
        (Marker.ARROW, pose, (0.4, 0.02, 0.02), colour, ""),
        (Marker.TEXT_VIEW_FACING, above, (0.0, 0.0, 0.06), _TEXT, label),
    )
    for number, (shape, place, (x, y, z), color, text) in enumerate(shapes):
        yield Marker(
            header=header,
            ns=face.face_id,
            id=number,
            type=shape,
            pose=place,
            scale=Vector3(x=x, y=y, z=z),
            color=color,
            text=text,
            lifetime=Duration(sec=1),
        )
