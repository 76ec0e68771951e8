"""Each variant of a file gives the clean file's readouts, or an error that names the cause."""

import datetime
import io
import json
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.table_files import build_xlsx, format_csv, get_error, get_readouts

from components.data.column_parsing import parse_column
from components.data.file_reader import read_table
from components.data.options import ReadOptions

HOMES = [
    ["town", "área", "age", "y"],
    ["Zürich", 1200.5, 12, 310.25],
    ["Bern", 980.25, 30, 250.5],
    ["Genève", 1500.75, 5, 420.75],
    ["Sion", 760.5, -4, 180.5],
    ["Zug", 1100.5, 22, 305.5],
]
PAIRS = [["x", "y"], [1.5, 1.25], [2.5, 2.75], [3.5, 3.25], [4.5, 5.5]]
SCHOOLS = [["school", "estimate", "se"], ["É", 28.5, 5.5], ["B", -8.25, 4], ["C", 3.5, 6.5]]
WAITS = [["ward", "wait"], ["Süd", 12.5], ["Süd", 14.5], ["Ost", 21.5], ["Ost", 19], ["W", 9.5]]
TABLES = {
    "homes": ("regression", HOMES),
    "pairs": ("regression", PAIRS),
    "schools": ("groups", SCHOOLS),
    "waits": ("groups", WAITS),
}


def edit_sheet_xml(content, transform):
    """The workbook, with `transform` applied to the XML of its first sheet."""
    output = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(
                name, transform(source.read(name)) if "sheet1" in name else source.read(name)
            )
    return output.getvalue()


def add_index_column(rows, name=""):
    return [[name, *rows[0]], *([index, *row] for index, row in enumerate(rows[1:]))]


def add_units_row(rows, unit):
    return [rows[0], ["" if isinstance(cell, str) else unit for cell in rows[1]], *rows[1:]]


