"""Invariants of every lab, and the import rules that import-linter does not check."""

import ast
import json
import math
import re
import sys

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from support.paths import ROOT_DIRECTORY
from support.references import REFERENCES

from components import labs
from components.cli.values import format_values_json
from components.core.errors import InputError
from components.core.params import Choice, Number, Numbers, NumericSpec, Point, Points, Switch
from components.data.options import FileOption
from components.export.composite_figure import build_composite_figure
from components.export.python_snippet import build_python_snippet
from components.views.json_encoding import encode_json
from components.views.payload import build_payload, get_slider_values
from components.views.query import parse_view, parse_view_with_defaults, split_query
from components.views.view import View

PACKAGES_ABOVE_SERVICE = {"cli", "server", "publish", "page"}
MALFORMED_NUMBER = re.compile(r"\b(nan|inf)\b|−0\b(?!\.)|\de-\d", re.IGNORECASE)

parametrize_labs = pytest.mark.parametrize(
    "lab", [labs.load_lab(name) for name in (*labs.NAMES, labs.HOME_NAME)], ids=lambda lab: lab.name
)


def parse_link(link):
    lab_name, _, query = link.partition("?")
    return parse_view(labs.load_lab(lab_name), split_query(query))


def assert_valid_payload(view):
    """Returns the payload."""
    payload = build_payload(view)
    texts = [payload["summary"], *payload["readouts"].values()]
    for figure in payload["figures"]:
        texts += [figure["title"], figure["description"]]
        texts += [trace["text"][0] for trace in figure["data"] if trace["mode"] == "text"]
        for axis in "xaxis", "yaxis":
            low, high = figure["layout"][axis]["range"]
            assert -math.inf < low < high < math.inf
    assert not MALFORMED_NUMBER.search(" ".join(texts)), texts
    assert "undefined" not in payload["summary"]
    for name, value in view.scene.readouts.items():
        entries = list(value.values()) if isinstance(value, dict) else value
        assert value is None or not np.isnan(entries).any(), name
    assert encode_json(payload)
    assert json.loads(format_values_json(view))
    return payload


@pytest.mark.parametrize("link", REFERENCES)
def test_readouts_match_reference_values(run_values_command, link):
    readouts = run_values_command(link)
    for name, expected in REFERENCES[link].items():
        assert_allclose(
            readouts[name], expected, rtol=2e-4 if name == "pinv_variance" else 5e-6, err_msg=name
        )


def test_batters_readouts_match_reference_values(run_values_command):
    readouts = run_values_command("stein")
    actual = [readouts[f"batters_{name}"] for name in ("shrinkage", "raw_error", "stein_error")]
    assert_allclose(actual, [0.791, 17.57, 5.00], rtol=5e-4)


@parametrize_labs
def test_figure_structure_is_constant_along_each_slider(lab):
    for key, slider_values in get_slider_values(View.from_step(lab)).items():
        name, _, coordinate_index = key.partition(".")
        visible_when = lab.param_specs[name].visible_when
        query_params = {visible_when[0]: visible_when[1]} if visible_when else {}
        payloads = []
        for value in slider_values:
            coordinates = lab.default_settings[name].split(",")
            coordinates[int(coordinate_index or 0)] = value
            view = parse_view(lab, query_params | {name: ",".join(coordinates)})
            payloads.append(assert_valid_payload(view))
        for figures in zip(*(payload["figures"] for payload in payloads), strict=True):
            assert len({figure["layout"]["meta"] for figure in figures}) == 1, name
            if name == lab.controls[0]:
                assert len({figure["layout"]["uirevision"] for figure in figures}) == 1, name


def make_value_strategy(spec):
    if isinstance(spec, Choice):
        return st.sampled_from(list(spec.options))
    if isinstance(spec, Switch):
        return st.booleans()
    if isinstance(spec, Points):
        points = make_value_strategy(Point(""))
        return st.lists(points, min_size=1, max_size=spec.max_count).map(tuple)
    assert isinstance(spec, NumericSpec)
    low, high = spec.limits
    magnitude = spec.min_magnitude
    numbers = st.one_of(
        st.sampled_from([low, high, 0, 1, magnitude, -magnitude, 1e-12, 1e-6, 1e6, math.inf]),
        st.sampled_from(spec.slider.values) if spec.slider else st.integers(0, 9),
        st.integers(int(low), int(high)) if spec.is_integer else st.floats(low, high),
    ).filter(spec.is_valid_value)
    if isinstance(spec, Numbers):
        min_count = 2 if isinstance(spec, Point) else 1
        return st.lists(numbers, min_size=min_count, max_size=min(spec.max_count, 6)).map(tuple)
    assert isinstance(spec, Number)
    return numbers


@parametrize_labs
@settings(max_examples=120)
@given(data=st.data())
def test_valid_settings_draw_and_round_trip(lab, data):
    specs = {
        name: spec for name, spec in lab.param_specs.items() if not isinstance(spec, FileOption)
    }
    strategies = {name: make_value_strategy(spec) for name, spec in specs.items()}
    values = data.draw(st.fixed_dictionaries({}, optional=strategies))
    query_params = {name: specs[name].format_value(value) for name, value in values.items()}
    view = parse_view(lab, query_params)
    assert view.params == lab.params_class(**values)
    assert parse_link(view.link).params == view.params
    try:
        assert_valid_payload(view)
    except InputError as error:
        assert error.name in values or error.name == "experiments"


