import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import fer_ros

ROOT = Path(__file__).resolve().parents[2]


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    return {name.partition(".")[0] for name in output.decode().split()}


def test_both_routes_give_the_same_version():
    assert ElementTree.parse(ROOT / "package.xml").findtext("version") == fer_ros.__version__


def test_help_and_the_launch_file_need_none_of_the_heavy_libraries():
    loaded = modules_after(
        "import fer_ros.nodes.params_file, fer_ros.cli.main; fer_ros.cli.main.build_parser()"
    )
    assert not loaded & {"numpy", "cv2", "numba", "pydantic", "rclpy", "rich"}


def test_the_pipeline_needs_neither_ros_nor_scikit_learn():
    loaded = modules_after("from fer_ros import Pipeline; Pipeline()")
    assert "numba" in loaded
    assert not loaded & {"rclpy", "sklearn", "matplotlib", "pandas", "torch"}
