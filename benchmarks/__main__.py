"""Time fer_ros beside a yardstick and its peers, and print Markdown tables."""

import argparse
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from fer_ros.cli.main import ONE_THREAD

PARTS = ("pipeline", "kernels", "scaling", "commands", "graph")
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def main() -> None:
    """Run the parts asked for, on one thread, with nobody enrolled."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of recordings")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    if not args.data.is_dir():
        parser.error(f"there are no recordings in {args.data}; name their folder with --data")

    data = args.data.resolve()
    with TemporaryDirectory() as home:
        os.environ.update(ONE_THREAD, XDG_DATA_HOME=home, FER_ROS_MODELS=str(data / "models"))
        import cv2  # NumPy reads its number of threads when it is imported.

        cv2.setNumThreads(1)
        for part in args.parts or PARTS:
            print(f"## {part}\n", flush=True)
            if part == "graph":
                subprocess.run([sys.executable, "-m", "benchmarks.graph"], check=True)
            else:
                import_module(f"benchmarks.{part}").run(data)


if __name__ == "__main__":
    main()
