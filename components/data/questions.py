"""How the reader asks about an ambiguous file: buttons on the page, parameters in a command."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from components.core.errors import InputError, quote_user_text

MAX_CHOICES = 12


@dataclass(frozen=True)
class Answer:
    label: str
    settings: Mapping[str, str]
    """The link parameters that select this answer."""

    def format_query(self) -> str:
        return "&".join(
            name + "=" + re.sub(r"[%&+#\x00-\x1f]", lambda match: quote(match[0]), value)
            for name, value in self.settings.items()
        ).replace(" ", "+")


@dataclass(frozen=True)
class Question:
    message: str
    """Without a final full stop."""
    answers: Sequence[Answer] = ()

    def format_sentence(self) -> str:
        return self.message if self.message.endswith("?") else f"{self.message}."

    def format_for_command(self) -> str:
        choices = " or ".join(
            f"{answer.format_query()} ({answer.label})"
            if answer.label not in answer.settings.values()
            else answer.format_query()
            for answer in self.answers
        )
        return f"{self.format_sentence()} Add to the view: {choices}" if choices else self.message


class AmbiguousInputError(InputError):
    """The file has several plausible readings. Each answer names the options that select one."""

    def __init__(self, message: str, answers: Iterable[Answer], name: str | None = None) -> None:
        self.question = Question(
            f"{name}: {message}" if name else message, list(answers)[:MAX_CHOICES]
        )
        super().__init__(self.question.format_for_command())
        self.name = name


def get_question(error: InputError) -> Question:
    """Any input error as a question, which may have no answers."""
    return error.question if isinstance(error, AmbiguousInputError) else Question(str(error))


def format_names(names: Sequence[str], max_count: int = MAX_CHOICES) -> str:
    listed = [quote_user_text(name) for name in names[:max_count]]
    return ", ".join([*listed, "…"] if len(names) > max_count else listed)
