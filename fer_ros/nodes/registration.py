"""The registration node: frontal `faces` to `avatars`."""

from fer_ros.avatar.registration import Registration
from fer_ros.msg import AvatarArray, FaceCropArray
from fer_ros.nodes.base.messages import avatar_to_ros, crop_from_ros
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.extras.episodes import EpisodeKeeper
from fer_ros.nodes.graph import AVATARS, FACES


class RegistrationNode(BaseNode):
    """Also ends the episodes that a killed classifier leaves open, as it outlives that."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.stage = Registration(self.settings)
        self._avatars = self.publisher(AvatarArray, AVATARS)
        self._keeper = EpisodeKeeper(self)
        self._time = 0.0

    def connect(self) -> None:
        self.subscribe_input(FaceCropArray, FACES, self._register)

    def _register(self, faces: FaceCropArray) -> None:
        if faces.time < self._time:  # The tracker was restarted, and its time with it.
            self.stage.reset()
        self._time = faces.time
        avatars = self.stage.process(faces.time, tuple(map(crop_from_ros, faces.crops)))
        self._avatars.publish(
            AvatarArray(
                header=faces.header, time=faces.time, avatars=list(map(avatar_to_ros, avatars))
            )
        )
