"""Reads a column's cells as numbers, and asks where their notation is ambiguous."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from components.core.errors import InputError, quote_user_text
from components.data.cells import CELL_SEPARATOR
from components.data.column import ColumnType, TableColumn
from components.data.limits import MAX_MAGNITUDE
from components.data.number_parsing import (
    SPREADSHEET_ERROR,
    UNCALCULATED_FORMULA,
    ParsedNumber,
    parse_number,
)
from components.data.options import DECIMAL_SEPARATORS
from components.data.questions import AmbiguousInputError, Answer, Question
from components.data.table import Table

PERCENT_ANSWERS = (
    Answer("12% is 12", {"percent": "number"}),
    Answer("12% is 0.12", {"percent": "fraction"}),
)
_MAX_NOTATION_NOTES = 2
_POSSIBLY_AMBIGUOUS = re.compile(r"[.,](?<=\d[.,])\d{3}(?!\d)")


@dataclass(frozen=True)
class NumberColumn:
    values: NDArray[np.float64]
    """NaN where the cell is missing."""
    unit: str = ""
    notes: Sequence[Question] = ()
    """How a percentage or an ambiguous separator was read."""


def parse_column(table: Table, column: TableColumn) -> NumberColumn:
    if column.column_type == ColumnType.EMPTY:
        raise InputError(f"column {quote_user_text(column.name)} has no values")
    if column.column_type == ColumnType.BOOLEAN:
        booleans = {"TRUE": 1.0, "FALSE": 0.0}
        texts = column.get_texts()
        is_invalid = [t.upper() not in booleans and t not in column.missing_values for t in texts]
        table.check_cells(column, np.array(is_invalid), "is neither TRUE nor FALSE")
        return NumberColumn(np.array([booleans.get(text.upper(), np.nan) for text in texts]))
    separator = _resolve_decimal_separator(table, column)
    plain_values = _parse_plain_numbers(column, separator)
    parsed = (
        _parse_formatted_numbers(table, column, separator)
        if plain_values is None
        else NumberColumn(plain_values)
    )
    codes = filter(None, map(parse_number, table.options.missing))
    parsed.values[np.isin(parsed.values, [code.to_float(separator) for code in codes])] = np.nan
    magnitudes = np.nan_to_num(np.abs(parsed.values))
    if magnitudes.max() > MAX_MAGNITUDE or 0 < magnitudes.max() < 1 / MAX_MAGNITUDE:
        is_extreme = magnitudes == magnitudes.max()
        table.check_cells(column, is_extreme, "is beyond the limits, 1e-60 to 1e60 in size")
    return replace(parsed, notes=_describe_notation(table, column, separator))


def collect_notation_notes(columns: Iterable[NumberColumn]) -> list[Question]:
    return [note for column in columns for note in column.notes][:_MAX_NOTATION_NOTES]


def _describe_notation(table: Table, column: TableColumn, separator: str) -> list[Question]:
    """A note with the first sampled cell whose value is not the one that its digits suggest."""
    for text in column.sample:
        number = parse_number(text) if separator == "," or "," in text or "%" in text else None
        if number and (number.unit == "%" or number.is_ambiguous):
            value = number.to_float(separator, table.options.percent != "number")
            name, cell = quote_user_text(column.name), quote_user_text(text)
            return [Question(f"In {name}, {cell} is read as {value:.12g}")]
    return []


def _count_separator_evidence(table: Table, numbers: Iterable[ParsedNumber]) -> Counter[str]:
    """How many numbers prove each separator: `1,5` proves a comma, and `1,500` nothing."""
    evidence = Counter(next(iter(each.literals)) for each in numbers if len(each.literals) == 1)
    if table.file_format.sheet is not None:
        # A workbook's numeric cells are written with a point, whatever its text cells use.
        del evidence["."]
    return evidence


def _resolve_decimal_separator(table: Table, column: TableColumn) -> str:
    """As the column shows it, or else the other columns, or else the file's delimiter."""
    if table.options.decimal:
        return DECIMAL_SEPARATORS[table.options.decimal]
    packed = column.packed_cells
    own_evidence = _count_separator_evidence(table, column.sample_numbers)
    if "," not in packed and own_evidence["."]:
        return "."
    if "." not in packed and own_evidence[","] and not own_evidence["."]:
        return ","
    if not _POSSIBLY_AMBIGUOUS.search(packed):
        return "," if "," in packed else "."
    texts = column.get_texts()
    numbers = {text: number for text in dict.fromkeys(texts) if (number := parse_number(text))}
    ambiguous_texts = [text for text, number in numbers.items() if number.is_ambiguous]
    if not ambiguous_texts:
        return "."
    separators = {character for text in ambiguous_texts for character in text if character in ".,"}
    separator = _infer_separator(table, list(numbers.values()), separators)
    if separator:
        return separator
    text = ambiguous_texts[0]
    raise AmbiguousInputError(
        f"{table.describe_cell(texts.index(text), column)} is ambiguous: its separator could be "
        "for decimals or for thousands",
        (
            Answer(f"{text} is {numbers[text].to_float(character, False):g}", {"decimal": name})
            for name, character in DECIMAL_SEPARATORS.items()
        ),
    )


