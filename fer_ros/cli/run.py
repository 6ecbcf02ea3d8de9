"""Run the live ROS 2 graph on a camera, a recording or an image topic.

It starts the same nodes as `ros2 launch fer_ros pipeline.launch.py`, and restarts any that dies.
"""

import argparse
import contextlib
import sys
from pathlib import Path

from fer_ros.cli.options import add_pipeline_options, positive, raw_parameters
from fer_ros.errors import InputError
from fer_ros.nodes.graph import NAMESPACE, plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command line."""
    images = parser.add_mutually_exclusive_group()
    images.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a camera index (default: 0), video, picture, image folder, bag or URL",
    )
    images.add_argument("--image-topic", metavar="T", help="use a camera that is already running")
    parser.add_argument("--topic", help="the image topic to play, if the bag has several")
    parser.add_argument("--loop", action="store_true", help="play a recording again and again")
    parser.add_argument(
        "--duration", type=positive, metavar="S", help="stop S seconds after the first result"
    )
    parser.add_argument("--record", type=Path, metavar="BAG", help="save the results to a new bag")
    parser.add_argument("--view", action="store_true", help="serve a live page on this machine")
    parser.add_argument("--namespace", default=NAMESPACE, help="default: %(default)s")
    add_pipeline_options(parser)


def run(args: argparse.Namespace) -> int:
    """Run until Ctrl-C, the end of the source or the end of the duration."""
    from fer_ros.nodes.control.live import live_graph
    from fer_ros.nodes.params_file import read_params_file

    playback = {"source": args.source, "topic": args.topic, "loop": args.loop or None}
    playback = {name: value for name, value in playback.items() if value is not None}
    if playback and args.image_topic:
        raise InputError("--loop and --topic are for a SOURCE, not for --image-topic")
    parameters = read_params_file(args.params, args.namespace) if args.params else {}
    overrides = raw_parameters(args) | playback
    processes = plan(parameters, overrides, args.namespace, args.image_topic or "", args.view)
    with live_graph(processes) as live, contextlib.ExitStack() as extras:
        if args.record:
            from fer_ros.nodes.control.recorder import recording

            extras.enter_context(recording(live, args.record))
        print(f"Starting the graph in {live.node.get_namespace()}. Ctrl-C stops it.", flush=True)
        if sys.stdout.isatty():
            from fer_ros.nodes.control.table import PeopleTable

            live.run(args.duration, extras.enter_context(PeopleTable(live.node)).tick)
        else:
            live.run(args.duration)
    return 0
