"""Keeping the graph's processes alive, as `ros2 launch` would."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable

import yaml

from fer_ros.errors import InputError
from fer_ros.nodes.graph import RESTART_DELAY, Process

_PR_SET_PDEATHSIG = 1
_DEFAULTS = {
    "PYTHONSAFEPATH": "1",  # The working folder is no place to import from.
    "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}]: {message}",
}

log = logging.getLogger(__name__)


class Child:
    """One node's process, restarted whenever it dies."""

    def __init__(self, plan: Process) -> None:
        self.plan = plan
        self._restart_at: float | None = None
        self._start()

    def tend(self) -> bool:
        """Restart the node if it has died, and say whether the graph goes on."""
        status, name = self._process.poll(), self.plan.name
        if status is None:
            return True
        if self._restart_at is None:
            self._echo.join()
            if (fate := self.plan.exited(status)) == "failed":
                raise InputError(f"the {name} node could not go on")
            if fate == "finished":
                return False
            log.warning("the %s node died with status %d; restarting it", name, status)
            self._restart_at = time.monotonic() + RESTART_DELAY
        elif time.monotonic() > self._restart_at:
            self._restart_at = None
            self._start()
        return True

    @property
    def alive(self) -> bool:
        """Whether the process runs."""
        return self._process.poll() is None

    def ask_to_stop(self) -> None:
        """Let the node say its last words and leave."""
        self._process.terminate()

    def kill(self) -> None:
        """See that the process is gone."""
        self._process.kill()
        self._process.wait()
        self._echo.join()

    def _start(self) -> None:
        prctl = getattr(ctypes.CDLL(None), "prctl", None)

        def tie_to_parent() -> None:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Until the node has its own handler.
            if prctl:
                prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)

        # A source may hold a password, so it goes neither on the command line nor under a name.
        with tempfile.TemporaryFile("w") as file:
            yaml.dump({"/**": {"ros__parameters": dict(self.plan.parameters)}}, file, _Quoting)
            file.flush()
            self._process = subprocess.Popen(
                _command(self.plan, f"/dev/fd/{file.fileno()}"),
                env=_DEFAULTS | os.environ,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                errors="replace",
                pass_fds=[file.fileno()],
                preexec_fn=tie_to_parent,
            )
        self._echo = threading.Thread(target=_echo, args=[self._process.stderr], daemon=True)
        self._echo.start()


def _command(plan: Process, params_file: str) -> list[str]:
    remappings = {"__ns": plan.namespace, **plan.remappings}
    return [
        *(sys.executable, "-m", "fer_ros.nodes", plan.name, *plan.arguments),
        *("--ros-args", "--params-file", params_file),
        *(word for old, new in remappings.items() for word in ("-r", f"{old}:={new}")),
    ]


class _Quoting(yaml.SafeDumper):
    """Quotes every text, or ROS would read those that look like numbers as numbers."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')


_Quoting.add_representer(str, _Quoting.represent_str)


def _echo(lines: Iterable[str]) -> None:
    """Pass a node's log through our own `sys.stderr`, which a live table keeps clear of itself."""
    for line in lines:
        print(line, end="", file=sys.stderr, flush=True)
