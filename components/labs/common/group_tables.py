"""Third stage for the groups lab: a table becomes estimates with variances, or counts."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from components.core.errors import InputError, quote_user_text
from components.data.column import ColumnType
from components.data.column_parsing import PERCENT_ANSWERS, collect_notation_notes, parse_column
from components.data.dataset import Dataset
from components.data.interpretation import build_interpretation, find_missing_rows
from components.data.labels import read_labels, read_names
from components.data.limits import MAX_GROUPS, MAX_MAGNITUDE
from components.data.options import NO_COLUMN
from components.data.questions import AmbiguousInputError, Answer, Question
from components.data.row_checks import check_missing_codes, check_summary_rows
from components.data.table import Table
from components.labs.common import group_headers as headers
from components.labs.common.group_limits import (
    MAX_ASYMMETRY,
    find_limit_columns,
    is_log_symmetric,
    measure_asymmetry,
    resolve_level,
)
from components.labs.common.group_models import precompute_count_arrays
from components.labs.common.group_options import GroupOptions
from components.labs.common.group_roles import Roles, assign_roles
from estimators.array_types import FloatArray
from estimators.groups import group_means, pool_within_variance
from estimators.rates import MAX_TRIALS

_LOG_ANSWER = Answer("Take logarithms", {"scale": "log"})
_NOT_A_RATIO_ANSWER = Answer("It is not a ratio", {"scale": "linear"})


@dataclass(kw_only=True)
class _Groups:
    names: list[str]
    arrays: dict[str, FloatArray]
    model: str
    """`counts`, `pooled` for one shared within-group variance, or empty for known variances."""
    description: str


def build_dataset(table: Table, options: GroupOptions) -> Dataset:
    roles = assign_roles(table, options)
    values, notes = _read_numbers(table, roles, options)
    excluded_rows = find_missing_rows({roles[role]: array for role, array in values.items()})
    is_observations = values.keys() == {"estimate"}
    if is_observations:
        names, label_notes = _read_observation_labels(table, roles, options)
        notes += label_notes
        excluded_rows[f"{quote_user_text(roles['group'].name)} is missing"] = np.array(names) == ""
    else:
        names = (
            read_names(table, roles["group"]) if "group" in roles else [""] * table.row_numbers.size
        )
        names = [name or f"row {n}" for name, n in zip(names, table.row_numbers, strict=True)]
    for role in values.keys() & {"n", "trials"}:
        excluded_rows[f"{quote_user_text(roles[role].name)} is 0"] = values[role] == 0
    is_used = ~np.any(list(excluded_rows.values()), axis=0)
    values = {role: np.where(is_used, array, np.nan) for role, array in values.items()}
    _check_ranges(table, roles, values, options)
    if "estimate" in values:
        values = _apply_scale(table, roles, values, options)

    names = [name for name, is_row_used in zip(names, is_used, strict=True) if is_row_used]
    values = {role: array[is_used] for role, array in values.items()}
    if "events" in values:
        groups = _build_counts(names, values, options)
    elif is_observations:
        groups = _build_observations(names, values["estimate"], roles)
    else:
        groups = _build_summaries(table, names, values, roles, options)
    if options.scale == "log" and "estimate" in values:
        notes.append(Question("The results are natural logarithms"))
    interpretation = build_interpretation(
        table,
        roles={role: [column] for role, column in roles.items()},
        excluded_rows=excluded_rows,
        model=groups.description,
        notes=notes,
    )
    return Dataset.from_interpretation(
        interpretation, arrays=groups.arrays, names=groups.names, model=groups.model
    )


def _read_numbers(
    table: Table, roles: Roles, options: GroupOptions
) -> tuple[dict[str, FloatArray], list[Question]]:
    parsed = {
        role: parse_column(table, column) for role, column in roles.items() if role != "group"
    }
    values = {role: column.values for role, column in parsed.items()}
    by_column = {roles[role]: array for role, array in values.items()}
    count_role = next((role for role in ("n", "trials") if role in roles), "")
    check_summary_rows(table, by_column, roles.get(count_role))
    _check_header_units(roles, options)
    # A group of 99 or 999 is as likely as any other size.
    check_missing_codes(
        table,
        {
            roles[role]: np.minimum(array, 0) if role in ("n", "events", "trials") else array
            for role, array in values.items()
        },
    )
    units = {role: column.unit for role, column in parsed.items() if role not in ("n", "trials")}
    if "%" in units.values() and len(set(units.values())) > 1 and not options.percent:
        with_sign = next(roles[role] for role, unit in units.items() if unit == "%")
        without_sign = next(roles[role] for role, unit in units.items() if unit != "%")
        raise AmbiguousInputError(
            f"{quote_user_text(with_sign.name)} has percent signs and "
            f"{quote_user_text(without_sign.name)} has "
            "none. Which reading puts them on one scale?",
            PERCENT_ANSWERS,
        )
    if len(set(units.values()) - {"", "%"}) > 1 and "variance" not in units:
        listed = ", ".join(
            f"{quote_user_text(roles[role].name)} in {unit}" for role, unit in units.items()
        )
        raise InputError(f"the columns have different units, {listed}; write them in one unit")
    if options.within_variance == "pooled" and "n" in values:
        # One observation has no standard deviation, and needs none when they are pooled.
        values[_get_spread_role(values)][values["n"] == 1] = 0
    return values, collect_notation_notes(parsed.values())


def _check_header_units(roles: Roles, options: GroupOptions) -> None:
    """An error column that the user has not chosen must not contradict the estimate's unit."""
    for role in roles.keys() & {"se", "sd", "lower", "upper"}:
        estimate, error = roles["estimate"], roles[role]
        estimate_unit, error_unit = map(headers.get_header_unit, (estimate, error))
        is_comparable = error_unit == "%" or bool(estimate_unit and error_unit)
        if is_comparable and estimate_unit != error_unit and not getattr(options, role):
            raise AmbiguousInputError(
                f"the headers {quote_user_text(estimate.name)} and "
                f"{quote_user_text(error.name)} give different "
                "units; write both columns in one",
                [Answer("They are in one unit already", {role: error.name})],
            )


