"""Writes tables in each supported file format, and unpacks the result of `run_file`."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import xlwt


def format_csv(rows, delimiter=",", decimal="."):
    return "".join(delimiter.join(map(str, row)).replace(".", decimal) + "\n" for row in rows)


def build_xlsx(*sheets, hidden_sheet_count=0, edit=lambda sheet: None):
    """Hides the first `hidden_sheet_count` sheets, and calls `edit` on the last."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for index, rows in enumerate(sheets):
        sheet = workbook.create_sheet(f"Sheet {index + 1}")
        sheet.sheet_state = "hidden" if index < hidden_sheet_count else "visible"
        for row in rows:
            sheet.append(row)
    edit(sheet)
    workbook.active = hidden_sheet_count
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def build_xls(rows, edit=lambda sheet: None):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Sheet 1", cell_overwrite_ok=True)
    for row_index, row in enumerate(rows):
        for column_index, value in enumerate(row):
            sheet.write(row_index, column_index, value)
    edit(sheet)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def build_ods(rows, columns_xml="", row_attributes=None):
    """A cell that starts with `<` is inserted as XML. `row_attributes` is keyed by row number."""

    def format_cell(value):
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("<"):
            return value
        text = f"<text:p>{escape(value)}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    body = "".join(
        f"<table:table-row {(row_attributes or {}).get(row_number, '')}>"
        f"{''.join(map(format_cell, row))}</table:table-row>"
        for row_number, row in enumerate(rows, start=1)
    )
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext")
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet 1">{columns_xml}{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def get_readouts(result):
    status, stdout, stderr = result
    assert status == 0, stderr
    return json.loads(stdout)["readouts"]


def get_error(result):
    status, stdout, stderr = result
    assert (status, stdout, stderr.count("\n")) == (2, "", 1), stderr
    return stderr
