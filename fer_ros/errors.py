"""The error that is meant for users."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the cure."""