@parametrize_labs
@given(data=st.data())
def test_arbitrary_query_gives_a_valid_payload(lab, data):
    names = st.sampled_from([*lab.param_specs, "step", "pin", "focus", "ask", "wieght", "fbclid"])
    texts = st.text(max_size=8) | st.text("0123456789,;.-e=%", max_size=8)
    query_params = data.draw(st.dictionaries(names, texts, max_size=4))
    view, notices = parse_view_with_defaults(
        lab, "&".join(f"{name}={text}" for name, text in query_params.items())
    )
    assert_valid_payload(view)
    assert all(notice.endswith("left out.") for notice in notices)


@parametrize_labs
def test_payload_and_composite_figures_are_valid_plotly(lab):
    switch_names = [name for name, spec in lab.param_specs.items() if isinstance(spec, Switch)]
    for view in (
        View.from_step(lab),
        parse_view(lab, dict.fromkeys(switch_names, "true") | {"pin": "defaults"}),
    ):
        composite = build_composite_figure(view, "http://example.org/")
        for figure in [*build_payload(view)["figures"], composite.figure]:
            assert go.Figure(figure["data"], figure["layout"]).data


@pytest.mark.parametrize("lab_name", labs.NAMES)
def test_python_snippet_prints_the_readouts_of_each_step(lab_name, capsys):
    lab = labs.load_lab(lab_name)
    for step in lab.steps:
        view = View.from_step(lab, step)
        exec(build_python_snippet(view), {})
        printed_readouts = re.findall(r"\b([a-z][a-z_0-9]+) (\S+)", capsys.readouterr().out)
        assert len(printed_readouts) >= 2
        for name, text in printed_readouts:
            assert float(text) == pytest.approx(view.scene.readouts[name], rel=1e-9, abs=1e-20)


@pytest.mark.parametrize(
    ("link", "expected_message"),
    [
        ("navigation?beacons=50,0", "One beacon measures only one direction"),
        ("navigation?beacons=14,14;-6,-6", "in line with the prior mean"),
        ("navigation?beacons=4,4;50,0;0,50", "beacon on the prior mean"),
        ("navigation?beacons=4,4", "Every estimate is the prior mean"),
        ("navigation?weight=inf", "ranges are ignored"),
        ("gain?slope=0", "y says nothing about x"),
        ("tradeoff?slope=0&weight=0", "y says nothing about x"),
        ("convolution?kernel=blur&width=3&weight=0", "double precision cannot resolve"),
        ("convolution?kernel=custom&taps=0&weight=0", "cannot be undone"),
        ("stein?dimension=2", "nothing is shrunk"),
        ("fitting?n=200&degree=199", "Double precision cannot resolve"),
        ("groups?example=schools", "no more than their noise explains"),
    ],
)
def test_summary_describes_degenerate_settings(link, expected_message):
    assert expected_message in assert_valid_payload(parse_link(link))["summary"]


def test_slider_values_include_a_typed_value():
    slider_values = get_slider_values(parse_link("gain?gain=0.3333&truth=250&noise_var=1e-9"))
    assert "0.3333" in slider_values["gain"]
    assert "1e-09" in slider_values["noise_var"]
    assert float(slider_values["truth"][-1]) > 250
    assert len(slider_values["truth"]) < 140


def test_partly_invalid_query_keeps_its_valid_params():
    view, notices = parse_view_with_defaults(
        labs.load_lab("navigation"), "weight=-1&truth=7,1&fbclid=x&levle=0.5"
    )
    assert view.link == "navigation?truth=7,1"
    assert len(notices) == 2
    assert "weight: '-1'" in notices[0]
    assert "did you mean level" in notices[1]


def test_released_defaults_steps_and_readouts_are_unchanged():
    path = ROOT_DIRECTORY / "tests/support/released.json"
    for lab_name, expected in json.loads(path.read_text(encoding="utf-8")).items():
        lab = labs.load_lab(lab_name)
        assert expected["defaults"].items() <= lab.default_settings.items()
        links = {step.name: View(lab, View.from_step(lab, step).params).link for step in lab.steps}
        assert expected["steps"].items() <= links.items()
        readouts = View.from_step(lab).scene.readouts
        actual = {name: readouts[name] for name in expected["numbers"]}
        assert actual == pytest.approx(expected["numbers"])


def iter_imported_packages(node, *, skip_functions):
    """Yields top-level package names, omitting relative imports."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.level == 0:
        yield node.module.partition(".")[0]
    elif not (skip_functions and isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)):
        for child in ast.iter_child_nodes(node):
            yield from iter_imported_packages(child, skip_functions=skip_functions)


def find_importers(paths, is_forbidden, *, skip_functions=False):
    """A (path, package name) pair for each forbidden import."""
    assert paths
    return [
        (path, package)
        for path in paths
        for package in iter_imported_packages(
            ast.parse(path.read_bytes()), skip_functions=skip_functions
        )
        if is_forbidden(package)
    ]


def test_estimators_import_only_numpy_and_the_standard_library():
    paths = list(ROOT_DIRECTORY.glob("estimators/**/*.py"))
    allowed_packages = {"numpy", "estimators", *sys.stdlib_module_names}
    assert find_importers(paths, lambda package: package not in allowed_packages) == []


def test_service_and_lower_layers_import_kaleido_and_scipy_only_in_functions():
    directory = ROOT_DIRECTORY / "components"
    paths = [
        path
        for path in directory.rglob("*.py")
        if path.relative_to(directory).parts[0] not in PACKAGES_ABOVE_SERVICE
    ]
    importers = find_importers(
        paths, lambda package: package in ("kaleido", "scipy"), skip_functions=True
    )
    assert importers == []
