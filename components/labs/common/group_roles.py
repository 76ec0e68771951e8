"""Assigns the columns of a table of groups to roles, and asks where several would fit."""

from collections.abc import Iterable

from components.core.errors import InputError, quote_user_text
from components.data.column import ColumnType, TableColumn
from components.data.column_parsing import parse_column
from components.data.options import NO_COLUMN
from components.data.questions import AmbiguousInputError, Answer, format_names
from components.data.table import Table, make_column_answers
from components.labs.common import group_headers as headers
from components.labs.common.group_limits import find_limit_columns
from components.labs.common.group_options import ERROR_ROLES, ERROR_SHAPES, GroupOptions

Roles = dict[str, TableColumn]
_ROLE_DESCRIPTIONS = {
    "estimate": "the estimates",
    "se": "the standard errors",
    "variance": "the variances",
    "sd": "the standard deviations",
    "n": "the counts",
    "lower": "the lower limits",
    "upper": "the upper limits",
    "events": "the events",
    "trials": "the trials",
}
_SHAPE_HELP = "se, variance, sd and n, lower and upper, or events and trials"


def assign_roles(table: Table, options: GroupOptions) -> Roles:
    """The user's choices first, then the usual headers, then the only column that fits.

    With no error role in the result, each row is one observation.
    """
    return _RoleAssigner(table, options).assign()


