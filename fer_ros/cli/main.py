"""Head pose, attention and facial expression of everyone in a conversation."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from fer_ros import __version__
from fer_ros.errors import InputError

COMMANDS = ("demo", "run", "analyze", "record", "evaluate", "train", "enroll", "forget")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""The matrices are small, so a pool of BLAS threads would only spin and fight the other stages."""


def build_parser() -> argparse.ArgumentParser:
    """Describe the command. A subcommand's help is its module's docstring."""
    parser = argparse.ArgumentParser(prog="fer-ros", description=__doc__)
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"fer_ros.cli.{name}")
        text = module.__doc__ or ""
        command = commands.add_parser(name, help=text.partition("\n")[0], description=text)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit status."""
    os.environ.update(ONE_THREAD | os.environ)
    if isinstance(sys.stdout, io.TextIOWrapper):  # An ASCII locale has no degree sign.
        sys.stdout.reconfigure(errors="replace")
    args = build_parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fer_ros").setLevel(logging.INFO)
    try:
        return args.run(args)
    except (InputError, OSError) as error:
        print(f"fer-ros: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
