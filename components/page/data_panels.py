"""For labs that take a table: where it is dropped, how it was read, and the results.

assets/js/ui/data-view.js fills these elements in.
"""

import math
from collections.abc import Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import dcc, html
from dash.development.base_component import Component

from components.core.formatting import DEFAULT_DIGITS, format_number
from components.core.lab import Lab
from components.data.options import ColumnName, ColumnNames, FileOption
from components.page.custom_components import UncontrolledElement, build_button
from components.views.view import View

_ROWS_PER_PAGE = 25


def build_data_panel(lab: Lab) -> UncontrolledElement:
    file_input = UncontrolledElement(
        "input",
        type="file",
        id="file",
        className="visually-hidden",
        accept=".csv,.tsv,.txt,.dat,.xlsx,.xlsm,.xls,.ods",
    )
    drop_zone = html.Div(
        [
            file_input,
            html.Label("Choose a file", htmlFor="file", className="primary"),
            html.Span("or drop one anywhere"),
            UncontrolledElement(
                "textarea",
                rows=1,
                placeholder="or paste cells here",
                aria_label="Paste cells from a spreadsheet",
            ),
        ],
        className="drop-zone",
    )
    children = [
        html.H2("Your data"),
        drop_zone,
        UncontrolledElement("progress", max=1, hidden=True, aria_label="Reading the file"),
        html.P(className="example-source"),
        build_button("Back to the example", "clearDataset", "chip", hidden=True),
        _build_option_form(lab, is_pending=False),
    ]
    return UncontrolledElement("section", children, className="data", aria_label="Your data")


def build_interpretation_panel() -> UncontrolledElement:
    children = [
        html.P(
            [html.Strong(className="source"), " ", html.Span(className="status")], role="status"
        ),
        html.Ul(className="roles"),
        html.P(className="model"),
        UncontrolledElement(
            "ul", className="unused", tabIndex=0, aria_label="Unused rows and columns"
        ),
        html.Ul(className="notes"),
    ]
    return UncontrolledElement("div", children, className="interpretation", hidden=True)


def build_question_panel(lab: Lab) -> UncontrolledElement:
    """For a file or an option that is not in use yet, so it has its own copy of the selectors."""
    details = [
        html.Summary("See the first rows, or choose yourself"),
        _build_scroll_region("First rows of the file", html.Table(className="table table-sm")),
        _build_option_form(lab, is_pending=True),
    ]
    children = [
        html.P(
            [html.Strong(className="file-name"), " ", html.Span(className="message")], role="alert"
        ),
        html.Div(
            [html.Span(className="choices"), build_button("Cancel", "cancelQuestion")],
            className="question-buttons",
        ),
        html.Details(details),
    ]
    return UncontrolledElement(
        "section",
        children,
        className="question",
        hidden=True,
        tabIndex=-1,
        aria_label="Question about the file",
    )


def _build_option_form(lab: Lab, *, is_pending: bool) -> UncontrolledElement:
    controls = {
        name: _build_option_control(name, spec, is_pending=is_pending)
        for name, spec in lab.param_specs.items()
        if isinstance(spec, FileOption)
    }
    primary = [
        "sheet",
        *(name for name in controls if isinstance(lab.param_specs[name], ColumnName | ColumnNames)),
    ]
    secondary = [control for name, control in controls.items() if name not in primary]
    children = [
        html.Div([controls[name] for name in primary], className="option-list"),
        html.Details(
            [html.Summary("How the file is read"), html.Div(secondary, className="option-list")],
            className="read-options",
        ),
    ]
    return UncontrolledElement("div", children, className="option-form")


def _build_option_control(
    name: str, spec: FileOption[Any], *, is_pending: bool
) -> UncontrolledElement:
    attributes: dict[str, Any] = {"data_option": name, "data_param": None if is_pending else name}
    if isinstance(spec, ColumnName):
        attributes["data_excludes"] = " ".join(spec.excludes)
    if isinstance(spec, ColumnNames):
        attributes["data_excludes"] = ""
        children = [html.Legend(spec.label), html.Div(className="checkbox-list")]
        return UncontrolledElement("fieldset", children, **attributes)
    element_id = f"pending-{name}" if is_pending else f"input-{name}"
    if spec.choices or isinstance(spec, ColumnName) or name == "sheet":
        choices = {"": "automatic", **spec.choices}
        options = [
            UncontrolledElement("option", label, value=value) for value, label in choices.items()
        ]
        field = UncontrolledElement("select", options if spec.choices else None, id=element_id)
    else:
        field = UncontrolledElement(
            "input", id=element_id, type="text", className="option-text", title=spec.constraint_text
        )
    label = html.Label(spec.label, htmlFor=element_id)
    return UncontrolledElement("div", [label, field], className="control choice", **attributes)


def build_tables() -> html.Div:
    pagination = dbc.Pagination(
        id="results-page", max_value=1, active_page=1, fully_expanded=False, size="sm"
    )
    heading = html.Div(
        [html.H2("Results"), build_button("Download CSV", "saveExport", value="csv")],
        className="table-heading",
    )
    return html.Div(
        [
            dcc.Store(id="results-request"),
            html.Section([heading, html.Div(id="results"), pagination]),
            html.Section(
                [
                    html.Div(html.H2("The first rows"), className="table-heading"),
                    _build_scroll_region(
                        "Preview", html.Table(id="preview", className="table table-sm")
                    ),
                ]
            ),
        ],
        className="tables",
    )


def build_results_page(view: View, page: int) -> tuple[UncontrolledElement, int, int]:
    """One page of the results table, the number of pages, and the page's clamped number."""
    scene = view.scene
    assert scene.results is not None
    page_count = math.ceil(len(next(iter(scene.results.values()))) / _ROWS_PER_PAGE)
    page = min(max(page, 1), page_count)
    columns = [
        [
            cell
            if isinstance(cell, str)
            else format_number(cell, scene.digits.get(heading, DEFAULT_DIGITS))
            for cell in column[(page - 1) * _ROWS_PER_PAGE : page * _ROWS_PER_PAGE]
        ]
        for heading, column in scene.results.items()
    ]
    return _build_table(list(scene.results), list(zip(*columns, strict=True))), page_count, page


def _build_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> UncontrolledElement:
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in header]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return _build_scroll_region("Results", dbc.Table([head, body], size="sm"))


def _build_scroll_region(label: str, table: Component) -> UncontrolledElement:
    return UncontrolledElement(
        "div", table, className="scroll-container", tabIndex=0, role="region", aria_label=label
    )
