"""The result of the second stage: named columns of text, and the rows that they leave out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from components.core.errors import InputError, quote_user_text
from components.data.cells import CELL_SEPARATOR, FileFormat
from components.data.column import ColumnType, TableColumn, split_words
from components.data.number_parsing import MISSING_VALUES
from components.data.options import NO_COLUMN, ReadOptions
from components.data.questions import AmbiguousInputError, Answer, format_names

HIDDEN_REASON = "hidden in the workbook"


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    source: str
    columns: Sequence[TableColumn]
    row_numbers: NDArray[np.intp]
    """Each data row's number in the file."""
    header_row: int
    """0 if there is no header."""
    unused_rows: Mapping[str, Sequence[int]]
    """Row numbers by reason. With `row_numbers` and `header_row`, they cover every filled row."""
    annotations: Sequence[str] = ()
    """The text of the titles and notes."""
    file_format: FileFormat
    options: ReadOptions

    @classmethod
    def from_columns(cls, source: str, values: Mapping[str, Sequence[object]]) -> Table:
        """A built-in example."""
        columns = [
            TableColumn(
                name=name,
                header=name,
                packed_cells=CELL_SEPARATOR.join(map(str, cells)),
                missing_values=MISSING_VALUES,
            )
            for name, cells in values.items()
        ]
        return cls(
            source=source,
            columns=columns,
            row_numbers=np.arange(len(next(iter(values.values())))) + 2,
            header_row=1,
            unused_rows={},
            file_format=FileFormat(delimiter="comma"),
            options=ReadOptions(decimal="point"),
        )

    def select_columns(self, *column_types: ColumnType) -> list[TableColumn]:
        """The visible columns of these types."""
        return [
            column
            for column in self.columns
            if not column.is_hidden and column.column_type in column_types
        ]

    def find_column(self, role: str, name: str) -> TableColumn | None:
        """The column of this name, in any letter case and spacing, or None for NO_COLUMN."""
        matches = [column for column in self.columns if column.name == name] or [
            column
            for column in self.columns
            if _normalise_name(column.name) == _normalise_name(name)
        ]
        if len(matches) > 1:
            message = f"{role}: several columns are named like {quote_user_text(name)}"
            raise AmbiguousInputError(message, make_column_answers(role, matches))
        if not matches and name.lower() != NO_COLUMN:
            raise InputError(
                f"there is no column {quote_user_text(name)}; {self.column_listing}", role
            )
        return matches[0] if matches else None

    @property
    def column_listing(self) -> str:
        return f"the columns are {format_names([column.name for column in self.columns])}"

    def describe_cell(self, index: int, column: TableColumn) -> str:
        """Such as `row 3, column 'se': '1o'`, for the data row at `index`."""
        cell = quote_user_text(column.get_texts(index + 1)[index])
        return f"row {self.row_numbers[index]}, column {quote_user_text(column.name)}: {cell}"

    def check_cells(self, column: TableColumn, is_invalid: NDArray[np.bool_], cause: str) -> None:
        """Raises for the first invalid cell, and offers to leave all their rows out."""
        if is_invalid.any():
            message = f"{self.describe_cell(int(is_invalid.argmax()), column)} {cause}"
            raise AmbiguousInputError(message, self.make_skip_answers(is_invalid))

    def make_skip_answers(self, is_skipped: NDArray[np.bool_]) -> list[Answer]:
        """An answer that leaves these rows out, unless they are most of the table or very many."""
        numbers = self.row_numbers[is_skipped].tolist()
        if len(numbers) > min(200, max(is_skipped.size / 2, 1)):
            return []
        label = (
            f"Leave row {numbers[0]} out" if len(numbers) == 1 else f"Leave {len(numbers)} rows out"
        )
        return [self.options.make_rows_answer(label, "skip_rows", numbers)]


def make_column_answers(role: str, columns: Iterable[TableColumn]) -> list[Answer]:
    return [Answer(column.name, {role: column.name}) for column in columns]


def _normalise_name(name: str) -> str:
    return "".join(split_words(name)) or name
