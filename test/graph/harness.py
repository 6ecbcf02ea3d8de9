"""Real graphs in their own processes, and a camera and a listener to try them with."""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
import time
from functools import cache
from operator import attrgetter

import psutil
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from fer_ros.msg import EmotionArray, EmotionEvent, HeadPoseArray
from fer_ros.nodes.base.messages import image_to_ros
from fer_ros.nodes.base.session import stages_ready
from fer_ros.simulation import Act, Conversation

PATIENCE = float(os.environ.get("FER_ROS_TEST_PATIENCE", 60))
START_PATIENCE = 300.0
"""The first start compiles the kernels, perhaps on a busy machine."""
FER_ROS = (sys.executable, "-m", "fer_ros")
PAIR = (
    Act((-0.17, 0.0, 0.8), yaw_deg=15, expression="happy"),
    Act((0.17, 0.0, 0.9), yaw_deg=-15, expression="neutral"),
)


@cache
def scene(size=(640, 480), field_of_view=60):
    """A still picture of two people, of whom the left one smiles, and its camera."""
    talk = Conversation(2, size=size, field_of_view=field_of_view, script=lambda n, t, a: PAIR[n])
    return talk.frame(0)[0], talk.camera


class Probe:
    """Receives only while it waits, so tests need no locks."""

    def __enter__(self):
        self.context = rclpy.Context()
        self.context.init()
        self.node = Node("probe", context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        return self

    def __exit__(self, *_):
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()

    def listen(self, kind, topic, qos=1000):
        heard = Heard()
        heard.subscription = self.node.create_subscription(kind, topic, heard.append, qos)
        return heard

    def spin(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.executor.spin_once(left)

    def until(self, condition, step=lambda: None, patience=PATIENCE):
        """Repeat `step` until the condition gives something, and return that."""
        end = time.monotonic() + patience
        while not (result := condition()):
            assert time.monotonic() < end, "it did not happen in time"
            step()
            self.spin(0.02)
        return result

    def call(self, kind, service, step=lambda: None, **request):
        client = self.node.create_client(kind, service)
        self.until(client.service_is_ready, step)
        future = client.call_async(kind.Request(**request))
        self.until(future.done, step)
        self.node.destroy_client(client)
        return future.result()


class Heard(list):
    """The messages of one topic, oldest first."""


class Program(subprocess.Popen):
    """A command in its own process group, as in a terminal. `log` is all it has printed."""

    def __init__(self, *command, env=None):
        super().__init__(
            list(map(str, command)),
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        self.lines = []
        self._reader = threading.Thread(target=self.lines.extend, args=[self.stdout])
        self._reader.start()

    @property
    def log(self):
        return "".join(self.lines)

    def processes(self):
        """Whatever of the group is still running."""
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, ProcessLookupError):
                if os.getpgid(process.pid) == self.pid and process.status() != "zombie":
                    found.append(process)
        return found

    def interrupt(self):
        """Press Ctrl-C."""
        os.killpg(self.pid, signal.SIGINT)

    def finish(self, patience=START_PATIENCE):
        status = self.wait(patience)
        self._reader.join(PATIENCE)
        return status

    def __exit__(self, *_):
        if self.poll() is None:
            self.interrupt()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.wait(10)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.finish()
        self.stdout.close()
        print(self.log)


class Answers:
    """What a graph has said, oldest first, whether heard live or read from its bag."""

    def __init__(self, poses, emotions, events):
        self.poses, self.emotions, self.events = poses, emotions, events

    def people(self):
        """The heads of the last answer, from left to right."""
        return sorted(self.poses[-1].poses, key=lambda p: p.roi.x_offset) if self.poses else []

    def expressions(self):
        """The last expression of each of `people`."""
        last = {e.face_id: e.expression for array in self.emotions[-1:] for e in array.emotions}
        return [last.get(head.face_id) for head in self.people()]

    def ids(self):
        return [head.face_id for head in self.people()]

    def sees_pair(self):
        """Whether the `scene`'s people are found, turned and placed right, and the smile read."""
        heads = self.people()
        return (
            len(heads) == 2
            and all(
                abs(head.yaw_deg - act.yaw_deg) < 8
                and math.dist(attrgetter(*"xyz")(head.pose.position), act.position) < 0.2
                for head, act in zip(heads, PAIR, strict=True)
            )
            and self.expressions()[0] == "happy"
        )

    def open_episodes(self):
        started = {event.episode_id for event in self.events if event.started}
        return started - {event.episode_id for event in self.events if not event.started}


class Graph(Program, Answers):
    """A running graph, and all that it has said."""

    def __init__(self, probe, namespace, *command, env=None):
        self.probe, self.namespace = probe, f"/{namespace}"
        Answers.__init__(
            self,
            probe.listen(HeadPoseArray, f"/{namespace}/head_poses"),
            probe.listen(EmotionArray, f"/{namespace}/emotions"),
            probe.listen(EmotionEvent, f"/{namespace}/emotion_events"),
        )
        Program.__init__(self, *command, env=env)

    @classmethod
    def run(cls, probe, namespace, *arguments, env=None):
        return cls(probe, namespace, *FER_ROS, "run", "--namespace", namespace, *arguments, env=env)

    def wait_for_start(self, condition):
        self.probe.until(lambda: self.poll() is not None or condition(), patience=START_PATIENCE)
        assert condition(), self.log

    def wait_until_ready(self):
        inside = Node("inside", namespace=self.namespace, context=self.probe.context)
        self.wait_for_start(lambda: stages_ready(inside))
        inside.destroy_node()

    def node(self, name):
        """A node's process, or None while it is down."""
        named = (p for p in self.processes() if name in map(os.path.basename, p.cmdline()))
        return next(named, None)


class FakeCamera:
    """Publishes in step with the graph's answers, so that a busy machine drops nothing."""

    time = 1000.0
    """Shared by all cameras, so that changing one for another is no jump."""

    def __init__(self, graph, topic, kind=Image, qos=5):
        self.graph, self.probe = graph, graph.probe
        self.publisher = self.probe.node.create_publisher(kind, topic, qos)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.probe.node.destroy_publisher(self.publisher)

    def header(self, stamp=None):
        FakeCamera.time += 1 / 30
        stamp = Time(seconds=FakeCamera.time if stamp is None else stamp)
        return Header(stamp=stamp.to_msg(), frame_id="eye")

    def send(self, message):
        """Publish a message, and wait a little for its answer."""
        answered, end = len(self.graph.poses), time.monotonic() + 0.3
        self.publisher.publish(message)
        while len(self.graph.poses) == answered and time.monotonic() < end:
            self.probe.executor.spin_once(0.05)

    def show(self, image=None, stamp=None):
        self.send(image_to_ros(scene()[0] if image is None else image, self.header(stamp)))

    def show_until(self, condition, show=None, frames=10):
        """Show frames until at least `frames` more are answered, and the condition holds."""
        enough = len(self.graph.poses) + frames
        try:
            self.probe.until(
                lambda: len(self.graph.poses) >= enough and condition(), show or self.show
            )
        except AssertionError:
            print(*self.graph.people(), self.graph.expressions(), *self.graph.events[-3:], sep="\n")
            raise
