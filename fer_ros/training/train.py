"""From labelled excerpts to a model, with scores on people that each fold has not seen."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import GroupKFold

from fer_ros.avatar.aligner import Aligner
from fer_ros.avatar.reference import reference_levels
from fer_ros.errors import InputError
from fer_ros.evaluation.metrics import MISSED
from fer_ros.expression.descriptors import NETWORK
from fer_ros.models.model import Model
from fer_ros.parameters import Parameters
from fer_ros.recordings.dataset import some
from fer_ros.results import EXPRESSIONS, NEUTRAL, UNKNOWN, Floats, Image
from fer_ros.tracking.template import Looks
from fer_ros.training import linear
from fer_ros.training.excerpts import Excerpt
from fer_ros.training.samples import Block, Windows, histogram_block, spoilt_copy

MOST_CLASSES = 100
_INTENSITIES = {"normal": 0.5, "strong": 0.85}
_MOST_AVERAGED = 1500
_NETWORK_LIKENESS = 0.3
"""The network's share in judging how like an enrolled example a face is."""


@dataclass(frozen=True)
class Recipe:
    """How a model is built. `folds` 0 leaves one person out."""

    descriptors: tuple[str, ...] = (NETWORK, "lpq")
    reference_level: int = 1
    folds: int = 6


class Trained(NamedTuple):
    """A model, and each excerpt's probabilities from the fold that left it out."""

    model: Model
    probabilities: Floats


