"""What each part earns. Every variant trains on RAVDESS alone, and scores its held-out actors."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.timing import table
from fer_ros.avatar.aligner import Aligner
from fer_ros.avatar.reference import reference_levels
from fer_ros.expression.descriptors import NETWORK
from fer_ros.models.model import load_model
from fer_ros.parameters import Parameters
from fer_ros.recordings.labels import read_labels
from fer_ros.results import EXPRESSIONS
from fer_ros.tracking import view
from fer_ros.training import linear
from fer_ros.training.corpus import is_held_out
from fer_ros.training.excerpts import Excerpt, excerpts
from fer_ros.training.samples import Block, Windows, histogram_block


def run(data: Path, model: Path) -> None:
    """Print one table."""
    print(table(["Variant", "RAVDESS"], ([n, f"{score:.1%}"] for n, score in _rows(data, model))))


def _rows(data: Path, path: Path) -> Iterator[tuple[str, float]]:
    model, trial = load_model(path), _Trial(_crops(data, turned=True))
    level_one = trial.avatars(1)
    lpq = trial.opinion("lpq", histogram_block("lpq", level_one))
    for name, level in (("no flow", None), ("reference level 0", 0), ("reference level 2", 2)):
        block = histogram_block("lpq", trial.avatars(level))
        yield f"LPQ, {name}", trial.score(trial.opinion("lpq", block))
    yield "LPQ, reference level 1 (the papers' recipe)", trial.score(lpq)
    flat = _Trial(_crops(data, turned=False))
    block = histogram_block("lpq", flat.avatars(1))
    yield "LPQ, without the frontal turn", flat.score(flat.opinion("lpq", block))
    yield "LBP", trial.score(trial.opinion("lbp", histogram_block("lbp", level_one)))
    network = trial.opinion(NETWORK, trial.windows.network_block(model.network.tobytes()))
    yield "Network", trial.score(network)
    for kind in ("edge", "random", "paired"):
        belief = trial.windows.log_beliefs(model.looks, kind)
        yield f"The filter alone, {kind} points", trial.score(belief)
    yield "Network and LPQ", trial.score(network + lpq)
    yield "Network, LPQ and the filter", trial.score(network + lpq + model.belief_weight * belief)


def _crops(data: Path, turned: bool) -> list[Excerpt]:
    def flat(image: np.ndarray, state: np.ndarray, *rest: object) -> np.ndarray:
        return view.frontal(image, state * (1, 1, 1, 0, 0, 1), *rest)

    clips = read_labels(data / "ravdess", classes=EXPRESSIONS).clips
    with nullcontext() if turned else patch("fer_ros.tracking.tracker.frontal", flat):
        return [e for some in excerpts(clips, Parameters(), None, 1) for e in some if len(e.crops)]


class _Trial:
    def __init__(self, seen: Sequence[Excerpt]) -> None:
        self.windows = Windows(seen, Parameters().window)
        self._truth = np.array([EXPRESSIONS.index(e.label.expression) for e in seen])
        self._held_out = np.array([is_held_out(e.person) for e in seen])
        self._sequences = [e.crops[::4] for e in seen[::3] if not is_held_out(e.person)]

    def opinion(self, name: str, block: Block) -> np.ndarray:
        owners = self.windows.owners
        weights = (~self._held_out / np.bincount(self._truth)[self._truth])[owners]
        svm = linear.fit_svm(name, block, self._truth[owners], weights, len(EXPRESSIONS))
        return 2 * svm(block.values)

    def score(self, logits: np.ndarray) -> float:
        answers = linear.mean_probabilities(logits, self.windows.owners).argmax(axis=1)
        return (answers == self._truth)[self._held_out].mean()

    def avatars(self, level: int | None) -> list[np.ndarray]:
        if level is None:
            return self.windows.avatars(np.asarray)
        reference = next(islice(reference_levels(self._sequences), level, None))
        return self.windows.avatars(Aligner(reference))
