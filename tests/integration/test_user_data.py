"""The groups and regression labs on a user's table, through the command line."""

import csv
import json

import numpy as np
import pytest
from pytest import approx

import app
from components import labs
from components.data.table import Table
from components.views.view import View

EFFECTS = [28, 8, -3, 7, -1, 1, 18, 12]
STANDARD_ERRORS = [15, 10, 16, 11, 9, 11, 10, 18]
LINE = {"x": [-1, 0, 1], "y": [98, 100, 102]}
HOMES = {"a": [1, 2, 3, 4, 5, 7], "b": [3, 1, 4, 1, 5, 9], "y": [2.5, 2, 6, 4.5, 9, 12]}


@pytest.fixture
def write_csv(tmp_path):
    def write_table(table):
        path = tmp_path / "table.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            if isinstance(table, str):
                file.write(table)
            else:
                csv.writer(file).writerows([table, *zip(*table.values(), strict=True)])
        return str(path)

    return write_table


@pytest.fixture
def run_values_on_table(write_csv, capsys):
    def run_command(view, table, expected_notice=""):
        status = app.main(["values", view, "--data", write_csv(table)])
        stdout, stderr = capsys.readouterr()
        assert status == 0 and expected_notice in stderr, stderr
        return json.loads(stdout)["readouts"]

    return run_command


@pytest.fixture
def run_expecting_error(write_csv, capsys):
    def run_command(view, table):
        status = app.main(["values", view, "--data", write_csv(table)])
        stdout, stderr = capsys.readouterr()
        assert (status, stdout, stderr.count("\n")) == (2, "", 1)
        return stderr

    return run_command


@pytest.fixture
def export_group_names(write_csv, tmp_path):
    def run_command(table):
        path = tmp_path / "out.csv"
        assert app.main(["export", "groups", "--data", write_csv(table), "-o", str(path)]) == 0
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [row["group"] for row in csv.DictReader(file)]

    return run_command


def test_james_stein_shrinks_toward_the_grand_mean(run_values_on_table):
    readouts = run_values_on_table(
        "groups?method=james_stein", {"y": [8, 9, 11, 12], "se": [1] * 4}
    )
    assert readouts["shrinkages"] == approx([0.1] * 4)
    assert readouts["estimates"] == approx([8.2, 9.1, 10.9, 11.8])


@pytest.mark.parametrize("method", ["reml", "dl"])
def test_tau_squared_is_non_negative(run_values_on_table, method):
    readouts = run_values_on_table(
        f"groups?method={method}", {"yi": [0.1, 0.2, 0.3], "vi": [1] * 3}
    )
    assert readouts["tau_sq"] == 0
    assert readouts["estimates"] == approx([0.2] * 3)
    assert readouts["pooled_se"] == approx(0.577350, abs=1e-6)


def test_reml_differs_from_maximum_likelihood(run_values_on_table):
    readouts = run_values_on_table("groups", {"yi": [-1.1, 0, 1.1], "vi": [1] * 3})
    assert readouts["tau_sq"] == approx(0.21)
    assert readouts["estimates"] == approx([-0.190909, 0, 0.190909], abs=1e-6)


def test_reml_finds_the_global_maximum(run_values_on_table):
    readouts = run_values_on_table("groups", {"yi": [0, 45, 0], "se": [2, 10, 0.5]})
    assert readouts["tau_sq"] == approx(571.29, abs=0.005)


def test_zero_variance_error_names_its_row(run_expecting_error):
    assert "row 3, column 'vi'" in run_expecting_error("groups", {"yi": [1, 2, 3], "vi": [1, 0, 1]})


def test_eight_schools_match_reference_values(run_values_on_table):
    readouts = run_values_on_table(
        "groups", {"school": "ABCDEFGH", "y": EFFECTS, "se": STANDARD_ERRORS}
    )
    assert readouts["tau_sq"] == 0
    assert readouts["estimates"] == approx([7.68562] * 8, abs=1e-5)
    assert readouts["pooled_mean"] == approx(7.68562, abs=1e-5)
    assert readouts["pooled_se"] ** 2 == approx(16.58053, abs=1e-5)


