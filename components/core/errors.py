"""The error for unusable input, and how a user's text appears in its message."""

_MAX_QUOTED_LENGTH = 60


class InputError(ValueError):
    """Input that cannot be used. The message names the parameter, the value and the constraint."""

    def __init__(self, message: str, name: str | None = None) -> None:
        super().__init__(f"{name}: {message}" if name else message)
        self.name = name


def quote_user_text(text: str) -> str:
    """The text in quotes, truncated and on one line."""
    return repr(text if len(text) <= _MAX_QUOTED_LENGTH else text[: _MAX_QUOTED_LENGTH - 1] + "…")
