"""The result of the first stage: a file's rows as text, whatever its format."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from components.data.questions import Question

CELL_SEPARATOR = "\0"
"""Joins cells into one string, which takes a tenth of the memory and time of a list."""


@dataclass(frozen=True, kw_only=True)
class FileFormat:
    delimiter: str | None = None
    """A key of `DELIMITERS`, or None for a workbook."""
    has_quotes: bool = False
    sheet: str | None = None
    sheet_names: Sequence[str] = ()
    notes: Sequence[Question] = ()
    """Assumptions that the user should see, with the answers that override them."""


@dataclass(frozen=True, kw_only=True)
class Cells:
    rows: Iterable[str]
    """From row 1, including empty rows, each joined by CELL_SEPARATOR. Iterated once."""
    file_format: FileFormat
    hidden_row_numbers: Set[int] = frozenset()
    hidden_column_indices: Set[int] = frozenset()