@pytest.mark.parametrize(
    ("query", "table"),
    [
        ("", {"Effect": [2, 11, 30], "Std. Error": [1, 1, 2**0.5]}),
        ("", {"study": "ABC", "yi": [2, 11, 30], "vi": [1, 1, 2]}),
        ("", {"n": [2, 2, 1], "sd": [2**0.5] * 3, "mean": [2, 11, 30]}),
        ("", {"ward": "ABABC", "wait": [1, 10, 3, 12, 30]}),
        ("", {"group": [7, 8, 7, 8, 9], "y": [1, 10, 3, 12, 30], "age": [50, 41, 33, 62, 70]}),
        ("", {"grade": ["Good", "Good", "Average", "Poor", "Average"], "y": [1, 3, 10, 30, 12]}),
        ("estimate=b&se=a", {"a": [1, 1, 2**0.5], "b": [2, 11, 30], "y": [0] * 3, "se": [9] * 3}),
        ("variance=noise", {"estimate": [2, 11, 30], "noise": [1, 1, 2], "se": [9] * 3}),
        ("group=ward", {"ward": "ABABC", "mean": [1, 10, 3, 12, 30], "age": [5, 4, 3, 6, 7]}),
    ],
)
def test_equivalent_group_tables_give_the_same_readouts(run_values_on_table, query, table):
    readouts = run_values_on_table(f"groups?tau=1&method=dl&{query}", table)
    assert readouts["shrinkages"] == approx([1 / 2, 1 / 2, 2 / 3])
    assert readouts["pooled_mean"] == approx(12.375)
    assert readouts["estimates"] == approx([7.1875, 11.6875, 18.25])


@pytest.mark.parametrize("names", ["ABCD", "AABC", "AABB"])
def test_standard_errors_under_an_unknown_header_are_reported(run_expecting_error, names):
    table = {"study": names, "estimate": [1, 5, 2, 9], "uncertainty": [1, 2, 1, 3]}
    assert "'uncertainty'" in run_expecting_error("groups", table)


def test_standard_deviation_requires_a_count_column(run_expecting_error):
    assert "count" in run_expecting_error("groups", {"name": "AB", "mean": [1, 2], "sd": [1, 1]})


@pytest.mark.parametrize(
    ("query", "table", "intercept", "slopes"),
    [
        ("penalty=2&standardise=false", LINE, 100, {"x": 1}),
        ("penalty=1", LINE, 100, {"x": 1.5}),
        ("penalty=0", LINE | {"x2": [4, 5, 6]}, 95, {"x": 1, "x2": 1}),
        ("penalty=1", LINE | {"constant": [0.1] * 3}, 100, {"x": 1.5, "constant": 0}),
        ("penalty=0", "y;x\n1,5;1\n2,5;2\n3,5;3\n", 0.5, {"x": 1}),
    ],
    ids=["free intercept", "standardised", "collinear", "constant column", "decimal commas"],
)
def test_ridge_coefficients_match_reference_values(
    run_values_on_table, query, table, intercept, slopes
):
    readouts = run_values_on_table(f"regression?{query}", table)
    assert readouts["intercept"] == approx(intercept)
    assert readouts["coefficients"] == approx(slopes)
    assert readouts["rank"] == 1


def test_quintic_coefficients_are_recovered(run_values_on_table):
    """The same design as NIST's Wampler1."""
    x = np.arange(21)
    powers = {f"x{power}": x**power for power in range(1, 6)}
    readouts = run_values_on_table("regression?penalty=0", powers | {"y": 1 + sum(powers.values())})
    assert [readouts["intercept"], *readouts["coefficients"].values()] == approx([1] * 6, rel=1e-8)


def test_query_selects_the_response_and_predictors(run_values_on_table):
    a, b = np.array(HOMES["a"]), np.array(HOMES["b"])
    table = HOMES | {"sale price": 1 + 2 * a - 3 * b}
    readouts = run_values_on_table("regression?penalty=0&response=sale+price&predictors=a,b", table)
    assert readouts["intercept"] == approx(1)
    assert readouts["coefficients"] == approx({"a": 2, "b": -3})


@pytest.mark.parametrize(
    "view", ["regression?response=z", "regression?predictors=z", "groups?se=z"]
)
def test_unknown_column_error_lists_the_columns(run_expecting_error, view):
    assert "no column 'z'; the columns are 'a', 'b', 'y'" in run_expecting_error(view, HOMES)


@pytest.mark.parametrize("lab_name", ["regression", "groups"])
def test_unused_rows_are_counted(run_values_on_table, lab_name):
    expected_notice = "3 rows used, 2 unused"
    readouts = run_values_on_table(lab_name, "y,se\n1,1\n,2\n9,3\n4,NA\n20,2\n", expected_notice)
    assert readouts == run_values_on_table(lab_name, "y,se\n1,1\n9,3\n20,2\n")


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_scaling_a_predictor_changes_only_its_coefficient(run_values_on_table, scale):
    unscaled = run_values_on_table("regression", HOMES)
    scaled = run_values_on_table("regression", HOMES | {"a": np.multiply(HOMES["a"], scale)})
    scaled["coefficients"]["a"] *= scale
    for name in ("coefficients", "intercept", "gcv", "best_penalty"):
        assert scaled[name] == approx(unscaled[name], rel=1e-6)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_scaling_the_response_scales_the_fit(run_values_on_table, scale):
    unscaled = run_values_on_table("regression", HOMES)
    scaled = run_values_on_table("regression", HOMES | {"y": np.multiply(HOMES["y"], scale)})
    slopes = {name: slope / scale for name, slope in scaled["coefficients"].items()}
    assert slopes == approx(unscaled["coefficients"])
    assert scaled["gcv"] / scale**2 == approx(unscaled["gcv"])


