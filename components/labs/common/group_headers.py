"""Recognises the usual headers of a table of groups."""

import re
from itertools import pairwise

from components.data.column import ColumnType, TableColumn, split_words
from components.data.number_parsing import PHYSICAL_UNIT
from components.data.table import Table


def _parse_aliases(names: str) -> frozenset[str]:
    return frozenset(names.split())


_MEANS = _parse_aliases("mean average avg emmean lsmean mittelwert moyenne")
_RATIOS = _parse_aliases(
    "or rr hr aor ahr irr smr sir expb expcoef "
    "oddsratio riskratio relativerisk hazardratio rateratio"
)
_SUMMARIES = (
    _MEANS
    | _RATIOS
    | _parse_aliases("estimate est effect effectsize es yi te md smd beta coef logor logrr loghr")
)
_COUNTS = _parse_aliases("n ni count size samplesize nobs obs observations anzahl freq frequency")
_WHOLE_HEADERS = {
    "estimate": _SUMMARIES,
    "value": _parse_aliases("y value"),
    "se": _parse_aliases("se sei sem stderr sete esterror"),
    "variance": _parse_aliases("variance var vi samplingvariance"),
    "sd": _parse_aliases("sd sdi std stdev stddev"),
    "n": _COUNTS,
    "events": _parse_aliases("xi hits"),
    "trials": _COUNTS
    | _parse_aliases("total attempts atbats visitors impressions patients population tested"),
}
_HEADER_WORDS = {
    "estimate": _MEANS,
    "se": _parse_aliases("se sem stderr stderror standarderror"),
    "variance": _parse_aliases("variance"),
    "sd": _parse_aliases("sd std stdev stddev stddeviation standarddeviation"),
    "n": _parse_aliases("n count"),
    "events": _parse_aliases("events event successes cases deaths conversions clicks positives"),
    "trials": _parse_aliases("trials n total"),
}
"""These also count inside a longer header, such as `sd_control`."""
_LIMIT_WORDS = {
    "lower": _parse_aliases("lower lb ll lcl lci lwr"),
    "upper": _parse_aliases("upper ub ul ucl uci upr"),
}
_SHORT_LIMIT_WORDS = {"lower": _parse_aliases("l lo low"), "upper": _parse_aliases("u hi high")}
_LIMIT_QUALIFIERS = _parse_aliases("ci cl conf confidence interval int bound limit of for the mean")
_GROUP_WORDS = _parse_aliases(
    "group name label study school clinic hospital ward site shop trial subject patient "
    "participant batch cluster class centre center"
)
_OTHER_STATISTIC_WORDS = _parse_aliases(
    "moe margin ci hdi q quantile iqr range min max median p t z df pvalue statistic weight "
    "year failures observations"
)
_NOTE_WORDS = _parse_aliases("note notes comment comments remark remarks")


def _get_key(column: TableColumn) -> str:
    """The header without a unit in brackets, letter case, spaces or punctuation."""
    return "".join(split_words(re.sub(r"(?<![Ee]xp)\(.*?\)|\[.*?\]", "", column.header)))


def _get_phrases(column: TableColumn) -> set[str]:
    """The header's words, with `std error` and `standard deviation` each joined into one."""
    words = " ".join(split_words(column.header))
    return set(re.sub(r"\b(st|std|standard) (?=err|dev)", r"\1", words).split())


def _has_limit_header(column: TableColumn, role: str) -> bool:
    words = split_words(column.header)
    key = "".join(word for word in words if word not in _LIMIT_QUALIFIERS and not word.isdigit())
    return key in _LIMIT_WORDS[role] or (key in _SHORT_LIMIT_WORDS[role] and len(words) > 1)


def has_header_for(column: TableColumn, role: str) -> bool:
    if role in _LIMIT_WORDS:
        return _has_limit_header(column, role)
    if _get_key(column) in _WHOLE_HEADERS[role]:
        return True
    # `Std. Error of Mean` and `Lower CL for Mean` are not means.
    if role == "estimate" and any(has_header_for(column, o) for o in ("se", "sd", *_LIMIT_WORDS)):
        return False
    return bool(_get_phrases(column) & _HEADER_WORDS.get(role, frozenset()))


def find_columns_by_header(table: Table, role: str) -> list[TableColumn]:
    columns = table.select_columns(ColumnType.NUMBER, ColumnType.MIXED, ColumnType.EMPTY)
    matches = [column for column in columns if has_header_for(column, role)]
    if role == "estimate":  # an effect size takes precedence over the means that it came from
        matches = [c for c in matches if _get_key(c) in _SUMMARIES - _MEANS] or matches
    return [column for column in matches if column.column_type != ColumnType.EMPTY] or matches


def is_mean(column: TableColumn) -> bool:
    return bool(_get_phrases(column) & _MEANS)


def is_ratio(column: TableColumn) -> bool:
    words = split_words(column.header)
    names = {_get_key(column), *map("".join, pairwise(words))}
    is_qualified = words[:1] in (["adjusted"], ["adj"], ["crude"]) and words[-1] in _RATIOS
    return (bool(names & _RATIOS) or is_qualified) and not {"log", "ln"} & set(words)


def is_sampling_variance(column: TableColumn) -> bool:
    return _get_key(column) in ("vi", "samplingvariance")


def is_semester_lookalike(column: TableColumn) -> bool:
    return _get_key(column) == "sem" and column.has_integers


def is_group_header(column: TableColumn) -> bool:
    return bool(_GROUP_WORDS.intersection(split_words(column.header)))


def is_named_group(column: TableColumn) -> bool:
    return _get_key(column) == "group"


def is_note(column: TableColumn) -> bool:
    return _get_key(column) in _NOTE_WORDS


def can_be_standard_error(column: TableColumn) -> bool:
    """False for headers of other statistics, which must not be offered as one."""
    return not _OTHER_STATISTIC_WORDS.intersection(split_words(column.header))


def get_header_unit(column: TableColumn) -> str:
    """Such as `ms` for `se (ms)`, and `%` for a relative error."""
    if {"relative", "rse", "cv"}.intersection(split_words(column.header)):
        return "%"
    match = re.search(rf"[(\[](%|{PHYSICAL_UNIT})[)\]]", column.header)
    return match[1] if match else ""
