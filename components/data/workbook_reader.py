"""First stage for .xlsx, .xls and .ods: selects a sheet, and turns its values into text cells."""

import io
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from components.core.errors import InputError, quote_user_text
from components.data.cells import CELL_SEPARATOR, Cells, FileFormat
from components.data.number_parsing import UNCALCULATED_FORMULA, is_number
from components.data.options import ReadOptions
from components.data.questions import AmbiguousInputError, Answer, Question, format_names
from components.data.workbook_layout import SheetLayout, scan_layouts

_SAMPLE_ROW_COUNT = 100
_THOUSANDS_LOOKALIKE = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read_workbook_cells(content: bytes, options: ReadOptions) -> Cells:
    try:
        layouts = scan_layouts(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet_names = [
            sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet
        ]
        sheet_name = _select_sheet(book, sheet_names, options.sheet)
        layout = layouts[sheet_name]
        has_library_merges = not _is_ods(content)
        sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=has_library_merges)
        if has_library_merges:
            layout.merged_ranges = sheet.merged_cell_ranges
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except InputError:
        raise
    except Exception:  # three parsers raise many unrelated types for a damaged file
        raise InputError(
            "the file is not a readable .xlsx, .xls or .ods workbook; it may be damaged, or "
            "protected by a password"
        ) from None
    filled_count = _apply_layout(values, layout)
    notes = [Question("A merged cell counts in each of its rows")] if filled_count else []
    return Cells(
        rows=(CELL_SEPARATOR.join(map(_format_cell, row)) for row in values),
        file_format=FileFormat(sheet=sheet_name, sheet_names=sheet_names, notes=notes),
        hidden_row_numbers=layout.hidden_row_numbers,
        hidden_column_indices=layout.hidden_column_indices,
    )


def _is_ods(content: bytes) -> bool:
    return b"opendocument.spreadsheet" in content[:200]


def _select_sheet(book: CalamineWorkbook, names: Sequence[str], requested: str | None) -> str:
    """The requested sheet, or else the only visible one that has rows of numbers."""
    if requested:
        for name in names:
            if name.strip().casefold() == requested.casefold():
                return name
        if requested.isdecimal() and 1 <= int(requested[:6]) <= len(names):
            return names[int(requested) - 1]
        message, candidates = f"there is no sheet {quote_user_text(requested)}", names
    else:
        visible = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.name in names and sheet.visible == SheetVisibleEnum.Visible
        ]
        candidates = [name for name in visible if len(visible) == 1 or _has_number_rows(book, name)]
        if len(candidates) <= 1:
            return (candidates or visible or names)[0]
        message = f"the sheets {format_names(candidates)} hold numbers. Which is the table?"
    raise AmbiguousInputError(message, (Answer(name, {"sheet": name}) for name in candidates))


def _has_number_rows(book: CalamineWorkbook, sheet_name: str) -> bool:
    """Two are needed, which tells a table from a cover sheet with a year on it."""
    sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=False)
    rows = sheet.to_python(nrows=_SAMPLE_ROW_COUNT)
    number_rows = (row for row in rows if any(is_number(str(cell)) for cell in row))
    return len(list(islice(number_rows, 2))) == 2


def _apply_layout(values: list[list[Any]], layout: SheetLayout) -> int:
    """Writes into `values` what the user sees. Returns how many cells merged ranges filled."""
    for row, column in layout.percent_cells:
        if row < len(values) and column < len(values[row]):
            value = values[row][column]
            if type(value) in (int, float):
                values[row][column] = _format_number(f"{Decimal(repr(value)).scaleb(2):f}") + "%"
    markers = dict.fromkeys(layout.uncalculated_cells, UNCALCULATED_FORMULA) | layout.error_cells
    for (row, column), marker in markers.items():
        values.extend([] for _ in range(row + 1 - len(values)))
        values[row].extend([""] * (column + 1 - len(values[row])))
        values[row][column] = marker
    filled_count = 0
    # A row that merged cells cover completely is no row of its own.
    filled_rows = (
        [cells if any(cell != "" for cell in cells) else [] for cells in values]
        if layout.merged_ranges
        else []
    )
    for (first_row, column), (last_row, _) in layout.merged_ranges:
        for cells in filled_rows[first_row + 1 : last_row + 1]:
            if column < len(cells) and column < len(values[first_row]):
                if cells[column] != "":  # ranges that overlap
                    break
                cells[column] = values[first_row][column]
                filled_count += 1
    return filled_count


def _format_number(literal: str) -> str:
    """A fourth decimal keeps the number 1.234 from being read as the text for 1234."""
    return literal + "0" if _THOUSANDS_LOOKALIKE.fullmatch(literal) else literal.removesuffix(".0")


def _format_cell(value: Any) -> str:
    if isinstance(value, float):
        return _format_number(repr(value))
    if isinstance(value, bool):
        return str(value).upper()
    return str(getattr(value, "value", value)).replace(CELL_SEPARATOR, "")
