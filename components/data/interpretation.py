"""How a file was read: each column's role, the model, and everything that is unused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from components.core.errors import quote_user_text
from components.core.formatting import format_count
from components.data.column import TableColumn
from components.data.options import format_row_ranges
from components.data.questions import Question
from components.data.table import HIDDEN_REASON, Table

_PREVIEW_ROW_COUNT = 5
_PREVIEW_CELL_LENGTH = 60


@dataclass(frozen=True)
class TablePreview:
    column_names: Sequence[str]
    rows: Sequence[Sequence[str]]
    sheet_names: Sequence[str]

    @classmethod
    def from_table(cls, table: Table) -> TablePreview:
        columns = [column.get_texts(_PREVIEW_ROW_COUNT) for column in table.columns]
        rows = [[cell[:_PREVIEW_CELL_LENGTH] for cell in row] for row in zip(*columns, strict=True)]
        return cls([column.name for column in table.columns], rows, table.file_format.sheet_names)


@dataclass(frozen=True, kw_only=True)
class Interpretation:
    source: str
    """The file's name, and its sheet."""
    sheet: str | None
    header_row: int
    used_row_count: int
    unused_rows: Mapping[str, Sequence[int]]
    """Row numbers by reason."""
    roles: Mapping[str, Sequence[str]]
    """The names of the columns in use, by the parameter that selects them."""
    unused_columns: Mapping[str, Sequence[str]]
    """Column names by reason."""
    model: str
    """The error model, in one sentence."""
    notes: Sequence[Question]
    confirmation: Question | None
    """A guess that the page asks about before it shows a fit. The first answer confirms it."""
    preview: TablePreview

    def format_row_counts(self) -> str:
        unused_count = sum(map(len, self.unused_rows.values()))
        unused = f", {unused_count:,} unused" if unused_count else ""
        return f"{format_count(self.used_row_count, 'row')} used{unused}"

    def format_unused(self) -> list[str]:
        """One item for each reason, such as `rows 3, 5–7 (units)`."""
        items = []
        for reason, numbers in self.unused_rows.items():
            noun = "row" if len(numbers) == 1 else "rows"
            items.append(f"{noun} {', '.join(format_row_ranges(numbers))} ({reason})")
        for reason, names in self.unused_columns.items():
            noun = "column" if len(names) == 1 else "columns"
            items.append(f"{noun} {', '.join(map(quote_user_text, names))} ({reason})")
        return items

    def format_for_command(self) -> str:
        header = f"header in row {self.header_row}" if self.header_row else "no header"
        roles = [
            f"{role} = {', '.join(map(quote_user_text, names))}"
            for role, names in self.roles.items()
        ]
        return "\n".join(
            [
                f"Read {self.source}: {header}, {self.format_row_counts()}.",
                f"Roles: {'; '.join(roles)}.",
                f"Model: {self.model}",
                *(f"Unused: {item}." for item in self.format_unused()),
                *(f"Note: {note.format_for_command()}" for note in self.notes),
                *(
                    [f"Guessed: {self.confirmation.format_for_command()}"]
                    if self.confirmation
                    else []
                ),
            ]
        )


def build_interpretation(
    table: Table,
    *,
    roles: Mapping[str, Sequence[TableColumn]],
    excluded_rows: Mapping[str, NDArray[np.bool_]],
    model: str,
    notes: Sequence[Question] = (),
    confirmation: Question | None = None,
) -> Interpretation:
    """`excluded_rows` has a mask of the data rows for each reason. A row gets the first."""
    unused_rows = dict(table.unused_rows)
    is_used = np.ones(table.row_numbers.size, dtype=bool)
    for reason, is_excluded in excluded_rows.items():
        if (is_used & is_excluded).any():
            unused_rows[reason] = table.row_numbers[is_used & is_excluded].tolist()
        is_used &= ~is_excluded
    used_columns = {column for columns in roles.values() for column in columns}
    unused_columns: dict[str, list[str]] = {}
    for column in table.columns:
        if column not in used_columns:
            reason = HIDDEN_REASON if column.is_hidden else column.column_type.value
            unused_columns.setdefault(reason, []).append(column.name)
    all_notes = [*table.file_format.notes, *notes]
    if hidden := table.unused_rows.get(HIDDEN_REASON):
        # A range keeps the answer short, however many rows a filter has hidden.
        span = range(hidden[0], hidden[-1] + 1) if len(hidden) > 200 else hidden
        answer = table.options.make_rows_answer("Use the hidden rows", "keep_rows", span)
        all_notes.append(Question("Hidden rows are left out", [answer]))
    sheet = table.file_format.sheet
    return Interpretation(
        source=table.source if sheet is None else f"{table.source}, sheet {quote_user_text(sheet)}",
        sheet=sheet,
        header_row=table.header_row,
        used_row_count=int(is_used.sum()),
        unused_rows=unused_rows,
        roles={role: [column.name for column in columns] for role, columns in roles.items()},
        unused_columns=unused_columns,
        model=model,
        notes=all_notes,
        confirmation=confirmation,
        preview=TablePreview.from_table(table),
    )


def find_missing_rows(
    values: Mapping[TableColumn, NDArray[np.float64]],
) -> dict[str, NDArray[np.bool_]]:
    """The `excluded_rows` for columns whose missing cells are NaN."""
    return {
        f"{quote_user_text(column.name)} is missing": np.isnan(v) for column, v in values.items()
    }
