"""What each part earns. Every variant's SVMs learn from RAVDESS alone."""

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
    print(table(["Variant", "Held-out actors", "All actors, six folds"], _rows(data, model)))


def _rows(data: Path, path: Path) -> Iterator[list[str]]:
    model, trial = load_model(path), _Trial(_crops(data, turned=True))
    lpq = histogram_block("lpq", level_one := trial.avatars(1))
    yield trial.row("LPQ, reference level 1 (the papers' recipe)", lpq)
    for name, level in (("no flow", None), ("reference level 0", 0), ("reference level 2", 2)):
        yield trial.row(f"LPQ, {name}", histogram_block("lpq", trial.avatars(level)))
    flat = _Trial(_crops(data, turned=False))
    yield flat.row("LPQ, without the frontal turn", histogram_block("lpq", flat.avatars(1)))
    yield trial.row("LBP", histogram_block("lbp", level_one))
    # The network and the templates know the other actors, so these rows have no folds.
    network = trial.opinion(NETWORK, trial.windows.network_block(model.network.tobytes()))
    both = network + trial.opinion("lpq", lpq)
    beliefs = {k: trial.windows.log_beliefs(model.looks, k) for k in ("paired", "edge", "random")}
    for name, logits in (
        *((f"The filter alone, {kind} points", belief) for kind, belief in beliefs.items()),
        ("Network", network),
        ("Network and LPQ", both),
        ("Network, LPQ and the filter", both + model.belief_weight * beliefs["paired"]),
    ):
        yield [name, f"{trial.right(logits)[trial.held_out].mean():.1%}", ""]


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
        self._folds = np.unique([e.person for e in seen], return_inverse=True)[1] % 6
        self.held_out = np.array([is_held_out(e.person) for e in seen])
        self._sequences = [e.crops[::4] for e in seen[::3] if not is_held_out(e.person)]

    def row(self, name: str, block: Block) -> list[str]:
        alone = self.right(self.opinion("lpq", block))[self.held_out]
        folds = (self._folds == fold for fold in range(6))
        folded = [self.right(self.opinion("lpq", block, out))[out] for out in folds]
        return [name, f"{alone.mean():.1%}", f"{np.concatenate(folded).mean():.1%}"]

    def opinion(self, name: str, block: Block, left_out: np.ndarray | None = None) -> np.ndarray:
        kept, owners = ~(self.held_out if left_out is None else left_out), self.windows.owners
        weights = (kept / np.bincount(self._truth)[self._truth])[owners]
        svm = linear.fit_svm(name, block, self._truth[owners], weights, len(EXPRESSIONS))
        return 2 * svm(block.values)

    def right(self, logits: np.ndarray) -> np.ndarray:
        return linear.mean_probabilities(logits, self.windows.owners).argmax(axis=1) == self._truth

    def avatars(self, level: int | None) -> list[np.ndarray]:
        if level is None:
            return self.windows.avatars(np.asarray)
        reference = next(islice(reference_levels(self._sequences), level, None))
        return self.windows.avatars(Aligner(reference))