def train(
    excerpts: Sequence[Excerpt],
    recipe: Recipe,
    parameters: Parameters,
    network_for: Callable[[Sequence[Excerpt]], bytes],
    extras: Sequence[tuple[Sequence[Excerpt], float]] = (),
    watch: Callable[[Iterable[Any], int, str], Iterable[Any]] = lambda items, *_: items,
) -> Trained:
    """Build the reference, the templates' looks and the classifier.

    `network_for` gives the descriptor network that may be used with some training excerpts.
    `extras` are sets that are learned from but not scored, each with its weight beside `excerpts`.
    """
    labels = class_order({excerpt.label.expression for excerpt in excerpts})
    rng = np.random.default_rng(parameters.seed)
    everything = [*excerpts, *(excerpt for group, _ in extras for excerpt in group)]
    truth = np.array([labels.index(excerpt.label.expression) for excerpt in everything])
    shares = np.concatenate([_balanced(group) * share for group, share in ((excerpts, 1), *extras)])
    windows = Windows([*everything, *(spoilt_copy(e, rng) for e in everything)], parameters.window)
    owners = windows.owners % len(everything)
    scored = windows.owners < len(excerpts)
    weights = (shares / np.bincount(owners))[owners]

    sequences = [excerpt.crops[::4][:4] for excerpt in _thinned(excerpts, _MOST_AVERAGED // 4)]
    reference = next(islice(reference_levels(sequences), recipe.reference_level, None))
    names = [name for name in recipe.descriptors if name != NETWORK]
    avatars = windows.avatars(Aligner(reference)) if names else []
    histograms = {name: histogram_block(name, avatars) for name in names}
    network_block = lru_cache(1)(windows.network_block)

    def learn(left_out: np.ndarray) -> tuple[bytes, list[Block], list[linear.Linear], Looks]:
        kept = [excerpts[i] for i in np.setdiff1d(np.arange(len(excerpts)), left_out)]
        network = network_for(kept) if NETWORK in recipe.descriptors else b""
        blocks = [histograms.get(name) or network_block(network) for name in recipe.descriptors]
        counted = weights * ~np.isin(owners, left_out)
        svms = [
            linear.fit_svm(name, block, truth[owners], counted, len(labels))
            for name, block in zip(recipe.descriptors, blocks, strict=True)
        ]
        return network, blocks, svms, _looks(kept, labels, reference)

    opinions = np.zeros((len(recipe.descriptors) + 1, scored.sum(), len(labels)))
    folds = _folds(excerpts, recipe.folds)
    for left_out in watch(folds, len(folds), "folds"):
        _, blocks, svms, looks = learn(left_out)
        rows = np.flatnonzero(np.isin(windows.owners, left_out))
        own = Windows([excerpts[i] for i in left_out], parameters.window)
        opinions[:-1, rows] = [
            svm(block.values[rows]) for svm, block in zip(svms, blocks, strict=True)
        ]
        opinions[-1, rows] = own.log_beliefs(looks, parameters.interest_points)
    fusion = linear.fit_fusion(opinions, owners[scored], truth[: len(excerpts)])
    logits = np.tensordot(fusion, opinions, 1)

    network, blocks, svms, looks = learn(np.zeros(0, int))
    strengths = np.array([_intensity(excerpt) for excerpt in everything])[owners]
    parts = [
        _joined(svm, share, linear.fit_intensity(block, strengths), 1 / len(blocks), block)
        for svm, share, block in zip(svms, fusion, blocks, strict=False)
    ]
    model = Model(
        labels=labels,
        descriptors=recipe.descriptors,
        trained_on=tuple(sorted({excerpt.person for excerpt in everything} - {""})),
        reference=reference,
        look_means=looks.means,
        look_spreads=looks.spreads,
        network=np.frombuffer(network, np.uint8),
        weights=np.hstack([part.weights for part in parts]).astype(np.float32),
        bias=np.sum([part.bias for part in parts], axis=0),
        belief_weight=fusion[-1],
        usual=logits.mean(axis=0) - logits.mean(),
        metric=_metric(recipe.descriptors, blocks),
    )
    return Trained(model, linear.mean_probabilities(logits, owners[scored]))


def class_order(found: Set[str]) -> tuple[str, ...]:
    """The classes of a model: the usual ones in their order, then the others."""
    if not 2 <= len(found) <= MOST_CLASSES:
        raise InputError(
            f"training needs labels of 2 to {MOST_CLASSES} classes, and has {len(found)}"
            + (f": {some(sorted(found))}" if found else "")
        )
    if reserved := found & {UNKNOWN, MISSED}:
        raise InputError(f"{min(reserved)!r} is an answer of its own, and cannot be a class")
    return (*(name for name in EXPRESSIONS if name in found), *sorted(found - set(EXPRESSIONS)))


def _balanced(excerpts: Sequence[Excerpt]) -> Floats:
    """Weights that add up to 1, and to the same for each class."""
    counts = Counter(excerpt.label.expression for excerpt in excerpts)
    return np.array([1 / counts[e.label.expression] / len(counts) for e in excerpts])


def _folds(excerpts: Sequence[Excerpt], count: int) -> list[np.ndarray]:
    """The excerpts that each fold leaves out: whole people, unless there is only one."""
    people = [excerpt.person for excerpt in excerpts]
    groups = people if len(set(people)) > 1 else list(map(str, range(len(people))))
    splitter = GroupKFold(min(count or len(groups), len(set(groups))))
    return [left_out for _, left_out in splitter.split(groups, groups=groups)]


def _thinned(items: Sequence[Any], most: int) -> Sequence[Any]:
    return [items[round(i)] for i in np.linspace(0, len(items) - 1, min(len(items), most))]


def _looks(excerpts: Sequence[Excerpt], labels: Sequence[str], otherwise: Image) -> Looks:
    crops = [[c for e in excerpts if e.label.expression == k for c in e.crops] for k in labels]
    return Looks.of([_thinned(own, _MOST_AVERAGED // 3) or [otherwise] for own in crops])


def _intensity(excerpt: Excerpt) -> float:
    stated = excerpt.label.attributes.get("intensity", "").casefold()
    return np.nan if excerpt.label.expression == NEUTRAL else _INTENSITIES.get(stated, np.nan)


def _joined(
    svm: linear.Linear, share: float, intensity: linear.Linear, part: float, block: Block
) -> linear.Linear:
    """One descriptor's part of the model's logits and intensity."""
    rows = (np.concatenate([a * share, b * part]) for a, b in zip(svm, intensity, strict=True))
    return linear.Linear(*rows).unprojected(block)


def _metric(names: Sequence[str], blocks: Sequence[Block]) -> Floats:
    """The scale of each element in distances between faces. Pictures have no spread, so not it."""
    shares = np.array([_NETWORK_LIKENESS if n == NETWORK else 1 - _NETWORK_LIKENESS for n in names])
    parts = []
    for name, block, share in zip(names, blocks, shares / shares.sum(), strict=True):
        parts.append(np.full(len(block.mean), np.sqrt(share) / block.total, np.float32))
        if name == NETWORK:
            parts[-1][len(block.mean) // 2 :] = 0
    return np.concatenate(parts)
