"""Selects a table's response and predictors, and asks where the default could mislead."""

from collections.abc import Sequence
from dataclasses import dataclass

from components.core.errors import InputError, quote_user_text
from components.data.column import ColumnType, TableColumn, split_words
from components.data.options import ColumnName, ColumnNames, ReadOptions, format_list
from components.data.questions import MAX_CHOICES, AmbiguousInputError, Answer, Question
from components.data.table import Table, make_column_answers
from components.labs.common.group_headers import is_note

_BOOKKEEPING_WORDS = {"fold", "split", "train", "flag", "wt", "weights", "year", "month", "week"}
_SEQUENCE_WORDS = {
    "time", "minute", "hour", "day", "week", "month", "quarter", "year", "period", "trend", "step",
    "age", "dose", "level", "rank", "size", "depth", "distance", "length",
}  # fmt: skip
"""Quantities that often count up from 0 or 1, and are meant as predictors."""
_DATE_RANGES = ((36_526, 51_136), (19_000_101, 20_401_231), (1.0e9, 2.2e9))
"""A spreadsheet's serial days from 2000 to 2040, YYYYMMDD, and Unix seconds."""


@dataclass(frozen=True, kw_only=True)
class RegressionOptions(ReadOptions):
    response: str | None = ColumnName("Response").default(None)
    predictors: tuple[str, ...] = ColumnNames("Predictors").default(())


def select_response(
    table: Table, options: RegressionOptions
) -> tuple[TableColumn, Question | None]:
    """The response, and the question that confirms it if it is a guess."""
    if options.response:
        response = table.find_column("response", options.response)
        if response is None:
            raise InputError(f"a fit needs one; {table.column_listing}", "response")
        return response, None
    predictors = [table.find_column("predictors", name) for name in options.predictors]
    visible = [column for column in table.columns if not column.is_hidden]
    named_y = [column for column in visible if column.header.casefold() == "y"]
    if len(named_y) == 1:
        return named_y[0], None
    numbers = table.select_columns(ColumnType.NUMBER)
    # The last column is the guess even among the predictors, from which it is then removed.
    candidates = [column for column in numbers if column not in predictors] or numbers
    if not candidates:
        raise InputError(f"no column holds numbers; {table.column_listing}")
    guess = candidates[-1]
    later_columns = visible[visible.index(guess) + 1 :]
    doubt = "several columns are named 'y'" if named_y else _find_doubt(guess, later_columns)
    answers = make_column_answers("response", reversed(named_y or candidates))
    if doubt and (len(candidates) > 1 or later_columns):
        message = f"{doubt}. Which column is the response?"
        raise AmbiguousInputError(message, [*answers[1:MAX_CHOICES], answers[0]])
    message = (
        f"Is {quote_user_text(guess.name)}, the last column of numbers, the response to predict?"
    )
    return guess, Question(
        message, [Answer(f"Yes, {guess.name}", answers[0].settings), *answers[1:MAX_CHOICES]]
    )


def _find_doubt(guess: TableColumn, later_columns: Sequence[TableColumn]) -> str:
    """Why the last column of numbers may not be the response, or an empty string."""
    for column in later_columns:
        if column.column_type == ColumnType.MIXED:
            return (
                f"column {quote_user_text(column.name)} has cells that are not numbers, such as "
                f"{quote_user_text(column.find_non_number())}; "
                "if it is the response, write it as numbers"
            )
        if column.column_type == ColumnType.EMPTY and not is_note(column):
            return f"the last column, {quote_user_text(column.name)}, has no values"
    name = f"the last column of numbers, {quote_user_text(guess.name)},"
    if not guess.header:
        return f"{name} has no name in the header"
    values = {number.to_float(".") for number in guess.sample_numbers}
    has_few_values = values == {0, 1} or (0 < len(values) <= 2 and len(guess.sample) >= 5)
    if has_few_values and guess.level_count <= 2:
        return f"{name} has no more than two values, like a flag"
    if _has_date_numbers(guess):
        return f"{name} may hold dates written as numbers"
    words = split_words(guess.header)
    if len(words) == 1 and words[0] in _BOOKKEEPING_WORDS:
        return f"{name} is named like a label of the rows"
    return ""


def _has_date_numbers(column: TableColumn) -> bool:
    values = [number.to_float(".") for number in column.sample_numbers]
    # Round numbers in these ranges are more likely prices or salaries.
    return (
        column.has_integers
        and any(value % 10 for value in values)
        and any(low <= min(values) and max(values) <= high for low, high in _DATE_RANGES)
    )


def select_predictors(
    table: Table, options: RegressionOptions, response: TableColumn
) -> list[TableColumn]:
    if options.predictors:
        selected = (table.find_column("predictors", name) for name in options.predictors)
        predictors = [c for c in dict.fromkeys(selected) if c is not None and c is not response]
        if not predictors:
            raise InputError("a fit needs at least one, besides the response", "predictors")
        return predictors
    candidates = [
        column
        for column in table.select_columns(ColumnType.NUMBER, ColumnType.MIXED)
        if column is not response
    ]
    if not candidates:
        cause = f"there is no column of numbers to predict {quote_user_text(response.name)} from"
        raise InputError(f"{cause}; {table.column_listing}", "predictors")
    doubts = {column: _find_predictor_doubt(table, column, candidates) for column in candidates}
    doubtful = [column for column in candidates if doubts[column]]
    if doubtful:
        others = [column for column in candidates if column not in doubtful]
        pronoun = "it" if len(doubtful) == 1 else "them"
        choices = {f"Leave {pronoun} out": others, f"Use {pronoun}": candidates}
        raise AmbiguousInputError(
            "; ".join(
                f"column {quote_user_text(column.name)} {doubts[column]}" for column in doubtful[:4]
            ),
            (
                Answer(label, {"predictors": format_list(column.name for column in columns)})
                for label, columns in choices.items()
                if columns
            ),
        )
    return candidates


def _find_predictor_doubt(
    table: Table, column: TableColumn, candidates: Sequence[TableColumn]
) -> str:
    """Why this column may not be meant as a predictor, or an empty string."""
    if column.column_type == ColumnType.MIXED:
        example = quote_user_text(column.find_non_number())
        return f"has cells that are not numbers, such as {example}, and would be a category"
    if not column.header:
        return "holds numbers but has no name in the header"
    if sum(other.header == column.header for other in table.columns) > 1:
        return "shares its name with another column"
    if _has_date_numbers(column):
        return f"may hold dates written as numbers, such as {column.sample[0]}"
    if len(candidates) > 1 and _may_be_index(table, column):
        return "may be a row index"
    return ""


def _may_be_index(table: Table, column: TableColumn) -> bool:
    # R gives this name to the row numbers of a file that it has read and saved again.
    if column.header in ("X", "X.1") and column.has_integers:
        return column.is_row_counter or table.columns[0].column_type == ColumnType.INDEX
    words = [word for word in split_words(column.header) if len(word) > 1 and not word.isdigit()]
    return (
        column is table.columns[0]
        and bool(words)
        and not _SEQUENCE_WORDS.intersection(word.removesuffix("s") for word in words)
        and column.is_row_counter
    )
