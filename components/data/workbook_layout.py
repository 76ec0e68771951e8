"""What the workbook library does not report: hidden cells, formulas without values, and size.

The library fills the whole rectangle up to a sheet's farthest value, so the size is checked here
before a small file can expand into a huge one.
"""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from components.core.errors import InputError
from components.data import limits

Position = tuple[int, int]
"""A cell's row index and column index, from 0."""
_BUILT_IN_PERCENT_FORMATS = ("9", "10")


@dataclass
class SheetLayout:
    hidden_row_numbers: set[int] = field(default_factory=set)
    hidden_column_indices: set[int] = field(default_factory=set)
    merged_ranges: list[tuple[Position, Position]] = field(default_factory=list)
    """Only for .ods; the library reports the other formats'."""
    percent_cells: list[Position] = field(default_factory=list)
    error_cells: dict[Position, str] = field(default_factory=dict)
    """Only for .ods."""
    uncalculated_cells: list[Position] = field(default_factory=list)


def scan_layouts(content: bytes) -> dict[str, SheetLayout]:
    """Each sheet's layout, by name. Raises InputError past a limit."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return _scan_xls(content)
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > limits.MAX_FILE_BYTES:
        raise InputError(f"the workbook, unpacked, {limits.TOO_MANY_BYTES}")
    # Reading every part proves that its size is as declared.
    if archive.testzip():
        raise zipfile.BadZipFile
    if "content.xml" in archive.namelist():
        scanner = _OdsScanner()
        _parse_xml(archive.open("content.xml"), scanner.start_element, scanner.add_text)
        return scanner.layouts
    return _scan_xlsx(archive)


def _check_extent(row_count: int, column_count: int) -> None:
    if column_count > limits.MAX_COLUMN_NUMBER:
        raise InputError(limits.TOO_MANY_COLUMNS)
    if row_count > 1.1 * limits.MAX_ROWS:
        raise InputError(limits.TOO_MANY_ROWS)
    if row_count * column_count > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"a sheet spans more than the limit of {limits.MAX_SHEET_CELLS:,} cells; save it as CSV"
        )


def _check_text_length(character_count: int) -> None:
    """The library copies a shared or repeated text into every cell that uses it."""
    if character_count > 40 * limits.MAX_FILE_BYTES:
        raise InputError(f"the workbook's text, unpacked, {limits.TOO_MANY_BYTES}")


def _parse_xml(
    stream: IO[bytes],
    start_element: Callable[[str, dict[str, str]], None],
    add_text: Callable[[str], None],
) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = start_element, add_text
    parser.buffer_text = True
    parser.ParseFile(stream)


def _scan_xls(content: bytes) -> dict[str, SheetLayout]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    percent_styles = {
        style.xf_index
        for style in book.xf_list
        if _is_percent_format(book.format_map[style.format_key].format_str or "")
    }
    layouts = {}
    for sheet in book.sheets():
        _check_extent(sheet.nrows, sheet.ncols)
        cells = [
            (row, column, cell)
            for row in range(sheet.nrows)
            for column, cell in enumerate(sheet.row(row))
            if cell.ctype == xlrd.XL_CELL_TEXT or cell.xf_index in percent_styles
        ]
        _check_text_length(sum(len(str(cell.value)) for _, _, cell in cells))
        layouts[sheet.name] = SheetLayout(
            hidden_row_numbers={row + 1 for row, info in sheet.rowinfo_map.items() if info.hidden},
            hidden_column_indices={i for i, info in sheet.colinfo_map.items() if info.hidden},
            percent_cells=[(i, j) for i, j, cell in cells if cell.xf_index in percent_styles],
        )
    return layouts


def _is_percent_format(format_code: str) -> bool:
    """A quoted or escaped % is only a label, and does not scale the number."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", format_code)


def _scan_xlsx(archive: zipfile.ZipFile) -> dict[str, SheetLayout]:
    part_names = {name.lower(): name for name in archive.namelist()}

    def read_part(name: str) -> ElementTree.Element:
        is_present = name.lower() in part_names
        return ElementTree.fromstring(
            archive.read(part_names[name.lower()]) if is_present else "<a/>"
        )

    styles = read_part("xl/styles.xml")
    percent_formats = {*_BUILT_IN_PERCENT_FORMATS} | {
        number_format.get("numFmtId")
        for number_format in styles.iterfind("{*}numFmts/{*}numFmt")
        if _is_percent_format(number_format.get("formatCode", ""))
    }
    percent_styles = {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in percent_formats
    }
    shared_texts = read_part("xl/sharedStrings.xml")
    max_text_length = max((sum(map(len, item.itertext())) for item in shared_texts), default=0)
    targets = {
        relation.get("Id"): posixpath.join("/xl", relation.get("Target", "")).lstrip("/")
        for relation in read_part("xl/_rels/workbook.xml.rels")
    }
    layouts, scanners = {}, {}
    for sheet in read_part("xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        relation_id = next(value for name, value in sheet.items() if name.endswith("}id"))
        part_name = part_names[targets[relation_id].lower()]
        if part_name in scanners:
            raise zipfile.BadZipFile
        scanner = scanners[part_name] = _XlsxSheetScanner(percent_styles)
        _parse_xml(archive.open(part_name), scanner.start_element, scanner.add_text)
        layouts[sheet.attrib["name"]] = scanner.get_layout()
    _check_text_length(max_text_length * sum(each.shared_text_count for each in scanners.values()))
    return layouts


