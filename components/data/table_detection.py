"""Second stage: finds the table in a file's cells, and accounts for every other row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, islice

import numpy as np

from components.core.errors import InputError
from components.data import limits
from components.data.cells import CELL_SEPARATOR, Cells, FileFormat
from components.data.column import TableColumn
from components.data.header_detection import (
    SampleRow,
    find_header,
    find_number_columns,
    is_units_row,
)
from components.data.number_parsing import MISSING_VALUES, is_number
from components.data.options import ReadOptions
from components.data.questions import AmbiguousInputError
from components.data.table import HIDDEN_REASON, Table

NumberedRow = tuple[int, str]
_BLANK_CHARACTERS = CELL_SEPARATOR + " \t\n\u00a0"
_SAMPLE_ROW_COUNT = 80
_BATCH_ROW_COUNT = 1000


def build_table(cells: Cells, source: str, options: ReadOptions) -> Table:
    unused_rows: dict[str, list[int]] = defaultdict(list)
    rows = _iter_candidate_rows(cells, options, unused_rows)
    header_row = options.header_row
    first_rows: list[NumberedRow] = []
    for number, row in rows:
        if header_row and number < header_row:
            unused_rows["above the header"].append(number)
        else:
            first_rows = [(number, row), *islice(rows, _SAMPLE_ROW_COUNT)]
            break
    if header_row and (not first_rows or first_rows[0][0] != header_row):
        raise InputError(f"row {header_row} is empty or left out", "header_row")
    if not first_rows:
        raise InputError("the file is empty" if not unused_rows else "every row is left out")

    sample = [SampleRow(number, _split_row(row)) for number, row in first_rows]
    number_columns = find_number_columns(sample)
    if header_row == 0:
        header = SampleRow(0, [""] * max(len(row.cells) for row in sample))
    else:
        header = sample[0] if header_row else find_header(sample, number_columns)
    if max(map(len, header.cells)) > limits.MAX_NAME_LENGTH:
        raise InputError(f"a name in the header is longer than {limits.MAX_NAME_LENGTH} characters")
    annotations = [" ".join(row.cells) for row in sample if row.number < header.number]
    unused_rows["above the header"] += [row.number for row in sample if row.number < header.number]
    sample = [row for row in sample if row.number > header.number]
    if (
        sample
        and sample[0].number not in options.keep_rows
        and is_units_row(sample[0], number_columns)
    ):
        unused_rows["units"].append(sample.pop(0).number)

    names = header.cells
    if _has_row_names(names, sample, cells.file_format):
        names = ["", *names]
    elif names[0] == "#" and all(len(row.cells) == len(names) - 1 for row in sample):
        names = names[1:]  # numpy.savetxt writes the header as a comment
    body = _iter_body_rows(
        chain(first_rows[len(first_rows) - len(sample) :], rows),
        CELL_SEPARATOR.join(header.raw_cells),
        len(names),
        cells.file_format,
        options,
        unused_rows,
        annotations,
    )
    row_numbers, packed_columns = _transpose(body, len(names))
    if not row_numbers:
        raise InputError(f"there are no rows of numbers under the header in row {header.number}")
    if header.number == 0:
        names = [
            f"column {index + 1}" if packed.strip(_BLANK_CHARACTERS) else ""
            for index, packed in enumerate(packed_columns)
        ]
    columns = _build_columns(names, packed_columns, cells, options)
    return Table(
        source=source,
        columns=columns,
        row_numbers=np.array(row_numbers),
        header_row=header.number,
        annotations=annotations,
        unused_rows={reason: numbers for reason, numbers in unused_rows.items() if numbers},
        file_format=cells.file_format,
        options=options,
    )


def _iter_candidate_rows(
    cells: Cells, options: ReadOptions, unused_rows: dict[str, list[int]]
) -> Iterator[NumberedRow]:
    """The non-empty rows that neither the user nor the workbook has left out."""
    hidden = cells.hidden_row_numbers - options.keep_rows - {options.header_row}
    for number, row in enumerate(cells.rows, start=1):
        if number > limits.MAX_ROW_NUMBER:
            raise InputError(limits.TOO_MANY_ROWS)
        if not row.strip(_BLANK_CHARACTERS):
            continue
        if number in options.skip_rows:
            unused_rows["left out on request"].append(number)
        elif number in hidden:
            unused_rows[HIDDEN_REASON].append(number)
        else:
            yield number, row


def _split_row(row: str) -> list[str]:
    cells = row.split(CELL_SEPARATOR, limits.MAX_COLUMN_NUMBER)
    if "".join(cells[limits.MAX_COLUMN_NUMBER :]).strip(_BLANK_CHARACTERS):
        raise InputError(limits.TOO_MANY_COLUMNS)
    return cells[: limits.MAX_COLUMN_NUMBER]


def _has_row_names(
    names: Sequence[str], sample: Sequence[SampleRow], file_format: FileFormat
) -> bool:
    """R's write.table starts each row with a unique name, for which the header has no cell."""
    # Between unquoted commas, an extra cell is more likely a decimal comma.
    has_text_names = not any(is_number(row.cells[0]) for row in sample)
    is_counter = [row.cells[0] for row in sample] == [str(i + 1) for i in range(len(sample))]
    is_plausible = file_format.has_quotes or (
        file_format.delimiter != "comma" and (has_text_names or is_counter)
    )
    return (
        is_plausible
        and all(len(row.cells) == len(names) + 1 for row in sample)
        and any(row.cells[-1] for row in sample)
        and len({row.cells[0] for row in sample}) == len(sample)
    )


