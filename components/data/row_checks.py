"""Finds rows that may not be data: totals and averages, and codes for a missing value."""

import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from components.core.errors import quote_user_text
from components.data.column import ColumnType, TableColumn
from components.data.options import format_row_ranges
from components.data.questions import AmbiguousInputError
from components.data.table import Table

ColumnValues = Mapping[TableColumn, NDArray[np.float64]]
_TOTAL_WORD = (
    r"(?:(?:sub-?)?total(?:s|es?|en)?|overall|gesamt\w*|insgesamt|summe|somme|suma|razem|totaal"
    r"|totalt|ensemble|итого|всего|[合小総总][計计])"
)
_TOTAL_LABEL = re.compile(
    rf"(?:(?:.+ )?{_TOTAL_WORD}|{_TOTAL_WORD} \S+|sum(?: of .+)?|pooled(?: \w+)?|combined|all|σ"
    r"|summary|(?:fe|re|ee) model|(?:fixed|common|random).effects?(?: model)?)(?: ?\(.*\))?"
)
_OUTER_TOTAL_LABEL = re.compile(
    rf"(?:{_TOTAL_WORD}|all|whole|combined|pooled|summary|national|mean|average|weighted)\b.*"
    r"|.* pooled\b.*|meta-?analy.*|theta|ivw|fixed|random|st(?:d|andard)?\.? ?dev.*"
)
"""Counts only in the first or last row, since `All Saints` may be a name elsewhere."""
_AVERAGE_LABEL = re.compile(
    r"(?:\w+ )?(?:mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio)(?: \(.*\))?"
)
_STATISTIC_LABEL = re.compile(
    r"min(?:imum)?|max(?:imum)?|sd|se|st\.? ?dev\.?|std(?:\.? dev\w*\.?)?|variance|count|n|range"
)
_MAX_LABEL_LENGTH = 60
_MIN_SUMMARISED_ROWS = 3
_MAX_UNLABELLED_CANDIDATES = 500
_MISSING_CODES = np.array(
    [sign * int(digit * length) for digit in "98" for length in range(3, 9) for sign in (-1, 1)]
    + [-1, -9, -99, 99, -88, -77, -777, -998, -997, -99.9, -99.99, -999.9, -999.99, 999.9, -9999.9]
)


def check_summary_rows(
    table: Table, values: ColumnValues, count_column: TableColumn | None = None
) -> None:
    """Asks about rows whose label, or whose arithmetic in `values`, makes them a summary.

    `count_column` holds the number of observations behind each row, if the table has one.
    """
    descriptions = (
        _find_detached_rows(table)
        | (_find_leading_subtotals(values, count_column) if count_column else {})
        | _find_unlabelled_summaries(table, values)
        | _find_labelled_summaries(table, values)
    )
    indices = [
        i for i in sorted(descriptions) if table.row_numbers[i] not in table.options.keep_rows
    ]
    if not indices:
        return
    numbers = table.row_numbers[indices].tolist()
    message = f"row {numbers[0]} {descriptions[indices[0]]}, so it may be a summary and not data"
    if len(numbers) > 1:
        message += f". The same holds for row {', '.join(format_row_ranges(numbers[1:])[:12])}"
    pronoun, verb = ("it", "It is") if len(numbers) == 1 else ("them", "They are")
    raise AmbiguousInputError(
        message,
        [
            table.options.make_rows_answer(f"Leave {pronoun} out", "skip_rows", numbers),
            table.options.make_rows_answer(f"{verb} data", "keep_rows", numbers),
        ],
    )


def _find_detached_rows(table: Table) -> dict[int, str]:
    """The last one or two rows, if the table's only empty row sets them apart."""
    numbers = table.row_numbers
    unused = np.sort([number for rows in table.unused_rows.values() for number in rows])
    empty_counts = np.diff(numbers - np.searchsorted(unused, numbers)) - 1
    starts = np.flatnonzero(empty_counts) + 1
    if starts.size != 1 or starts[0] < max(numbers.size - 2, 6):
        return {}
    return dict.fromkeys(range(starts[0], numbers.size), "stands apart, below an empty row")


