"""Tables in the terminal."""

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from fer_ros.evaluation.table import Table


def show_table(console: Console, table: Table) -> None:
    """Print a table. Its cells are plain text, whatever brackets a user's names hold."""
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(table.header):
        shown.add_column(Text(heading), justify="right" if column else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*map(Text, row))
    console.print(Text(table.title, "bold"), shown, sep="", end="")
