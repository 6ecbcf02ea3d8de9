"""Analyse every frame of a recording, to a CSV file and optionally an annotated video.

There is one row a face a frame. OUT.provenance.json says what made them.
"""

import argparse
from pathlib import Path

from fer_ros.cli.options import add_pipeline_options, add_source_arguments, pipeline_parameters
from fer_ros.errors import InputError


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
    import json
    from contextlib import ExitStack, closing
    from itertools import chain

    from rich.console import Console

    from fer_ros.cli.progress import progress
    from fer_ros.cli.stopping import Stop
    from fer_ros.drawing import draw
    from fer_ros.evaluation.rows import RowWriter
    from fer_ros.evaluation.tally import Tally
    from fer_ros.evaluation.terminal import show_table
    from fer_ros.pipeline import Pipeline
    from fer_ros.provenance import provenance
    from fer_ros.recordings import open_recording
    from fer_ros.recordings.playback import excerpt, read_ahead
    from fer_ros.recordings.video_writer import VideoWriter

    recording = open_recording(args.source, args.topic)
    _check_outputs(Path(args.source).expanduser(), args.output, args.video)
    pipeline = Pipeline(**pipeline_parameters(args))
    frames = read_ahead(excerpt(recording, args.duration))
    first, tally = next(frames), Tally()  # An unreadable source fails before any file is replaced.
    with Stop() as stop, ExitStack() as files:
        for path in filter(None, (args.output, args.video)):
            path.parent.mkdir(parents=True, exist_ok=True)
        if args.video:
            video = files.enter_context(
                closing(VideoWriter(args.video, recording.rate, first.image))
            )
        file = files.enter_context(args.output.open("w", encoding="utf-8", newline=""))
        rows = RowWriter(file, pipeline.model.labels)
        if args.output.is_file() and not args.output.is_relative_to("/dev"):
            about = provenance(pipeline.parameters, pipeline.detector.name, pipeline.model.digest)
            text = json.dumps({**about, "source": recording.name}, indent=2)
            args.output.with_suffix(".provenance.json").write_text(text + "\n")
        total = None if args.duration else recording.count
        for frame in progress(stop.guard(chain([first], frames)), total, "frames"):
            faces = pipeline.process(frame.image, frame.stamp, frame.camera)
            rows.write(frame, faces)
            tally.add(faces)
            if args.video:
                video.write(draw(frame.image, faces))
    console = Console()
    if tally.people:
        show_table(console, tally.table())
    ending = "Interrupted" if stop.status else "Done"
    print(f"{ending}: {tally.frames} frames, {len(tally.people)} people; rows in {args.output}.")
    return 0 if recording.live else stop.status


def _check_outputs(source: Path, table: Path, video: Path | None) -> None:
    """Refuse an output that would take the place of a recording or of the other output."""
    from fer_ros.recordings.layouts import is_recording_file

    if is_recording_file(table) or table.name in ("metadata.yaml", "labels.csv"):
        raise InputError(f"-o takes a CSV file for the results, and {table} is named like an input")
    for path in filter(None, (table, video)):
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path} is the source; name another file for the output")
