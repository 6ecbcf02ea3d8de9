"""A table of text, for the terminal and the report alike."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """The first column names each row. The `caption` says how the figures were reached."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
