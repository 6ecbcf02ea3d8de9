"""`python -m fer_ros.nodes NODE --ros-args ...` runs one node, as `ros2 run fer_ros NODE` does."""

import sys

from fer_ros.nodes.graph import NODES
from fer_ros.nodes.main import main

if len(sys.argv) < 2 or sys.argv[1] not in NODES:
    sys.exit(f"usage: python -m fer_ros.nodes {{{','.join(NODES)}}} [--ros-args ...]")
main(sys.argv.pop(1))
