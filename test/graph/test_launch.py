"""The launch file and the executables, in a sourced workspace."""

import shutil
import signal

import pytest
from harness import START_PATIENCE, Graph, Program

from fer_ros.nodes.graph import STAGES

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs `ros2` on the PATH")
LAUNCH = ("ros2", "launch", "fer_ros", "pipeline.launch.py")


def test_the_launched_graph_restarts_a_node_and_stops_quietly(probe, clip, tmp_path):
    (tmp_path / "params.yaml").write_text("loop: true")
    arguments = (f"source:={clip}", "namespace:=launched", f"params_file:={tmp_path}/params.yaml")
    with Graph(probe, "launched", *LAUNCH, *arguments) as graph:
        graph.wait_for_start(graph.sees_pair)
        before = set(graph.ids())
        graph.node("head_tracker").send_signal(signal.SIGKILL)
        probe.until(lambda: graph.sees_pair() and not before & set(graph.ids()))
        graph.interrupt()
        probe.until(lambda: graph.poll() is not None and not graph.open_episodes())
        assert not graph.processes()
    assert "Traceback" not in graph.log


def test_the_launch_ends_with_its_video(probe, clip):
    with Graph(probe, "fer", *LAUNCH, f"source:={clip}") as graph:
        probe.until(lambda: graph.poll() is not None, patience=START_PATIENCE)
    assert graph.sees_pair()


def test_a_misspelt_parameter_stops_the_launch(probe, tmp_path):
    (tmp_path / "params.yaml").write_text("/**: {ros__parameters: {windw: 1.0}}")
    with Program(*LAUNCH, "image_topic:=/eye", f"params_file:={tmp_path}/params.yaml") as launch:
        launch.finish()
    assert "unknown parameter 'windw'" in launch.log


@pytest.mark.parametrize("node", STAGES)
def test_each_stage_runs_alone(probe, node):
    def subscribes():
        endpoints = probe.node.get_subscriptions_info_by_topic(f"/alone/{STAGES[node]}")
        return node in {endpoint.node_name for endpoint in endpoints}

    command = ("ros2", "run", "fer_ros", node, "--ros-args", "-r", "__ns:=/alone")
    with Graph(probe, "alone", *command) as run:
        run.wait_for_start(subscribes)
        run.interrupt()
        assert run.finish() == 0
    assert "Traceback" not in run.log
