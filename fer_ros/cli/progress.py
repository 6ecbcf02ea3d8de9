"""The progress bar of the commands that work through files."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Item = TypeVar("Item")


def progress(items: Iterable[Item], total: int | None, unit: str) -> Iterator[Item]:
    """Pass the items on, and count them on standard error."""
    _, *columns = Progress.get_default_columns()
    with Progress(*columns, MofNCompleteColumn(), unit, console=Console(stderr=True)) as bar:
        task, done = bar.add_task(unit, total=total), 0
        for done, item in enumerate(items, 1):
            yield item
            bar.update(task, completed=done)
        bar.update(task, total=done)  # A video's header only estimates its length.
