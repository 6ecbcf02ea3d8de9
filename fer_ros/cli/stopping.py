"""Ending a long job between two frames, so that what it has written is whole."""

import signal
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


class Stop:
    """Within its `with` block, the first Ctrl-C or SIGTERM ends `guard`; a second acts as usual."""

    status = 0
    """The exit status that the signal calls for, or 0 if none came."""

    def __enter__(self) -> "Stop":
        self._usual = {s: signal.signal(s, self._ask) for s in (signal.SIGINT, signal.SIGTERM)}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._usual.items():
            signal.signal(number, handler)

    def guard(self, items: Iterable[Item]) -> Iterator[Item]:
        """Pass the items on until asked to stop."""
        for item in items:
            yield item
            if self.status:
                return

    def _ask(self, number: int, _: object) -> None:
        self.status = 128 + number
        self.__exit__()
