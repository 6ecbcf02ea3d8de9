"""Builds the identity model.

A first model, which has not seen a third of the people, shows on those people how much each cue's
agreement is worth. The model that ships then learns from everyone, and keeps that calibration.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from fer_ros.network import standardised
from fer_ros.people.features import colours, gradients, half_face
from fer_ros.people.likeness import FILE, Likeness
from fer_ros.results import Floats, Image
from fer_ros.training import networks
from fer_ros.training.augment import spoilt
from fer_ros.training.identity_examples import Examples, crowd, known_people, rendered
from fer_ros.training.identity_splicing import Splicer, disguised, relit

FEATURES = 128
LAYERS = ((24, 2), (48, 2), (48, 1), (64, 2), (64, 1), (96, 2))
STEPS, TRIAL_STEPS = 2400, 1100
PAIRS = 128
RANK = 256
SHARPNESS = 14.0
CROWD_NOISE = 0.2
"""The share of the spread of everyday faces that counts as noise: it holds every kind of light."""
RENDERED_NOISE = 0.03
"""The same for simulated faces, or all that they share would make them one person."""


def build(data: Path, cache: Path, output: Path = FILE) -> None:
    """Train on the people of `data` who are not held out, and write the model."""
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    known, everyday = known_people(data, cache, rng), crowd(data)
    aside = np.isin(known.people, [person for person in set(known.people) if _set_aside(person)])
    trial = Likeness(_fit(known.where(~aside), everyday, TRIAL_STEPS, rng))
    calibration = _calibration(trial, known.where(aside), rng)
    arrays = _fit(known, everyday, STEPS, rng)
    arrays["calibration"] = calibration
    np.savez_compressed(output, version=1, **arrays)


def _set_aside(person: str) -> bool:
    return int(person[-3:]) % 4 == 1 if person.startswith("london") else int(person[-2:]) % 3 == 2


def _fit(known: Examples, everyday: Image, steps: int, rng: np.random.Generator) -> dict:
    """The arrays of an uncalibrated `Likeness`."""
    textures, tones = [], []
    for plain, moved in zip(known.halves().values(), known.halves(rng).values(), strict=True):
        faces = [half.face for half in plain]
        worse = [spoilt(np.tile(disguised(face, rng), 2), rng, 32) for face in faces]
        textures.append([gradients(face) for face in faces + [half_face(w, 1) for w in worse]])
        heads = [half.head for half in plain] + [relit(half.head, rng) for half in moved]
        tones.append([colours(head) for head in heads])
    common, smooth = (
        np.array([gradients(half_face(crop, 1)) for crop in crops])
        for crops in (everyday, rendered())
    )
    mean, noise = _spread(textures)
    mean = (mean + common.mean(axis=0)) / 2
    noise += CROWD_NOISE * np.cov(common.T)
    noise += RENDERED_NOISE * (smooth - mean).T @ (smooth - mean) / len(smooth)
    return {
        "network": np.frombuffer(_network(Splicer(known, everyday, rng), steps), np.uint8),
        "features": FEATURES,
        "gradients": _whitening(mean, noise, ridge=0.5),
        "colours": _whitening(*_spread(tones), ridge=0.1),
        "calibration": np.zeros(0),
    }


def _network(splicer: Splicer, steps: int) -> bytes:
    """Teach a network to find each patch's partner in a batch (the InfoNCE loss)."""
    network = networks.trunk(LAYERS, FEATURES, dropout=0.1)[:-1]
    partners, itself = torch.arange(2 * PAIRS) ^ 1, torch.eye(2 * PAIRS)

    def loss() -> torch.Tensor:
        patches = np.array([standardised(one) for _ in range(PAIRS) for one in splicer.pair()])
        unit = torch.nn.functional.normalize(networks.features_of(network, torch.tensor(patches)))
        return torch.nn.functional.cross_entropy(SHARPNESS * (unit @ unit.T - 2 * itself), partners)

    networks.fit(network, loss, steps, rate=4e-3, decay=0.1)
    return networks.exported(network)


def _spread(people: Sequence[Sequence[Floats]]) -> tuple[Floats, Floats]:
    """The mean of everyone's features, and their covariance within one person."""
    within = np.mean([np.cov(features, rowvar=False) for features in people], axis=0)
    return np.mean([np.mean(features, axis=0) for features in people], axis=0), within


def _whitening(mean: Floats, noise: Floats, ridge: float) -> Floats:
    """The mean, above the axes A for which I - A'A evens out the noise."""
    spreads, axes = np.linalg.eigh(noise)
    spreads, rank = spreads + ridge * spreads.mean(), min(RANK, len(spreads) - 1)
    shrinking = 1 - np.sqrt(spreads[:-rank].mean() / spreads[-rank:])
    return np.vstack([mean, (axes[:, -rank:] * np.sqrt(shrinking)).T]).astype(np.float16)


def _calibration(likeness: Likeness, known: Examples, rng: np.random.Generator) -> Floats:
    """The weights that turn agreement into a log likelihood ratio, by logistic regression."""
    looks = [
        likeness.describe(crop, portrait, *angles)
        for crop, portrait, angles in zip(known.crops, known.portraits, known.angles, strict=True)
    ]
    trials = list(_trials(known, rng))
    agreements = [likeness.agreement(looks[i], [looks[j] for j in seen]) for i, seen in trials]
    same = [known.people[i] == known.people[seen[0]] for i, seen in trials]
    regression = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    return regression.fit(agreements, same).coef_[0]


def _trials(known: Examples, rng: np.random.Generator) -> Iterator[tuple[int, np.ndarray]]:
    """An example, and some from another sitting: half are its person's, and half a rival's."""
    sources = np.char.rstrip(known.people, "0123456789")
    for source in np.tile(np.unique(sources), 4000):
        index = rng.choice(np.flatnonzero(sources == source))
        others = (sources == source) & (known.sittings != known.sittings[index])
        own = known.people == known.people[index]
        for pool in (others & own, others & ~own):
            one = rng.choice(np.flatnonzero(pool))
            sitting = (known.people == known.people[one]) & (known.sittings == known.sittings[one])
            yield index, rng.permutation(np.flatnonzero(sitting))[: rng.choice((1, 4, 16, 40))]