def _get_spread_role(values: dict[str, FloatArray]) -> str:
    return "sd" if "sd" in values else "variance"


def _read_observation_labels(
    table: Table, roles: Roles, options: GroupOptions
) -> tuple[list[str], list[Question]]:
    column = roles["group"]
    result = read_labels(table, column)
    labels, texts = result.labels, column.get_texts()
    is_outline = bool(texts[0]) and column.level_count == column.filled_count < len(texts)
    if options.blank_names is None and is_outline and "" in texts:
        raise AmbiguousInputError(
            f"each name in {quote_user_text(column.name)} occurs once, above blank cells. "
            "What do the "
            "blank cells mean?",
            [
                Answer("The name above", {"blank_names": "fill"}),
                Answer("A missing name", {"blank_names": "missing"}),
            ],
        )
    if options.blank_names == "fill":
        for index in range(1, len(labels)):
            labels[index] = labels[index] if texts[index] else labels[index - 1]
        return labels, [*result.notes, Question("A blank name continues the one above it")]
    return labels, result.notes


def _check_ranges(
    table: Table, roles: Roles, values: dict[str, FloatArray], options: GroupOptions
) -> None:
    """`values` is NaN in unused rows, which passes every check."""
    for role in values.keys() & {"se", "sd", "variance"}:
        column, array = roles[role], values[role]
        if options.within_variance == "pooled" and "n" in values:
            table.check_cells(column, array < 0, "must not be negative")
        else:
            hint = "; or set within_variance=pooled" if "n" in values else ""
            if "(" in column.packed_cells:
                hint = "; parentheses mean a negative number, so remove them"
            table.check_cells(column, array <= 0, f"must be above 0{hint}")
        is_tiny = (array > 0) & (array < 1 / MAX_MAGNITUDE)
        table.check_cells(column, is_tiny, "is smaller than the limit of 1e-60")
    if "n" in values:
        table.check_cells(roles["n"], values["n"] < 1, "must be at least 1")
    if "events" in values:
        for role in ("events", "trials"):
            array = values[role]
            is_invalid = (array < 0) | (array % 1 > 0) | (array > MAX_TRIALS)
            table.check_cells(roles[role], is_invalid, "must be an integer from 0 to 1e12")
        is_excess = values["events"] > values["trials"]
        table.check_cells(
            roles["events"], is_excess, f"exceeds {quote_user_text(roles['trials'].name)}"
        )
    if "lower" in values:
        lower, estimates, upper = values["lower"], values["estimate"], values["upper"]
        table.check_cells(roles["upper"], upper <= lower, "must be above the lower limit")
        is_outside = (estimates < lower) | (estimates > upper)
        table.check_cells(roles["estimate"], is_outside, "lies outside its limits")