def _find_leading_subtotals(values: ColumnValues, count_column: TableColumn) -> dict[int, str]:
    """A pivot table puts each subtotal above its rows, with the sum of their counts."""
    counts = np.nan_to_num(values[count_column])
    totals = np.cumsum(counts)
    ends = np.minimum(np.searchsorted(totals, totals + counts), counts.size - 1)
    is_candidate = (totals[ends] == totals + counts) & (ends > np.arange(counts.size) + 1)
    summaries, start = {}, 0
    # Equal counts can be a coincidence, so the blocks must tile the table from its first row.
    while start < counts.size and is_candidate[start]:
        summaries[start] = (
            f"holds the sum of {quote_user_text(count_column.name)} over the rows below it"
        )
        start = int(ends[start]) + 1
    return summaries if len(summaries) > 1 and start >= counts.size - 1 else {}


def _get_label_columns(table: Table, values: ColumnValues) -> list[TableColumn]:
    """The columns that can name a row. The first may also be numbers with no role."""
    return [
        column
        for column in table.columns
        if column not in values
        and column.column_type != ColumnType.EMPTY
        and (column.column_type != ColumnType.NUMBER or column is table.columns[0])
    ]


def _find_labelled_summaries(table: Table, values: ColumnValues) -> dict[int, str]:
    summaries: dict[int, str] = {}
    for column in _get_label_columns(table, values):
        texts = column.get_texts()
        labels = {
            text: text.casefold().strip(" :.*_-").replace("(all)", "all")
            for text in set(texts)
            if len(text) <= _MAX_LABEL_LENGTH and not text.isdigit()
        }
        totals, averages = (
            {text for text, label in labels.items() if matches(label)}
            for matches in (_TOTAL_LABEL.fullmatch, _AVERAGE_LABEL.fullmatch)
        )
        totals |= {
            text
            for text in (texts[0], texts[-1])
            if _OUTER_TOTAL_LABEL.fullmatch(labels.get(text, "")) and texts.count(text) == 1
        } - averages
        if not totals and not averages:
            continue
        indices = [index for index, text in enumerate(texts) if text in totals]
        # A label that recurs is a category, as Average is among Good and Poor, unless it sums up.
        average_indices = [index for index, text in enumerate(texts) if text in averages]
        if len(average_indices) == len(averages) or _are_block_summaries(average_indices, values):
            indices += average_indices
        if 2 * len(indices) > len(texts):
            continue
        for index in sorted(indices):
            summaries[index] = f"is labelled {quote_user_text(texts[index])}"
            for neighbour in range(index + 1, len(texts)):
                if not _STATISTIC_LABEL.fullmatch(labels.get(texts[neighbour], "")):
                    break
                summaries[neighbour] = f"is labelled {quote_user_text(texts[neighbour])}"
    return summaries


def _are_block_summaries(indices: list[int], values: ColumnValues) -> bool:
    """Whether most of these rows summarise the rows since the previous one."""
    matches = [
        any(_classify_row(column[start + 1 : end], column[end], 0.1) for column in values.values())
        for start, end in pairwise([-1, *indices[:_MAX_UNLABELLED_CANDIDATES]])
    ]
    return 2 * sum(matches) > len(matches)


