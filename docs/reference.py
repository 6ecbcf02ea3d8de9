"""Write `config/default.yaml` and the tables of `docs/parameters.md` from the definitions."""

import json
from pathlib import Path

from fer_ros.nodes.settings import SETTINGS

ROOT = Path(__file__).resolve().parents[1]
CONFIG = ROOT / "config" / "default.yaml"
PAGE = ROOT / "docs" / "parameters.md"
MARK = "<!-- `make reference` writes the rest of this page. -->"
LEFT_TO_THE_GRAPH = {"wait_for_stages"}


def parameters():
    """Each parameter's schema, and the nodes that have it."""
    found = {}
    for node, group in SETTINGS.items():
        for name, schema in group.model_json_schema()["properties"].items():
            found.setdefault(name, (schema, []))[1].append(node)
    return found


def config():
    """A parameter file with every default. Shared parameters stand once, for all nodes."""
    sections = {"/**": []} | {f"/**/{node}": [] for node in SETTINGS}
    for name, (schema, nodes) in parameters().items():
        if name not in LEFT_TO_THE_GRAPH:
            sections["/**" if len(nodes) > 1 else f"/**/{nodes[0]}"].append(
                f"    # {schema['description']}\n    {name}: {json.dumps(schema['default'])}\n"
            )
    return (
        "# Every parameter at its default. Copy this file, and keep what you change.\n"
        + "".join(
            f"\n{key}:\n  ros__parameters:\n{''.join(lines)}"
            for key, lines in sections.items()
            if lines
        )
    )


def page():
    """The reference page: its written opening, then a table for each node."""
    text = PAGE.read_text().partition(MARK)[0] + MARK + "\n"
    for node, group in SETTINGS.items():
        text += (
            f"\n## {node}\n\n| Name | Default | Values | Live | Meaning |\n|---|---|---|---|---|\n"
        )
        for name, schema in group.model_json_schema()["properties"].items():
            cells = (
                f"`{name}`",
                f"`{json.dumps(schema['default'])}`",
                values(schema),
                "yes" if schema["live"] else "",
                schema["description"],
            )
            text += f"| {' | '.join(cells)} |\n"
    return text


def values(schema):
    """What a parameter may be."""
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "minimum" in schema:
        return f"{schema['minimum']} to {schema['maximum']}"
    return schema["type"]


if __name__ == "__main__":
    CONFIG.write_text(config())
    PAGE.write_text(page())
