"""Enrol a person, to name them and to read their expressions better.

With FOLDER, from its subfolders: one for each expression, holding pictures or clips. Without, from
a guided sitting at the camera. Expressions that were enrolled before, and not now, are kept.
"""

import argparse
from pathlib import Path

from fer_ros.cli.options import add_pipeline_options, pipeline_parameters, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.add_argument("name", metavar="NAME", help="the name that results will carry")
    parser.add_argument("folder", metavar="FOLDER", nargs="?", type=Path, help="pictures or clips")
    sitting = parser.add_argument_group("guided sitting")
    sitting.add_argument("--camera", default="0", help="a camera index or URL (default: 0)")
    sitting.add_argument("--expressions", nargs="+", metavar="E", help="default: all the model's")
    sitting.add_argument(
        "--seconds", type=positive, default=2.5, metavar="S", help="of each (default: 2.5)"
    )
    add_pipeline_options(parser)


def run(args: argparse.Namespace) -> int:
    """Gather the shots, and store them all at once."""
    from functools import partial

    from fer_ros.models.model import load_model
    from fer_ros.parameters import Parameters
    from fer_ros.people.enrolment import Studio
    from fer_ros.people.store import checked_name
    from fer_ros.recordings import open_recording

    name = checked_name(args.name)
    parameters = Parameters.checked(**pipeline_parameters(args))
    studio = Studio(parameters)
    if args.folder:
        shots = studio.read_folder(args.folder)
    else:
        expressions = args.expressions or load_model(parameters.model).labels
        camera = open_recording(args.camera)
        shots = studio.sit(camera, expressions, args.seconds, partial(print, flush=True))
    person = studio.people.save(name, shots)
    counts = ", ".join(f"{label} {len(crops)}" for label, crops in person.crops.items())
    print(f"Enrolled {name} in {studio.people.folder}. Pictures kept: {counts}.")
    return 0
