"""An evaluation from start to end: labels in, scores out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from fer_ros.errors import InputError
from fer_ros.evaluation.replay import replay_trace
from fer_ros.evaluation.results_bag import ResultsBag, results_topic
from fer_ros.evaluation.running import score_collection, score_recording
from fer_ros.evaluation.scoring import Scored, score
from fer_ros.evaluation.summary import summarise
from fer_ros.models.model import load_model
from fer_ros.pipeline import Pipeline
from fer_ros.provenance import provenance
from fer_ros.recordings.bag import Bag
from fer_ros.recordings.bag_files import storage_files
from fer_ros.recordings.dataset import Dataset
from fer_ros.recordings.labels import read_labels
from fer_ros.recordings.layouts import is_one_recording
from fer_ros.recordings.playback import read_ahead

Watch = Callable[[Iterable[Any], int | None, str], Iterable[Any]]
"""Passes items on, given their number and what they are, and may show progress."""


@dataclass(frozen=True)
class Evaluation:
    """The `summary` that `report.json` holds, and each recording's own `results`."""

    summary: dict[str, Any]
    results: Sequence[Scored]


def evaluate(
    data: str | PathLike[str],
    labels: str | PathLike[str] | None = None,
    *,
    topic: str | None = None,
    replay: bool = False,
    jobs: int = -1,
    avatars: bool = False,
    watch: Watch = lambda items, total, unit: items,
    **parameters: Any,
) -> Evaluation:
    """Score a recording, a labelled collection or a bag of results, as `fer-ros evaluate` does.

    Other keywords are `Pipeline`'s. With `avatars`, the worst mistakes keep pictures of faces.
    """
    data = Path(data).expanduser()
    if recorded := _recorded(data, topic):
        if replay:
            raise InputError(f"{data} holds results, not images, so it cannot be replayed")
        return _score_recorded(recorded, read_labels(data, labels, recorded.classes), parameters)
    model = load_model(str(parameters.get("model", "")))
    dataset = read_labels(data, labels, model.labels)
    clips = [replace(clip, topic=clip.topic or topic) for clip in dataset.clips]
    if replay and len(clips) > 1:
        raise InputError(f"--replay plays one recording, and {data} holds {len(clips)}")
    pipeline, live = Pipeline(**parameters), None
    if replay:
        trace, live = replay_trace(pipeline, clips[0])
        results = [score(clips[0], trace)]
    elif len(clips) == 1:
        results = [
            score_recording(
                pipeline,
                clips[0],
                avatars=avatars,
                watch=lambda r: watch(read_ahead(r), r.count, "frames"),
            )
        ]
    else:
        results = list(
            watch(score_collection(pipeline, clips, jobs, avatars), len(clips), "recordings")
        )
    if not any(result.frames for result in results):
        raise InputError(f"no recording in {data} can be read. {results[0].notes[0]}")
    about = {
        "mode": "replayed through the live graph" if replay else "offline",
        "provenance": provenance(pipeline.parameters, pipeline.detector.name, model.digest),
        "live": live,
    }
    return _conclude(data, dataset, results, model.labels, model.trained_on, about)


def _recorded(data: Path, topic: str | None) -> ResultsBag | None:
    """The results that `data` holds, if it is a bag of them."""
    if not (data.exists() and is_one_recording(data) and storage_files(data)):
        return None
    poses = results_topic(bag := Bag(data), topic)
    return ResultsBag(bag, poses) if poses else None


def _score_recorded(bag: ResultsBag, dataset: Dataset, parameters: dict[str, Any]) -> Evaluation:
    """The model serves only to say whom it was trained on, if it is the one that made the bag."""
    model = load_model(str(parameters.get("model", "")))
    same = model.digest == bag.provenance.get("model_hash")
    if not same:
        note = "Another model made this bag; give it with --model to check whom it was trained on."
        dataset = replace(dataset, notes=(*dataset.notes, note))
    results = [score(dataset.clips[0], bag.trace())]
    about = {"mode": "recorded earlier", "provenance": bag.provenance, "live": bag.delivery()}
    trained_on = model.trained_on if same else ()
    return _conclude(bag.bag.path, dataset, results, bag.classes, trained_on, about)


def _conclude(
    data: Path,
    dataset: Dataset,
    results: Sequence[Scored],
    classes: Sequence[str],
    trained_on: Sequence[str],
    about: dict[str, Any],
) -> Evaluation:
    summary = summarise(results, classes, trained_on)
    summary["notes"][:0] = dataset.notes
    if not any(result.labelled for result in results):
        summary["notes"].append("There are no labels, so accuracy is not scored; see --labels.")
    return Evaluation({"format": 1, "data": data.resolve().name, **about, **summary}, results)
