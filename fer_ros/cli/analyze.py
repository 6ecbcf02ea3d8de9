"""Analyse every frame of a recording, to a CSV file and optionally an annotated video.

There is one row a face a frame. OUT.provenance.json says what made them.
"""

import argparse
from pathlib import Path

from fer_ros.cli.options import add_pipeline_options, add_source_arguments, pipeline_parameters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add_source_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT.csv", help="where the rows go"
    )
    parser.add_argument(
        "--video", type=Path, metavar="OUT.mp4", help="also write an annotated video"
    )
    add_pipeline_options(parser)


def run(args: argparse.Namespace) -> int:
    """Write the results, then sum up each person. An interrupted run keeps its rows."""
    from fer_ros.cli.progress import progress
    from fer_ros.cli.stopping import Stop
    from fer_ros.evaluation.analysis import analyse, check_outputs
    from fer_ros.evaluation.terminal import show_table
    from fer_ros.pipeline import Pipeline
    from fer_ros.recordings import open_recording
    from fer_ros.recordings.playback import excerpt, read_ahead

    recording = open_recording(args.source, args.topic)
    check_outputs(Path(args.source).expanduser(), args.output, args.video)
    pipeline = Pipeline(**pipeline_parameters(args))
    total = None if args.duration else recording.count
    with Stop() as stop:
        frames = progress(
            stop.guard(read_ahead(excerpt(recording, args.duration))), total, "frames"
        )
        tally = analyse(pipeline, recording, frames, args.output, args.video)
    if tally.people:
        show_table(tally.table())
    counts = f"frames: {tally.frames}, people: {len(tally.people)}"
    print(f"{'Interrupted' if stop.status else 'Done'} ({counts}). The rows are in {args.output}.")
    return 0 if recording.live else stop.status
