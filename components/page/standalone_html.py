"""Exports one HTML file whose main slider works with no server and no network."""

from html import escape
from urllib.parse import quote

from dash import html
from dash.development.base_component import Component

from components.page import assets, scene_layout
from components.page.controls import build_label
from components.page.custom_components import Children, UncontrolledElement, build_markdown_block
from components.plotting.figures import PLOTLY_CONFIG
from components.views.json_encoding import encode_json
from components.views.lesson import load_lesson
from components.views.payload import build_payload, get_slider_values
from components.views.payload_diff import diff_payloads
from components.views.payload_types import PrefetchBatch, StandaloneState, ViewPayload
from components.views.view import View

_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
_HTML_ATTRIBUTE_NAMES = {"className": "class", "htmlFor": "for"}


def build_standalone_html(view: View, base_url: str) -> str:
    lab, payload = view.lab, build_payload(view)
    name = next(name for name in lab.controls if lab.param_specs[name].is_visible(view.params))
    slider_values = get_slider_values(view)[name]
    diffs = [
        diff_payloads(payload, build_payload(view.with_setting(name, text)))
        for text in slider_values
    ]
    state = StandaloneState(
        batch=PrefetchBatch(base=payload, diffs=diffs),
        slider_values=slider_values,
        plotly_config=dict(PLOTLY_CONFIG),
    )
    slider = _build_slider(
        view, name, slider_values, payload["fitted"].get(name, view.settings[name])
    )
    import_map = {
        module_name: "data:text/javascript;charset=utf-8,"
        + quote(assets.rewrite_imports_as_bare(module_name, source))
        for module_name, source in assets.load_modules(assets.STANDALONE_MODULE).items()
    }
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">
<title>{escape(load_lesson(lab).introduction.title)}</title>
<style>{assets.build_stylesheet()}</style>
<script type="importmap">{_encode_for_script({"imports": import_map})}</script></head>
<body>{_render_static_html(_build_body(view, payload, slider, base_url))}
<script type="application/json" id="state">{_encode_for_script(state)}</script>
<script>{assets.read_plotly_script().decode()}</script>
<script type="module">import "{assets.STANDALONE_MODULE}";</script></body></html>
"""


def _encode_for_script(value: object) -> str:
    """JSON in which no text can close the enclosing script element."""
    return encode_json(value).decode().replace("<", "\\u003c")


def _build_slider(view: View, name: str, values: list[str], current_value: str) -> Component:
    slider = UncontrolledElement(
        "input",
        id="slider",
        type="range",
        min=0,
        max=len(values) - 1,
        step=1,
        value=values.index(current_value),
    )
    label = build_label(view.lab.param_specs[name], "slider")
    children = [label, html.Output(className="text-input"), slider]
    return UncontrolledElement("div", children, className="control", data_param=name)


def _build_body(view: View, payload: ViewPayload, slider: Component, base_url: str) -> Component:
    introduction = load_lesson(view.lab).introduction
    # Later sentences mention controls that this page lacks.
    first_sentence = introduction.text.partition(". ")[0].rstrip(".") + "."
    lesson = [
        build_markdown_block(first_sentence, "lesson-text"),
        build_markdown_block(introduction.equation, "equation"),
    ]
    graphs = [html.Div() for _ in payload["figures"]]
    credit = f"Made with bias-variance, from {base_url}{view.link}"
    children = [
        html.Div(html.H1(introduction.title), className="heading"),
        html.Div(lesson, className="lesson"),
        scene_layout.build_figure_grid(payload, graphs, focus=view.focus),
        scene_layout.build_summary(payload),
        html.Div(slider, className="sidebar"),
        scene_layout.build_readouts(view.lab, payload),
        html.P(credit, className="details-section help-text"),
    ]
    return html.Main(children, className="lab")


def _render_static_html(node: Children) -> str:
    """Dash components as plain HTML, so that the scene's layout is written once."""
    if node is None or isinstance(node, str):
        return escape(node or "")
    if not isinstance(node, Component):
        return "".join(map(_render_static_html, node))
    description = node.to_plotly_json()
    props = description["props"]
    content = _render_static_html(props.pop("children", None))
    tag, attributes = (
        props.get("tag", description["type"].lower()),
        dict(props.get("attributes", props)),
    )
    content += attributes.pop("dangerouslySetInnerHTML", {}).get("__html", "")
    attribute_text = "".join(
        f' {_HTML_ATTRIBUTE_NAMES.get(name, name)}="{escape(str(value))}"'
        for name, value in attributes.items()
    )
    start_tag = f"<{tag}{attribute_text}>"
    return start_tag if tag == "input" else f"{start_tag}{content}</{tag}>"
