"""Build a model from your own labelled clips, pictures or bags, with any set of classes.

Labels are read as for `evaluate`. The scores are on people that each fold has not seen.
"""

import argparse
import os
from pathlib import Path

from fer_ros.cli.options import add_pipeline_options, pipeline_parameters
from fer_ros.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add = parser.add_argument
    add("data", metavar="DATA", help="a recording, a folder of them, or a label file")
    add("-o", "--output", type=Path, required=True, metavar="MODEL", help="the file to write")
    add("--labels", metavar="CSV", help="labels of clips or time spans")
    add("--topic", help="the image topic, if the bags have several")
    add("--classes", nargs="+", metavar="CLASS", help="learn only these (default: all)")
    add(
        "--descriptors",
        nargs="+",
        choices=("network", "lpq", "lbp"),
        default=["network", "lpq"],
        help="default: network lpq; lpq alone is the papers' recipe",
    )
    add("--reference-level", type=int, choices=range(8), default=1, metavar="N", help="default: 1")
    folds = parser.add_mutually_exclusive_group().add_argument
    folds("--folds", type=int, default=6, metavar="N", help="folds by person (default: 6)")
    folds("--leave-one-out", action="store_true", help="one fold for each person")
    cache = parser.add_mutually_exclusive_group().add_argument
    cache("--cache", type=Path, metavar="DIR", help="where to keep face crops (MODEL.cache)")
    cache("--no-cache", action="store_true", help="keep no face crops")
    add("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    add_pipeline_options(parser)


def run(args: argparse.Namespace) -> int:
    """Train, print the scores, and save the model."""
    from fer_ros.cli.progress import progress
    from fer_ros.evaluation.terminal import show_table
    from fer_ros.parameters import Parameters
    from fer_ros.training.own_model import own_model
    from fer_ros.training.train import Recipe

    if args.folds < 2 or (args.jobs is not None and args.jobs < 1):
        raise InputError("--folds must be 2 or more, and --jobs 1 or more")
    _check_output(args.output)
    cache = None if args.no_cache else args.cache or Path(f"{args.output}.cache")
    recipe = Recipe(
        tuple(dict.fromkeys(args.descriptors)),
        args.reference_level,
        0 if args.leave_one_out else args.folds,
    )
    model, table, notes = own_model(
        args.data,
        recipe,
        Parameters.checked(**pipeline_parameters(args)),
        labels=args.labels,
        topic=args.topic,
        classes=args.classes,
        cache=cache,
        jobs=args.jobs or -1,
        watch=progress,
    )
    model.save(args.output)
    show_table(table)
    print(*notes, f"Saved {args.output}. Use it with --model {args.output}", sep="\n")
    if cache:
        print(f"{cache} holds face crops, to train again sooner. Delete it when you are done.")
    return 0


def _check_output(path: Path) -> None:
    """Find out before the work that the model can be saved, and would replace only a model."""
    from fer_ros.models.model import load_model

    nearest = next(parent for parent in path.absolute().parents if parent.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write {path}: {nearest} is not a writable folder")
    if path.exists():
        try:
            load_model(path)
        except InputError:
            raise InputError(f"{path} exists and is not a model of this version") from None