@pytest.mark.parametrize("method", ["reml", "dl"])
@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_pooling_is_scale_equivariant(run_values_on_table, method, scale):
    y, se = np.array(EFFECTS), np.array(STANDARD_ERRORS) / 4
    unscaled = run_values_on_table(f"groups?method={method}", {"y": y, "se": se})
    scaled = run_values_on_table(f"groups?method={method}", {"y": y * scale, "se": se * scale})
    assert unscaled["tau_sq"] > 0
    for name, power in {"tau_sq": 2, "estimates": 1, "standard_errors": 1, "shrinkages": 0}.items():
        assert np.divide(scaled[name], scale**power) == approx(unscaled[name])


def test_names_are_exported_exactly_and_never_as_formulas(export_group_names):
    names = ["=SUM(A1)", "<b>x</b> & $y$ 100%", "NA", "007", 'a, "b"']
    table = {"name": names, "y": EFFECTS[:5], "se": STANDARD_ERRORS[:5]}
    assert export_group_names(table) == ["'=SUM(A1)", *names[1:]]


def test_column_name_is_preserved_exactly(run_values_on_table):
    name = "<b>x</b> & $y$ 100%"
    assert list(
        run_values_on_table("regression", {name: LINE["x"], "y": LINE["y"]})["coefficients"]
    ) == [name]


@pytest.mark.parametrize("names", [["007", "7", "07"], ["AA", "Aa", "aa"]])
def test_similar_codes_are_distinct_groups(export_group_names, names):
    assert export_group_names({"group": names * 2, "y": EFFECTS[:6]}) == names


def test_row_index_is_not_used_as_group_names(export_group_names):
    assert export_group_names(",ward,y,se\n0,A,1,1\n1,B,5,2\n") == ["A", "B"]


@pytest.mark.parametrize("variant", ["süd", "Süd.", "Su\u0308d"])
def test_name_variants_are_merged_with_a_notice(run_values_on_table, variant):
    table = {"ward": ["Süd", "Süd", "Ost", "Ost"], "y": [1, 3, 10, 12]}
    table_with_variant = table | {"ward": ["Süd", variant, "Ost", "Ost"]}
    assert run_values_on_table(
        "groups", table_with_variant, f"Read {variant!r} as 'Süd'"
    ) == run_values_on_table("groups", table)


def test_categories_become_indicator_columns(run_values_on_table):
    regions = ["North", "east", "South", "North", "east", "South", "South"]
    garden_flags = [True, False, False, False, True, True, False]
    offsets = {"east": 0, "North": 5, "South": -2}
    table = {
        "region": regions,
        "garden": ["TRUE" if has_garden else "false" for has_garden in garden_flags],
        "y": [
            10 + offsets[region] + (3 if has_garden else 0)
            for region, has_garden in zip(regions, garden_flags, strict=True)
        ],
    }
    readouts = run_values_on_table(
        "regression?penalty=0&predictors=region,garden", table, "'region' is 'east'"
    )
    assert readouts["intercept"] == approx(10)
    assert readouts["coefficients"] == approx(
        {"region=North": 5, "region=South": -2, "garden=TRUE": 3}
    )


def test_row_without_a_response_is_predicted_in_the_export(write_csv, tmp_path, capsys):
    table = "x,kind,y\n1,a,3\n2,b,15\n3,a,7\n5,b,21\n10,b,\n4,new,\n,a,\n"
    path, view = tmp_path / "out.csv", "regression?penalty=0&predictors=x,kind"
    assert app.main(["export", view, "--data", write_csv(table), "-o", str(path)]) == 0
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["prediction"]]
    assert [(row["term"], float(row["prediction"])) for row in rows] == [("row 6", approx(31))]
    assert "row 7 ('y' is missing; not predicted" in capsys.readouterr().err


def test_summary_warns_where_gcv_is_far_below_the_leave_one_out_error():
    rng = np.random.default_rng(0)
    lab, has_warning = labs.load_lab("regression"), []
    for _ in range(30):
        columns = {f"x{i}": rng.normal(size=30) for i in range(28)} | {"y": rng.normal(size=30)}
        params = lab.params_class()
        dataset = lab.build_dataset(Table.from_columns("wide", columns), params)
        scene = View(lab, params).with_dataset(dataset).scene
        has_warning.append("do not rely on GCV" in scene.summary)
        assert has_warning[-1] == (scene.readouts["loo_error"] > 2 * scene.readouts["gcv"])
        assert "new rows" not in scene.figures[1]["layout"]["meta"]["title"]
    assert any(has_warning) and not all(has_warning)
