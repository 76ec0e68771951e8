"""Confidence limits in a table of groups: which columns hold them, their level and their scale."""

import re
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from components.core.errors import InputError, quote_user_text
from components.data.column import TableColumn
from components.data.column_parsing import parse_column
from components.data.questions import AmbiguousInputError, Answer
from components.data.table import Table
from estimators.array_types import FloatArray

MAX_ASYMMETRY = 0.1
"""How far an estimate may lie from the middle of its limits, as a fraction of their distance."""
_MAX_SEARCHED_COLUMNS = 12
_LEVEL_PHRASE = re.compile(
    r"\b([5-9]\d(?:\.\d+)?) ?% ?(?:conf|c\.?[il]\b|cred|lim|int)", re.IGNORECASE
)


def measure_asymmetry(estimates: FloatArray, lower: FloatArray, upper: FloatArray) -> FloatArray:
    return np.abs(estimates - (lower + upper) / 2) / np.maximum(upper - lower, 1e-300)


def is_log_symmetric(estimates: FloatArray, lower: FloatArray, upper: FloatArray) -> bool:
    """Whether the limits are those of ratios: symmetric only after taking logarithms."""
    if any((array <= 0).any() for array in (estimates, lower, upper)):
        return False
    asymmetry = measure_asymmetry(estimates, lower, upper)
    log_asymmetry = measure_asymmetry(np.log(estimates), np.log(lower), np.log(upper))
    rounding_allowance = 0.02 * np.count_nonzero(~np.isnan(asymmetry))
    return bool(np.nansum(asymmetry) > max(3 * np.nansum(log_asymmetry), rounding_allowance))


def find_limit_columns(
    table: Table, estimate: TableColumn, candidates: Sequence[TableColumn]
) -> tuple[TableColumn, TableColumn, bool] | None:
    """Two columns that enclose the estimate symmetrically, and whether that needs logarithms."""
    values = {}
    for column in (estimate, *candidates[:_MAX_SEARCHED_COLUMNS]):
        try:
            values[column] = parse_column(table, column).values
        except InputError:
            if column is estimate:
                return None
    estimates = values.pop(estimate)
    for lower, upper in permutations(values, 2):
        arrays = (estimates, values[lower], values[upper])
        is_complete = ~np.isnan(sum(arrays))
        is_enclosed = (arrays[1] < estimates) & (estimates < arrays[2])
        if is_complete.any() and is_enclosed[is_complete].all():
            needs_logarithms = is_log_symmetric(*arrays)
            if needs_logarithms or np.nanmean(measure_asymmetry(*arrays)) < MAX_ASYMMETRY:
                return lower, upper, needs_logarithms
    return None


def resolve_level(table: Table, lower: TableColumn, upper: TableColumn) -> float:
    """The limits' level in percent: from their headers, or else 95 if nothing contradicts it."""
    lower_number, upper_number = (
        float(match[0]) if (match := re.search(r"\d+(?:\.\d+)?", column.header)) else 0
        for column in (lower, upper)
    )
    if 0 < lower_number < 50 and abs(lower_number + upper_number - 100) < 1e-9:  # quantiles
        return upper_number - lower_number
    if 50 <= lower_number < 100 and upper_number in (0, lower_number):
        return lower_number
    texts = [*table.annotations, *(column.header for column in table.columns)]
    levels = {float(level) for text in texts for level in _LEVEL_PHRASE.findall(text)}
    for column in table.columns:
        if column.header.casefold() in ("ci", "level", "conf.level") and column.level_count == 1:
            values = [number.to_float(".") for number in column.sample_numbers[:1]]
            levels |= {round(100 * value, 6) for value in values if 0.5 <= value < 1}
    if levels - {95}:
        raise AmbiguousInputError(
            f"the file mentions {max(levels - {95}):g}% limits. Which level do "
            f"{quote_user_text(lower.name)} and {quote_user_text(upper.name)} have?",
            (
                Answer(f"{level:g}%", {"level": f"{level:g}"})
                for level in [*sorted(levels - {95}), 95]
            ),
        )
    return 95
