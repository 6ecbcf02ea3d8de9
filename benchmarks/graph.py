"""The live graph as a separate subscriber sees it: frames answered, latency, CPU, memory, start-up.

Each scene is a simulated 720p conversation, saved as a video and looped at 30 fps by the camera
node. CPU and memory are those of all the graph's processes, with decoding and the supervisor.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import psutil
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo

from fer_ros.msg import EmotionArray, HeadPoseArray
from fer_ros.nodes.base.session import ros_session
from fer_ros.nodes.control.live import keep_to_this_host
from fer_ros.recordings.messages import seconds
from fer_ros.simulation import Conversation

NAMESPACE = f"benchmark{os.getpid()}"
CLIP_SECONDS, SETTLE_SECONDS, LONGEST_START = 20, 3, 180
TITLES = (
    "Faces", "Tracked", "Seconds", "Frames with a pose", "Pose, ms (p50 / p95)",
    "Emotion, ms (p50 / p95)", "Emotions, Hz", "Cores", "PSS, MB", "First emotion, s",
)  # fmt: skip


class Listener:
    """For each topic, every message's stamp, delay and number of faces."""

    def __init__(self, executor):
        self.executor, self.node = executor, Node("listener", namespace=NAMESPACE)
        executor.add_node(self.node)
        self.frames = self._listen(CameraInfo, "camera_info", lambda _: 0)
        self.poses = self._listen(HeadPoseArray, "head_poses", lambda m: len(m.poses))
        self.emotions = self._listen(EmotionArray, "emotions", lambda m: len(m.emotions))

    def _listen(self, kind, topic, count):
        rows = []

        def note(message):
            stamp = seconds(message.header.stamp)
            rows.append((stamp, time.time() - stamp, count(message)))

        self.node.create_subscription(kind, topic, note, 1000)
        return rows

    def spin(self, duration, until=lambda: False):
        """Receive for this long, or until the condition holds."""
        end = time.monotonic() + duration
        while (left := end - time.monotonic()) > 0 and not until():
            self.executor.spin_once(left)


def film(faces, path):
    """Save a conversation, so that rendering it is not measured."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 30, (1280, 720))
    for image, _, _ in Conversation(faces, CLIP_SECONDS):
        writer.write(image)
    writer.release()
    return path


def cpu_seconds(processes):
    """User and system time of each process."""
    return np.array([sum(process.cpu_times()[:2]) for process in processes])


def measure(executor, video, faces, duration, options, environment):
    """Run the graph once, and return its row of the table."""
    listener = Listener(executor)
    command = [sys.executable, "-m", "fer_ros", "run", video, "--loop", "--namespace", NAMESPACE]
    launched = time.monotonic()
    graph = subprocess.Popen([*command, *options], env=environment, stdout=subprocess.DEVNULL)
    try:
        listener.spin(LONGEST_START, lambda: any(row[2] or not faces for row in listener.emotions))
        first_emotion = time.monotonic() - launched
        listener.spin(SETTLE_SECONDS)
        processes = [psutil.Process(graph.pid), *psutil.Process(graph.pid).children()]
        began, used = time.time(), cpu_seconds(processes)
        listener.spin(duration)
        ended, used = time.time(), cpu_seconds(processes) - used
        listener.spin(1)
        memory = [process.memory_full_info().pss / 1e6 for process in processes]
        for process, cpu, pss in zip(processes, used / duration, memory, strict=True):
            print(f"  {process.cmdline()[3]}: {cpu:.2f} cores, {pss:.0f} MB", file=sys.stderr)
    finally:
        graph.send_signal(signal.SIGINT)
        graph.wait()
        listener.node.destroy_node()
    frames, poses, emotions = (
        np.array([row for row in rows if began <= row[0] < ended])
        for rows in (listener.frames, listener.poses, listener.emotions)
    )
    delays = (np.percentile(rows[:, 1] * 1000, [50, 95]) for rows in (poses, emotions))
    return (
        faces,
        f"{poses[:, 2].mean():.1f}",
        f"{duration:g}",
        f"{len(poses) / len(frames):.1%} of {len(frames)}",
        *(f"{median:.0f} / {high:.0f}" for median, high in delays),
        f"{len(emotions) / duration:.1f}",
        f"{used.sum() / duration:.2f}",
        f"{sum(memory):.0f}",
        f"{first_emotion:.1f}",
    )


def main():
    """Print a Markdown table, and on standard error each process's share."""
    parser = argparse.ArgumentParser(description=__doc__, epilog="The rest goes to `fer-ros run`.")
    parser.add_argument("--faces", type=int, nargs="+", default=[0, 4, 8])
    parser.add_argument("--seconds", type=float, default=30, help="of each scene")
    parser.add_argument("--longest", type=float, help="seconds of the last scene, such as 300")
    args, options = parser.parse_known_args()
    keep_to_this_host()
    durations = [args.seconds] * (len(args.faces) - 1) + [args.longest or args.seconds]
    with tempfile.TemporaryDirectory() as folder, ros_session() as executor:
        # The first scene starts with no compiled kernels, and the others with its cache.
        environment = os.environ | {"NUMBA_CACHE_DIR": folder, "XDG_DATA_HOME": folder}
        rows = [
            measure(executor, film(n, Path(folder, f"{n}.mp4")), n, duration, options, environment)
            for n, duration in zip(args.faces, durations, strict=True)
        ]
    rows[0] = (*rows[0][:-1], f"{rows[0][-1]} (compiling)")
    for row in (TITLES, ["---"] * len(TITLES), *rows):
        print(f"| {' | '.join(map(str, row))} |")


if __name__ == "__main__":
    main()
