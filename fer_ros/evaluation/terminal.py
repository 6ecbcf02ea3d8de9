"""Tables in the terminal."""

from collections.abc import Mapping
from typing import Any

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from fer_ros.evaluation.table import Table
from fer_ros.evaluation.tables import tables


def show_table(table: Table) -> None:
    """Print a table. Its cells are plain text, whatever brackets a user's names hold."""
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(table.header):
        shown.add_column(Text(heading), justify="right" if column else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*map(Text, row))
    Console().print(Text(table.title, "bold"), shown, sep="", end="")


def show_summary(summary: Mapping[str, Any]) -> None:
    """Print an evaluation's tables, and last, where they are seen, its notes and warnings."""
    console = Console()
    counts = ", ".join(f"{key}: {summary[key]:,}" for key in ("recordings", "people", "frames"))
    console.print(Text(f"{summary['data']} ({counts})\n"))
    for table in tables(summary).values():
        show_table(table)
    for note in summary["notes"]:
        console.print(Text(note), soft_wrap=True)
    for warning in summary["warnings"]:
        console.print(Text(f"Warning: {warning}", "bold yellow"), soft_wrap=True)