def _apply_scale(
    table: Table, roles: Roles, values: dict[str, FloatArray], options: GroupOptions
) -> dict[str, FloatArray]:
    """Takes logarithms for `scale=log`, and asks where the estimates look like ratios."""
    scaled_roles = [role for role in ("estimate", "lower", "upper") if role in values]
    if options.scale == "log":
        if "n" in values:
            raise InputError("log needs se, variance or limits, and not a count", "scale")
        for role in scaled_roles:
            table.check_cells(roles[role], values[role] <= 0, "must be above 0 for scale=log")
        return values | {role: np.log(values[role]) for role in scaled_roles}
    if not options.scale:
        is_positive = not (values["estimate"] <= 0).any()
        if is_positive and values.keys() in ({"estimate", "se"}, {"estimate", "variance"}):
            _check_unused_ratio_limits(table, roles)
        if is_positive and "n" not in values and values.keys() != {"estimate"}:
            _check_ratio_header(roles)
        if "lower" in values:
            _check_symmetric_limits(table, roles, [values[role] for role in scaled_roles])
    return values


def _check_unused_ratio_limits(table: Table, roles: Roles) -> None:
    """Beside a ratio, the error may be on either scale, but the limits leave no doubt."""
    spare = [c for c in table.select_columns(ColumnType.NUMBER) if c not in roles.values()]
    match find_limit_columns(table, roles["estimate"], spare):
        case lower, upper, needs_logarithms if needs_logarithms or headers.is_ratio(
            roles["estimate"]
        ):
            settings = {"lower": lower.name, "upper": upper.name, "scale": "log"}
            settings |= dict.fromkeys(roles.keys() & {"se", "variance"}, NO_COLUMN)
            raise AmbiguousInputError(
                f"{quote_user_text(roles['estimate'].name)} has the limits of a ratio, "
                "and ratios must be "
                "pooled as logarithms",
                [Answer("Take logarithms, and use the limits", settings), _NOT_A_RATIO_ANSWER],
            )


def _check_ratio_header(roles: Roles) -> None:
    column = roles["estimate"]
    if not headers.is_ratio(column):
        return
    message = (
        f"{quote_user_text(column.name)} looks like a ratio, "
        "and ratios must be pooled as logarithms"
    )
    answers = [_LOG_ANSWER]
    if "lower" not in roles:
        message += "; supply the error of the log ratio, or its 95% limits"
        answers = [Answer("The error is that of the log ratio", _LOG_ANSWER.settings)]
    if column.header.upper() in ("HR", "RR", "SIR", "SMR", "IRR"):  # HR may be a heart rate
        answers.append(_NOT_A_RATIO_ANSWER)
    raise AmbiguousInputError(message, answers)


def _check_symmetric_limits(table: Table, roles: Roles, arrays: list[FloatArray]) -> None:
    """`arrays` holds the estimates, the lower limits and the upper limits."""
    asymmetry, are_ratios = measure_asymmetry(*arrays), is_log_symmetric(*arrays)
    if are_ratios or (asymmetry > MAX_ASYMMETRY).any():
        cell = table.describe_cell(int(np.nanargmax(asymmetry)), roles["estimate"])
        cause = ", as happens with ratios" if are_ratios else "; supply se if you can"
        linear_answer = Answer("Use the limits' width as it is", {"scale": "linear"})
        raise AmbiguousInputError(
            f"{cell} is not midway between its limits{cause}",
            [_LOG_ANSWER, linear_answer] if are_ratios else [linear_answer],
        )


def _check_group_count(count: int) -> None:
    if not 2 <= count <= MAX_GROUPS:
        raise InputError(
            f"there must be from 2 to {MAX_GROUPS:,} complete groups, and the table has {count:,}"
        )


def _encode_names(names: list[str]) -> tuple[list[str], NDArray[np.intp]]:
    """The distinct names in order of appearance, and each row's index into them."""
    codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
    return list(codes), np.array([codes[name] for name in names], dtype=np.intp)


