"""Time fer_ros beside a yardstick and its peers, and print Markdown tables."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from fer_ros.cli.main import ONE_THREAD

PARTS = ("pipeline", "kernels", "scaling", "commands", "graph")
ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
PAGE = ROOT / "docs" / "performance.md"


def main() -> None:
    """Run the parts asked for, on one thread, with nobody enrolled."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of recordings")
    parser.add_argument(
        "--out",
        type=Path,
        default=ROOT / "build" / "benchmarks",
        help="the folder for a copy of docs/performance.md with the new figures",
    )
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
        args.out.mkdir(parents=True, exist_ok=True)
        page = PAGE.read_text()
        for part in args.parts or PARTS:
            before, mark, rest = page.partition(f"<!-- {part} -->")
            blocks = "\n\n".join(_blocks(part, data, args.out))
            page = f"{before}{mark}\n\n{blocks}\n\n{rest[rest.index('<!-- end -->') :]}"
            (args.out / PAGE.name).write_text(page)
    print(f"Saved in {args.out / PAGE.name}", file=sys.stderr)


def _blocks(part: str, data: Path, out: Path) -> Iterator[str]:
    """Yield a part's Markdown, and print it as it comes. A plot is saved, and linked."""
    if part == "graph":
        results = [subprocess.check_output([sys.executable, "-m", "benchmarks.graph"], text=True)]
    else:
        results = import_module(f"benchmarks.{part}").run(data)
    for result in results:
        if isinstance(result, str):
            print(result.strip(), end="\n\n", flush=True)
            yield result.strip()
        else:
            result.savefig(out / f"{part}.png")
            yield f"![A plot of the table above]({part}.png)"


if __name__ == "__main__":
    main()
