"""A live table of the people whom the graph sees."""

import math
import time
from collections.abc import Sequence

from rclpy.node import Node
from rich.console import Console
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from fer_ros.msg import EmotionArray, HeadPoseArray
from fer_ros.nodes.base.messages import head_from_ros
from fer_ros.nodes.base.scene import Latest, describe
from fer_ros.nodes.graph import EMOTIONS, HEAD_POSES
from fer_ros.results import UNKNOWN, Face

_NUMBERS = ("Yaw", "Pitch", "Roll", "Distance")


class PeopleTable(Live):
    """Redrawn in place on a terminal; printed every few seconds into a pipe."""

    def __init__(self, node: Node) -> None:
        super().__init__(console=Console(), auto_refresh=False, transient=False)
        self._poses = Latest(node, HeadPoseArray, HEAD_POSES)
        self._emotions = Latest(node, EmotionArray, EMOTIONS)
        self._next = 0.0
        self.read: set[str] = set()
        """The faces for which an expression was shown."""

    def tick(self) -> None:
        """Show the latest results, if it is time."""
        if time.monotonic() < self._next:
            return
        poses = self._poses.get()
        faces = describe(map(head_from_ros, poses.poses if poses else ()), self._emotions.get())
        read = {face.face_id for face in faces if face.expression != UNKNOWN}
        self.read |= read
        if self.console.is_terminal:
            self._next = time.monotonic() + 0.25
            self.update(_table(faces), refresh=True)
        elif read:
            self._next = time.monotonic() + 3.0
            self.console.print(_table(faces))


def _table(faces: Sequence[Face]) -> Table:
    numbers = (Column(title, justify="right") for title in _NUMBERS)
    table = Table("Person", "Expression", *numbers, "Looking at")
    names = {face.face_id: face.name or face.face_id for face in faces}
    for face in sorted(faces, key=lambda face: face.box.x):
        sure = f" {face.confidence:.0%}" if face.probabilities else ""
        cells = (
            names[face.face_id],
            f"{face.expression}{sure}".ljust(14),
            *(f"{round(angle):+3d}°" for angle in (face.yaw_deg, face.pitch_deg, face.roll_deg)),
            f"{math.hypot(*face.position):.2f} m",
            names.get(face.looking_at, face.looking_at),
        )
        table.add_row(*map(Text, cells))
    return table
