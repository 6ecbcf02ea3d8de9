"""Measure accuracy through `Pipeline`, and print Markdown tables."""

import argparse
import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.__main__ import DATA
from fer_ros.cli.main import ONE_THREAD

PARTS = ("tracking", "people", "expressions", "ablations")


def main() -> None:
    """Run the parts asked for, with nobody enrolled."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of recordings")
    parser.add_argument("--model", type=Path, help="`validation.npz`, which `make models` builds")
    args = parser.parse_args()
    parts, with_model = args.parts or PARTS, PARTS[2:]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    if set(parts) & set(with_model) and not (args.model and args.model.is_file()):
        parser.error("the shipped model knows every actor: give --model, from `make models`")
    with TemporaryDirectory() as home:
        os.environ.update(ONE_THREAD, XDG_DATA_HOME=home, FER_ROS_MODELS=str(args.data / "models"))
        import cv2  # NumPy reads its number of threads when it is imported.

        cv2.setNumThreads(1)
        for part in parts:
            run = import_module(f"benchmarks.accuracy.{part}").run
            run(args.data, args.model) if part in with_model else run(args.data)


if __name__ == "__main__":
    main()
