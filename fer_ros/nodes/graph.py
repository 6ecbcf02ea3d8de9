"""The set of nodes and their wiring. The launch file and `fer-ros run` both start what this plans.

`ros2 launch` runs on the distribution's Python, so this module needs the standard library only.
"""

import signal
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

NAMESPACE = "fer"

IMAGE = "image_raw"
CAMERA_INFO = "camera_info"
DETECTIONS = "detections"
HEAD_POSES = "head_poses"
FACES = "faces"
AVATARS = "avatars"
EMOTIONS = "emotions"
EVENTS = "emotion_events"
ANNOTATED = "annotated"
MARKERS = "markers"
PEOPLE_CHANGED = "people_changed"
OPEN_EPISODES = "open_episodes"

STAGES = {
    "face_detector": IMAGE,
    "head_tracker": DETECTIONS,
    "registration": FACES,
    "classifier": AVATARS,
}
"""Each stage's node, and a topic to which it subscribes once it is ready."""
NODES = ("camera", *STAGES, "viewer")

PEER = "--peer="
"""An argument that names another node of the same graph."""
REFUSED = 2
"""The exit status of a node that was given something it cannot use."""
RESTART_DELAY = 0.5
_MOST_CRASHES = 5
"""In a minute."""

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Process:
    """One node to start."""

    name: str
    namespace: str
    parameters: Values
    remappings: Mapping[str, str]
    peers: tuple[str, ...]
    _crashes: list[float] = field(default_factory=list)

    @property
    def arguments(self) -> list[str]:
        """What the node is told beside its ROS arguments."""
        return [PEER + peer for peer in self.peers]

    def exited(self, status: int) -> Literal["restart", "finished", "failed"]:
        """Note an exit, and say what follows. Only a restart lets the graph go on.

        A node that fails by itself again and again is broken; one that is killed is not.
        """
        if status == 0 and self.name == "camera":
            return "finished"
        now = time.monotonic()
        if status > 0 or -status in (signal.SIGSEGV, signal.SIGABRT, signal.SIGILL):
            self._crashes[:] = [*(then for then in self._crashes if now - then < 60), now]
        return "failed" if status == REFUSED or len(self._crashes) >= _MOST_CRASHES else "restart"


def plan(
    parameters: Mapping[str, Values],
    overrides: Values,
    namespace: str = NAMESPACE,
    image_topic: str = "",
    view: bool = False,
) -> list[Process]:
    """Say what to start, given each node's `parameters` and the `overrides` for all of them."""
    absent = {"camera": bool(image_topic), "viewer": not view}
    names = [name for name in NODES if not absent.get(name)]
    return [
        Process(
            name,
            "/" + namespace.strip("/"),
            {"wait_for_stages": True, **parameters.get(name, {}), **overrides},
            {IMAGE: "/" + image_topic.lstrip("/")} if image_topic else {},
            tuple(other for other in names if other != name),
        )
        for name in names
    ]
