"""Reading a YAML file of parameters for the whole graph.

ROS passes over a misspelt node in silence, and lets two stages disagree on a parameter that they
share, such as `rotation`. Here the first is refused, and a parameter reaches every node that has
it, unless that node's own section says otherwise.
"""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from fer_ros.errors import InputError
from fer_ros.nodes.graph import NAMESPACE, NODES, Values

SECTION = "ros__parameters"


def read_params_file(path: str | PathLike[str], namespace: str = NAMESPACE) -> dict[str, Values]:
    """Each node's parameters, from a ROS parameter file or a plain `name: value` one."""
    general: dict[str, Any] = {}
    own: dict[str, dict[str, Any]] = {node: {} for node in NODES}
    for pattern, values in _sections(_load(Path(path).expanduser()), path):
        nodes = _addressed(pattern, namespace, NODES)
        if len(nodes) == 1:
            own[nodes[0]] |= _flat(values)
        elif nodes:
            general |= _flat(values)
        elif _addressed(pattern, namespace, (pattern.rpartition("/")[2],)):
            raise InputError(f"{path}: there is no node {pattern!r} (known: {', '.join(NODES)})")
    shared = {
        name: value
        for values in own.values()
        for name, value in values.items()
        if not name.startswith("qos_overrides.")
    }
    return {node: {**general, **shared, **own[node]} for node in NODES}


def pipeline_values(path: str | PathLike[str]) -> dict[str, Any]:
    """The checked `Pipeline` keywords in a file, which may hold the nodes' own parameters too."""
    from fer_ros.nodes.settings import pipeline_keywords  # Needs pydantic; `ros2 launch` lacks it.

    return pipeline_keywords(read_params_file(path))


def _load(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_bytes()) or {}
    except OSError as error:
        raise InputError(f"cannot read the parameter file {path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def _sections(tree: Any, path: object, pattern: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each node pattern with its parameters. Namespaces may be nested keys."""
    if not isinstance(tree, dict):
        raise InputError(f"{path} must hold `name: value` lines, not {tree!r:.60}")
    for key, value in tree.items():
        if key == SECTION:
            yield pattern or "**", value or {}
        elif str(key).endswith("_parameters"):
            raise InputError(f"{path}: {key!r} must be spelt {SECTION!r}")
        elif isinstance(value, dict) and key != "qos_overrides":
            yield from _sections(value, path, f"{pattern}/{key}" if pattern else str(key))
        else:
            yield pattern or "**", {key: value}


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _flat(item, f"{name}.{key}" if name else str(key))
    elif isinstance(value, bool | int | float | str):
        yield name, value
    else:
        raise InputError(f"parameter {name!r} is {value!r:.60}: give one number, word or text")


def _addressed(pattern: str, namespace: str, nodes: tuple[str, ...]) -> list[str]:
    """The nodes that a pattern means. A bare name is taken as one in our namespace."""
    pattern = pattern.replace("/**/", "/*")
    prefix = f"/{namespace.strip('/')}".rstrip("/")
    spellings = {node: (node, f"{prefix}/{node}", f"{prefix}/{node}"[1:]) for node in nodes}
    return [node for node in nodes if any(fnmatchcase(name, pattern) for name in spellings[node])]
