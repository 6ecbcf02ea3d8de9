"""Trains the network whose features describe an expression."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from fer_ros.network import INPUT_SIZE, standardised
from fer_ros.results import EXPRESSIONS, FACE_SIZE, NEUTRAL, Floats, Image
from fer_ros.training import augment, networks
from fer_ros.training.excerpts import Excerpt
from fer_ros.training.stills import Stills

_LAYERS = ((32, 2), (48, 2), (48, 1), (96, 2), (96, 1), (128, 2), (128, 1))
_FEATURES = 128


def pretrained(stills: Stills, steps: int = 11000) -> nn.Sequential:
    """A trunk and a head that have learned the votes of FER+."""
    rng, network, odds = np.random.default_rng(0), _untrained(), chances(stills)
    trunk, head = network

    def loss() -> Tensor:
        patches, votes = _draw_stills(stills, odds, 128, rng)
        return cross_entropy(head(networks.features_of(trunk, patches)), votes)

    networks.fit(network, loss, steps, rate=3e-3, decay=0.1)
    return network


def tuned(
    weights: Mapping[str, Tensor],
    stills: Stills,
    portraits: Sequence[Excerpt],
    acted: Sequence[Excerpt],
    steps: int = 600,
) -> bytes:
    """The pretrained trunk as an ONNX file, once it has also learned from talking actors.

    A clip's label says little of one frame, so three frames answer together. A second head takes
    the actors' labels, among them `calm` and how strongly they acted.
    """
    rng, network, odds = np.random.default_rng(0), _untrained(), chances(stills)
    network.load_state_dict(weights)
    trunk, head = network
    classes, votes_count = (*EXPRESSIONS, "calm"), len(EXPRESSIONS)
    acting = nn.Linear(_FEATURES, len(classes) + 1)
    acting.weight.data[: len(classes)] = head.weight.data[[*range(votes_count), 0]]
    faces = _mean_faces(acted)
    acted = [*acted, *(e for e in acted if e.label.expression == NEUTRAL)]  # They are half as many.

    def labelled(logits: Tensor, some: Sequence[Excerpt]) -> Tensor:
        truth = torch.tensor([classes.index(excerpt.label.expression) for excerpt in some])
        return cross_entropy(logits[:, :-1], truth, label_smoothing=0.1)

    def loss() -> Tensor:
        patches, votes = _draw_stills(stills, odds, 40, rng)
        clips = [acted[i] for i in rng.integers(len(acted), size=24)]
        posed = [portraits[i] for i in rng.integers(len(portraits), size=16)]
        crops = [crop for clip in clips for crop in _disguised(clip, faces, rng)]
        patches = torch.cat([patches, _patches(crops + [e.crops[0] for e in posed], rng)])
        wild, talking, still = networks.features_of(trunk, patches).split([40, len(crops), 16])
        answers = acting(talking).unflatten(0, (len(clips), -1)).mean(dim=1)
        strong = torch.tensor([float(e.label.attributes["intensity"] == "strong") for e in clips])
        return (
            0.5 * cross_entropy(head(wild), votes)
            + 0.3 * cross_entropy(acting(wild)[:, :votes_count], votes)
            + labelled(answers, clips)
            + 0.3 * labelled(acting(still), posed)
            + 0.5 * binary_cross_entropy_with_logits(answers[:, -1], strong)
        )

    networks.fit(nn.ModuleList([network, acting]), loss, steps, rate=1e-3, decay=0.1)
    return networks.exported(trunk)


def _untrained() -> nn.Sequential:
    torch.manual_seed(0)
    trunk = networks.trunk(_LAYERS, _FEATURES, dropout=0.2)
    return nn.Sequential(trunk, nn.Linear(_FEATURES, len(EXPRESSIONS)))


def _mean_faces(acted: Sequence[Excerpt]) -> dict[str, Floats]:
    return {
        person: np.mean([c for e in acted if e.person == person for c in e.crops[::3]], axis=0)
        for person in sorted({excerpt.person for excerpt in acted})
    }


def _disguised(clip: Excerpt, faces: Mapping[str, Floats], rng: np.random.Generator) -> Image:
    """Three crops of a clip, often moved toward another actor's face, as actors are few."""
    crops = clip.crops[rng.choice(len(clip.crops), 3, replace=len(clip.crops) < 3)]
    if rng.random() < 0.4:
        return crops
    change = list(faces.values())[rng.integers(len(faces))] - faces[clip.person]
    return (crops + rng.uniform(0.3, 0.9) * change).clip(0, 255).astype(np.uint8)


def chances(stills: Stills) -> Floats:
    """How often each face is drawn: rare expressions more, held-out faces never."""
    odds = stills.votes @ stills.votes.mean(axis=0, dtype=float) ** -0.5 * ~stills.held_out
    return odds / odds.sum()


def _draw_stills(
    stills: Stills, odds: Floats, count: int, rng: np.random.Generator
) -> tuple[Tensor, Tensor]:
    drawn = rng.choice(len(odds), count, p=odds)
    crops = [(stills.turned if rng.random() < 0.25 else stills.crops)[i] for i in drawn]
    return _patches(crops, rng), torch.from_numpy(stills.votes[drawn])


def _patches(crops: Sequence[Image], rng: np.random.Generator) -> Tensor:
    return torch.from_numpy(np.array([standardised(_varied(crop, rng)) for crop in crops]))


def _varied(crop: Image, rng: np.random.Generator) -> Image:
    """A crop at the network's size: perhaps mirrored, a little askew, covered and spoilt."""
    linear = (np.eye(2) + rng.normal(0, 0.045, (2, 2))) * FACE_SIZE / INPUT_SIZE
    linear[:, 0] *= 1 if rng.random() < 0.5 else -1
    shift = (FACE_SIZE - 1) / 2 - linear.sum(axis=1) * (INPUT_SIZE - 1) / 2 + rng.normal(0, 2.2, 2)
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (INPUT_SIZE, INPUT_SIZE)
    matrix = np.column_stack([linear, shift])
    patch = cv2.warpAffine(crop, matrix, size, None, flags, cv2.BORDER_REPLICATE)
    if rng.random() < 0.3:
        plain = np.full(size, rng.integers(256), np.uint8)
        patch = augment.blended(patch, plain, augment.cover(INPUT_SIZE, rng, 0.45))
    return augment.spoilt(patch, rng, 28)
