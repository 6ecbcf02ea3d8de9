"""Delete everything that is stored about an enrolled person."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.add_argument("name", metavar="NAME", help="the name that they were enrolled under")
    parser.add_argument("--people", default="", metavar="DIR", help="the folder of enrolled people")


def run(args: argparse.Namespace) -> int:
    """Delete the person. A running graph stops naming them within a second."""
    from fer_ros.people.store import People

    People(args.people).forget(args.name)
    print(f"Forgot {args.name}.")
    return 0