class _RoleAssigner:
    def __init__(self, table: Table, options: GroupOptions) -> None:
        self.table = table
        selections = {
            role: table.find_column(role, name)
            for role in ("group", "estimate", *ERROR_ROLES)
            if (name := getattr(options, role))
        }
        self.roles: Roles = {role: column for role, column in selections.items() if column}
        self.selected = set(self.roles)
        self.disabled = selections.keys() - self.selected
        for role, column in self.roles.items():
            if others := [o for o, same in self.roles.items() if same is column and o != role]:
                raise InputError(
                    f"{quote_user_text(column.name)} cannot be both {role} and {others[0]}"
                )

    def assign(self) -> Roles:
        shape = self._select_shape()
        self._check_two_arms(shape)
        for role in shape:
            if not self._find_by_header(role):
                raise self._make_missing_partner_error(role)
            self._assign(role, self._find_by_header(role))
        if "events" not in shape:
            self._assign("estimate", self._find_estimates())
        if "variance" in shape:
            self._resolve_variance_count()
        if shape:
            self._assign_names()
        else:
            self._assign_observation_groups()
        order = (
            "group",
            "estimate",
            "events",
            "trials",
            "se",
            "sd",
            "variance",
            "n",
            "lower",
            "upper",
        )
        return {role: self.roles[role] for role in order if role in self.roles}

    def _filter_unassigned(self, columns: Iterable[TableColumn]) -> list[TableColumn]:
        return [column for column in columns if column not in self.roles.values()]

    def _find_by_header(self, role: str) -> list[TableColumn]:
        if role in self.disabled:
            return []
        if role in self.selected:
            return [self.roles[role]]
        return self._filter_unassigned(headers.find_columns_by_header(self.table, role))

    def _list_spare_numbers(self) -> list[TableColumn]:
        columns = self.table.select_columns(ColumnType.NUMBER, ColumnType.MIXED)
        return self._filter_unassigned(columns)

    def _select_shape(self) -> tuple[str, ...]:
        selected_errors = self.selected.intersection(ERROR_ROLES)
        shapes = [
            shape
            for shape in ERROR_SHAPES
            if selected_errors <= set(shape)
            and not self.disabled.intersection(shape)
            and not ("events" in shape and "estimate" in self.selected)
        ]
        if selected_errors and not shapes:
            raise InputError(
                f"{' and '.join(sorted(self.selected - {'group'}))} cannot be used"
                + (
                    f" without {' and '.join(sorted(self.disabled))}"
                    if self.disabled
                    else " together"
                )
                + f"; choose one of {_SHAPE_HELP}"
            )
        variances = self._find_by_header("variance")
        if ("variance",) in shapes and any(map(headers.is_sampling_variance, variances)):
            shapes.insert(int(("se",) in shapes), ("variance",))
        for shape in shapes:
            if all(map(self._find_by_header, shape)):
                # `_resolve_variance_count` decides whether n divides the variance.
                return ("variance",) if "variance" in shape else shape
        return shapes[0] if selected_errors else ()

    def _check_two_arms(self, shape: tuple[str, ...]) -> None:
        roles = shape if "events" in shape else ("estimate", *shape)
        candidates = {role: self._find_by_header(role) for role in roles}
        doubled = [role for role, columns in candidates.items() if len(columns) > 1]
        if len(doubled) < 2 or not shape:
            return
        names = [column.name for column in candidates[doubled[0]]]
        first_arm = {role: columns[0].name for role, columns in candidates.items() if columns}
        raise AmbiguousInputError(
            f"the table has two arms, {format_names(names)}. To compare them, supply each row's "
            "difference as estimate, and its standard error as se",
            [Answer(f"Pool {quote_user_text(names[0])} alone, with no comparison", first_arm)],
        )

    def _make_missing_partner_error(self, role: str) -> InputError:
        """For a role that the user's choice needs, and that no header names."""
        is_count = role in ("n", "events", "trials")
        columns = [
            column
            for column in self._list_spare_numbers()
            if not headers.has_header_for(column, "estimate")
            and (column.has_integers or not is_count)
        ]
        partner = " and ".join(sorted(self.selected.intersection(ERROR_ROLES)))
        return AmbiguousInputError(
            f"{partner} needs {_ROLE_DESCRIPTIONS[role]} beside it; choose their column as {role}",
            make_column_answers(role, columns),
        )

    def _assign(self, role: str, candidates: list[TableColumn]) -> None:
        if not candidates:
            cause = f"no column is left for {_ROLE_DESCRIPTIONS[role]}"
            raise InputError(f"{cause}; {self.table.column_listing}", role)
        if len(candidates) > 1:
            message = f"which column holds {_ROLE_DESCRIPTIONS[role]}?"
            raise AmbiguousInputError(message, make_column_answers(role, candidates))
        self.roles[role] = candidates[0]

    def _find_estimates(self) -> list[TableColumn]:
        if "estimate" in self.disabled:
            raise InputError(f"it can be {NO_COLUMN} only beside events and trials", "estimate")
        spare = self._list_spare_numbers()
        unrecognised = [
            column
            for column in spare
            if not any(headers.has_header_for(column, role) for role in ERROR_ROLES)
            and not (headers.is_group_header(column) and column.has_integers)
            and headers.can_be_standard_error(column)
        ]
        has_events = any(headers.has_header_for(column, "events") for column in spare)
        return (
            self._find_by_header("estimate")
            or self._find_by_header("value")
            or (spare if has_events else unrecognised)
            or [c for c in spare if not headers.is_group_header(c)]
        )

    def _resolve_variance_count(self) -> None:
        """Beside a mean and a count, a variance is that of single observations."""
        variance, counts = self.roles["variance"], self._find_by_header("n")
        no_division = Answer("It is the variance of the estimate", {"n": NO_COLUMN})
        if headers.is_sampling_variance(variance):
            if "n" in self.selected:
                message = (
                    f"{quote_user_text(variance.name)} is a sampling variance, "
                    "which n must not divide"
                )
                raise AmbiguousInputError(message, [no_division])
        elif "n" in self.selected or (counts and headers.is_mean(self.roles["estimate"])):
            self._assign("n", counts)
        elif counts := counts or self._find_possible_counts():
            raise AmbiguousInputError(
                f"is {quote_user_text(variance.name)} the variance of the estimate, or of single "
                f"observations, to be divided by {quote_user_text(counts[0].name)}?",
                [no_division, *(Answer(f"Divide it by {c.name}", {"n": c.name}) for c in counts)],
            )

    def _find_possible_counts(self) -> list[TableColumn]:
        if "n" in self.disabled or not headers.is_mean(self.roles["estimate"]):
            return []
        return [column for column in self._list_spare_numbers() if column.has_integers]

    def _assign_names(self) -> None:
        """For one row per group, where the names do not affect the numbers."""
        if "group" not in self.selected | self.disabled:
            types = set(ColumnType) - {ColumnType.EMPTY, ColumnType.BOOLEAN}
            candidates = [
                column
                for column in self._filter_unassigned(self.table.select_columns(*types))
                if not headers.is_note(column)
                and (column.column_type != ColumnType.NUMBER or headers.is_group_header(column))
                and (column.column_type != ColumnType.INDEX or column.header.isalpha())
            ]
            if candidates:
                self.roles["group"] = max(candidates, key=self._rank_name_column)
        self._check_error_is_not_a_covariate()

    def _rank_name_column(self, column: TableColumn) -> tuple[bool, ...]:
        is_text = column.column_type in (ColumnType.TEXT, ColumnType.MIXED)
        is_unique = column.level_count == column.filled_count
        is_id = column.header.casefold() == "id"
        is_group = headers.is_group_header(column)
        return is_text and is_unique and not is_id, is_text and is_group, is_text, is_group

    def _check_error_is_not_a_covariate(self) -> None:
        """In a table of observations, `sem` may be a semester."""
        role = next((role for role in ("se", "variance") if role in self.roles), None)
        if role is None or role in self.selected:
            return
        error, group = self.roles[role], self.roles.get("group")
        has_repeats = group is not None and 2 * group.level_count <= group.filled_count
        is_summary = headers.has_header_for(self.roles["estimate"], "estimate")
        is_lookalike = headers.is_semester_lookalike(error)
        if (has_repeats and (is_lookalike or not is_summary)) or (is_lookalike and not is_summary):
            raise AmbiguousInputError(
                f"the rows may be single observations. Does {quote_user_text(error.name)} hold "
                f"{_ROLE_DESCRIPTIONS[role]}?",
                [
                    Answer("No, each row is one observation", {role: NO_COLUMN}),
                    Answer("Yes, each row is one group", {role: error.name}),
                ],
            )

    def _assign_observation_groups(self) -> None:
        self._check_unpaired_errors()
        candidates = [self.roles["group"]] if "group" in self.selected else self._find_groupings()
        if "group" not in self.selected:
            self._check_unrecognised_errors(candidates)
        if not candidates:
            raise InputError(
                f"no column gives errors ({_SHAPE_HELP}), and no group column has repeated "
                f"names, as observations need; {self.table.column_listing}"
            )
        if len(candidates) > 1:
            raise AmbiguousInputError(
                "each row seems to be one observation. Which column names the groups?",
                make_column_answers("group", candidates),
            )
        self.roles["group"] = candidates[0]

    def _find_groupings(self) -> list[TableColumn]:
        if "group" in self.disabled:
            return []
        types = set(ColumnType) - {ColumnType.EMPTY, ColumnType.INDEX}
        candidates = [
            column
            for column in self._filter_unassigned(self.table.select_columns(*types))
            if not headers.is_note(column)
            and not any(headers.has_header_for(column, role) for role in ("se", "variance", "sd"))
            and column.level_count > 1
            and self._has_repeated_labels(column)
        ]
        return (
            [column for column in candidates if headers.is_named_group(column)]
            or [column for column in candidates if column.column_type != ColumnType.DATE]
            or candidates
        )

    def _has_repeated_labels(self, column: TableColumn) -> bool:
        if column.column_type != ColumnType.NUMBER or headers.is_group_header(column):
            # Blank cells count as repeats, since they may continue the name above them.
            return column.level_count < self.table.row_numbers.size
        return column.has_integers and 2 * column.level_count <= column.filled_count

    def _check_unpaired_errors(self) -> None:
        """Half of an error shape shows that the rows are summaries, and not observations."""
        for role, supplement in {
            "sd": "a standard deviation needs a count beside it; supply the column n",
            "n": "a count needs a standard deviation or the events beside it; supply sd, or "
            "events and trials",
            "trials": "trials need the events beside them; supply the column events",
            "lower": "a lower limit needs the upper one; supply the column upper",
            "upper": "an upper limit needs the lower one; supply the column lower",
        }.items():
            columns = (
                [] if "n" in self.disabled and role == "trials" else self._find_by_header(role)
            )
            if columns and not self.disabled & {"sd", "events"}:
                raise AmbiguousInputError(
                    f"{quote_user_text(columns[0].name)} is unused: {supplement}",
                    [*self._list_count_answers(columns), *self._list_observation_answers(role)],
                )

    def _list_observation_answers(self, role: str) -> list[Answer]:
        has_groups = "group" in self.selected or self._find_groupings()
        return [Answer("Each row is one observation", {role: NO_COLUMN})] if has_groups else []

    def _list_count_answers(self, columns: Iterable[TableColumn]) -> list[Answer]:
        """For each column of integers that the would-be estimates never exceed."""
        events = self.roles["estimate"]
        if not events.has_integers or headers.has_header_for(events, "estimate"):
            return []
        return [
            Answer(
                f"{events.name} counts events out of {trials.name}",
                {"events": events.name, "trials": trials.name, "estimate": ""},
            )
            for trials in columns
            if trials.has_integers
            and headers.can_be_standard_error(trials)
            and not (
                parse_column(self.table, events).values > parse_column(self.table, trials).values
            ).any()
        ]

    def _list_error_answers(self, spare: list[TableColumn]) -> list[Answer]:
        """Only roles that the values allow: a limit is never offered as a standard error."""
        estimate = self.roles["estimate"]
        if limits := find_limit_columns(self.table, estimate, spare):
            lower, upper, _ = limits
            label = f"{lower.name} and {upper.name} are confidence limits"
            return [Answer(label, {"lower": lower.name, "upper": upper.name})]
        answers = self._list_count_answers(spare)
        has_names = self.table.select_columns(ColumnType.TEXT, ColumnType.MIXED)
        is_summary = headers.has_header_for(estimate, "estimate")
        if (has_names or is_summary) and not headers.has_header_for(estimate, "events"):
            answers += [
                Answer(f"{column.name} holds standard errors", {"se": column.name})
                for column in spare[:8]
                if headers.can_be_standard_error(column)
            ]
        return answers

    def _check_unrecognised_errors(self, groupings: list[TableColumn]) -> None:
        """Estimates whose errors have an unknown header must not pass for single observations."""
        spare = [
            column
            for column in self._list_spare_numbers()
            if not headers.is_group_header(column)
            and not any(headers.has_header_for(column, role) for role in ERROR_ROLES)
        ]
        is_summary = headers.has_header_for(self.roles["estimate"], "estimate")
        has_replicates = any(
            column.column_type != ColumnType.NUMBER or column not in spare
            for column in groupings
            if 3 * column.level_count <= 2 * self.table.row_numbers.size
        )
        if (
            spare
            and not self.disabled.intersection(ERROR_ROLES)
            and (is_summary or not has_replicates)
        ):
            raise AmbiguousInputError(
                f"no header among {format_names([c.name for c in spare])} is a usual one for "
                f"errors; choose or supply {_SHAPE_HELP}. Observations need one column of values, "
                "and one of group names",
                [*self._list_error_answers(spare), *self._list_observation_answers("se")],
            )