def _find_unlabelled_summaries(table: Table, values: ColumnValues) -> dict[int, str]:
    row_count = table.row_numbers.size
    summaries: dict[int, str] = {}
    label_columns = _get_label_columns(table, values)
    if label_columns and label_columns[0] is table.columns[0]:
        labels = label_columns[0].get_texts()
        blank_indices = [index for index, label in enumerate(labels) if not label]
        if 2 * len(blank_indices) < row_count:
            for start, end in pairwise([-1, *blank_indices[:_MAX_UNLABELLED_CANDIDATES]]):
                for column in values.values():
                    if _classify_row(column[start + 1 : end], column[end], 0) == "sum":
                        summaries[end] = "has no label and holds the sum of the rows above it"
            is_only_unnamed_row = len(set(labels)) == row_count > _MIN_SUMMARISED_ROWS
            is_last_mean = all(
                _classify_row(column[:-1], column[-1], 0.1) for column in values.values()
            )
            if not labels[-1] and (is_only_unnamed_row or is_last_mean):
                summaries.setdefault(row_count - 1, "is the last and has no label")
    for index, others in ((row_count - 1, slice(-1)), (0, slice(1, None))):
        columns = [column for column in values.values() if not np.isnan(column[index])]
        if row_count <= _MIN_SUMMARISED_ROWS or len(columns) < 2:  # one match is no evidence
            continue
        statistics = [_classify_row(column[others], column[index], 0.005) for column in columns]
        if statistics.count("sum") > 1 or (
            any(statistics)
            and all(
                statistic or _is_rounded_statistic(column[others], column[index])
                for statistic, column in zip(statistics, columns, strict=True)
            )
            and (all(statistics) or (len(columns) > 2 and row_count > 6))
        ):
            statistic = "sum" if "sum" in statistics else "mean"
            summaries.setdefault(index, f"holds the {statistic} of the other rows")
        elif (
            len(columns) > 2
            and row_count > 6
            and all(
                np.count_nonzero(~np.isnan(column)) > 6
                and column[index] == np.nanmedian(column[others])
                and np.nanstd(column) > 0
                for column in columns
            )
        ):
            summaries.setdefault(index, "holds the median of the other rows")
    return summaries


def _is_rounded_statistic(others: NDArray[np.float64], value: float) -> bool:
    """Whether `value` is the maximum of `others`, or their mean rounded to its own decimals."""
    others = others[~np.isnan(others)]
    decimals = len(f"{value:.6f}".rstrip("0").partition(".")[2])
    return others.size > 1 and value in (others.max(), round(float(others.mean()), decimals))


def _classify_row(others: NDArray[np.float64], value: float, mean_tolerance: float) -> str:
    """`sum` or `mean` if `value` is that of `others`, else empty.

    `mean_tolerance` allows for rounding, as a fraction of their standard deviation.
    """
    others = others[~np.isnan(others)]
    if np.count_nonzero(others) < 2:
        return ""
    total, deviation = others.sum(), others.std()
    # A sum of many 0/1 flags or of centred values does not stand out from the values themselves.
    if abs(value - total) <= 1e-3 * abs(total) and abs(value) > 1.2 * np.abs(others).max():
        return "sum"
    return "mean" if abs(value - others.mean()) < mean_tolerance * deviation else ""


def check_missing_codes(table: Table, values: ColumnValues) -> None:
    """Asks about a value such as −999 that lies far outside the rest of its column."""
    options = table.options
    codes = np.array([code for code in _MISSING_CODES if f"{code:.10g}" not in options.not_missing])
    for column, numbers in values.items():
        filled = numbers[~np.isnan(numbers)]
        extremes = np.intersect1d([filled.min(), filled.max()] if filled.size else [], codes)
        for code in extremes.tolist():
            if _is_outlying_code(code, filled[~np.isin(filled, codes)]):
                text = f"{code:.10g}"
                cell = table.describe_cell(int((numbers == code).argmax()), column)
                raise AmbiguousInputError(
                    f"{cell} lies far from the other values, and may be a code for missing",
                    [
                        options.make_values_answer(f"{text} means missing", "missing", [text]),
                        options.make_values_answer(f"{text} is a value", "not_missing", [text]),
                    ],
                )


def _is_outlying_code(code: float, others: NDArray[np.float64]) -> bool:
    if others.size < 2:
        return False
    low, high = others.min(), others.max()
    if code in (-1, -9):  # these are also ordinary values, except among small counts or ratings
        return bool(
            others.size > 4
            and low > code + 1
            and low >= 0
            and high < 100
            and not (others % 1).any()
        )
    is_only_negative = code < 0 <= low
    gap = max(low - code, code - high)
    return bool(is_only_negative or gap > high - low or 0 < 10 * code < low)
