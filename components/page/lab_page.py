"""One lab's page."""

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from components.core.lab import Lab
from components.data.data_lab import DataLab
from components.export.formats import WHOLE_VIEW
from components.page import data_panels, scene_layout
from components.page.controls import build_controls
from components.page.custom_components import (
    PageInitialiser,
    UncontrolledElement,
    build_button,
    build_markdown_block,
)
from components.page.lesson_panel import build_lesson_panel
from components.views.lesson import load_lesson
from components.views.payload_types import InitialState
from components.views.view import View

_EXPORT_BUTTONS = (
    ("PNG", "saveExport", "png"),
    ("SVG", "saveExport", "svg"),
    ("CSV", "saveExport", "csv"),
    ("Copy", "copyImage", "png"),
)


def build_lab_page(view: View, state: InitialState) -> list[Component]:
    lab, payload = view.lab, state["payload"]
    title = html.H1(load_lesson(lab).introduction.title)
    enlarge_button = build_button(
        "⤢", "enlargeFigure", "enlarge", aria_label="Enlarge this figure", title="Enlarge"
    )
    return [
        html.Div([title, _build_toolbar(len(payload["figures"]))], className="heading"),
        *([data_panels.build_question_panel(lab)] if isinstance(lab, DataLab) else []),
        build_lesson_panel(lab),
        scene_layout.build_figure_grid(
            payload,
            scene_layout.build_graphs(payload),
            focus=view.focus,
            caption_buttons=[enlarge_button],
        ),
        scene_layout.build_summary(payload),
        _build_sidebar(view),
        scene_layout.build_readouts(lab, payload),
        _build_details_section(lab),
        PageInitialiser(state),
    ]


def _build_sidebar(view: View) -> UncontrolledElement:
    lab = view.lab
    buttons = [
        build_button("Play", "togglePlay", aria_pressed="false", title="Sweep the main slider"),
        build_button(
            "Pin", "togglePin", aria_pressed="false", title="Keep this curve to compare against"
        ),
        *([build_button("New noise", "incrementSeed")] if "seed" in lab.param_specs else []),
        build_button("Reset", "resetView"),
    ]
    children = [html.Div(buttons, className="tools"), *build_controls(view)]
    if isinstance(lab, DataLab):
        children.append(data_panels.build_data_panel(lab))
    return UncontrolledElement("section", children, className="sidebar", aria_label="Controls")


def _build_details_section(lab: Lab) -> html.Div:
    children: list[Component] = [data_panels.build_tables()] if isinstance(lab, DataLab) else []
    if derivations := load_lesson(lab).derivations:
        children.append(html.H2("Why it works"))
        children += [
            html.Details([html.Summary(section.title), build_markdown_block(section.text)])
            for section in derivations
        ]
    return html.Div(children, className="details-section")


def _build_toolbar(figure_count: int) -> html.Div:
    menu_items = [
        _build_export_row("Whole view", WHOLE_VIEW),
        *(_build_export_row(f"Figure {number}", number) for number in range(1, figure_count + 1)),
        dbc.DropdownMenuItem(divider=True),
        build_button("Live page, in one file", "saveExport", "dropdown-item", value="html"),
        build_button("Print, or save as PDF", "printPage", "dropdown-item"),
    ]
    export_menu = dbc.DropdownMenu(
        menu_items,
        label="Export",
        align_end=True,
        toggle_class_name="button-secondary",
        color="link",
    )
    buttons = [
        build_button("Screenshot", "saveExport", value="png", title="Save the whole view as PNG"),
        export_menu,
        build_button("Share", "openShareDialog"),
        build_button("Projector", "toggleProjector", aria_pressed="false"),
    ]
    return html.Div(buttons, className="actions")


def _build_export_row(label: str, figure_number: int) -> html.Div:
    buttons = [
        build_button(
            text,
            action,
            "chip",
            value=file_extension,
            data_figure_number=figure_number,
            aria_label=f"{text}: {label.lower()}",
        )
        for text, action, file_extension in _EXPORT_BUTTONS
    ]
    return html.Div([html.Span(label), *buttons], className="export-row")
