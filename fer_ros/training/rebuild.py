"""Rebuilds every model that ships: `python -m fer_ros.training.rebuild DATA CACHE`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from fer_ros.cli.progress import progress
from fer_ros.models import FOLDER
from fer_ros.models.model import SHIPPED, Model
from fer_ros.parameters import Parameters
from fer_ros.recordings.dataset import Clip, Label
from fer_ros.recordings.labels import read_labels
from fer_ros.results import EXPRESSIONS, NEUTRAL
from fer_ros.training import corpus, descriptor_network, identity, sim_faces
from fer_ros.training.excerpts import Excerpt, excerpts
from fer_ros.training.mean_shape import fit_shape
from fer_ros.training.pose_network import train_pose_network
from fer_ros.training.stills import Stills, ferplus_stills
from fer_ros.training.teacher import read_mesh
from fer_ros.training.train import Recipe, train


def shape(data: Path, _: Path) -> None:
    """The tracker's mean face."""
    vertices = read_mesh(data / "models/canonical_face_model.obj")[0]
    np.savez_compressed(FOLDER / "shape.npz", **fit_shape(vertices)._asdict())


def pose(data: Path, cache: Path) -> None:
    """The pose network."""
    (FOLDER / "pose.onnx").write_bytes(train_pose_network(data, cache))


def faces(data: Path, _: Path) -> None:
    """The simulator's averaged faces."""
    sim_faces.build(data)


def likeness(data: Path, cache: Path) -> None:
    """The model that tells people apart."""
    identity.build(data, cache)


def expressions(data: Path, cache: Path) -> None:
    """The expression model."""
    _expression_model(data, cache, hold_out=False).save(SHIPPED)


def validation(data: Path, cache: Path) -> None:
    """The same model without RAVDESS's held-out actors, for the accuracy benchmarks."""
    _expression_model(data, cache, hold_out=True).save(cache / "validation.npz")


def _expression_model(data: Path, cache: Path, hold_out: bool) -> Model:
    def seen(clips: Sequence[Clip]) -> list[Excerpt]:
        found: list[Excerpt] = []
        for half, detector in enumerate(("yunet", "viola_jones")):
            stream = excerpts(
                clips[half::2], Parameters.checked(detector=detector), cache / "crops"
            )
            found += [e for some in progress(stream, len(clips[half::2]), "clips") for e in some]
        return [excerpt for excerpt in found if len(excerpt.crops)]

    def learnable(name: str) -> list[Clip]:
        return [c for c in read_labels(data / name).clips if not corpus.is_held_out(c.person)]

    acted = seen(read_labels(data / "ravdess").clips)
    acted = [e for e in acted if not (hold_out and corpus.is_held_out(e.person))]
    london = seen([clip for clip in learnable("london") if "profile" not in clip.path.parent.name])
    resting = seen(
        [
            replace(clip, labels=(replace(clip.labels[0], expression=NEUTRAL),))
            for clip in learnable("pointing04")
            if abs(clip.labels[0].yaw or 0) <= 45 and abs(clip.labels[0].pitch or 0) <= 30
        ]
    )
    stills = ferplus_stills(data, cache)
    if not (stored := cache / "pretrained.pt").exists():
        torch.save(descriptor_network.pretrained(stills).state_dict(), stored)
    tune = partial(descriptor_network.tuned, torch.load(stored), stills, london * 2 + resting[::2])

    def network_for(kept: Sequence[Excerpt]) -> bytes:
        people = {excerpt.person for excerpt in kept}
        return tune([excerpt for excerpt in acted if excerpt.person in people])

    main = [excerpt for excerpt in acted if excerpt.label.expression in EXPRESSIONS]
    extras = ((london, 0.15), (resting, 0.05), (_as_excerpts(stills, 1500), 0.15))
    model, chances = train(main, Recipe(folds=3), Parameters(), network_for, extras, progress)
    right = np.array(EXPRESSIONS)[chances.argmax(axis=1)] == [e.label.expression for e in main]
    print(f"RAVDESS in three folds by actor: {right.mean():.1%}")
    return model


def _as_excerpts(stills: Stills, count: int) -> list[Excerpt]:
    chances = descriptor_network.chances(stills) * (stills.votes.max(axis=1) > 0.6)
    drawn = np.random.default_rng(0).choice(len(chances), count, False, chances / chances.sum())
    return [
        Excerpt(
            "",
            Label(expression=EXPRESSIONS[stills.votes[i].argmax()]),
            np.zeros(1),
            (stills.crops if i % 4 else stills.turned)[i][None],
            np.ones(1),
        )
        for i in drawn
    ]


def main() -> None:
    """Run the steps that are named, or all of them in order."""
    steps = {
        step.__name__: step for step in (shape, pose, faces, likeness, expressions, validation)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("cache", type=Path, help="a folder for the slow steps' results")
    parser.add_argument("steps", nargs="*", help=f"any of {', '.join(steps)}")
    args = parser.parse_args()
    if unknown := set(args.steps) - set(steps):
        parser.error(f"no step is called {', '.join(unknown)}")
    args.cache.mkdir(parents=True, exist_ok=True)
    for name in args.steps or steps:
        steps[name](args.data, args.cache)


if __name__ == "__main__":
    main()
