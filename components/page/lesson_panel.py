"""The panel above the figures, for the lab's introduction or the current guided step."""

from dash import html
from dash.development.base_component import Component

from components.core.lab import Lab
from components.data.data_lab import DataLab
from components.page.custom_components import UncontrolledElement, build_button
from components.page.data_panels import build_interpretation_panel


def build_lesson_panel(lab: Lab) -> UncontrolledElement:
    """assets/js/ui/steps.js fills it in. With a user's data, their interpretation shows instead."""
    text_elements = [
        html.H2(className="step-title"),
        html.Div(className="step-text"),
        html.Div(className="answers"),
    ]
    buttons = [
        build_button("←", "goToPreviousStep", aria_label="Previous step"),
        html.Span(className="step-count"),
        build_button("Next →", "goToNextStep", "primary", hidden=not lab.steps),
    ]
    children: list[Component] = [
        UncontrolledElement("div", text_elements, aria_live="polite", className="lesson-text"),
        UncontrolledElement(
            "div", className="equation", tabIndex=0, role="group", aria_label="Equation"
        ),
        html.Div(buttons, className="step-buttons"),
    ]
    if isinstance(lab, DataLab):
        children.insert(0, build_interpretation_panel())
    return UncontrolledElement("section", children, className="lesson", aria_label="Lesson")
