"""Third stage for the regression lab: a table becomes a triangular factor, and rows to plot."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from components.core.errors import InputError, quote_user_text
from components.core.formatting import format_count
from components.data.column import ColumnType, TableColumn
from components.data.column_parsing import collect_notation_notes, parse_column
from components.data.dataset import Dataset, PredictionRows
from components.data.interpretation import build_interpretation
from components.data.labels import read_labels
from components.data.limits import MAX_COLUMNS, MAX_SHEET_CELLS, TOO_MANY_COLUMNS
from components.data.options import format_list
from components.data.questions import AmbiguousInputError, Answer, Question
from components.data.row_checks import check_missing_codes, check_summary_rows
from components.data.table import Table
from components.labs.common.regression_roles import (
    RegressionOptions,
    select_predictors,
    select_response,
)
from estimators.array_types import FloatArray
from estimators.ridge import compute_sufficient_statistics

type Labels = NDArray[np.object_]
type Mask = NDArray[np.bool_]

MAX_RETAINED_CELLS = 50_000
"""Up to this size the dataset keeps every row, which the leave-one-out error needs."""
MAX_PLOTTED_ROWS = 500
_MAX_SAMPLE_CELLS = 20_000
_MAX_PREDICTION_CELLS = 700_000
_CATEGORY_TYPES = (ColumnType.TEXT, ColumnType.MIXED, ColumnType.BOOLEAN, ColumnType.DATE)


@dataclass
class _Design:
    """The columns of [X y] over all data rows, with NaN where a value is unknown."""

    names: list[str] = field(default_factory=list)
    columns: list[FloatArray] = field(default_factory=list)
    notes: list[Question] = field(default_factory=list)


def build_dataset(table: Table, options: RegressionOptions) -> Dataset:
    response, confirmation = select_response(table, options)
    predictors = select_predictors(table, options, response)
    categories = [column for column in predictors if column.column_type in _CATEGORY_TYPES]
    parsed = {
        column: parse_column(table, column)
        for column in (*predictors, response)
        if column not in categories
    }
    numbers = {column: each.values for column, each in parsed.items()}
    check_summary_rows(table, numbers)
    check_missing_codes(table, numbers)
    design = _Design(notes=collect_notation_notes(parsed.values()))
    labels = {column: _read_levels(table, column, design) for column in categories}
    is_missing = {
        column: labels[column] == "" if column in labels else np.isnan(numbers[column])
        for column in predictors
    }
    has_response = ~np.isnan(numbers[response])
    if not options.predictors:
        _check_sparse_predictors(is_missing, has_response)
    has_predictors = ~np.any(list(is_missing.values()), axis=0)
    is_used = has_predictors & has_response
    if is_used.sum() < 2:
        raise InputError(f"a fit needs at least 2 complete rows, and the table has {is_used.sum()}")
    for column in predictors:
        if column in labels:
            _add_indicators(design, column, labels[column], is_used)
        else:
            design.names.append(column.name)
            design.columns.append(numbers[column])
    if len(design.names) >= MAX_COLUMNS:
        raise InputError(f"with its categories as 0/1 columns, {TOO_MANY_COLUMNS}", "predictors")
    values = np.array([*design.columns, numbers[response]]).T

    is_predicted = ~has_response & ~np.isnan(values[:, :-1]).any(axis=1)
    is_predicted &= np.cumsum(is_predicted) <= _MAX_PREDICTION_CELLS // values.shape[1]
    no_response = f"{quote_user_text(response.name)} is missing"
    interpretation = build_interpretation(
        table,
        roles={"response": [response], "predictors": predictors},
        excluded_rows={
            **{
                f"{quote_user_text(column.name)} is missing": mask
                for column, mask in is_missing.items()
            },
            f"{no_response}; the download has its prediction": is_predicted,
            f"{no_response}; not predicted, for a new category or the size limit": ~has_response,
        },
        model=(
            f"{quote_user_text(response.name)} is an intercept plus a linear function of "
            f"{format_count(len(design.names), 'column')}, with independent errors of one variance."
        ),
        notes=design.notes,
        confirmation=confirmation,
    )
    prediction_labels = [f"row {number}" for number in table.row_numbers[is_predicted]]
    return Dataset.from_interpretation(
        interpretation,
        arrays=_reduce_rows(values if is_used.all() else values[is_used]),
        names=[*design.names, response.name],
        prediction_rows=PredictionRows(prediction_labels, values[is_predicted, :-1])
        if prediction_labels
        else None,
    )


def select_evenly(rows: FloatArray, max_count: int) -> FloatArray:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), max_count)).round().astype(int)]


def _reduce_rows(values: FloatArray) -> dict[str, FloatArray]:
    factor, means, n = compute_sufficient_statistics(values[:, :-1], values[:, -1])
    sample_count = min(MAX_PLOTTED_ROWS, _MAX_SAMPLE_CELLS // values.shape[1])
    sample = values if values.size <= MAX_RETAINED_CELLS else select_evenly(values, sample_count)
    return {"factor": factor, "means": means, "n": np.array(n, float), "sample": sample}


def _read_levels(table: Table, column: TableColumn, design: _Design) -> Labels:
    result = read_labels(table, column)
    if column.column_type == ColumnType.BOOLEAN:
        return np.array([label.upper() for label in result.labels], dtype=object)
    design.notes += result.notes
    return np.array(result.labels, dtype=object)


def _add_indicators(design: _Design, column: TableColumn, labels: Labels, is_used: Mask) -> None:
    """One 0/1 column for each level but the first. A level that is not in the fit gives NaN."""
    reference, *levels = sorted(set(labels[is_used].tolist()), key=lambda x: (x.casefold(), x))
    if len(levels) * labels.size > MAX_SHEET_CELLS:
        cause = f"{quote_user_text(column.name)} has too many levels for this many rows"
        raise InputError(f"{cause}; the limit is {MAX_SHEET_CELLS:,} cells", "predictors")
    if not 1 <= len(levels) < MAX_COLUMNS - len(design.names) - 1:
        raise InputError(
            f"{quote_user_text(column.name)} has {format_count(len(levels) + 1, 'level')}; "
            "a category needs at "
            f"least 2, and its 0/1 columns count toward the limit of {MAX_COLUMNS}",
            "predictors",
        )
    code_by_level = {level: code for code, level in enumerate([reference, *levels])}
    codes = np.array([code_by_level.get(label, -1) for label in labels])
    indicators = (codes == np.arange(1, len(code_by_level))[:, None]).astype(float)
    indicators[:, codes < 0] = np.nan
    design.names += [f"{column.name}={level}" for level in levels]
    design.columns += list(indicators)
    design.notes.append(
        Question(
            f"The reference level of {quote_user_text(column.name)} is {quote_user_text(reference)}"
        )
    )


def _check_sparse_predictors(is_missing: dict[TableColumn, Mask], has_response: Mask) -> None:
    """A default predictor must not remove most of the rows unasked."""
    sparse = [
        column
        for column, mask in is_missing.items()
        if 2 * np.count_nonzero(mask & has_response) > np.count_nonzero(has_response)
    ]
    others = [column for column in is_missing if column not in sparse]
    if sparse and others:
        raise AmbiguousInputError(
            f"column {quote_user_text(sparse[0].name)} is missing in most rows, "
            "which the fit would lose",
            (
                Answer(label, {"predictors": format_list(column.name for column in columns)})
                for label, columns in (("Leave it out", others), ("Use it", is_missing))
            ),
        )
