"""The life of a node's process: a lean start, and a quiet end."""

import contextlib
import ctypes
import logging
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from fer_ros.cli.main import ONE_THREAD
from fer_ros.errors import InputError
from fer_ros.nodes.graph import PEER, REFUSED

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def main(name: str) -> NoReturn:
    """Run the node of this name until it is done, or until Ctrl-C or SIGTERM."""
    for number in _SIGNALS:  # Nothing needs saying goodbye to yet.
        signal.signal(number, lambda number, _: _exit(number))
    os.environ.update({**ONE_THREAD, "OPENCV_FOR_THREADS_NUM": "1", **os.environ})
    _keep_freed_frames()
    try:
        _exit(_run(name))
    except (InputError, OSError) as error:
        logging.getLogger(__name__).error("%s", error)
        os._exit(REFUSED)


def _run(name: str) -> int:
    """Spin the node, and return the signal that stopped it, if one did."""
    from fer_ros.nodes.base.session import ros_session
    from fer_ros.nodes.base.transport import image_transport

    kind = getattr(import_module(f"fer_ros.nodes.{name}"), f"{name.title()}Node".replace("_", ""))
    peers = {word.removeprefix(PEER) for word in sys.argv if word.startswith(PEER)}
    foreign_camera = kind.reads_images and "camera" not in peers
    received: list[int] = []
    with ros_session(sys.argv) as executor:
        with image_transport(kind.sends_megabytes, foreign_camera):
            node = kind(name)
        with contextlib.closing(node):
            node.start(peers)
            for number in _SIGNALS:
                signal.signal(number, lambda number, _: received.append(number))
            executor.add_node(node)
            while not received and not node.done():
                executor.spin_once()
    return received[0] if received else 0


def _exit(received: int) -> NoReturn:
    """Leave without waiting for threads, as one may hang in a dead camera's driver."""
    if received == signal.SIGTERM:  # Say so, since a camera that exits with 0 is not restarted.
        signal.signal(received, signal.SIG_DFL)
        signal.raise_signal(received)
    os._exit(0)


def _keep_freed_frames() -> None:
    """Have glibc reuse frame-sized blocks: fresh pages cost three times as much as the copying."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 128 << 20)