FILE_VARIANTS = {
    "semicolons": lambda rows: format_csv(rows, ";"),
    "tabs": lambda rows: format_csv(rows, "\t"),
    "decimal commas": lambda rows: format_csv(rows, ";", ","),
    "pasted decimal commas": lambda rows: format_csv(rows, "\t", ",").rstrip(),
    "quoted decimal commas": lambda rows: format_csv(
        [[f'"{cell}"' for cell in row] for row in rows], ",", ","
    ),
    "byte-order mark": lambda rows: format_csv(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: format_csv(rows, "\t").encode("utf-16"),
    "UTF-16, big-endian": lambda rows: ("\ufeff" + format_csv(rows)).encode("utf-16-be"),
    "Windows-1252": lambda rows: format_csv(rows, ";", ",").encode("cp1252"),
    "CRLF": lambda rows: format_csv(rows).replace("\n", "\r\n"),
    "CR": lambda rows: format_csv(rows).replace("\n", "\r"),
    "blank rows": lambda rows: "\n" + format_csv(rows).replace("\n", "\n\n"),
    "rows of separators": lambda rows: format_csv([*rows[:2], [""] * len(rows[0]), *rows[2:]]),
    "spaces": lambda rows: format_csv(rows, " , "),
    "true minus signs": lambda rows: format_csv(rows).replace("-", "−"),
    "trailing separators": lambda rows: format_csv([[*row, ""] for row in rows]),
    "title": lambda rows: "Survey of 2024\n" + format_csv(rows),
    "title and a gap": lambda rows: "Survey, spring\n\n" + format_csv(rows),
    "title with a comma": lambda rows: "Survey, spring\n" + format_csv(rows),
    "title with a year": lambda rows: "Survey, 2024\n" + format_csv(rows),
    "title with thousands": lambda rows: (
        "Survey of 1,000 homes\nSource: us, 2024\n\n" + format_csv(rows)
    ),
    "title with many commas": lambda rows: (
        "Towns, homes, ages, prices, and more\n" + format_csv(rows)
    ),
    "title with semicolons": lambda rows: "Survey; spring; draft\n" + format_csv(rows),
    "title with commas over semicolons": lambda rows: (
        "Survey, spring, draft\n" + format_csv(rows, ";", ",")
    ),
    "title with semicolons over semicolons": lambda rows: (
        "Survey; spring\n" + format_csv(rows, ";", ",")
    ),
    "title with commas over tabs": lambda rows: (
        "Survey, spring\nBy us, here\n" + format_csv(rows, "\t", ",")
    ),
    "padded title": lambda rows: format_csv(
        [["Survey", *[""] * (len(rows[0]) - 1)], *rows], ";", ","
    ),
    "sep=;": lambda rows: "sep=;\n" + format_csv(rows, ";", ","),
    "sep=,": lambda rows: "sep=,\r\n" + format_csv(rows),
    "units": lambda rows: format_csv(add_units_row(rows, "kg")),
    "units in brackets": lambda rows: format_csv(add_units_row(rows, "[furlong]")),
    "header repeated": lambda rows: format_csv([*rows[:3], rows[0], *rows[3:]]),
    "unnamed index": lambda rows: format_csv(add_index_column(rows)),
    "index saved twice": lambda rows: format_csv(add_index_column(rows, "Unnamed: 0")),
    "xlsx": build_xlsx,
    "xlsx with a title": lambda rows: build_xlsx(
        [["Survey, 2024"], [], *([None, *row] for row in rows)]
    ),
    "xlsx with a cover": lambda rows: build_xlsx([], [["Survey", "final"], ["Year", 2024]], rows),
    "xlsx with a hidden sheet": lambda rows: build_xlsx(HOMES[:4], rows, hidden_sheet_count=1),
}


@pytest.mark.parametrize("table_name", TABLES)
@pytest.mark.parametrize("variant", FILE_VARIANTS)
def test_file_variant_gives_the_clean_result(run_file, variant, table_name):
    lab_name, rows = TABLES[table_name]
    assert run_file(FILE_VARIANTS[variant](rows), lab_name)[:2] == (
        0,
        run_file(format_csv(rows), lab_name)[1],
    )


def test_letter_case_in_the_header_is_ignored(run_file):
    assert get_readouts(run_file(format_csv(SCHOOLS).upper(), "groups")) == get_readouts(
        run_file(format_csv(SCHOOLS), "groups")
    )
    assert get_readouts(run_file("Y,x\n1,1\n3,2\n6,3\n")) == get_readouts(
        run_file("y,x\n1,1\n3,2\n6,3\n")
    )


@pytest.mark.parametrize("note", ["late; wet", '"a, b"', '"a\nb"', datetime.date(2024, 1, 5)])
@pytest.mark.parametrize("serialise_rows", [format_csv, build_xlsx])
def test_text_and_date_columns_are_ignored(run_file, serialise_rows, note):
    rows = [[*PAIRS[0], "note"], *([*row, note] for row in PAIRS[1:])]
    assert run_file(serialise_rows(rows))[:2] == run_file(format_csv(PAIRS))[:2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Zürich", "€", "µ²", "Œuvre – “x”", "Åre ßñ"])
def test_non_ascii_names_are_decoded(encoding, name):
    table = read_table(f"name,y\n{name},1\nb,2\n".encode(encoding), "file", ReadOptions())
    assert table.columns[0].get_texts() == [name, "b"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('x,y\n"1,234",1.5\n"2,500",2.5\n', [1234, 2500]),
        ('x,y\n"1,234",1\n"2,500,000",2\n"3,000,000",3\n', [1234, 2.5e6, 3e6]),
        ("x;y\n1,234;1\n2,500;2\n", [1.234, 2.5]),
        ("x;y\n1.234;1,5\n2.500;2,5\n", [1234, 2500]),
        ("x;y\n1 234,5;1\n2,5E-1;2\n", [1234.5, 0.25]),
        ("x,y\n$5,1\n(3),2\n-$4,3\n", [5, -3, -4]),
        ("x,y\n50%,1\n0,2\n1.1 %,3\n", [0.5, 0, 0.011]),
        ('x,y\n"₹1,85,000",1\n"₹12,00,500",2\n', [185_000, 1_200_500]),
        ("x;y\n12 kr;1\n1'500.5 kr;2\n", [12, 1500.5]),
        ("x,y\n62 m²,1\n７１ m²,2\n", [62, 71]),
    ],
)
def test_formatted_numbers_are_parsed(content, expected):
    table = read_table(content.encode(), "file", ReadOptions())
    assert parse_column(table, table.columns[0]).values.tolist() == expected


@pytest.mark.parametrize("table_name", TABLES)
@pytest.mark.parametrize("typo", ["1O.5", "abc", "1..5", "#DIV/0!", "inf"])
def test_error_locates_a_mistyped_cell(run_file, table_name, typo):
    lab_name, rows = TABLES[table_name]
    for row_index, row in enumerate(rows[1:], start=1):
        for column_index, cell in enumerate(row):
            if isinstance(cell, str):
                continue
            edited_rows = [list(cells) for cells in rows]
            edited_rows[row_index][column_index] = typo
            expected_message = f"row {row_index + 1}, column {rows[0][column_index]!r}: {typo!r}"
            assert expected_message in get_error(run_file(format_csv(edited_rows), lab_name))


@pytest.mark.parametrize("table_name", TABLES)
@pytest.mark.parametrize("missing_marker", ["", "NA", "-"])
def test_first_row_with_a_missing_value_is_unused(run_file, table_name, missing_marker):
    lab_name, (header, first_row, *other_rows) = TABLES[table_name]
    status, stdout, stderr = run_file(
        format_csv([header, [*first_row[:-1], missing_marker], *other_rows]), lab_name
    )
    assert (status, stdout) == run_file(format_csv([header, *other_rows]), lab_name)[:2]
    assert "Unused: row 2 (" in stderr


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        (build_xlsx([]), "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not a table"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "not a table"),
        ("%PDF-1.7\n1 0 obj\n", "not a table"),
        (build_xlsx(PAIRS)[:900], "not a readable .xlsx"),
        ("x,y\n", "only a header"),
        ("x,y\na,b\nc,d\n", "no column of numbers"),
        ("x,y\n1,2\n", "at least 2 complete rows"),
        ("x,y\n1,\n2,\n", "'y' has no values"),
        ("y\n1\n2\n", "no column of numbers to predict 'y'"),
        ("1,2\n", "header is missing"),
        ("1,2\n3,4\n5,7\n", "header is missing: row 1"),
        ("1,2o\n3,4\n5,7\n", "header is missing: row 1"),
        ("1,\n3,4\n5,7\n", "header is missing: row 1"),
        ("A,2o\nB,4\nB,7\n", "header is missing"),
        ("x,x,y\n1,2,3\n2,1,5\n", "'x' shares its name"),
        ("x,,y\n1,2,3\n2,1,5\n", "'column 2' holds numbers but has no name"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "row 3 has more cells"),
        ("x,y\n\n1,2o\n3,4\n5,7\n", "row 3, column 'y'"),
        ('x,y\n"1,234",1\n"2,500",2\n', "row 2, column 'x': '1,234' is ambiguous"),
        ("x;y\n1.234;1\n2.345;2\n3,5;4\n", "row 2, column 'x': '1.234' is ambiguous"),
        (build_xlsx([["x", "y"], ["1.234", 1], [2.5, 2], [3.5, 4]]), "'1.234' is ambiguous"),
        ("x,y\n1,2\n2,1e99\n", "1e60"),
        ("n,x,y\na,1,2\nb,2,5\nTotal,3,7\nSource: us\n", "row 4 is labelled 'Total'"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_error_message_names_the_cause(run_file, content, expected_message):
    assert expected_message in get_error(run_file(content))


def test_more_columns_than_rows_fit_exactly(run_file):
    readouts = get_readouts(run_file("a,b,c,d,y\n1,0,2,5,1\n0,1,4,2,3\n", "regression?penalty=0"))
    slopes = list(readouts["coefficients"].values())
    assert readouts["rank"] == 1
    assert slopes == pytest.approx([-1 / 2, 1 / 2, 1 / 4, -1 / 6])


def test_row_limit_is_enforced(run_file):
    table = read_table(b"x,y\n" + b"1,2\n" * 200_000, "file", ReadOptions())
    assert len(table.row_numbers) == 200_000
    assert "limit of 200,000" in get_error(run_file("x,y\n" + "1,2\n" * 200_001))


@pytest.mark.parametrize("column_count", [201, 5000])
def test_column_limit_is_enforced(run_file, column_count):
    rows = [[f"x{i}" for i in range(column_count)], range(column_count), range(1, column_count + 1)]
    table = read_table(format_csv(row[:200] for row in rows).encode(), "file", ReadOptions())
    assert len(table.columns) == 200
    assert "columns than the limit of 200" in get_error(run_file(format_csv(rows)))


def test_file_size_limit_is_enforced(run_file):
    assert "limit of 50 MB" in get_error(run_file(b"1" * (50 * 2**20 + 1)))


def test_group_limit_is_enforced(run_file):
    assert "20,000" in get_error(run_file("yi,vi\n" + "1,2\n" * 20_001, "groups"))


def test_size_limit_applies_to_the_decompressed_workbook(run_file):
    content = edit_sheet_xml(build_xlsx(PAIRS), lambda xml: xml + b" " * 50 * 2**20)
    assert len(content) < 100_000
    assert "unpacked, is larger than the limit of 50 MB" in get_error(run_file(content))


@pytest.mark.parametrize(
    ("cell_reference", "limit"),
    [("XFD5", "200"), ("B1048576", "200,000"), ("GA190000", "10,000,000")],
)
def test_limits_apply_to_the_extent_of_a_sparse_sheet(run_file, cell_reference, limit):
    content = edit_sheet_xml(
        build_xlsx(PAIRS), lambda xml: xml.replace(b'r="B5"', f'r="{cell_reference}"'.encode())
    )
    assert f"limit of {limit}" in get_error(run_file(content))


VIEWS = st.sampled_from(["regression", "regression?penalty=0", "groups"])
FRAGMENTS = st.sampled_from(
    [*',;\t\n\r"-.0 %é', "", "NA", "1e59", "1e-59", "1e-320", "1e999", "inf", "1,234", "9" * 30]
)
REPLACEMENTS = st.lists(st.tuples(st.integers(0, 9999), FRAGMENTS), max_size=5)


def assert_finite_readouts_or_error(result):
    status, _, _ = result
    if status != 0:
        assert get_error(result).startswith("error: ")
        return
    readouts = get_readouts(result)
    # GCV and the leave-one-out error are undefined for an exact fit, and the best
    # penalty may be infinite.
    finite_readouts = {
        name: readouts[name]
        for name in readouts.keys() - {"gcv", "loo_error", "best_penalty", "fit_variance"}
    }
    values = [
        list(value.values()) if isinstance(value, dict) else value
        for value in finite_readouts.values()
    ]
    assert not re.search("inf|null|nan", json.dumps(values), re.IGNORECASE)


@settings(max_examples=150)
@given(st.binary(max_size=200) | st.lists(FRAGMENTS, max_size=40).map("".join), VIEWS)
def test_arbitrary_bytes_give_readouts_or_an_error(run_file, content, view):
    assert_finite_readouts_or_error(run_file(content, view))


@settings(max_examples=150)
@given(st.sampled_from(list(TABLES.values())), REPLACEMENTS)
def test_corrupted_csv_gives_readouts_or_an_error(run_file, table, replacements):
    lab_name, rows = table
    tokens = re.split("([,\n])", format_csv(rows))
    for index, fragment in replacements:
        tokens[index % len(tokens)] = fragment
    assert_finite_readouts_or_error(run_file("".join(tokens), lab_name))


@settings(max_examples=60)
@given(REPLACEMENTS)
def test_corrupted_workbook_gives_readouts_or_an_error(run_file, replacements):
    def corrupt_xml(xml):
        tokens = re.split('([<>"])', xml.decode())
        for index, fragment in replacements:
            tokens[index % len(tokens)] = fragment
        return "".join(tokens)

    assert_finite_readouts_or_error(run_file(edit_sheet_xml(build_xlsx(PAIRS), corrupt_xml)))
