"""Reads a column's cells as labels: the names of groups, or the levels of a category."""

import re
import unicodedata
from dataclasses import dataclass

from components.core.errors import InputError, quote_user_text
from components.data.column import TableColumn
from components.data.limits import MAX_NAME_LENGTH
from components.data.questions import AmbiguousInputError, Question
from components.data.table import Table

_MAX_LISTED_VARIANTS = 6


@dataclass(frozen=True)
class LabelColumn:
    labels: list[str]
    """Empty where the cell is missing."""
    notes: list[Question]


def read_names(table: Table, column: TableColumn) -> list[str]:
    """The cells as written, for a table in which each row has its own name."""
    names = [" ".join(text.split()) for text in column.get_texts()]
    index = max(range(len(names)), key=lambda index: len(names[index]))
    if len(names[index]) > MAX_NAME_LENGTH:
        raise InputError(
            f"{table.describe_cell(index, column)} is longer than the limit of "
            f"{MAX_NAME_LENGTH} characters for a name"
        )
    return names


def read_labels(table: Table, column: TableColumn) -> LabelColumn:
    """`North`, `north` and `North.` become one label, with a note that says so."""
    names = read_names(table, column)
    distinct_names = dict.fromkeys(names)
    options = table.options
    # These words can also be real labels, such as NA for North America.
    if words := [
        name
        for name in distinct_names
        if name not in (*options.missing, *options.not_missing)
        and re.fullmatch(r"NA|Na|na|(?i:none|missing)|-9+", name)
    ]:
        raise AmbiguousInputError(
            f"{table.describe_cell(names.index(words[0]), column)} may be a name, or mean missing",
            [
                options.make_values_answer("It means missing", "missing", words[:1]),
                options.make_values_answer("It is a name", "not_missing", words[:1]),
            ],
        )
    first_spellings: dict[str, str] = {}
    labels, variants = {}, []
    for name in distinct_names:
        if name in column.missing_values:
            labels[name] = ""
            continue
        key = unicodedata.normalize("NFKC", name).rstrip(".")
        # In a short code, such as the genotypes AA and Aa, letter case is significant.
        labels[name] = first_spellings.setdefault(key.casefold() if len(key) > 2 else key, name)
        if labels[name] != name:
            variants.append(f"{quote_user_text(name)} as {quote_user_text(labels[name])}")
    if len(variants) > _MAX_LISTED_VARIANTS:
        variants[_MAX_LISTED_VARIANTS:] = [f"and {len(variants) - _MAX_LISTED_VARIANTS:,} more"]
    notes = [Question(f"Read {', '.join(variants)}")] if variants else []
    return LabelColumn([labels[name] for name in names], notes)
