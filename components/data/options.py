"""The link parameters that say how a file is read, and which column has which role."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from components.core.params import ParameterSpec
from components.data.limits import MAX_ROW_NUMBER
from components.data.questions import AmbiguousInputError, Answer

NO_COLUMN = "none"
DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
"""In order of precedence: the later ones also occur inside cells."""
DECIMAL_SEPARATORS = {"point": ".", "comma": ","}
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode, 16-bit",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac-roman": "Western, old Mac",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}


@dataclass(frozen=True, kw_only=True)
class FileOption[T](ParameterSpec[T]):
    """Applies while a table is read. Left empty, the reader infers it."""

    selects_data: bool = True
    choices: Mapping[str, str] = field(default_factory=dict)
    """Labels by value, if the page offers a list."""


@dataclass(frozen=True)
class TextOption(FileOption[str | None]):
    @property
    def constraint_text(self) -> str:
        return "one of " + ", ".join(self.choices) if self.choices else "a name"

    def parse(self, text: str) -> str | None:
        if text and self.choices and text.lower() not in self.choices:
            raise ValueError("is not a choice")
        return (text.lower() if self.choices else text) or None


@dataclass(frozen=True, kw_only=True)
class Character(TextOption):
    """A choice that can also be written as the character that it names."""

    characters: Mapping[str, str]

    def parse(self, text: str) -> str | None:
        names = {character: name for name, character in self.characters.items()} | {"\\t": "tab"}
        return super().parse(names.get(text, text))


@dataclass(frozen=True)
class Encoding(TextOption):
    @property
    def constraint_text(self) -> str:
        return "a text encoding, such as utf-8 or cp1250"

    def parse(self, text: str) -> str | None:
        if not text:
            return None
        try:
            "a".encode(text)  # fails for a codec that is not for text, such as zip
        except LookupError, ValueError:
            raise ValueError("is not an encoding") from None
        if re.search("punycode|idna|escape", codecs.lookup(text).name):
            raise ValueError("is not a character set")
        return text.lower()


@dataclass(frozen=True)
class RowNumber(FileOption[int | None]):
    @property
    def constraint_text(self) -> str:
        return "a row number, or 0 for none"

    def parse(self, text: str) -> int | None:
        if not re.fullmatch(r"[0-9]{0,7}", text):
            raise ValueError("is not a row number")
        return int(text) if text else None


@dataclass(frozen=True)
class Percentage(FileOption[float | None]):
    @property
    def constraint_text(self) -> str:
        return "a percentage from 50 to below 100"

    def parse(self, text: str) -> float | None:
        if text and not re.fullmatch(r"[5-9][0-9](\.[0-9]{1,6})?%?", text):
            raise ValueError("is out of range")
        return float(text.removesuffix("%")) if text else None


@dataclass(frozen=True)
class RowNumbers(FileOption[frozenset[int]]):
    @property
    def constraint_text(self) -> str:
        return "row numbers and ranges, such as 6,9-12"

    def parse(self, text: str) -> frozenset[int]:
        ranges = []
        for part in filter(None, text.replace(" ", "").split(",")):
            match = re.fullmatch(r"([0-9]{1,7})(?:[-–]([0-9]{1,7}))?", part)
            if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
                raise ValueError("is not a list of rows")
            ranges.append(range(int(match[1]), int(match[2] or match[1]) + 1))
        if sum(map(len, ranges)) > MAX_ROW_NUMBER:
            raise ValueError(f"has more than {MAX_ROW_NUMBER:,} rows")
        return frozenset().union(*ranges)

    def format_value(self, value: frozenset[int]) -> str:
        return ",".join(format_row_ranges(value, "-"))


@dataclass(frozen=True)
class TextList(FileOption[tuple[str, ...]]):
    @property
    def constraint_text(self) -> str:
        return 'values separated by commas, in "quotes" if they hold one'

    def parse(self, text: str) -> tuple[str, ...]:
        items = next(csv.reader([" ".join(text[:100_000].splitlines())], skipinitialspace=True), [])
        return tuple(dict.fromkeys(item.strip() for item in items if item.strip()))

    def format_value(self, value: tuple[str, ...]) -> str:
        return format_list(value)


@dataclass(frozen=True, kw_only=True)
class ColumnName(TextOption):
    excludes: tuple[str, ...] = ()
    """Roles that the page clears when the user assigns this one."""

    @property
    def constraint_text(self) -> str:
        return f"a column's name, or {NO_COLUMN}"


@dataclass(frozen=True)
class ColumnNames(TextList):
    @property
    def constraint_text(self) -> str:
        return 'column names separated by commas, in "quotes" if they hold one'


def format_list(items: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(items)
    return line.getvalue()


def format_row_ranges(row_numbers: Iterable[int], dash: str = "–") -> list[str]:
    """Runs of consecutive numbers, such as `["3", "5–7"]`."""
    runs = groupby(enumerate(sorted(row_numbers)), key=lambda pair: pair[1] - pair[0])
    numbers = ([number for _, number in run] for _, run in runs)
    return [f"{run[0]}{dash}{run[-1]}" if len(run) > 1 else str(run[0]) for run in numbers]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options that every lab with a reader takes. Its `Params` inherits them."""

    sheet: str | None = TextOption("Sheet").default(None)
    encoding: str | None = Encoding("Encoding", choices=ENCODINGS).default(None)
    delimiter: str | None = Character(
        "Delimiter", choices={name: name for name in DELIMITERS}, characters=DELIMITERS
    ).default(None)
    quotes: str | None = TextOption(
        "Quotes", choices={"cells": "enclose cells", "text": "are text"}
    ).default(None)
    decimal: str | None = Character(
        "Decimal separator",
        choices={"point": "point: 1.5", "comma": "comma: 1,5"},
        characters=DECIMAL_SEPARATORS,
    ).default(None)
    percent: str | None = TextOption(
        "Percentages", choices={"fraction": "12% is 0.12", "number": "12% is 12"}
    ).default(None)
    header_row: int | None = RowNumber("Header row").default(None)
    skip_rows: frozenset[int] = RowNumbers("Rows to leave out").default(frozenset())
    keep_rows: frozenset[int] = RowNumbers("Rows that are data").default(frozenset())
    missing: tuple[str, ...] = TextList("Codes for missing").default(())
    not_missing: tuple[str, ...] = TextList("Not codes for missing").default(())

    def make_rows_answer(self, label: str, option: str, row_numbers: Iterable[int]) -> Answer:
        """An answer that adds these rows to the current value of `skip_rows` or `keep_rows`."""
        ranges = format_row_ranges({*getattr(self, option), *row_numbers}, "-")
        return Answer(label, {option: ",".join(ranges)})

    def make_second_table_error(self, first_row: int, last_row: int) -> AmbiguousInputError:
        return AmbiguousInputError(
            f"row {first_row} holds names and no numbers, so a second table may start there",
            [
                self.make_rows_answer(
                    "Read the first table", "skip_rows", range(first_row, last_row + 1)
                ),
                Answer("Read the second table", {"header_row": str(first_row)}),
            ],
        )

    def make_values_answer(self, label: str, option: str, values: Iterable[str]) -> Answer:
        """An answer that adds these values to the current value of `missing` or `not_missing`."""
        return Answer(label, {option: format_list([*getattr(self, option), *values])})
