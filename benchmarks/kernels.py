"""The papers' methods one at a time: SIFT flow, registration, descriptors and the filter."""

from collections.abc import Iterator
from functools import partial
from itertools import count, cycle
from pathlib import Path

import cv2
import numpy as np

from benchmarks.landmarks import landmark_error, portrait_pairs
from benchmarks.timing import FPS, cost, cpu_ms, farneback, table
from fer_ros import Pipeline, sift_flow
from fer_ros.expression.descriptors import histograms
from fer_ros.parameters import Parameters
from fer_ros.results import Image
from fer_ros.simulation import Conversation

UNTUNED_PEOPLE = slice(40, None)
"""The flow's settings were chosen on the people before these."""


def run(data: Path) -> Iterator[str]:
    """Tabulate each method's cost, and how well the flow carries landmarks."""
    pairs = portrait_pairs(data / "london", UNTUNED_PEOPLE)
    rows = _costs(pairs[0][0].image, pairs[0][1].image)
    yield table(["Work", "ms", "Yardsticks", "Target"], rows)
    flows = {
        "None": lambda a, _: np.zeros((*a.shape, 2)),
        "Farneback": farneback,
        "`sift_flow`": sift_flow,
    }
    errors = ([name, f"{landmark_error(flow, pairs):.2f}"] for name, flow in flows.items())
    yield table(["Flow", f"Landmark error, px ({len(pairs)} pairs)"], errors)


def _costs(a: Image, b: Image) -> Iterator[list[object]]:
    for side in (100, 200, 400, 1000):
        ms = cpu_ms(partial(sift_flow, *(cv2.resize(image, (side, side)) for image in (a, b))))
        yield [f"`sift_flow`, {side}×{side}, cold", *cost(ms), 3.2 if side == 200 else ""]

    pipeline, crops = Pipeline(), []
    for image, stamp, _ in Conversation(1, 2, fps=10):
        pipeline.process(image, stamp)
        crops += [avatar.crop for avatar in pipeline.avatars.values()]
    stream = zip(count(10, 0.1), ([crop] for crop in cycle(crops)))
    ms = cpu_ms(lambda: pipeline.registration.process(*next(stream)))
    yield ["One registration in a stream, with its window", *cost(ms), 0.27]

    for name in ("lbp", "lpq"):
        ms = cpu_ms(partial(histograms, name, crops[0].image))
        yield [f"{name.upper()} of an avatar", *cost(ms), ""]
    for particles, target in ((Parameters().particles, ""), (1500, 0.15)):
        yield [
            f"One filter step with refinement, {particles} particles",
            *cost(_filter_ms(particles)),
            target,
        ]


def _filter_ms(particles: int) -> float:
    pipeline = Pipeline(particles=particles)
    for image, stamp, _ in Conversation(1, 0.5):
        pipeline.process(image, stamp)
    (track,) = pipeline.tracker._tracks.live
    return cpu_ms(partial(track.filter.step, track.look.scene, track.state, 1 / FPS))
