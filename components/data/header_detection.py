"""Finds the header among a file's first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from components.core.errors import InputError
from components.data.number_parsing import MISSING_VALUES, PHYSICAL_UNIT, is_number
from components.data.questions import AmbiguousInputError, Answer

_UNIT_CELL = re.compile(
    rf"\(.*\)|\[.*\]|:?-+:?|units?:?|[%$€£]|k?(?:EUR|USD|GBP|CHF)|{PHYSICAL_UNIT}", re.IGNORECASE
)
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class SampleRow:
    number: int
    raw_cells: Sequence[str]

    @cached_property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.raw_cells]

    @cached_property
    def number_indices(self) -> set[int]:
        return {index for index, cell in enumerate(self.cells) if is_number(cell)}

    @property
    def has_padding(self) -> bool:
        """Whether a delimiter is followed by a space, or by thousands and a word, as in prose."""
        return any(re.match(r" +\S|\d{3} \w", cell) for cell in self.raw_cells[1:])

    def get_words(self, column_indices: set[int]) -> list[str]:
        """Its cells in these columns that are neither numbers nor missing."""
        return [
            cell
            for index, cell in enumerate(self.cells)
            if index in column_indices - self.number_indices and cell not in MISSING_VALUES
        ]


def find_number_columns(rows: Sequence[SampleRow]) -> set[int]:
    """Judged by the lower half of the rows, which titles do not reach."""
    lower_rows = [row for row in rows if row.number_indices]
    lower_rows = lower_rows[len(lower_rows) // 2 :]
    counts = {
        index: sum(index in row.number_indices for row in lower_rows)
        for index in set().union(*(row.number_indices for row in lower_rows))
    }
    return {index for index, count in counts.items() if 2 * count >= max(counts.values())}


def is_units_row(row: SampleRow, number_columns: set[int]) -> bool:
    units = [cell for index, cell in enumerate(row.cells) if cell and index in number_columns]
    return (
        any(cell not in MISSING_VALUES for cell in units)
        and not row.number_indices
        and all(_UNIT_CELL.fullmatch(cell) for cell in row.cells if cell)
    )


def find_header(rows: Sequence[SampleRow], number_columns: set[int]) -> SampleRow:
    """The fullest row of names above the first row of data."""
    if not number_columns:
        cause = "only a header, with no rows under it" if len(rows) == 1 else "no column of numbers"
        raise InputError(f"the file has {cause}")
    table_rows = _drop_prose(rows)
    first_data_index = next(
        (
            index
            for index, row in enumerate(table_rows)
            if 2 * len(row.number_indices & number_columns) > len(number_columns)
            and not row.get_words(number_columns)
            and not _is_year_header(row, table_rows[index + 1 :])
        ),
        len(table_rows) - 1,
    )
    candidates = [
        index
        for index in range(first_data_index)
        if _could_be_header(table_rows[index], table_rows[index + 1 :], number_columns)
    ]

    def rank_candidate(index: int) -> tuple[int, bool]:
        row = table_rows[index]
        # An index column's name is often empty.
        name_count = len({*row.cells[1 : max(number_columns) + 1]} - {""})
        is_contiguous = table_rows[first_data_index].number - row.number == first_data_index - index
        return name_count, is_contiguous

    if candidates:
        return table_rows[max(candidates, key=rank_candidate)]
    first_number_row = next(row for row in rows if row.number_indices)
    later_names = [row for row in rows if len(row.get_words(number_columns)) == len(number_columns)]
    raise AmbiguousInputError(
        f"the header is missing: row {first_number_row.number} holds numbers. "
        "Which row names the columns?",
        [
            *(
                Answer(f"Row {row.number}", {"header_row": str(row.number)})
                for row in [*later_names[:2], first_number_row]
            ),
            Answer("There is no header", {"header_row": "0"}),
        ],
    )


def _drop_prose(rows: Sequence[SampleRow]) -> Sequence[SampleRow]:
    """Without leading lines such as `Waits, spring 2024` above `clinic,wait`."""
    for index, row in enumerate(rows):
        if len(row.cells) > 1 and not row.has_padding:
            is_names = not row.number_indices and not MISSING_VALUES & {*row.cells[1:]} - {""}
            is_rule = not any(cell.strip(":-") for cell in row.cells[1:])
            return rows[index:] if is_names and not is_rule else rows
    return rows


def _is_year_header(row: SampleRow, later_rows: Sequence[SampleRow]) -> bool:
    """Whether its numbers are ordered years, above columns that hold none."""
    years = [row.cells[index] for index in sorted(row.number_indices)]
    later_numbers = (
        later.cells[index]
        for later in later_rows
        for index in row.number_indices & later.number_indices
    )
    return (
        bool(years and later_rows)
        and all(map(_YEAR.fullmatch, years))
        and {earlier < later for earlier, later in pairwise(years) if earlier != later}
        in ({True}, {False})
        and not any(map(_YEAR.fullmatch, later_numbers))
    )


def _could_be_header(
    row: SampleRow, later_rows: Sequence[SampleRow], number_columns: set[int]
) -> bool:
    """False for a data row with a gap or a mistyped cell."""
    words = row.get_words(number_columns)
    numbers = [row.cells[index] for index in row.number_indices & number_columns]
    if 2 * (len(words) + len(numbers)) < len(number_columns):
        return False
    if len(words) > 1 or _is_year_header(row, later_rows):
        return True
    is_label_repeated = any(
        row.cells[0] == later.cells[0] != "" and row.cells != later.cells for later in later_rows
    )
    return (
        len(words) == 1
        and all(map(_YEAR.fullmatch, numbers))
        and not is_label_repeated
        and not re.match(r"[-+]?\d", words[0])
    )
