"""The link parameters that say how the groups lab reads a table."""

from dataclasses import dataclass

from components.data.options import ColumnName, Percentage, ReadOptions, TextOption

ERROR_SHAPES = (
    ("se",),
    ("sd", "n"),
    ("events", "trials"),
    ("variance", "n"),
    ("variance",),
    ("lower", "upper"),
)
"""The sets of roles that give a group's sampling error, in order of precedence."""
ERROR_ROLES = tuple(dict.fromkeys(role for shape in ERROR_SHAPES for role in shape))
_COUNT_ROLES = ("events", "trials")


def _make_error_role(label: str, role: str) -> str | None:
    compatible = {other for shape in ERROR_SHAPES if role in shape for other in shape}
    excludes = [other for other in ERROR_ROLES if other not in compatible]
    if role in _COUNT_ROLES:
        excludes.append("estimate")
    return ColumnName(label, excludes=tuple(excludes)).default(None)


@dataclass(frozen=True, kw_only=True)
class GroupOptions(ReadOptions):
    group: str | None = ColumnName("Group").default(None)
    estimate: str | None = ColumnName("Estimate", excludes=_COUNT_ROLES).default(None)
    se: str | None = _make_error_role("Standard error", "se")
    variance: str | None = _make_error_role("Variance", "variance")
    sd: str | None = _make_error_role("Standard deviation", "sd")
    n: str | None = _make_error_role("Count", "n")
    lower: str | None = _make_error_role("Lower 95% limit", "lower")
    upper: str | None = _make_error_role("Upper 95% limit", "upper")
    events: str | None = _make_error_role("Events", "events")
    trials: str | None = _make_error_role("Trials", "trials")
    level: float | None = Percentage("Level of the limits, %").default(None)
    within_variance: str | None = TextOption(
        "Within-group variance", choices={"separate": "separate", "pooled": "pooled"}
    ).default(None)
    scale: str | None = TextOption(
        "Scale", choices={"linear": "as written", "log": "logarithms"}
    ).default(None)
    repeated_names: str | None = TextOption(
        "Rows with one name", choices={"add": "add up counts", "separate": "keep apart"}
    ).default(None)
    blank_names: str | None = TextOption(
        "Blank group names", choices={"fill": "as the row above", "missing": "missing"}
    ).default(None)
