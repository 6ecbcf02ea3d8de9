"""The viewer node: feeds the live page."""

import contextlib
import logging

from sensor_msgs.msg import Image

from fer_ros.errors import InputError
from fer_ros.msg import AvatarArray, EmotionArray, HeadPoseArray
from fer_ros.nodes.base.messages import head_from_ros, image_from_ros
from fer_ros.nodes.base.node import BaseNode
from fer_ros.nodes.base.scene import Latest, describe
from fer_ros.nodes.graph import ANNOTATED, AVATARS, EMOTIONS, HEAD_POSES
from fer_ros.view.server import LiveView

log = logging.getLogger(__name__)


class ViewerNode(BaseNode):
    """Asks for pictures only while a browser is watching, so none are drawn otherwise."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._serving = contextlib.ExitStack()
        try:
            self._view = self._serving.enter_context(LiveView(self.settings.port))
        except OSError as error:
            raise InputError(
                f"cannot serve the page on port {self.settings.port}: {error.strerror}; "
                "choose another with the parameter `port`"
            ) from None
        self._poses = Latest(self, HeadPoseArray, HEAD_POSES)
        self._avatars = Latest(self, AvatarArray, AVATARS, wanted=False)
        self._pictures = None
        self.health.facts["url"] = self._view.url
        log.info("the live page is at %s", self._view.url)

    def connect(self) -> None:
        self.subscribe_input(EmotionArray, EMOTIONS, self._show_people)

    def watch(self) -> None:
        watched = self._view.watched
        self._avatars.want(watched)
        if watched and not self._pictures:
            self._pictures = self.subscribe(Image, ANNOTATED, self._show_picture, 1)
        elif self._pictures and not watched:
            self.destroy_subscription(self._pictures)
            self._pictures = None

    def close(self) -> None:
        self._serving.close()
        super().close()

    def _show_picture(self, message: Image) -> None:
        self._view.show_picture(image_from_ros(message))

    def _show_people(self, emotions: EmotionArray) -> None:
        poses, avatars = self._poses.get() or HeadPoseArray(), self._avatars.get() or AvatarArray()
        self._view.show_people(
            describe(map(head_from_ros, poses.poses), emotions),
            {avatar.crop.face_id: image_from_ros(avatar.image) for avatar in avatars.avatars},
        )
