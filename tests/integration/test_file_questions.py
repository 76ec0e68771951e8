"""An ambiguous file gets a question, and the answer that it names gives the clean file's result."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.table_files import (
    build_ods,
    build_xls,
    build_xlsx,
    format_csv,
    get_error,
    get_readouts,
)

from components import labs
from components.core.errors import InputError
from components.data.file_reader import read_table
from components.data.options import ReadOptions

FLATS = [
    ["size", "floor", "rent"],
    *([41, 1, 690], [58, 3, 910], [77, 2, 1240], [35, 6, 720]),
    *([96, 4, 1610], [64, 7, 1130], [52, 5, 880]),
]
FARMS = [["farm", "estimate", "se"], ["Ash", 14, 3], ["Elm", 22, 2], ["Oak", 35, 5], ["Yew", 27, 1]]
LAPS = [
    ["team", "time"],
    *(["Red", time] for time in (61, 66, 64)),
    *(["Blue", time] for time in (72, 75, 70, 77)),
    *(["Gold", time] for time in (58, 63)),
]
HITS = [["side", "events", "trials"], ["A", 3, 50], ["B", 21, 70], ["C", 0, 40], ["D", 12, 45]]
LOG_RATIOS = [["study", "yi", "se"], ["A", 0, 0.25], ["B", 1, 0.5], ["C", -1, 0.25]]
RATIOS = [1, 2.718281828459045, 0.36787944117144233]
CLEAN_TABLES = {
    "flats": ("regression", FLATS),
    "farms": ("groups", FARMS),
    "laps": ("groups", LAPS),
    "hits": ("groups", HITS),
    "log ratios": ("groups", LOG_RATIOS),
}


def add_column(rows, name, values, index=None):
    index = len(rows[0]) if index is None else index
    return [
        [*row[:index], cell, *row[index:]] for row, cell in zip(rows, [name, *values], strict=True)
    ]


def map_column(rows, index, function, name=None):
    cells = [name or rows[0][index], *(function(row[index]) for row in rows[1:])]
    return [[*row[:index], cell, *row[index + 1 :]] for row, cell in zip(rows, cells, strict=True)]


def build_limit_rows(z):
    return [[name, mean, mean - z * se, mean + z * se] for name, mean, se in FARMS[1:]]


def format_thousands(value, separator="."):
    return f"{value:,}".replace(",", separator)


def format_as_percent(sheet):
    for cell in sheet["B"]:
        cell.number_format = "0.0%"


def assert_clean_result(run_file, table_name, content, query):
    lab_name, rows = CLEAN_TABLES[table_name]
    actual = get_readouts(run_file(content, f"{lab_name}?{query}"))
    expected = get_readouts(run_file(format_csv(rows), lab_name))
    for name in expected.keys() & {"intercept", "tau_sq", "estimates", "interval_upper"}:
        assert actual[name] == pytest.approx(expected[name], rel=1e-6), name


def convert_to_content(content):
    return format_csv(content) if isinstance(content, list) else content


NAMED_FLATS = add_column(FLATS, "flat", "ABCDEFG", 0)
LAPS_WITHOUT_REPEATED_NAMES = [
    [team if team != previous_team else "", time]
    for (previous_team, _), (team, time) in zip([["", 0], *LAPS], LAPS, strict=False)
]
RATIO_ROWS = [
    [name, ratio, se] for (name, _, se), ratio in zip(LOG_RATIOS[1:], RATIOS, strict=True)
]
AMBIGUOUS_FILES = {
    "German thousands": (
        "flats",
        "size;floor;rent\n"
        + "".join(f"{a};{b};{format_thousands(c)} €\n" for a, b, c in FLATS[1:]),
        "decimal=comma",
    ),
    "points between commas": (
        "flats",
        "size,floor,rent\n" + "".join(f"{a},{b},{format_thousands(c)}\n" for a, b, c in FLATS[1:]),
        "decimal=comma",
    ),
    "commas between semicolons": (
        "flats",
        "size;floor;rent\n" + "".join(f"{a};{b};{c:,}\n" for a, b, c in FLATS[1:]),
        "decimal=point",
    ),
    "thousands in text cells": (
        "flats",
        build_xlsx(add_column(map_column(FLATS, 2, format_thousands), "lift", "yynnyyn")),
        "decimal=comma",
    ),
    "percent estimates": ("farms", map_column(FARMS, 1, "{}%".format), "percent=number"),
    "percent errors": ("farms", map_column(FARMS, 2, "{} %".format), "percent=number"),
    "one percent sign": ("farms", [*FARMS[:4], ["Yew", "27%", 1]], "percent=number"),
    "percent cell format": (
        "farms",
        build_xlsx(map_column(FARMS, 1, lambda value: value / 100), edit=format_as_percent),
        "percent=number",
    ),
    "negative code": ("flats", [*FLATS, [60, 2, -999]], "missing=-999"),
    "positive code": ("flats", [*FLATS, [9999, 2, 1000]], "missing=9999"),
    "code in observations": ("laps", [*LAPS, ["Red", "-99.0"]], "missing=-99"),
    "repeated word": ("flats", [*FLATS, [1, "ask", 2], [3, "ask", 5]], "missing=ask"),
    "mistyped cell": ("flats", [*FLATS, ["4O", 2, 700]], "skip_rows=9"),
    "Overall": ("farms", [*FARMS, ["Overall (I² = 80%)", 24, 1]], "skip_rows=6"),
    "total on top": ("farms", [FARMS[0], ["All farms", 24, 1], *FARMS[1:]], "skip_rows=2"),
    "total after an index": (
        "farms",
        add_column([*FARMS, ["Total", 24, 1]], "", range(5), 0),
        "skip_rows=6",
    ),
    "total in the index": (
        "flats",
        add_column([*FLATS, [423, 28, 7180]], "no", [*range(1, 8), "Summe"], 0),
        "skip_rows=9",
    ),
    "unnamed pooled row": ("farms", [*FARMS, ["", 24, 1]], "skip_rows=6"),
    "unlabelled sum": ("flats", [*NAMED_FLATS, ["", 423, 28, 7180]], "skip_rows=9"),
    "bare sum": ("flats", [*FLATS, [423, 28, 7180]], "skip_rows=9"),
    "bare mean": ("flats", [*FLATS, [60.43, 4, 1025.71]], "skip_rows=9"),
    "statistics": (
        "flats",
        [*NAMED_FLATS, ["Mean", 60, 4, 1026], ["SD", 21, 2, 325], ["Max", 96, 7, 1610]],
        "skip_rows=9-11",
    ),
    "subtotals": (
        "laps",
        [*LAPS[:4], ["Red total", 191], *LAPS[4:8], ["Blue total", 294], *LAPS[8:]],
        "skip_rows=5,10",
    ),
    "block means": (
        "laps",
        [*LAPS[:4], ["Mean", 63.7], *LAPS[4:8], ["Mean", 73.5], *LAPS[8:]],
        "skip_rows=5,10",
    ),
    "group named Average": ("farms", [*FARMS[:4], ["Average", 27, 1]], "keep_rows=5"),
    "NA for a missing name": ("laps", [*LAPS, ["NA", 90], ["NA", 95]], "missing=NA"),
    "NA as a name": (
        "laps",
        map_column(LAPS, 0, lambda name: name.replace("Red", "NA")),
        "not_missing=NA",
    ),
    "names written once": ("laps", LAPS_WITHOUT_REPEATED_NAMES, "blank_names=fill"),
    "unclosed quote": ("farms", [*FARMS[:2], ['"Elm', 22, 2], *FARMS[3:]], "quotes=text"),
    "two stray quotes": (
        "farms",
        [*FARMS[:2], ['"Elm', 22, 2], ['Oak"', 35, 5], FARMS[4]],
        "quotes=text",
    ),
    "sem is a semester": ("laps", add_column(LAPS, "sem", [1, 2] * 4 + [1], 1), "se=none"),
    "numeric group and a text covariate": (
        "laps",
        add_column(
            map_column(LAPS, 0, ["Red", "Blue", "Gold"].index, "subject"), "sex", "FFFMMMMFF"
        ),
        "group=subject",
    ),
    "count beside observations": ("laps", add_column(LAPS, "n", range(11, 20)), "n=none"),
    "variance of the estimate, with n": (
        "farms",
        add_column(map_column(FARMS, 2, lambda se: se**2, "variance"), "n", [9, 8, 7, 6]),
        "n=none",
    ),
    "unknown error header": ("farms", map_column(FARMS, 2, int, "uncertainty"), "se=uncertainty"),
    "counts over several rows": (
        "hits",
        [*HITS[:4], ["D", 5, 20], ["D", 7, 25]],
        "repeated_names=add",
    ),
    "unknown event header": (
        "hits",
        [["side", "wins", "n"], *HITS[1:]],
        "events=wins&trials=n&estimate=",
    ),
    "odds ratios": ("log ratios", [["study", "Odds ratio", "SE"], *RATIO_ROWS], "scale=log"),
    "ratios with limits": (
        "log ratios",
        [
            ["study", "effect", "ci_lo", "ci_hi"],
            *(
                [a, b, b * RATIOS[1] ** (-1.959964 * c), b * RATIOS[1] ** (1.959964 * c)]
                for a, b, c in RATIO_ROWS
            ),
        ],
        "scale=log",
    ),
    "flag last": (
        "flats",
        add_column(FLATS, "test", [0, 1, 1, 0, 0, 1, 0]),
        "response=rent",
        "&predictors=size,floor",
    ),
    "empty last column": ("flats", add_column(FLATS, "deposit", [""] * 7), "response=rent"),
    "R's saved row numbers": (
        "flats",
        add_column(FLATS, "X", range(1, 8), 0),
        "predictors=size,floor",
    ),
    "sparse predictor": (
        "flats",
        add_column(FLATS, "garage", [12, "", "", "", 18, "", 15], 0),
        "predictors=size,floor",
    ),
    "unnamed serial dates": (
        "flats",
        add_column(FLATS, "let", range(45301, 45371, 10), 0),
        "predictors=size,floor",
    ),
    "two header rows": ("laps", [["Who", "What"], *LAPS], "header_row=2"),
    "second table below": (
        "farms",
        [*FARMS, [], ["ANOVA"], ["Source", "SS", "df"], ["Between", 180, 3], ["Within", 72, 48]],
        "skip_rows=8-10",
    ),
    "wider table below": (
        "farms",
        [*FARMS, [], ["Source", "SS", "df", "F"], ["All", 1, 2, 3]],
        "skip_rows=7-8",
    ),
    "count under an unknown header": (
        "farms",
        [["farm", "mean", "variance", "cows"], *([a, b, 7 * c**2, 7] for a, b, c in FARMS[1:])],
        "n=cows",
    ),
    "limits under unknown headers": (
        "farms",
        [["farm", "mean", "Q2.5", "Q97.5"], *build_limit_rows(1.959964)],
        "lower=Q2.5&upper=Q97.5",
    ),
    "level above the header": (
        "farms",
        [
            ["", "", "90% Confidence Interval", ""],
            ["farm", "mean", "Lower", "Upper"],
            *build_limit_rows(1.6448536),
        ],
        "level=90",
    ),
    "ratio with an error and limits": (
        "log ratios",
        [
            ["study", "estimate", "se", "from", "to"],
            *(
                [a, b, b * c, b * RATIOS[1] ** (-1.959964 * c), b * RATIOS[1] ** (1.959964 * c)]
                for a, b, c in RATIO_ROWS
            ),
        ],
        "lower=from&upper=to&scale=log&se=none",
    ),
    "exp(coef)": ("log ratios", [["study", "exp(coef)", "se"], *RATIO_ROWS], "scale=log"),
    "pivot subtotals on top": (
        "hits",
        [HITS[0], ["East", 24, 120], *HITS[1:3], ["West", 12, 85], *HITS[3:]],
        "skip_rows=2,5",
    ),
    "rounded means": ("flats", [*FLATS, [60, 4, 1026]], "skip_rows=9"),
    "medians": ("flats", [*FLATS, [58, 4, 910]], "skip_rows=9"),
    "row set apart": ("flats", [*FLATS, [], [21, 2, 325]], "skip_rows=10"),
    "small negative code": ("flats", [*FLATS, [60, -9, 1000]], "missing=-9"),
    "code for a group": ("laps", [*LAPS, [-99, 90], [-99, 95]], "missing=-99"),
    "arms in rows": (
        "farms",
        [
            ["farm", "mean", "se"],
            *([name, b, c] for name, (_, b, c) in zip("AABB", FARMS[1:], strict=True)),
        ],
        "repeated_names=separate",
    ),
    "units in headers": ("farms", [["farm", "mean (s)", "se (ms)"], *FARMS[1:]], "se=se+(ms)"),
    "counter with an unknown name": (
        "flats",
        add_column(FLATS, "listing", range(1, 8), 0),
        "predictors=size,floor",
    ),
    "no header": ("flats", FLATS[1:], "header_row=0"),
    "numbers as names": ("flats", [[1, 2, 3], *FLATS[1:]], "header_row=1"),
    "cover sheet": (
        "flats",
        build_xlsx([["Item", "Value"], ["Year", 2025], ["Version", 2]], FLATS),
        "sheet=Sheet+2",
    ),
    "Cyrillic": (
        "farms",
        format_csv(map_column(FARMS, 0, "Ферма {}".format)).encode("cp1251"),
        "encoding=cp1251",
    ),
}


@pytest.mark.parametrize("case", AMBIGUOUS_FILES)
def test_offered_answer_gives_the_clean_result(run_file, case):
    table_name, content, answer, *extra_query = AMBIGUOUS_FILES[case]
    error = get_error(run_file(convert_to_content(content), CLEAN_TABLES[table_name][0]))
    assert answer in error.partition("Add to the view: ")[2].split(), error
    assert_clean_result(
        run_file, table_name, convert_to_content(content), answer + "".join(extra_query)
    )


def hide_xlsx_cells(sheet):
    sheet.column_dimensions["D"].hidden = sheet.row_dimensions[9].hidden = True


def hide_xls_cells(sheet):
    sheet.col(3).hidden = sheet.row(8).hidden = True


def merge_first_record(sheet):
    for cell_range in ("A2:A3", "B2:B3", "C2:C3"):
        sheet.merge_cells(cell_range)


def merge_team_cells(sheet):
    for cell_range in ("A2:A4", "A5:A8", "A9:A10"):
        sheet.merge_cells(cell_range)


FLATS_WITH_EXTRAS = add_column([*FLATS, [20, 9, 5000]], "check", [3, 1, 4, 1, 5, 9, 2, 6])
WORKBOOKS_WITH_HIDDEN_CELLS = {
    "xlsx": build_xlsx(FLATS_WITH_EXTRAS, edit=hide_xlsx_cells),
    "xls": build_xls(FLATS_WITH_EXTRAS, edit=hide_xls_cells),
    "ods": build_ods(
        FLATS_WITH_EXTRAS,
        '<table:table-column table:number-columns-repeated="3"/>'
        '<table:table-column table:visibility="collapse"/>',
        {9: 'table:visibility="filter"'},
    ),
}
ODS_MERGED_CELL = (
    '<table:table-cell table:number-rows-spanned="{}" office:value-type="string">'
    "<text:p>{}</text:p></table:table-cell>"
)
UNAMBIGUOUS_FILES = {
    "xls": ("flats", build_xls(FLATS)),
    "ods": ("flats", build_ods(FLATS)),
    "rupees": ("flats", map_column(FLATS, 2, "₹{}".format)),
    "currency code": ("flats", map_column(FLATS, 2, "{} CHF".format)),
    "units in cells": ("flats", map_column(FLATS, 0, "{} m²".format)),
    "spaces": ("flats", format_csv(FLATS, " ")),
    "aligned spaces": ("flats", "".join(f"{a:>6}{b:>8}{c:>7}\n" for a, b, c in FLATS)),
    "R's write.table": (
        "flats",
        '"size" "floor" "rent"\n'
        + format_csv(add_column(FLATS, "", map('"{}"'.format, range(7)), 0)[1:], " "),
    ),
    "R's write.table with tabs": (
        "flats",
        "size\tfloor\trent\n" + format_csv(NAMED_FLATS[1:], "\t"),
    ),
    "Markdown": (
        "flats",
        format_csv([["", *row, ""] for row in [FLATS[0], ["---"] * 3, *FLATS[1:]]], "|"),
    ),
    "index saved twice": (
        "flats",
        add_column(add_column(FLATS, "Unnamed: 0", range(7), 0), "", range(7), 0),
    ),
    "shuffled identifiers": ("flats", add_column(FLATS, "FlatID", [7, 12, 3, 40, 9, 1, 5])),
    "row numbers": ("flats", add_column(FLATS, "Obs", range(1, 8), 0)),
    "serial dates": ("flats", add_column(FLATS, "date let", range(45300, 45370, 10), 0)),
    "years as names": ("flats", [["2023", "2024", "rent"], *FLATS[1:]]),
    "only years as names": ("flats", [["flat", 2022, 2023, 2024], *NAMED_FLATS[1:]]),
    "comma decimals prove text thousands": (
        "flats",
        build_xlsx(map_column(map_column(FLATS, 2, format_thousands), 0, "{},0".format)),
    ),
    "first row with only a unit-like name": ("laps", [LAPS[0], ["M", ""], *LAPS[1:]]),
    "vi beside n": (
        "farms",
        add_column(map_column(FARMS, 2, lambda se: se**2, "vi"), "n", [9, 8, 7, 6]),
    ),
    "mean, variance and count": (
        "farms",
        [
            ["Groups", "Count", "Average", "Variance"],
            *([a, 1e9, b, 1e9 * c**2] for a, b, c in FARMS[1:]),
        ],
    ),
    "SPSS means": (
        "farms",
        [["farm", "Mean", "N", "Std. Deviation"], *([a, b, 100, 10 * c] for a, b, c in FARMS[1:])],
    ),
    "95% limits": (
        "farms",
        [["farm", "mean", "95% CI lower", "95% CI upper"], *build_limit_rows(1.959964)],
    ),
    "90% limits": ("farms", [["farm", "mean", "lower90", "upper90"], *build_limit_rows(1.6448536)]),
    "quantiles": (
        "farms",
        [["farm", "mean", "lower 5%", "upper 95%"], *build_limit_rows(1.6448536)],
    ),
    "99.8% limits": (
        "farms",
        [["farm", "mean", "LCL 99.8%", "UCL 99.8%"], *build_limit_rows(3.0902323)],
    ),
    "whole amounts": ("flats", format_csv(map_column(FLATS, 2, "{},-".format), ";")),
    "numpy.savetxt": ("flats", "# " + format_csv(FLATS, " ")),
    "padded Markdown": (
        "flats",
        "| size | floor | rent |\n|---|---|---|\n"
        + format_csv([["", *row, ""] for row in FLATS[1:]], " | "),
    ),
    "pandas agg": (
        "farms",
        [
            ["", "y", "y", "y"],
            ["", "mean", "std", "count"],
            ["farm", "", "", ""],
            *([a, b, 3 * c, 9] for a, b, c in FARMS[1:]),
        ],
    ),
    "records merged over two rows": (
        "farms",
        build_xlsx([*FARMS[:2], [], *FARMS[2:]], edit=merge_first_record),
    ),
    "effect sizes beside their arms": (
        "farms",
        add_column(add_column(FARMS, "mean_1", [1, 2, 3, 5]), "mean_2", [4, 4, 1, 2]),
    ),
    "name like a total in mid-table": ("farms", [*FARMS[:2], ["All Saints", 22, 2], *FARMS[3:]]),
    "successes out of n": ("hits", [["side", "Successes", "N"], *HITS[1:], ["E", 0, 0]]),
    "merged xlsx labels": ("laps", build_xlsx(LAPS, edit=merge_team_cells)),
    "merged ods labels": (
        "laps",
        build_ods(
            map_column(
                LAPS_WITHOUT_REPEATED_NAMES,
                0,
                lambda name: (
                    ODS_MERGED_CELL.format({"Red": 3, "Blue": 4, "Gold": 2}[name], name)
                    if name
                    else "<table:covered-table-cell/>"
                ),
            )
        ),
    ),
    **{
        f"hidden cells in {name}": ("flats", content)
        for name, content in WORKBOOKS_WITH_HIDDEN_CELLS.items()
    },
}


@pytest.mark.parametrize("case", UNAMBIGUOUS_FILES)
def test_unambiguous_file_gives_the_clean_result(run_file, case):
    table_name, content = UNAMBIGUOUS_FILES[case]
    assert_clean_result(run_file, table_name, convert_to_content(content), "")


@pytest.mark.parametrize("extension", WORKBOOKS_WITH_HIDDEN_CELLS)
def test_hidden_cells_are_listed_and_can_be_selected(run_file, extension):
    _, _, stderr = run_file(WORKBOOKS_WITH_HIDDEN_CELLS[extension])
    assert "row 9 (hidden in" in stderr and "column 'check' (hidden in" in stderr
    assert "sheet 'Sheet 1'" in stderr and "keep_rows=9" in stderr
    result = run_file(
        WORKBOOKS_WITH_HIDDEN_CELLS[extension], "regression?keep_rows=9&response=check"
    )
    assert get_readouts(result) == get_readouts(run_file(format_csv(FLATS_WITH_EXTRAS)))


ODS_ERROR_CELL = (
    '<table:table-cell office:value-type="string" office:string-value="" '
    'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>'
)
DIVISION_ERROR = "row 9, column 'rent': '#DIV/0!' is a spreadsheet error"


@pytest.mark.parametrize(
    ("view", "content", "expected_message"),
    [
        ("regression", build_xlsx(map_column(FLATS, 2, "={}+1".format)), "'rent' holds a formula"),
        ("regression", [*FLATS, [1, 2, "#DIV/0!"]], DIVISION_ERROR),
        ("regression", build_xlsx([*FLATS, [1, 2, "#DIV/0!"]]), DIVISION_ERROR),
        ("regression", build_ods([*FLATS, [1, 2, ODS_ERROR_CELL]]), DIVISION_ERROR),
        ("regression", map_column(FLATS, 2, "{}k".format), "'rent' has cells that are not numbers"),
        ("regression", map_column(FLATS, 0, "{} sqm".format), "'size' has cells that are not"),
        ("regression", [*map_column(FLATS, 2, "${}".format), [1, 2, "€5"]], "another unit"),
        ("regression", "a b y\n1 2 3\n4 5\n7 1 2\n", "row 3 has fewer cells"),
        ("regression", "x,y\n1,2,5\n2,3,5\n3,4,25\n", "row 2 has more cells"),
        ("regression?predictors=none", FLATS, "at least one"),
        ("regression?sheet=Nope", build_xlsx(FLATS), "no sheet 'Nope'"),
        ("regression?encoding=zip", FLATS, "is not an encoding"),
        ("regression?skip_rows=9-3", FLATS, "is not a list of rows"),
        ("regression?header_row=40", FLATS, "row 40 is empty"),
        (
            "regression",
            build_ods(FLATS, "", {3: 'table:number-rows-repeated="9000000"'}),
            "200,000",
        ),
        ("groups", [*FARMS[:4], ['"Yew', 27, 1], ["Fir", 20, 2]], "row 5 has an unclosed"),
        ("groups?se=se&variance=estimate", FARMS, "cannot be used together"),
        ("groups?estimate=se&se=se", FARMS, "cannot be both"),
        ("groups?variance=vi&n=n", [["yi", "vi", "n"], [1, 2, 3], [2, 1, 5]], "must not divide"),
        ("groups", [*HITS, ["E", 9, 4]], "row 6, column 'events': '9' exceeds 'trials'"),
        ("groups", [*HITS, ["E", 0.5, 4]], "must be an integer"),
        ("groups", [["yi", "lower", "upper"], [1, 2, 3], [2, 1, 3]], "outside its limits"),
        (
            "groups",
            "study,mean_a,sd_a,n_a,mean_b,sd_b,n_b\nA,5,1,9,4,2,8\nB,7,2,6,3,1,7\n",
            "two arms, 'mean_a', 'mean_b'. To compare them, supply each row's difference",
        ),
        ("groups", "study,events1,n1,events2,n2\nA,5,19,4,28\nB,7,26,3,17\n", "two arms"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_error_message_names_the_cause(run_file, view, content, expected_message):
    assert expected_message in get_error(run_file(convert_to_content(content), view))


@pytest.mark.parametrize("header", ["n", "Count", "lower", "moe"])
def test_count_or_limit_is_never_offered_as_a_standard_error(run_file, header):
    error = get_error(run_file(format_csv([["farm", "mean", header], *FARMS[1:]]), "groups"))
    assert "supply" in error and not re.search(r"\b(se|variance)=", error)


def test_assumed_encoding_is_named_beside_a_decoded_name(run_file):
    content = format_csv([FARMS[0], ["Łąka", 14, 3], *FARMS[2:]]).encode("cp1250")
    status, _, stderr = run_file(content, "groups")
    assert status == 0 and "Windows-1252" in stderr and "'£¹ka'" in stderr
    assert "encoding=cp1250 (Central European: 'Łąka')" in stderr
    table = read_table(content, "file", ReadOptions(encoding="cp1250"))
    assert table.columns[0].get_texts(1) == ["Łąka"] and not table.file_format.notes


@pytest.mark.parametrize(("name", "start"), [("year", 1947), ("x", 0), ("dose", 1)])
def test_consecutive_integers_under_a_non_index_header_are_a_predictor(run_file, name, start):
    rows = add_column(FLATS, name, range(start, start + 7), 0)
    assert name in get_readouts(run_file(format_csv(rows)))["coefficients"]


def test_text_column_takes_precedence_over_id_as_group_names(run_file):
    rows = add_column(map_column(FARMS, 0, str, "hospital"), "id", [1, 2, 3, 4], 0)
    assert "group = 'hospital'" in run_file(format_csv(rows), "groups")[2]


CELLS = st.sampled_from(["", "", "NA", "-", "1.5", "7", "12", "31.25", "-4"])
EXTRA_ROWS = st.lists(
    st.tuples(
        st.integers(0, 12),
        st.tuples(st.sampled_from(["", "Red", "Ash", "Fir"]), CELLS, CELLS).map(list)
        | st.sampled_from([[], ["Source: us"], ["", "", ""], ["", "kg", "kg"], FARMS[0]]),
    ),
    max_size=8,
)


@settings(max_examples=250)
@given(
    lab_and_options=st.sampled_from(
        [("groups", {}), ("regression", {}), ("groups", {"se": "none"})]
    ),
    extra_rows=EXTRA_ROWS,
    title_rows=st.sampled_from([[], [["Survey"]], [["Survey"], [], ["By us"]]]),
    skipped_rows=st.frozensets(st.integers(6, 14), max_size=2),
    serialise_rows=st.sampled_from([lambda rows: format_csv(rows).encode(), build_xlsx, build_ods]),
)
def test_used_and_unused_rows_partition_the_file(
    lab_and_options, extra_rows, title_rows, skipped_rows, serialise_rows
):
    body = [*FARMS[1:], ["Ash", 16, 4], ["Elm", 19, 2], ["Oak", 30, 3]]
    for index, row in extra_rows:
        body.insert(index, row)
    rows = [*title_rows, FARMS[0], *body]
    lab_name, options = lab_and_options
    lab = labs.load_lab(lab_name)
    params = lab.params_class(skip_rows=skipped_rows, **options)
    try:
        table = read_table(serialise_rows(rows), "file", params)
        interpretation = lab.build_dataset(table, params).interpretation
    except InputError as error:
        assert re.search(r"row \d+|Add to the view", str(error))
        return
    nonempty_rows = {number for number, row in enumerate(rows, start=1) if any(map(str, row))}
    unused_rows = [number for numbers in interpretation.unused_rows.values() for number in numbers]
    assert len(set(unused_rows)) == len(unused_rows) and set(unused_rows) <= nonempty_rows - {
        interpretation.header_row
    }
    assert interpretation.used_row_count + len(unused_rows) + 1 == len(nonempty_rows)
    listed_columns = [*interpretation.roles.values(), *interpretation.unused_columns.values()]
    assert sorted(name for names in listed_columns for name in names) == sorted(FARMS[0])
