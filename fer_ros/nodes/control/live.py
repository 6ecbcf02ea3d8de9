"""The running graph, and a node from which to watch it."""

import contextlib
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rclpy.exceptions import NameValidationException
from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.validate_full_topic_name import validate_full_topic_name
from rclpy.validate_namespace import validate_namespace

from fer_ros.errors import InputError
from fer_ros.msg import HeadPoseArray
from fer_ros.nodes.base.scene import Latest
from fer_ros.nodes.base.session import ros_session, stages_ready
from fer_ros.nodes.control.supervisor import Child
from fer_ros.nodes.graph import HEAD_POSES, Process
from fer_ros.nodes.settings import checked_settings

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_TICK = 0.05
_DISCOVERY = 0.3
_GRACE = 5.0
_FIRST_RESULT = 2.0
"""Seconds that ready stages are given for it."""


class LiveGraph:
    """Subscribe through `node`, then `run`."""

    def __init__(self, processes: Sequence[Process], node: Node, executor: Executor) -> None:
        self.processes, self.node, self._executor = processes, node, executor
        self.interrupted = False
        executor.add_node(node)

    def run(self, duration: float | None = None, tick: Callable[[], None] = lambda: None) -> None:
        """Start the nodes; stop them at a signal, at the source's end, or after `duration`.

        That counts from the first result, or while there is none, from when all stages are ready.
        From then on `tick` is called often.
        """
        self._refuse_a_second_graph()
        first = Latest(self.node, HeadPoseArray, HEAD_POSES)
        with self._catching_signals(), self._children() as children:
            ready_at = None
            while not self.interrupted and all(child.tend() for child in children):
                if ready_at is None and stages_ready(self.node):
                    ready_at = time.monotonic() + _FIRST_RESULT
                if ready_at is not None and first.get():
                    ready_at = time.monotonic()
                    first.want(False)
                if ready_at is not None:
                    tick()
                    if duration and time.monotonic() - ready_at > duration:
                        break
                self._spin(_TICK)

    def _refuse_a_second_graph(self) -> None:
        """Two graphs in one namespace would take each other's images and mix their people."""
        self._spin(_DISCOVERY)
        running = self.node.get_node_names_and_namespaces()
        for process in self.processes:
            if (process.name, process.namespace) in running:
                raise InputError(
                    f"a {process.name} node is already running in {process.namespace}; stop it, "
                    "or use another namespace or ROS_DOMAIN_ID"
                )

    @contextlib.contextmanager
    def _children(self) -> Iterator[list[Child]]:
        children: list[Child] = []
        try:
            for process in self.processes:
                peers = (*process.peers, self.node.get_name())
                children.append(Child(replace(process, peers=peers)))
            yield children
        finally:
            self._stop(children)

    def _stop(self, children: Sequence[Child]) -> None:
        """Keep listening while the nodes leave, to hear the ends of their episodes."""
        deadline = time.monotonic() + _GRACE
        try:
            for child in children:
                child.ask_to_stop()
            while any(child.alive for child in children) and time.monotonic() < deadline:
                self._spin(_TICK)
            self._spin(2 * _TICK)
        finally:
            for child in children:
                child.kill()

    def _spin(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._executor.spin_once(left)

    @contextlib.contextmanager
    def _catching_signals(self) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            self.interrupted = True

        heeded = [number for number in _SIGNALS if _heeds(number)]
        usual = {number: signal.signal(number, interrupt) for number in heeded}
        try:
            yield
        finally:
            for number, handler in usual.items():
                signal.signal(number, handler)


def _heeds(number: int) -> bool:
    """Under `nohup`, a closed terminal must not stop the graph."""
    return number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN


@contextlib.contextmanager
def live_graph(processes: Sequence[Process]) -> Iterator[LiveGraph]:
    """Check a plan, so that a mistake is named once and at once, and get ready to run it."""
    for process in processes:
        checked_settings(process.name, process.parameters)
        try:
            validate_namespace(process.namespace)
            for topic in process.remappings.values():
                validate_full_topic_name(topic)
        except NameValidationException as error:
            raise InputError(str(error)) from None
    with ros_session() as executor:
        name = f"_supervisor_{os.getpid()}"
        node = Node(name, namespace=processes[0].namespace, start_parameter_services=False)
        try:
            yield LiveGraph(processes, node, executor)
        finally:
            node.destroy_node()


def keep_to_this_host() -> None:
    """Hide a graph of made-up or recorded people from robots on the same network."""
    if not os.environ.keys() & {"ROS_AUTOMATIC_DISCOVERY_RANGE", "ROS_LOCALHOST_ONLY"}:
        humble = os.environ.get("ROS_DISTRO") == "humble"
        os.environ.update(
            {"ROS_LOCALHOST_ONLY": "1"}
            if humble
            else {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
        )
