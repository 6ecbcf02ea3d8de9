"""Every score of an evaluation, as plain data that JSON can hold."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from fer_ros.evaluation import metrics
from fer_ros.evaluation.scoring import SIGHTING, Answer, Scored, Sightings
from fer_ros.evaluation.trace import Integers
from fer_ros.recordings.dataset import some

AXES = ("yaw", "pitch", "roll")
NEAR_FRONTAL = (45.0, 30.0)
"""The range of labelled yaw and pitch in which pose estimators are usually compared."""
CLOSE_DEG = 10.0
_YAW_STEP = 15
_MOST_GROUPS = 12


def summarise(
    results: Sequence[Scored], classes: Sequence[str], trained_on: Collection[str] = ()
) -> dict[str, Any]:
    """Pool the recordings' scores. A part is None where no label speaks of it."""
    names, people, sightings = pool(results)
    answers = [answer for result in results for answer in result.answers]
    return {
        "warnings": leaks(names, trained_on),
        "notes": [note for result in results for note in result.notes],
        "classes": list(classes),
        "recordings": len(results),
        "frames": sum(result.frames for result in results),
        "people": len(names),
        "expression": _expression(answers, sightings, people, classes) if answers else None,
        "pose": _pose(sightings, people),
        "tracking": _tracking(results, sightings, people, len(classes)),
        "answers": [_describe(answer) for answer in answers],
    }


def pool(results: Sequence[Scored]) -> tuple[list[str], Integers, Sightings]:
    """The people's names, each sighting's person, and all sightings with subjects kept apart."""
    subjects = [name for result in results for name in result.people]
    sightings = np.concatenate([result.sightings for result in results], dtype=SIGHTING)
    firsts = np.cumsum([0, *(len(result.people) for result in results[:-1])], dtype=np.int32)
    sightings["subject"] += np.repeat(firsts, [len(result.sightings) for result in results])
    names, person = np.unique(subjects, return_inverse=True)
    return names.tolist(), person[sightings["subject"]], sightings


def leaks(names: Sequence[str], trained_on: Collection[str]) -> list[str]:
    """A warning if any of these people are among those that a model was trained on."""

    def plain(name: str) -> str:  # `Actor_1` is `actor01`.
        return re.sub(r"[\W_]|(?<!\d)0+(?=\d)", "", name.casefold())

    known = set(map(plain, trained_on))
    if not (seen := [name for name in names if plain(name) in known]):
        return []
    return [
        f"The model was trained on {len(seen)} of the {len(names)} people scored ({some(seen)}), "
        "so these scores overstate how it does on strangers."
    ]


def _expression(
    answers: Sequence[Answer], sightings: Sightings, people: Integers, classes: Sequence[str]
) -> dict[str, Any]:
    labelled = sightings["truth"] >= 0
    right = np.where(labelled, sightings["truth"] == sightings["answer"], np.nan)
    given = [answer for answer in answers if answer.probabilities]
    truth, said = [a.label.expression for a in answers], [a.expression for a in answers]
    yaw = sightings["true_angles"][:, 0]
    yaw = np.where(np.isnan(yaw), sightings["angles"][:, 0], yaw)
    return {
        **metrics.expression_scores(truth, said, [a.person for a in answers], classes),
        "frame_accuracy": metrics.mean(right, people),
        "calibration": metrics.calibration(
            [a.confidence for a in given], [a.correct for a in given]
        ),
        "by_yaw": _by_yaw(right, yaw, people),
        "by_group": _by_group(answers),
    }


def _by_yaw(values: np.ndarray, yaw: np.ndarray, people: Integers) -> list[dict[str, Any]]:
    """The mean of the values around each multiple of 15 degrees."""
    centres = np.where(np.isfinite(values), np.round(yaw / _YAW_STEP) * _YAW_STEP, np.nan)
    return [
        {
            "yaw": int(centre),
            "count": int(inside.sum()),
            **metrics.mean(values[inside], people[inside]),
        }
        for centre in np.unique(centres[np.isfinite(centres)])
        for inside in [centres == centre]
    ]


def _by_group(answers: Sequence[Answer]) -> dict[str, dict[str, Any]]:
    """Accuracy for each value of the label file's other columns, where they have just a few."""
    columns: dict[str, dict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for answer in answers:
        for column, value in answer.label.attributes.items():
            columns[column][value].append(answer)
    return {
        column: {
            value: {"count": len(g), **metrics.mean([a.correct for a in g], [a.person for a in g])}
            for value, g in sorted(groups.items())
        }
        for column, groups in columns.items()
        if 1 < len(groups) <= min(_MOST_GROUPS, len(answers) // 2)
    }


def _pose(sightings: Sightings, people: Integers) -> dict[str, Any] | None:
    posed = np.isfinite(sightings["true_angles"]).any(axis=1)
    if not posed.any():
        return None
    sightings, people = sightings[posed], people[posed]
    truth = sightings["true_angles"]
    errors = metrics.angle_error(sightings["angles"], truth)
    near = ~(np.abs(truth[:, :2]) > NEAR_FRONTAL).any(axis=1)
    axes = {axis: k for k, axis in enumerate(AXES) if np.isfinite(truth[:, k]).any()}

    def scores(rows: np.ndarray) -> dict[str, Any]:
        close = ((errors[rows] <= CLOSE_DEG) | np.isnan(truth[rows])).all(axis=1)
        return {
            "count": int(rows.sum()),
            "found": metrics.mean(sightings["face"][rows] >= 0, people[rows]),
            "close": metrics.mean(close, people[rows]),
            "error_deg": {a: metrics.mean(errors[rows, k], people[rows]) for a, k in axes.items()},
        }

    return {
        "all": scores(np.ones_like(near)),
        "near_frontal": scores(near) if near.any() else None,
        "by_yaw": {axis: _by_yaw(errors[:, k], truth[:, 0], people) for axis, k in axes.items()},
    }


def _tracking(
    results: Sequence[Scored], sightings: Sightings, people: Integers, unknown: int
) -> dict[str, Any]:
    found, labelled = sightings["face"] >= 0, any(result.labelled for result in results)
    flips, minutes = np.transpose([(r.flips, r.face_seconds / 60) for r in results])
    owners = [result.people[0] if result.people else result.name for result in results]
    return {
        "coverage": metrics.mean(found, people) if labelled else None,
        "id_switches": metrics.id_switches(sightings["subject"], sightings["face"])
        if labelled
        else None,
        "unlabelled_faces": sum(result.unlabelled for result in results) if labelled else None,
        "unknown": metrics.mean(sightings["answer"][found] == unknown, people[found]),
        "flips_per_minute": metrics.rate(flips, minutes, owners),
    }


def _describe(answer: Answer) -> dict[str, Any]:
    label = answer.label
    when = {name: getattr(label, name) for name in ("start", "end", "time", "frame")}
    return {
        "clip": answer.clip,
        "person": answer.person,
        **{name: value for name, value in when.items() if value is not None},
        "label": label.expression,
        "answer": answer.expression,
        "probabilities": {name: round(p, 4) for name, p in answer.probabilities.items()},
    }