def _build_counts(
    names: list[str], values: dict[str, FloatArray], options: GroupOptions
) -> _Groups:
    events, trials = values["events"], values["trials"]
    distinct_names, codes = _encode_names(names)
    description = "Events out of trials are binomial, with rates from one beta distribution"
    if len(distinct_names) < len(names) and not options.repeated_names:
        repeated_name = distinct_names[np.bincount(codes).argmax()]
        raise AmbiguousInputError(
            f"several rows of events and trials are named {quote_user_text(repeated_name)}",
            [
                Answer("Add up the rows of each name", {"repeated_names": "add"}),
                Answer("Each row is its own group", {"repeated_names": "separate"}),
            ],
        )
    if options.repeated_names == "add":
        names, events, trials = (
            distinct_names,
            np.bincount(codes, events),
            np.bincount(codes, trials),
        )
        description += "; rows with one name are added up"
    _check_group_count(len(names))
    if trials.max() > MAX_TRIALS:
        raise InputError("a group has more trials than the limit of 1e12")
    arrays = precompute_count_arrays(events, trials)
    return _Groups(names=names, arrays=arrays, model="counts", description=f"{description}.")


def _build_observations(names: list[str], observations: FloatArray, roles: Roles) -> _Groups:
    distinct_names, codes = _encode_names(names)
    _check_group_count(len(distinct_names))
    try:
        means, variances = group_means(codes, observations)
    except ValueError as cause:
        raise InputError(
            f"no column gives errors, and {cause}; choose se, or another group than "
            f"{quote_user_text(roles['group'].name)}"
        ) from None
    arrays = {
        "estimates": means,
        "variances": variances,
        "counts": np.bincount(codes).astype(float),
    }
    _check_dynamic_range(arrays)
    description = (
        f"Each row is one observation, in {len(distinct_names):,} groups that share one pooled "
        "within-group variance."
    )
    return _Groups(names=distinct_names, arrays=arrays, model="pooled", description=description)


def _build_summaries(
    table: Table,
    names: list[str],
    values: dict[str, FloatArray],
    roles: Roles,
    options: GroupOptions,
) -> _Groups:
    _check_group_count(len(names))
    is_arm_summary = "n" in values or headers.is_mean(roles["estimate"])
    if (
        is_arm_summary
        and 2 * len(set(names)) <= len(names)
        and options.repeated_names != "separate"
    ):
        raise AmbiguousInputError(
            f"each name in {quote_user_text(roles['group'].name)} has several rows. "
            "If they are arms to "
            "compare, supply their difference as estimate, and its standard error as se",
            [Answer("Each row is its own group", {"repeated_names": "separate"})],
        )
    arrays, model = {"estimates": values["estimate"]}, ""
    labels = {role: quote_user_text(column.name) for role, column in roles.items()}
    if "n" in values:
        spread_role, counts = _get_spread_role(values), values["n"]
        within_variances = values["sd"] ** 2 if spread_role == "sd" else values["variance"]
        spread = f"{labels['sd']} squared" if spread_role == "sd" else labels["variance"]
        source = f"its own, separate {spread}"
        if options.within_variance == "pooled":
            try:
                pooled = pool_within_variance((counts - 1) * within_variances, counts)
            except ValueError as cause:
                raise InputError(str(cause), "within_variance") from None
            within_variances, model = np.full(counts.size, pooled), "pooled"
            source = f"one within-group variance, pooled from {spread},"
        arrays |= {"variances": within_variances / counts, "counts": counts}
        description = (
            f"Each row is a group's mean, whose variance is {source} divided by {labels['n']}."
        )
    elif "lower" in values:
        level = options.level or resolve_level(table, roles["lower"], roles["upper"])
        width = 2 * NormalDist().inv_cdf((1 + level / 100) / 2)
        arrays["variances"] = ((values["upper"] - values["lower"]) / width) ** 2
        description = (
            f"Each row is a group's estimate with {level:g}% limits, so its standard error "
            f"is their distance divided by {width:.3g}."
        )
    elif "se" in values:
        arrays["variances"] = values["se"] ** 2
        description = f"Each row is a group's estimate, whose standard error is {labels['se']}."
    else:
        arrays["variances"] = values["variance"]
        description = (
            f"Each row is a group's estimate, whose variance is {labels['variance']}, undivided."
        )
    _check_dynamic_range(arrays)
    return _Groups(names=names, arrays=arrays, model=model, description=description)


def _check_dynamic_range(arrays: dict[str, FloatArray]) -> None:
    variances = arrays["variances"]
    if np.ptp(arrays["estimates"]) ** 2 + variances.max() >= MAX_MAGNITUDE * variances.min():
        raise InputError(
            "the estimates and their errors differ in size by more than the limit of 1e30"
        )