def _iter_body_rows(
    rows: Iterable[NumberedRow],
    header: str,
    width: int,
    file_format: FileFormat,
    options: ReadOptions,
    unused_rows: dict[str, list[int]],
    annotations: list[str],
) -> Iterator[NumberedRow]:
    """The data rows, each with exactly `width` cells. Records the others in `unused_rows`."""
    for number, row in rows:
        if row == header and number not in options.keep_rows:
            unused_rows["repeats the header"].append(number)
            continue
        cell_count = row.count(CELL_SEPARATOR) + 1
        content = row.strip(_BLANK_CHARACTERS)
        is_note = CELL_SEPARATOR not in content and not _is_value(content)
        if is_note and number not in options.keep_rows:
            unused_rows["text with no numbers"].append(number)
            annotations.append(content)
            continue
        if cell_count != width:
            cells = _split_row(row)
            is_too_long = any(cell.strip() for cell in cells[width:])
            # Between spaces, an empty cell leaves no trace, and the others shift.
            is_too_short = file_format.delimiter == "space" and cell_count < width
            if is_too_long or is_too_short:
                raise _make_width_error(number, cells, rows, width, file_format, options)
            row = CELL_SEPARATOR.join((cells + [""] * width)[:width])
        yield number, row


def _make_width_error(
    number: int,
    cells: Sequence[str],
    later_rows: Iterable[NumberedRow],
    width: int,
    file_format: FileFormat,
    options: ReadOptions,
) -> InputError:
    later_widths = {later: row.count(CELL_SEPARATOR) + 1 for later, row in later_rows}
    if later_widths and len(cells) > width and not any(map(is_number, cells)):
        return options.make_second_table_error(number, max(later_widths))
    numbers = [number, *(later for later, count in later_widths.items() if count == len(cells))]
    label = f"Leave row {number} out" if len(numbers) == 1 else f"Leave {len(numbers)} rows out"
    return AmbiguousInputError(
        f"row {number} has {'more' if len(cells) > width else 'fewer'} cells than the header's "
        f"{width}, with the delimiter {file_format.delimiter}; correct the row, or set delimiter",
        [options.make_rows_answer(label, "skip_rows", numbers)] if len(numbers) <= 3 else [],
    )


def _is_value(cell: str) -> bool:
    """Whether a cell alone in its row is a number, mistyped or missing, rather than a note."""
    return cell in MISSING_VALUES or is_number(cell) or (cell[0].isdigit() and " " not in cell)


def _transpose(rows: Iterable[NumberedRow], width: int) -> tuple[list[int], list[str]]:
    """The row numbers, and each column's cells joined into one string."""
    row_numbers: list[int] = []
    pieces: list[list[str]] = [[] for _ in range(width)]
    for batch in batched(rows, _BATCH_ROW_COUNT, strict=False):
        numbers, texts = zip(*batch, strict=True)
        row_numbers += numbers
        if len(row_numbers) > limits.MAX_ROWS:
            raise InputError(limits.TOO_MANY_ROWS)
        cells = CELL_SEPARATOR.join(texts).split(CELL_SEPARATOR)
        for index, column_pieces in enumerate(pieces):
            column_pieces.append(CELL_SEPARATOR.join(cells[index::width]))
    return row_numbers, [CELL_SEPARATOR.join(pieces.pop(0)) for _ in range(width)]


def _build_columns(
    names: Sequence[str], packed_columns: Sequence[str], cells: Cells, options: ReadOptions
) -> list[TableColumn]:
    """The non-empty columns, each with a unique name."""
    columns: dict[str, TableColumn] = {}
    for index, (raw_name, packed) in enumerate(zip(names, packed_columns, strict=True)):
        header = " ".join(raw_name.split())
        if not header and not packed.strip(_BLANK_CHARACTERS):
            continue
        name = header or f"column {index + 1}"
        while name in columns:
            name += f" (column {index + 1})"
        columns[name] = TableColumn(
            name=name,
            header=header,
            packed_cells=packed,
            is_hidden=index in cells.hidden_column_indices,
            is_first=not any(column.header for column in columns.values()),
            missing_values=MISSING_VALUES.union(options.missing).difference(options.not_missing),
        )
    if len(columns) > limits.MAX_COLUMNS:
        raise InputError(limits.TOO_MANY_COLUMNS)
    return list(columns.values())
