"""A node's rate, latency and drops, as REP-107 diagnostics."""

import contextlib
import statistics
import time
from collections.abc import Iterator

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from fer_ros.nodes.base.session import Delivery


class Health:
    """Counts one node's work. Latency runs from an input's arrival to the end of its handling."""

    def __init__(self) -> None:
        self.handled = self.dropped = 0
        self.busy = 0.0
        """Seconds spent on inputs."""
        self.last_input = time.monotonic()
        self.fault = ""
        """What is wrong at present, if anything."""
        self.facts: dict[str, str] = {}
        self._number: int | None = None
        self._latencies: list[float] = []
        self._since = time.monotonic()

    @property
    def silence(self) -> float:
        """Seconds since the last input."""
        return time.monotonic() - self.last_input

    @contextlib.contextmanager
    def handling(self, delivery: Delivery) -> Iterator[None]:
        """Time the handling of one input. Gaps in the inputs' numbers are drops."""
        if delivery.number and self._number:
            self.dropped += max(delivery.number - self._number - 1, 0)
        self._number, began = delivery.number, time.monotonic()
        yield
        self.handled += 1
        self.last_input = time.monotonic()
        self.busy += self.last_input - began
        self._latencies.append((time.time_ns() - delivery.received) / 1e6)

    def new_publisher(self) -> None:
        """Note that the inputs' numbers start anew."""
        self._number = None

    def report(self, name: str) -> DiagnosticStatus:
        """Describe the time since the last report."""
        latencies, self._latencies = self._latencies, []
        since, self._since = self._since, time.monotonic()
        values = {
            "rate_hz": f"{len(latencies) / (self._since - since):.1f}",
            "latency_ms": f"{statistics.median(latencies or [0]):.1f}",
            "latency_max_ms": f"{max(latencies, default=0):.1f}",
            "handled": str(self.handled),
            "dropped": str(self.dropped),
            **self.facts,
        }
        fault = self.fault or ("" if latencies else "no input")
        return DiagnosticStatus(
            level=DiagnosticStatus.WARN if fault else DiagnosticStatus.OK,
            name=name,
            message=fault or "running",
            hardware_id="fer_ros",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
