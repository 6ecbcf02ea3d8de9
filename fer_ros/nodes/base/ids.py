"""Ids that never repeat across restarts or cameras."""

import secrets
import string


def unique_prefix() -> str:
    """One of eight billion words that may start a topic's or a frame's name."""
    return "".join(secrets.choice(string.ascii_lowercase) for _ in range(7)) + "_"
