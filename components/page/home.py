"""The home page: one live figure, and a card for each lab."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from components.core.lab import Lab
from components.export.thumbnail import build_thumbnail_uri
from components.page import scene_layout
from components.page.controls import build_control
from components.page.custom_components import (
    PageInitialiser,
    UncontrolledElement,
    build_markdown_block,
    build_route_link,
)
from components.page.share import build_qr_code
from components.views.lesson import load_lesson
from components.views.payload_types import InitialState
from components.views.view import View


def build_home_page(
    view: View, state: InitialState, *, labs: Sequence[Lab], url_prefix: str, lan_url: str | None
) -> list[Component]:
    introduction, payload = load_lesson(view.lab).introduction, state["payload"]
    hero_text = [
        html.H1(introduction.title),
        build_markdown_block(introduction.text, "lead"),
        build_control(view, view.lab.controls[0]),
        scene_layout.build_summary(payload),
        build_route_link(
            "Start with the first lab →", url_prefix + labs[0].name, className="primary"
        ),
    ]
    hero: list[Component] = [
        html.Div(hero_text, className="hero-text"),
        scene_layout.build_figure_grid(payload, scene_layout.build_graphs(payload)),
    ]
    if lan_url:
        hero.append(build_qr_code(lan_url))
    cards = [_build_card(lab, url_prefix) for lab in labs]
    return [
        html.Div(hero, className="hero"),
        UncontrolledElement("nav", cards, className="cards", aria_label="All labs"),
        PageInitialiser(state),
    ]


def _build_card(lab: Lab, url_prefix: str) -> UncontrolledElement:
    children = [
        html.Img(src=build_thumbnail_uri(lab), alt=""),
        html.Strong(lab.short_title),
        html.Span(load_lesson(lab).introduction.title),
    ]
    return build_route_link(children, url_prefix + lab.name)
