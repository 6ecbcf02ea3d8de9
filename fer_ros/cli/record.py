"""Turn a video, image folder, bag, camera or stream into an MCAP bag.

Images are stored without loss, so the bag gives the same results as its source.
"""

import argparse
from pathlib import Path

from fer_ros import __version__
from fer_ros.cli.options import add_source_arguments, positive
from fer_ros.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add_source_arguments(parser)
    parser.add_argument("bag", type=Path, metavar="BAG", help="a new folder for the bag")
    parser.add_argument(
        "--rate", type=positive, metavar="HZ", help="keep at most HZ frames a second"
    )
    parser.add_argument(
        "--jpeg",
        type=int,
        nargs="?",
        const=95,
        metavar="QUALITY",
        help="store JPEG images (quality 1 to 100, default 95), for a far smaller bag",
    )


def run(args: argparse.Namespace) -> int:
    """Write the bag. Ctrl-C ends the recording and leaves a whole bag."""
    from itertools import chain

    from fer_ros.cli.progress import progress
    from fer_ros.cli.stopping import Stop
    from fer_ros.recordings import open_recording
    from fer_ros.recordings.bag_writer import BagWriter
    from fer_ros.recordings.playback import excerpt, read_ahead

    if args.jpeg is not None and not 1 <= args.jpeg <= 100:
        raise InputError(f"--jpeg takes a quality from 1 to 100, not {args.jpeg}")
    recording = open_recording(args.source, args.topic)
    writer = BagWriter(args.bag, {"format": 1, "version": __version__, "source": recording.name})
    frames = read_ahead(excerpt(recording, args.duration, args.rate))
    first, count = next(frames), 0  # An unreadable source fails here, and leaves no empty bag.
    total = None if args.duration or args.rate else recording.count
    with Stop() as stop, writer:
        for frame in progress(stop.guard(chain([first], frames)), total, "frames"):
            writer.write_frame(frame, args.jpeg)
            count += 1
    size = sum(file.stat().st_size for file in writer.path.iterdir())
    print(f"Wrote {count} frames to {writer.path} ({size / 1e6:.1f} MB).")
    return 0 if recording.live else stop.status
