"""Gathering a person's shots from a folder, or from a guided sitting at a camera."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from fer_ros.detection.detector import Detector
from fer_ros.errors import InputError
from fer_ros.parameters import Parameters
from fer_ros.people.store import Shots
from fer_ros.people.take import LONGEST_TAKE, MOST_SHOTS, checked_expression, joined, thinned
from fer_ros.recordings import Frame, open_recording
from fer_ros.recordings.pictures import is_picture, listing
from fer_ros.results import NEUTRAL
from fer_ros.tracking.tracker import HeadTracker

logger = logging.getLogger(__name__)

READY_SECONDS = 2.5
ATTEMPTS = 3


class Studio:
    """Films a person with the detector and tracker that will later watch them."""

    def __init__(self, parameters: Parameters) -> None:
        self._model = parameters.model
        self._detector, self._tracker = Detector(parameters), HeadTracker(parameters)
        self.people = self._tracker.identities.people

    def read_folder(self, folder: Path) -> dict[str, Shots]:
        """The shots in a folder that has one subfolder of pictures or clips for each expression."""
        if not folder.is_dir():
            raise InputError(f"there is no folder {str(folder)!r}")
        sources: dict[str, list[Path]] = {}
        for path in listing(folder):
            if path.is_dir():
                expression = checked_expression(path.name, self._model)
                sources.setdefault(expression, []).extend(listing(path))
            else:
                logger.warning("skipping %s: it is in no expression's subfolder", path)
        if not any(sources.values()):
            raise InputError(
                f"{folder} needs a subfolder of pictures or clips for each expression, "
                f"such as {folder / NEUTRAL}"
            )
        return {name: self._read_files(paths) for name, paths in sources.items() if paths}

    def sit(
        self, camera: Iterable[Frame], expressions: Sequence[str], seconds: float, say: Callable
    ) -> dict[str, Shots]:
        """Ask through `say` for each expression and then for a turn of the head, and film them."""
        expressions = [checked_expression(word, self._model) for word in expressions]
        if seconds > LONGEST_TAKE / 2:
            raise InputError(f"an expression is held for at most {LONGEST_TAKE / 2:g} seconds")
        steps = [(name, f"Face the camera and look {name}", seconds) for name in expressions]
        if NEUTRAL in expressions:
            steps.append((NEUTRAL, "Relax, and turn your head slowly left and right", 2 * seconds))
        frames = iter(camera)
        takes: dict[str, list[Shots]] = {}
        for number, (expression, request, length) in enumerate(steps, 1):
            say(f"{number}/{len(steps)}  {request}.")
            takes.setdefault(expression, []).append(self._attempt(frames, length, say))
        return {expression: joined(parts) for expression, parts in takes.items()}

    def _attempt(self, frames: Iterator[Frame], seconds: float, say: Callable) -> Shots:
        for attempt in range(1, ATTEMPTS + 1):
            self._wait(frames)
            say("     Keep it up...")
            try:
                return self._film(frames, seconds)
            except InputError as error:
                say(f"     That failed: {error}." + " Once more." * (attempt < ATTEMPTS))
        raise InputError(f"giving up after {ATTEMPTS} attempts; nothing was stored")

    def _wait(self, frames: Iterator[Frame]) -> None:
        start = None
        for frame in frames:
            time = self._watch(frame)
            start = time if start is None else start
            if time - start >= READY_SECONDS:
                return
        raise InputError("the camera stopped before the sitting ended; nothing was stored")

    def _read_files(self, paths: Sequence[Path]) -> Shots:
        parts = []
        for path in (paths[i] for i in thinned(len(paths), MOST_SHOTS)):
            self._detector.reset()
            self._tracker.reset()
            try:
                shots = self._film(iter(open_recording(path)), LONGEST_TAKE)
            except InputError as error:
                logger.warning("skipping %s: %s", path, error)
            else:
                parts.append(
                    Shots._make(array[-1:] for array in shots) if is_picture(path) else shots
                )
        if not parts:
            raise InputError(
                f"nothing in {paths[0].parent} shows one clear face; nothing was stored"
            )
        return joined(parts)

    def _film(self, frames: Iterator[Frame], seconds: float) -> Shots:
        take = self._tracker.identities.film(seconds)
        try:
            while not take.shots.done() and (frame := next(frames, None)):
                self._watch(frame)
        finally:
            take.finish()
        return take.shots.result()

    def _watch(self, frame: Frame) -> float:
        found = self._detector.detect(frame.image) if self._detector.due(frame.stamp) else ()
        return self._tracker.process(frame.image, frame.stamp, found, frame.camera).time
