"""Streaming recordings through the pipeline, each from a fresh start, on all cores."""

import functools
import logging
import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path

import cv2
import joblib

from fer_ros.errors import InputError
from fer_ros.evaluation.album import Album
from fer_ros.evaluation.scoring import Scored, score
from fer_ros.evaluation.trace import Trace
from fer_ros.parameters import Parameters
from fer_ros.pipeline import Pipeline
from fer_ros.recordings import Frame, Recording, open_recording
from fer_ros.recordings.dataset import Clip
from fer_ros.results import Face


def run_trace(pipeline: Pipeline, frames: Iterable[Frame], album: Album | None = None) -> Trace:
    """Reset the pipeline, and note all that it says of the frames."""

    def results() -> Iterator[tuple[int, float, Sequence[Face]]]:
        for place, frame in enumerate(frames):
            yield frame.index, frame.stamp, pipeline.process(frame.image, frame.stamp, frame.camera)
            if album:
                album.add(place, pipeline.avatars)

    pipeline.reset()
    return Trace.collect(results(), pipeline.model.labels)


def score_recording(
    pipeline: Pipeline,
    clip: Clip,
    name: str = "",
    avatars: bool = False,
    watch: Callable[[Recording], Iterable[Frame]] = iter,
) -> Scored:
    """Run and score one clip. With `avatars`, keep pictures of its worst mistakes.

    `watch` turns the recording into its frames, and may show progress on the way.
    """
    album = Album() if avatars else None
    with _noting_warnings() as notes:
        trace = run_trace(pipeline, watch(open_recording(clip.path, clip.topic)), album)
    scored = score(clip, trace, name)
    pictures = album.illustrate(scored.answers) if album else {}
    return replace(scored, notes=[*notes, *scored.notes], avatars=pictures)


def score_collection(
    pipeline: Pipeline, clips: Sequence[Clip], jobs: int = -1, avatars: bool = False
) -> Iterator[Scored]:
    """Score each clip alone, in order, in `jobs` processes that copy the pipeline's parameters.

    A clip that cannot be read counts as missed, with a note.
    """
    parameters = pipeline.parameters.model_copy(update={"detector": pipeline.detector.name})
    root, run = os.path.commonpath([clip.path.absolute().parent for clip in clips]), uuid.uuid4()
    jobs = min(joblib.effective_n_jobs(jobs), len(clips))
    tasks = (joblib.delayed(_job)(run, parameters, clip, Path(root), avatars) for clip in clips)
    yield from joblib.Parallel(jobs, return_as="generator")(tasks)


def _job(run: uuid.UUID, parameters: Parameters, clip: Clip, root: Path, avatars: bool) -> Scored:
    pipeline, name = _pipeline(run, parameters), str(clip.path.absolute().relative_to(root))
    try:
        return score_recording(pipeline, clip, name, avatars)
    except InputError as error:
        scored = score(clip, Trace.collect([], pipeline.model.labels), name)
        return replace(scored, notes=[f"Counted as missed: {error}."])


@functools.lru_cache(maxsize=1)
def _pipeline(run: uuid.UUID, parameters: Parameters) -> Pipeline:
    """One for each process and run: joblib's processes outlive a run, and models may change."""
    cv2.setNumThreads(1)
    return Pipeline(**parameters.model_dump())


@contextmanager
def _noting_warnings() -> Iterator[list[str]]:
    """Turn the readers' warnings into notes, as a report must say what it could not read."""
    log, handler, notes = (
        logging.getLogger("fer_ros.recordings"),
        BufferingHandler(10**6),
        list[str](),
    )
    log.addHandler(handler)
    log.propagate = False
    try:
        yield notes
    finally:
        log.propagate = True
        log.removeHandler(handler)
        notes += dict.fromkeys(f"{record.getMessage()}." for record in handler.buffer)
