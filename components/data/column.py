"""One column of a table, and what type of values it holds."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from components.data.cells import CELL_SEPARATOR
from components.data.number_parsing import SPREADSHEET_ERROR, ParsedNumber, parse_number

_SAMPLE_SIZE = 200
_DATE_CELL = re.compile(r"\d{1,4}([-/.])\w{1,9}\1\d{1,4}\b.*|\d{4}-\d\d|\d{1,2}:\d\d\b.*")
_DATE_WORDS = {"date", "datum", "fecha", "datetime", "timestamp"}
_NUMBER_WITH_AFFIX = re.compile(
    r"(?:[^\w\s]{1,3} ?|[A-Z]{3} )?[-+]?\d+(?:[.,]\d+)*(?: ?[^\d\s-][^\s-]{0,9})?(?: \w{1,3})?"
    r"|\W?\d{4,} ?(?:-|–|to) ?\W?\d{4,}"
)
_INDEX_HEADER = re.compile(r"#|unnamed: \d+(?:\.\d+)?|\.\.\.\d+|level_\d|_c0|_n|rownames?")
_IDENTIFIER_WORDS = {"id", "idx", "uid"}
_INDEX_WORDS = frozenset({
    "index", "row", "rows", "no", "nr", "num", "number", "n", "obs", "observation", "record",
    "case", "item", "line", "serial", "seq", "s", "sl", "patient", "subject", "participant",
    "respondent", "student", "person", "customer", "sample", "specimen", "house", "home", "run",
})  # fmt: skip


class ColumnType(StrEnum):
    """Each value is the reason that the interpretation gives for an unused column."""

    NUMBER = "no role"
    INDEX = "numbers the rows"
    IDENTIFIER = "an identifier"
    DATE = "dates"
    BOOLEAN = "TRUE/FALSE"
    TEXT = "text"
    MIXED = "numbers mixed with text"
    EMPTY = "empty"


def split_words(header: str) -> list[str]:
    """`sdControl_2` as `["sd", "control", "2"]`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


@dataclass(frozen=True, eq=False, kw_only=True)
class TableColumn:
    name: str
    """Unique in its table."""
    header: str
    """As in the file: it may be empty or repeated."""
    packed_cells: str
    missing_values: frozenset[str]
    is_hidden: bool = False
    is_first: bool = False
    """No named column precedes it."""

    def get_texts(self, max_count: int | None = None) -> list[str]:
        cells = self.packed_cells.split(CELL_SEPARATOR, max_count or -1)[:max_count]
        return list(map(str.strip, cells))

    @cached_property
    def sample(self) -> list[str]:
        """Cells that are not missing, from all along the column."""
        packed, cells = self.packed_cells, []
        if len(packed) > 100 * _SAMPLE_SIZE:  # searching is faster than splitting it whole
            for start in range(0, len(packed), len(packed) // _SAMPLE_SIZE):
                cells += packed[start : start + 1000].split(CELL_SEPARATOR, 2)[1:-1]
        filled = [cell for cell in map(str.strip, cells) if cell not in self.missing_values]
        if len(filled) < _SAMPLE_SIZE // 10:
            filled = [cell for cell in self.get_texts() if cell not in self.missing_values]
        return filled[:: max(len(filled) // _SAMPLE_SIZE, 1)]

    @cached_property
    def sample_numbers(self) -> list[ParsedNumber]:
        return list(filter(None, map(parse_number, self.sample)))

    def find_non_number(self) -> str:
        return next((cell for cell in self.sample if parse_number(cell) is None), "")

    @cached_property
    def level_count(self) -> int:
        """The number of distinct values that are not missing."""
        return len(set(self.get_texts()) - self.missing_values)

    @cached_property
    def filled_count(self) -> int:
        return sum(cell not in self.missing_values for cell in self.get_texts())

    @cached_property
    def has_integers(self) -> bool:
        numbers = self.sample_numbers
        return bool(numbers) and all(number.to_float(".").is_integer() for number in numbers)

    @cached_property
    def is_row_counter(self) -> bool:
        """Whether it counts up by one from 0 or 1."""
        numbers = map(parse_number, self.get_texts(_SAMPLE_SIZE))
        values = [number and number.to_float(".") for number in numbers]
        return values in (list(range(len(values))), list(range(1, len(values) + 1)))

    @cached_property
    def column_type(self) -> ColumnType:
        sample = self.sample
        if not sample:
            return ColumnType.EMPTY
        if all(cell.upper() in ("TRUE", "FALSE") for cell in sample):
            return ColumnType.BOOLEAN
        # Half is enough, so that a mistyped cell is reported and does not hide the column.
        error_count = sum(bool(SPREADSHEET_ERROR.fullmatch(cell)) for cell in sample)
        if 2 * (len(self.sample_numbers) + error_count) >= len(sample):
            return self._classify_numbers()
        if 2 * sum(bool(_DATE_CELL.fullmatch(cell)) for cell in sample) >= len(sample):
            return ColumnType.DATE
        lookalike_count = sum(bool(_NUMBER_WITH_AFFIX.fullmatch(cell[:60])) for cell in sample)
        return ColumnType.MIXED if 4 * lookalike_count >= len(sample) else ColumnType.TEXT

    def _classify_numbers(self) -> ColumnType:
        words = split_words(self.header)
        if _DATE_WORDS.intersection(words) and all(
            number.to_float(".") > 10_000 for number in self.sample_numbers
        ):
            return ColumnType.DATE
        if not self.has_integers:
            return ColumnType.NUMBER
        is_identifier = bool(words) and words[-1] in _IDENTIFIER_WORDS
        is_saved_index = (
            _INDEX_HEADER.fullmatch(self.header.casefold()) if self.header else self.is_first
        )
        if is_identifier or is_saved_index:
            if self.level_count == self.filled_count:
                return ColumnType.INDEX
            return ColumnType.IDENTIFIER if self.header else ColumnType.NUMBER
        is_index_name = _INDEX_WORDS.issuperset(words) and words not in (["n"], ["s"])
        # After sorting or filtering, an index no longer counts up.
        is_plain_index = words in (["index"], ["row"]) and self.level_count == self.filled_count
        if is_index_name and (is_plain_index or self.is_row_counter):
            return ColumnType.INDEX
        return ColumnType.NUMBER
