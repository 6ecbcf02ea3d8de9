"""The head tracker's `enroll` and `forget` services."""

import time
from concurrent.futures import CancelledError, Future

import rclpy.task
from rclpy.callback_groups import ReentrantCallbackGroup
from std_msgs.msg import Empty

from fer_ros.errors import InputError
from fer_ros.nodes.base.node import SILENCE, BaseNode
from fer_ros.nodes.graph import PEOPLE_CHANGED
from fer_ros.people.identities import Identities
from fer_ros.srv import Enroll, Forget


class Enrolment:
    """Answers `enroll` when the sitting is over, while tracking goes on, and announces changes."""

    def __init__(self, node: BaseNode, identities: Identities) -> None:
        self._identities = identities
        self._people = list(identities.people)
        self._deadlines: dict[Future[int], float] = {}
        self._changed = node.publisher(Empty, PEOPLE_CHANGED)
        node.create_service(Enroll, "enroll", self._enroll, callback_group=ReentrantCallbackGroup())
        node.create_service(Forget, "forget", self._forget)

    def watch(self) -> None:
        """Announce changes, also those of `fer-ros enroll`; give up sittings that lack images."""
        self._identities.people.refresh()
        if (people := list(self._identities.people)) != self._people:
            self._people = people
            self._changed.publish(Empty())
        for sitting, deadline in list(self._deadlines.items()):
            if time.monotonic() > deadline:
                sitting.cancel()

    async def _enroll(self, request: Enroll.Request, response: Enroll.Response) -> Enroll.Response:
        try:
            sitting = self._identities.enroll(
                request.name, request.expression, request.duration, request.face_id
            )
            shots = await self._outcome(sitting, 2 * request.duration + SILENCE)
        except CancelledError:
            return Enroll.Response(message="too few images arrived; is the camera running?")
        except (InputError, OSError) as error:
            return Enroll.Response(message=str(error))
        stored = f"stored {shots} pictures of {request.name} as {request.expression}"
        return Enroll.Response(success=True, message=stored)

    async def _outcome(self, sitting: Future[int], patience: float) -> int:
        over = rclpy.task.Future()
        self._deadlines[sitting] = time.monotonic() + patience
        sitting.add_done_callback(over.set_result)
        await over
        del self._deadlines[sitting]
        return sitting.result()

    def _forget(self, request: Forget.Request, response: Forget.Response) -> Forget.Response:
        try:
            self._identities.forget(request.name)
        except (InputError, OSError) as error:
            return Forget.Response(message=str(error))
        return Forget.Response(success=True, message=f"forgot {request.name}")