class _XlsxSheetScanner:
    def __init__(self, percent_styles: set[str]) -> None:
        self.shared_text_count = 0
        self._percent_styles = percent_styles
        self._layout = SheetLayout()
        self._row_number = self._column_number = self._row_count = self._column_count = 0
        self._tag = self._cell_type = ""
        self._formula_values: dict[Position, str] = {}

    def get_layout(self) -> SheetLayout:
        # Some writers store 0 for every formula, and leave the calculation to the spreadsheet.
        values = self._formula_values
        are_placeholders = len(values) > 1 and set(values.values()) == {"0"}
        self._layout.uncalculated_cells = [
            position for position, value in values.items() if are_placeholders or not value
        ]
        return self._layout

    @property
    def _position(self) -> Position:
        return self._row_number - 1, self._column_number - 1

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = self._tag = tag.rpartition(":")[2]
        if tag == "c":
            self._start_cell(attributes)
        elif tag in ("v", "is", "f"):
            if self._row_number > self._row_count or self._column_number > self._column_count:
                self._row_count = max(self._row_count, self._row_number)
                self._column_count = max(self._column_count, self._column_number)
                _check_extent(self._row_count, self._column_count)
            if tag == "f" and self._cell_type != "str":  # an empty text result is a value
                self._formula_values[self._position] = ""
        elif tag == "row":
            self._row_number = int(attributes.get("r", self._row_number + 1))
            self._column_number = 0
            if attributes.get("hidden") in ("1", "true"):
                self._layout.hidden_row_numbers.add(self._row_number)
        elif tag == "col" and attributes.get("hidden") in ("1", "true"):
            last = min(int(attributes["max"]), limits.MAX_COLUMN_NUMBER)
            self._layout.hidden_column_indices.update(
                range(max(int(attributes["min"]) - 1, 0), last)
            )

    def _start_cell(self, attributes: dict[str, str]) -> None:
        if reference := attributes.get("r"):
            letters = reference.rstrip("0123456789")
            self._row_number = int(reference[len(letters) :])
            self._column_number = 0
            for letter in letters[:8].upper():
                self._column_number = 26 * self._column_number + ord(letter) - ord("A") + 1
        else:
            self._column_number += 1
        self._cell_type = attributes.get("t", "")
        if self._cell_type == "s":
            self.shared_text_count += 1
        elif attributes.get("s") in self._percent_styles:
            self._layout.percent_cells.append(self._position)

    def add_text(self, text: str) -> None:
        if (
            self._formula_values
            and self._tag in ("v", "t")
            and self._position in self._formula_values
        ):
            self._formula_values[self._position] += text.strip()


class _OdsScanner:
    """A row or a cell can stand for many repeats of itself."""

    def __init__(self) -> None:
        self.layouts: dict[str, SheetLayout] = defaultdict(SheetLayout)
        self._text_length = 0
        self._start_sheet(SheetLayout())

    def _start_sheet(self, layout: SheetLayout) -> None:
        self._layout = layout
        self._rows = self._columns = range(0)
        self._declared_column_count = self._column_count = 0
        self._is_error_cell = False

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        column_repeats = max(int(attributes.get("table:number-columns-repeated", 1)), 1)
        if tag == "table:table":
            self._start_sheet(self.layouts[attributes["table:name"]])
        elif tag == "table:table-column":
            start = self._declared_column_count
            self._declared_column_count += column_repeats
            if is_hidden:
                stop = min(self._declared_column_count, limits.MAX_COLUMN_NUMBER)
                self._layout.hidden_column_indices.update(range(start, stop))
        elif tag == "table:table-row":
            row_repeats = max(int(attributes.get("table:number-rows-repeated", 1)), 1)
            self._rows = range(self._rows.stop, self._rows.stop + row_repeats)
            self._columns = range(0)
            if is_hidden:
                stop = min(self._rows.stop, limits.MAX_ROW_NUMBER)
                self._layout.hidden_row_numbers.update(range(self._rows.start + 1, stop + 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns = range(self._columns.stop, self._columns.stop + column_repeats)
            self._start_cell(attributes)

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._is_error_cell = attributes.get("calcext:value-type") == "error"
        if not any(name.startswith("office:") or name == "table:formula" for name in attributes):
            return
        self._column_count = max(self._column_count, self._columns.stop)
        _check_extent(self._rows.stop, self._column_count)
        self._count_text(attributes.get("office:string-value", ""))
        value_type = attributes.get("office:value-type")
        if value_type == "percentage":
            self._layout.percent_cells += self._list_positions()
        if row_span := int(attributes.get("table:number-rows-spanned", 1)) - 1:
            row, column = self._rows.start, self._columns.start
            self._layout.merged_ranges.append(((row, column), (row + row_span, column)))

    def _list_positions(self) -> list[Position]:
        return [(row, column) for row in self._rows for column in self._columns]

    def _count_text(self, text: str) -> None:
        self._text_length += len(text) * len(self._rows) * len(self._columns)
        _check_text_length(self._text_length)

    def add_text(self, text: str) -> None:
        if text.strip():
            self._count_text(text)
            if self._is_error_cell:
                self._layout.error_cells |= dict.fromkeys(self._list_positions(), text)
