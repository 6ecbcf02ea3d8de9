"""Scoring a recording as the live graph answers it, and comparing that with the offline run."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fer_ros.errors import InputError
from fer_ros.evaluation.matching import assign, overlap
from fer_ros.evaluation.metrics import angle_error
from fer_ros.evaluation.results_bag import ResultsBag, results_topic
from fer_ros.evaluation.running import run_trace
from fer_ros.evaluation.trace import Trace
from fer_ros.pipeline import Pipeline
from fer_ros.recordings import open_recording
from fer_ros.recordings.bag import Bag
from fer_ros.recordings.dataset import Clip
from fer_ros.recordings.playback import read_ahead


def replay_trace(pipeline: Pipeline, clip: Clip) -> tuple[Trace, dict[str, Any]]:
    """Play a clip through a private graph with the pipeline's parameters.

    Returns its answers under the clip's own stamps, and how the graph delivered them.
    """
    from fer_ros.nodes.control.replay import replay

    recording = open_recording(clip.path, clip.topic)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results")
        replay(str(clip.path), clip.topic, pipeline.parameters.model_dump(exclude_unset=True), path)
        if not (topic := results_topic(bag := Bag(path))):
            raise InputError(f"the graph answered no frame of {clip.path}")
        results = ResultsBag(bag, topic)
        live, delivery = results.trace(), results.delivery() or {}
    offline = run_trace(pipeline, read_ahead(recording))
    if len(live.stamps) != len(offline.stamps):
        raise InputError(
            f"the replay stopped after {len(live.stamps)} of {len(offline.stamps)} frames"
        )
    live = replace(live, classes=offline.classes, indices=offline.indices, stamps=offline.stamps)
    return live, {**delivery, "agreement": agreement(live, offline)}


def agreement(trace: Trace, other: Trace) -> dict[str, Any] | None:
    """How two runs over the same frames differ, on the faces that both report; None if none."""
    pairs = []
    for frame in np.intersect1d(trace.frame, other.frame):
        ours, theirs = trace.rows(frame), other.rows(frame)
        found = assign(overlap(trace.boxes[ours], other.boxes[theirs]))
        pairs += [(ours[a], theirs[b]) for a, b in found.items()]
    if not pairs:
        return None
    a, b = np.transpose(pairs)
    errors = angle_error(trace.angles[a], other.angles[b]).mean(axis=0)
    return {
        "faces": len(pairs) / len(other.frame),
        "labels": float(np.mean(trace.answers[a] == other.answers[b])),
        "pose_deg": dict(zip(("yaw", "pitch", "roll"), errors.tolist(), strict=True)),
    }
