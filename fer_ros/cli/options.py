"""The options by which every command takes the pipeline's parameters."""

import argparse
from pathlib import Path
from typing import Any

from fer_ros.errors import InputError

_SHORTCUTS = ("detector", "model", "people")
_BOOLEANS = {"true": True, "false": False}


def add_pipeline_options(parser: argparse.ArgumentParser) -> None:
    """Add `--detector`, `--model`, `--people`, `--params` and `--set`."""
    group = parser.add_argument_group("parameters", "Options override the --params file.")
    group.add_argument("--detector", help="auto (the default), yunet or viola_jones")
    group.add_argument("--model", help="a model from `fer-ros train`")
    group.add_argument("--people", metavar="DIR", help="the folder of enrolled people")
    group.add_argument("--params", type=Path, metavar="FILE", help="a YAML file of parameters")
    group.add_argument(
        "-p",
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set any parameter; may be repeated",
    )


def raw_parameters(args: argparse.Namespace) -> dict[str, Any]:
    """The values that the options set, not yet checked, leaving the `--params` file aside."""
    values: dict[str, Any] = {}
    for setting in args.set:
        name, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {setting!r}")
        name = name.removesuffix(":")  # ROS spells it `name:=value`.
        value = int(text) if text.isdecimal() else _BOOLEANS.get(text.lower(), text)
        values[name] = text if name in _SHORTCUTS else value
    return values | {name: vars(args)[name] for name in _SHORTCUTS if vars(args)[name] is not None}


def pipeline_parameters(args: argparse.Namespace) -> dict[str, Any]:
    """The checked `Pipeline` keywords that the `--params` file and the options set."""
    from fer_ros.nodes.params_file import pipeline_values
    from fer_ros.parameters import Parameters

    values = (pipeline_values(args.params) if args.params else {}) | raw_parameters(args)
    return Parameters.checked(**values).model_dump(exclude_unset=True)


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `SOURCE`, and the options that choose a part of it."""
    parser.add_argument(
        "source", metavar="SOURCE", help="a video, picture, image folder, bag, camera index or URL"
    )
    parser.add_argument("--topic", help="the image topic, if the bag has several")
    parser.add_argument("--duration", type=positive, metavar="S", help="stop after S seconds of it")


def positive(text: str) -> float:
    """An argparse type: a number above zero."""
    if not 0 < (value := float(text)) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return value
