"""The camera on one host and the stages on another: two network namespaces, joined by a cable."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import FER_ROS, Program

from fer_ros.recordings.bag import Bag

ON_THE_NETWORK = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}


def ip(words):
    return subprocess.run(["ip", *words.split()], capture_output=True).returncode == 0


@pytest.fixture
def hosts():
    """For each host, the words that run a command on it. They share no memory, and no name."""
    names = [f"fer{os.getpid()}{letter}" for letter in "ab"]
    try:
        if not (shutil.which("ip") and all(ip(f"netns add {name}") for name in names)):
            pytest.skip("needs iproute2, and the right to make network namespaces")
        assert ip(f"link add cable netns {names[0]} type veth peer name cable netns {names[1]}")
        for number, name in enumerate(names, 1):
            assert ip(f"-n {name} address add 10.77.0.{number}/24 dev cable")
            assert ip(f"-n {name} link set lo up")
            assert ip(f"-n {name} link set cable up")
            assert ip(f"-n {name} route add default dev cable")
        own_memory = ("sh", "-c", 'mount -t tmpfs tmpfs /dev/shm && exec "$@"', "sh")
        yield [("ip", "netns", "exec", name, *own_memory) for name in names]
    finally:
        for name in names if shutil.which("ip") else ():
            ip(f"netns delete {name}")


def test_compressed_images_cross_the_network(hosts, clip, tmp_path):
    (tmp_path / "pair.avi").symlink_to(clip)
    node = (sys.executable, "-m", "fer_ros.nodes", "camera", "--ros-args")
    playing = ("-p", f"source:={tmp_path}/pair.avi", "-p", "loop:=true")
    topic = "/fer/image_raw/compressed"
    run = (*FER_ROS, "run", "--image-topic", topic, "--duration", 6, "--record", tmp_path / "bag")
    with (
        Program(*hosts[0], *node, *playing, env=ON_THE_NETWORK),
        Program(*hosts[1], *run, env=ON_THE_NETWORK) as stages,
    ):
        assert stages.finish() == 0
    bag = Bag(tmp_path / "bag")
    answers = list(map(bag.decode, bag.records(["/fer/emotions"])))
    assert "happy" in {emotion.expression for answer in answers for emotion in answer.emotions}
    assert answers[-1].header.frame_id == "fer_camera"
