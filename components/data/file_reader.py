"""Reads a user's file, whatever its format, into a table."""

from components.core.errors import InputError
from components.data import limits
from components.data.cells import Cells
from components.data.options import ReadOptions
from components.data.table import Table
from components.data.table_detection import build_table
from components.data.text_reader import NOT_A_TABLE, read_text_cells

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_cells(content: bytes, options: ReadOptions) -> Cells:
    if len(content) > limits.MAX_FILE_BYTES:
        raise InputError(f"the file {limits.TOO_MANY_BYTES}")
    if content.startswith(b"%PDF"):
        raise InputError(NOT_A_TABLE)
    if content.startswith(_WORKBOOK_SIGNATURES):
        # Imported here because a command that reads text starts faster without it.
        from components.data.workbook_reader import read_workbook_cells

        return read_workbook_cells(content, options)
    return read_text_cells(content, options)


def read_table(content: bytes, source: str, options: ReadOptions) -> Table:
    """`source` is the file's name."""
    return build_table(read_cells(content, options), source, options)