def _infer_separator(table: Table, numbers: list[ParsedNumber], separators: set[str]) -> str | None:
    """For a column whose ambiguous cells use `separators`. None if the file does not settle it."""
    own_evidence = _count_separator_evidence(table, numbers)
    table_evidence = _count_separator_evidence(
        table,
        (
            number
            for column in table.select_columns(ColumnType.NUMBER)
            for number in column.sample_numbers
        ),
    )
    evidence = own_evidence or table_evidence
    if len(evidence) > 1:
        return None
    default = {"comma": ".", "semicolon": ","}.get(table.file_format.delimiter or "")
    separator = next(iter(evidence), default)
    if separator and separators != {separator}:
        # Dropping a separator multiplies by 1000, which one possibly mistyped cell cannot justify.
        is_proved = (own_evidence | table_evidence)[separator] > 1
        return separator if is_proved else None
    # In `780, 640, 1.250` the only separator is where thousands would need one.
    has_large_integers = any(
        abs(number.to_float(".")) >= 100 for number in numbers if not number.is_ambiguous
    )
    return None if has_large_integers and not own_evidence else separator


def _parse_plain_numbers(column: TableColumn, separator: str) -> NDArray[np.float64] | None:
    """The whole column in one call, or None if a cell needs `parse_number`."""
    if separator == "," and "." in column.packed_cells:
        return None
    for replaces_missing in (False, True):
        packed = column.packed_cells
        if replaces_missing:
            missing = column.missing_values
            packed = CELL_SEPARATOR.join(["nan" if t in missing else t for t in column.get_texts()])
        try:
            line = packed.replace(separator, ".")
            values = np.loadtxt([line], delimiter=CELL_SEPARATOR, comments=None, ndmin=1)
        except ValueError:
            continue
        return None if np.isinf(values).any() else values
    return None


def _parse_formatted_numbers(table: Table, column: TableColumn, separator: str) -> NumberColumn:
    texts = column.get_texts()
    numbers = {
        text: parse_number(text)
        for text in dict.fromkeys(texts)
        if text not in column.missing_values
    }
    valid_numbers = {text: number for text, number in numbers.items() if number}
    if len(valid_numbers) < len(numbers):
        raise _make_invalid_cell_error(table, column, texts, numbers.keys() - valid_numbers.keys())
    unit = _find_common_unit(table, column, texts, valid_numbers)
    scales_percent = table.options.percent != "number"
    values = {
        text: each.to_float(separator, scales_percent) for text, each in valid_numbers.items()
    }
    return NumberColumn(np.array([values.get(text, np.nan) for text in texts]), unit)


def _make_invalid_cell_error(
    table: Table, column: TableColumn, texts: list[str], invalid_texts: set[str]
) -> InputError:
    is_invalid = np.array([text in invalid_texts for text in texts])
    index = int(is_invalid.argmax())
    text, row_number = texts[index], int(table.row_numbers[index])
    if text == UNCALCULATED_FORMULA:
        return InputError(
            f"row {row_number}, column {quote_user_text(column.name)} holds a formula with "
            "no saved value; open the workbook in a spreadsheet, and save it again"
        )
    answers = table.make_skip_answers(is_invalid)
    if len(invalid_texts) == 1 and texts.count(text) > 1:
        label = f"{quote_user_text(text)} means missing"
        answers.append(table.options.make_values_answer(label, "missing", [text]))
    cells = [other.get_texts(index + 1)[index] for other in table.columns]
    if not any(map(parse_number, cells)):
        if (
            index > 1 and sum(cell not in column.missing_values for cell in cells) > 2
        ):  # leaving one row out would join two tables
            return table.options.make_second_table_error(row_number, int(table.row_numbers[-1]))
        answers.insert(
            0, Answer(f"Row {row_number} is the header", {"header_row": str(row_number)})
        )
    cause = "is a spreadsheet error" if SPREADSHEET_ERROR.fullmatch(text) else "is not a number"
    return AmbiguousInputError(f"{table.describe_cell(index, column)} {cause}", answers)


def _find_common_unit(
    table: Table, column: TableColumn, texts: list[str], numbers: dict[str, ParsedNumber]
) -> str:
    """Raises if the cells have different units."""
    examples = {
        number.unit: text
        for text, number in reversed(numbers.items())
        if number.unit or number.to_float(".") != 0
    }
    if any(number.has_optional_unit for number in numbers.values()) or table.options.percent:
        examples.pop("", None)
    if len(examples) > 1:
        first, second = sorted(texts.index(text) for text in examples.values())[:2]
        raise AmbiguousInputError(
            f"{table.describe_cell(second, column)} has another unit than "
            f"{quote_user_text(texts[first])} in row {table.row_numbers[first]}; "
            "write the column in one unit",
            PERCENT_ANSWERS if examples.keys() == {"", "%"} else (),
        )
    return next(iter(examples), "")
