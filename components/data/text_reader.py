"""First stage for delimited text: decodes it, and splits it into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import charset_normalizer

from components.core.errors import InputError, quote_user_text
from components.data.cells import CELL_SEPARATOR, Cells, FileFormat
from components.data.number_parsing import is_number
from components.data.options import DELIMITERS, ENCODINGS, ReadOptions
from components.data.questions import AmbiguousInputError, Answer, Question

NOT_A_TABLE = "the file is not a table; use CSV, TSV, .xlsx, .xls or .ods"
_DEFAULT_LEGACY_ENCODING = "cp1252"
_SAMPLE_LINE_COUNT = 60
_BLOCK_LENGTH = 2**20


def read_text_cells(content: bytes, options: ReadOptions) -> Cells:
    text, notes = _decode(content, options.encoding)
    if CELL_SEPARATOR in text:
        raise InputError(f"it has NUL characters, so {NOT_A_TABLE}, or set encoding")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    delimiter_name = options.delimiter or _detect_delimiter(text)
    delimiter = DELIMITERS[delimiter_name]
    has_quotes = '"' in text and options.quotes != "text"
    if has_quotes:
        rows = _split_quoted_rows(_iter_lines(text), delimiter)
    elif delimiter == " ":
        rows = (CELL_SEPARATOR.join(line.split()) for line in _iter_lines(text))
    else:
        rows = (line.replace(delimiter, CELL_SEPARATOR) for line in _iter_lines(text))
    file_format = FileFormat(delimiter=delimiter_name, has_quotes=has_quotes, notes=notes)
    return Cells(rows=rows, file_format=file_format)


def _decode(content: bytes, encoding: str | None) -> tuple[str, list[Question]]:
    """The text, and a note if a legacy encoding was assumed."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff"), []
        except UnicodeError:
            message = f"the file is not valid text in encoding {quote_user_text(encoding)}"
            raise AmbiguousInputError(message, _list_encodings(content)) from None
    # The library's own ranking expects prose, and misjudges tables. Valid Unicode is Unicode.
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", _DEFAULT_LEGACY_ENCODING], threshold=1e9
    )
    match = min(matches, key=lambda match: match.encoding == _DEFAULT_LEGACY_ENCODING, default=None)
    if match is not None and match.encoding != _DEFAULT_LEGACY_ENCODING:
        return str(match), []
    if b"\0" in content:
        raise InputError(NOT_A_TABLE)
    answers = _list_encodings(content)
    # Western words have few accents in a row; other scripts decode to long runs of them.
    if match is None or re.search(rb"[\xc0-\xff][\x80-\xff]{3}", content):
        raise AmbiguousInputError("the file is not Unicode. Which encoding reads right?", answers)
    assumed, *others = answers
    message = f"The assumed encoding is Windows-1252, {assumed.label}. Another may read better"
    return str(match), [Question(message, others)] if others else []


def _list_encodings(content: bytes) -> list[Answer]:
    """Each encoding that decodes the first non-ASCII cell differently, with its reading."""
    first_byte = re.search(rb"[\x80-\xff]", content)
    start = first_byte.start() if first_byte else 0
    before = re.split(rb'[,;\t\r\n"]', content[max(start - 12, 0) : start])[-1]
    cell = before + re.split(rb'[,;\t\r\n"]', content[start : start + 600])[0]
    readings: dict[str, Answer] = {}
    for encoding, script in ENCODINGS.items():
        try:
            reading = cell.decode(encoding)[:24]
        except UnicodeError:
            continue
        if encoding != "utf-16":
            label = f"{script}: {quote_user_text(reading)}"
            readings.setdefault(reading, Answer(label, {"encoding": encoding}))
    return list(readings.values())


def _iter_lines(text: str) -> Iterator[str]:
    """Splits a block at a time, so that a large file is not held twice."""

    def iter_blocks() -> Iterator[list[str]]:
        start = 0
        while (end := text.find("\n", start + _BLOCK_LENGTH)) >= 0:
            yield text[start:end].split("\n")
            start = end + 1
        yield text[start:].split("\n")

    return chain.from_iterable(iter_blocks())


def _detect_delimiter(text: str) -> str:
    """The first delimiter that gives rows of numbers under a header of the same width.

    `csv.Sniffer` counts characters, which titles and decimal commas mislead.
    """
    declared = re.match(r'"?sep=([,;\t|])', text, re.IGNORECASE)
    if declared:
        return next(name for name, delimiter in DELIMITERS.items() if delimiter == declared[1])
    nonempty_lines = filter(str.strip, _iter_lines(text))
    lines = [line[:5000].strip(" ") for line in islice(nonempty_lines, _SAMPLE_LINE_COUNT)]

    def evaluate(delimiter: str) -> tuple[int, bool]:
        """The number of data rows of the usual width, and whether a header fits them."""
        rows = [
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines
        ]
        data_widths = Counter(len(row) for row in rows if len(row) > 1 and any(map(is_number, row)))
        width, row_count = data_widths.most_common(1)[0] if data_widths else (0, 0)
        header_widths = {len(row) for row in rows if not all(map(is_number, row))}
        return row_count, bool(header_widths & {width, max(width - 1, 2)})

    scores = {name: evaluate(delimiter) for name, delimiter in DELIMITERS.items()}
    max_row_count = max(row_count for row_count, _ in scores.values())
    plausible = [name for name, (count, _) in scores.items() if 2 * count > max_row_count]
    return max(plausible, key=lambda name: scores[name][1], default="comma")


def _split_quoted_rows(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    """Raises where a stray quote would join several rows into one cell."""
    padding = re.compile(rf'" +(?=[{delimiter}]|$)' if delimiter != " " else '" +$')
    record_lines: list[str] = []

    def iter_record_lines() -> Iterator[str]:
        for line in lines:
            record_lines.append(line)
            line = line.strip() if delimiter == " " else line
            yield (padding.sub('"', line) if '" ' in line else line) + "\n"

    reader = csv.reader(
        iter_record_lines(), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    row_number, previous_width = 1, 0
    try:
        for row in reader:
            if len(record_lines) > 1 < previous_width and all(
                line.count(delimiter) == previous_width - 1 for line in record_lines if line
            ):
                raise csv.Error
            yield CELL_SEPARATOR.join(row)
            row_number, previous_width = row_number + 1, len(row) or previous_width
            record_lines.clear()
    except csv.Error:
        raise AmbiguousInputError(
            f"row {row_number} has an unclosed or stray quote: {quote_user_text(record_lines[0])}; "
            "correct it in the file, or read quotes as text",
            [Answer("Read quotes as text", {"quotes": "text"})],
        ) from None
