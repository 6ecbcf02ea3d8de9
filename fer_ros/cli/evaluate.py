"""Score a recording, a labelled collection, or a bag of results recorded earlier.

Labels come from --labels, the folder's labels.csv, a folder for each class, or the names and
layouts of RAVDESS, CREMA-D, CK+ and the Boston University head-pose set.
"""

import argparse
import os
from pathlib import Path

from fer_ros.cli.options import add_pipeline_options, pipeline_parameters
from fer_ros.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "data", metavar="DATA", help="a recording, a folder of them, or a label file"
    )
    parser.add_argument("--labels", metavar="CSV", help="labels of clips, time spans or poses")
    parser.add_argument("--topic", help="the image topic, or the head poses of a bag of results")
    parser.add_argument(
        "--replay",
        action="store_true",
        help="play the recording through the live graph, and time it",
    )
    parser.add_argument(
        "--report",
        type=Path,
        metavar="DIR",
        help="save JSON, figures and an HTML page, which shows the faces of the worst mistakes",
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    add_pipeline_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the scores, and save the report if one is wanted."""
    from fer_ros.cli.progress import progress
    from fer_ros.evaluation.evaluate import evaluate
    from fer_ros.evaluation.terminal import show_summary

    if args.jobs is not None and args.jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {args.jobs}")
    if args.report:  # Found out now, rather than after the work.
        _check_writable(args.report)
    evaluation = evaluate(
        args.data,
        args.labels,
        topic=args.topic,
        replay=args.replay,
        jobs=args.jobs or -1,
        avatars=bool(args.report),
        watch=progress,
        **pipeline_parameters(args),
    )
    try:
        if args.report:  # Before any printing, which a closed pipe would stop.
            from fer_ros.evaluation.report import write_report

            page = write_report(args.report, evaluation.summary, evaluation.results)
    finally:
        show_summary(evaluation.summary)
    if args.report:
        print(f"Report: {page}")
    return 0


def _check_writable(folder: Path) -> None:
    """Refuse a report folder that cannot be made, without making it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write a report in {folder}: {nearest} is not a writable folder")
