"""Training on a user's own recordings, with the descriptor network of an existing model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fer_ros.detection.detector import Detector
from fer_ros.errors import InputError
from fer_ros.evaluation import metrics
from fer_ros.evaluation.summary import leaks
from fer_ros.evaluation.table import Table
from fer_ros.expression.descriptors import NETWORK
from fer_ros.models.model import Model, load_model
from fer_ros.parameters import Parameters
from fer_ros.recordings.dataset import some
from fer_ros.recordings.labels import read_labels
from fer_ros.recordings.vocabulary import canonical
from fer_ros.results import UNKNOWN, Floats
from fer_ros.training.excerpts import Excerpt, excerpts
from fer_ros.training.train import Recipe, class_order, train


def own_model(
    data: str,
    recipe: Recipe,
    parameters: Parameters,
    *,
    labels: str | None = None,
    topic: str | None = None,
    classes: Sequence[str] | None = None,
    cache: Path | None = None,
    jobs: int = -1,
    watch: Callable[[Iterable[Any], int, str], Iterable[Any]] = lambda items, *_: items,
) -> tuple[Model, Table, list[str]]:
    """A model, its scores by folds, and notes for the user."""
    dataset = read_labels(data, labels, [canonical(name) for name in classes] if classes else None)
    clips = [replace(c, topic=topic or c.topic) for c in dataset.clips if c.labels]
    class_order({label.expression for clip in clips for label in clip.labels} - {""})
    base = load_model(parameters.model) if NETWORK in recipe.descriptors else None
    if base and not base.network.size:
        base = load_model()
    parameters = parameters.model_copy(update={"detector": Detector(parameters).name})
    stream = watch(excerpts(clips, parameters, cache, jobs), len(clips), "recordings")
    found = [excerpt for some_excerpts in stream for excerpt in some_excerpts]
    seen, missed = ([e for e in found if bool(len(e.crops)) == wanted] for wanted in (True, False))
    if absent := {e.label.expression for e in missed} - {e.label.expression for e in seen}:
        raise InputError(f"no face was clearly seen in anything labelled {some(sorted(absent))}")

    network = base.network.tobytes() if base else b""
    model, chances = train(seen, recipe, parameters, lambda _: network, watch=watch)
    notes = list(dataset.notes)
    if missed:
        origins = some([excerpt.label.origin for excerpt in missed])
        notes.append(f"No face was clearly seen, which counts as a mistake: {origins}.")
    if len(model.trained_on) < 2 or not all(excerpt.label.person for excerpt in seen):
        notes.append(
            "Warning: the labels do not name two or more people throughout, so a person may be "
            "on both sides of a fold, and the scores may overstate how it does on strangers."
        )
    if base:
        notes += [f"Warning, of the network: {x}" for x in leaks(model.trained_on, base.trained_on)]
        model = replace(model, trained_on=tuple(sorted({*model.trained_on, *base.trained_on})))
    return model, _scores(model.labels, seen, missed, chances), notes


def _scores(
    classes: Sequence[str], seen: Sequence[Excerpt], missed: Sequence[Excerpt], chances: Floats
) -> Table:
    answers = [*np.array(classes)[chances.argmax(axis=1)].tolist(), *[UNKNOWN] * len(missed)]
    truth, people = zip(*((e.label.expression, e.person) for e in (*seen, *missed)), strict=True)
    scores = metrics.expression_scores(truth, answers, people, classes)
    estimates = {
        "accuracy": scores["accuracy"],
        "unweighted recall": scores["unweighted_recall"],
        **{f"recall of {name}": scores["classes"][name]["recall"] for name in classes},
    }
    rows = [
        [name, *("" if x[key] is None else f"{x[key]:.1%}" for key in ("value", "low", "high"))]
        for name, x in estimates.items()
    ]
    title = f"Scores by folds ({len(truth)} labels of {len(set(people))} people)"
    return Table(title, ["", "score", "95% from", "to"], rows)
