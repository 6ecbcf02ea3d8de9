"""Playing a recording through a live graph of its own, for evaluation."""

from pathlib import Path

from fer_ros.nodes.base.ids import unique_prefix
from fer_ros.nodes.control.live import keep_to_this_host, live_graph
from fer_ros.nodes.control.recorder import recording
from fer_ros.nodes.graph import Values, plan


def replay(source: str, topic: str | None, parameters: Values, bag: Path) -> None:
    """Send every frame once, in real time, and leave the results in `bag`.

    A robot's own graph hears nothing of it: the namespace is private, and TF and REP-155 are off.
    """
    keep_to_this_host()
    overrides = {**parameters, "source": source, "topic": topic or "", "ros4hri": False}
    with live_graph(plan({}, overrides, f"{unique_prefix()}replay")) as live, recording(live, bag):
        live.run()
    if live.interrupted:
        raise KeyboardInterrupt
