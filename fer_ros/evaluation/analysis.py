"""Saving all that the pipeline says of a recording."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

from fer_ros.drawing import draw
from fer_ros.errors import InputError
from fer_ros.evaluation.rows import COLUMNS, RowWriter
from fer_ros.evaluation.tally import Tally
from fer_ros.pipeline import Pipeline
from fer_ros.provenance import provenance
from fer_ros.recordings import Frame, Recording
from fer_ros.recordings.layouts import is_recording_file
from fer_ros.recordings.video_writer import VideoWriter


def check_outputs(source: Path, table: Path, video: Path | None) -> None:
    """Refuse outputs that would replace the source, or a file that is not an earlier result."""
    if is_recording_file(table):
        raise InputError(f"-o takes a CSV file for the results, and {table} is named like an input")
    if video and video.exists() and source.exists() and video.samefile(source):
        raise InputError(f"{video} is the source; name another file for the video")
    if _is_regular(table):
        with table.open(encoding="utf-8", errors="replace") as file:
            header = file.readline(1000)
        if header and not header.startswith(",".join(COLUMNS[:4])):
            raise InputError(f"{table} is not a table of results; remove it or name another file")


def analyse(
    pipeline: Pipeline, source: Recording, frames: Iterator[Frame], table: Path, video: Path | None
) -> Tally:
    """Write the rows for some of a source's frames, their provenance, and maybe a video of them."""
    first, tally, film = next(frames), Tally(), None  # An unreadable source replaces no file.
    with ExitStack() as files:
        if video:
            video.parent.mkdir(parents=True, exist_ok=True)
            film = files.enter_context(closing(VideoWriter(video, source.rate, first.image)))
        table.parent.mkdir(parents=True, exist_ok=True)
        file = files.enter_context(table.open("w", encoding="utf-8", newline=""))
        rows = RowWriter(file, pipeline.model.labels)
        if _is_regular(table):
            about = provenance(pipeline.parameters, pipeline.detector.name, pipeline.model.digest)
            text = json.dumps({**about, "source": source.name}, indent=2)
            table.with_suffix(".provenance.json").write_text(text + "\n")
        for frame in chain([first], frames):
            faces = pipeline.process(frame.image, frame.stamp, frame.camera)
            rows.write(frame, faces)
            tally.add(faces)
            if film:
                film.write(draw(frame.image, faces))
    return tally


def _is_regular(path: Path) -> bool:
    """`/dev/stdout` is not, even where it leads to a file."""
    return path.is_file() and path.parent != Path("/dev")
