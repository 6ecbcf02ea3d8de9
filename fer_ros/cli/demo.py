"""Play a simulated conversation through the live graph, and show what it sees."""

import argparse
import tempfile

from fer_ros.cli.options import positive
from fer_ros.errors import InputError
from fer_ros.nodes.graph import plan

_OPENING = """\
This scene is simulated: four computed faces talk, turn and change expression.
It plays through the real graph of five ROS 2 nodes, which are starting now."""
_CLOSING = """\
The graph read the expressions of {} simulated faces. For real ones:
  fer-ros run 0 --view                          a webcam, with a live page
  fer-ros run --image-topic /camera/image_raw   a ROS camera that is already running
  fer-ros analyze talk.mp4 -o talk.csv          a video or a bag, frame by frame"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command line."""
    parser.add_argument(
        "--duration", type=positive, default=15.0, metavar="S", help="default: %(default)g seconds"
    )
    parser.add_argument("--view", action="store_true", help="serve a live page on this machine")


def run(args: argparse.Namespace) -> int:
    """Run the demo, which neither sees nor changes the user's enrolled people."""
    from fer_ros.nodes.control.live import keep_to_this_host, live_graph
    from fer_ros.nodes.control.table import PeopleTable
    from fer_ros.nodes.settings import SIMULATION

    print(_OPENING, flush=True)
    keep_to_this_host()
    with tempfile.TemporaryDirectory() as nobody:
        overrides = {"source": SIMULATION, "loop": True, "people": nobody, "ros4hri": False}
        processes = plan({}, overrides, view=args.view)
        with live_graph(processes) as live, PeopleTable(live.node) as table:
            live.run(args.duration, table.tick)
    if not table.read and not live.interrupted:
        raise InputError("no results arrived in time; try a longer --duration")
    print(_CLOSING.format(len(table.read)))
    return 0
