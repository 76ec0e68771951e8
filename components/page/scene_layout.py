"""The elements that show a scene. assets/js/render/renderer.js updates them."""

from collections.abc import Sequence

from dash import dcc, html
from dash.development.base_component import Component

from components.core.lab import Lab
from components.page.custom_components import UncontrolledElement
from components.plotting.figures import PLOTLY_CONFIG
from components.views.json_encoding import decode_json, encode_json
from components.views.payload_types import FigurePayload, ViewPayload
from components.views.readouts import MSE_TERM_LABELS

_MAX_NARROW_READOUT_LENGTH = 44


def build_graphs(payload: ViewPayload) -> list[Component]:
    return [
        dcc.Graph(
            id=f"graph-{index}",
            # Plain lists, because Dash's own encoder is slow on numpy arrays.
            figure=decode_json(encode_json({"data": figure["data"], "layout": figure["layout"]})),
            config=PLOTLY_CONFIG,
            responsive=True,
        )
        for index, figure in enumerate(payload["figures"])
    ]


def build_figure_grid(
    payload: ViewPayload,
    graphs: Sequence[Component],
    *,
    focus: int = 1,
    caption_buttons: Sequence[Component] = (),
) -> UncontrolledElement:
    blocks = [
        UncontrolledElement(
            "figure",
            [
                html.Figcaption([html.Span(figure["title"]), *caption_buttons]),
                _build_plot(figure, graph),
            ],
            data_figure=number,
            className="is-enlarged" if number == focus else "",
        )
        for number, (figure, graph) in enumerate(zip(payload["figures"], graphs, strict=True), 1)
    ]
    return UncontrolledElement(
        "div",
        blocks,
        className="figures",
        data_count=len(blocks),
        data_wide=str(payload["is_wide"]).lower(),
    )


def _build_plot(figure: FigurePayload, graph: Component) -> UncontrolledElement:
    image = UncontrolledElement(
        "div", graph, className="graph", role="img", aria_label=figure["description"]
    )
    return UncontrolledElement("div", [image, html.Div(className="handles")], className="plot")


def build_summary(payload: ViewPayload) -> html.Div:
    children: list[Component] = [html.P(payload["summary"], className="sentence")]
    if payload["bar_fractions"]:
        children.append(_build_error_bar(payload))
    return html.Div(children, className="summary")


def _build_error_bar(payload: ViewPayload) -> html.Div:
    mse, bias, variance = (
        html.Span([f"{label} ", _build_readout_value(payload, name)], className=f"term {name}")
        for name, label in MSE_TERM_LABELS.items()
    )
    fills = [html.Div(className="fill bias_sq"), html.Div(className="fill variance")]
    equation = html.Div([mse, " = ", bias, " + ", variance], className="sum")
    return html.Div([equation, html.Div(fills, className="track")], className="error-bar")


def build_readouts(lab: Lab, payload: ViewPayload) -> html.Dl:
    entries = [_build_readout_entry(payload, name, label) for name, label in lab.readouts.items()]
    return html.Dl(entries, className="readouts")


def _build_readout_entry(payload: ViewPayload, name: str, label: str) -> html.Div:
    class_names = [_get_width_class(payload["readouts"][name])]
    values: list[str | Component] = [_build_readout_value(payload, name)]
    if f"{name}_se" in payload["readouts"]:
        class_names.append("has-standard-error")
        values += [" ", _build_readout_value(payload, f"{name}_se", "error")]
    return html.Div([html.Dt(label), html.Dd(values)], className=" ".join(class_names))


def _get_width_class(text: str) -> str:
    """Each class reserves a width, so that changing digits never reflow the row."""
    if len(text) > _MAX_NARROW_READOUT_LENGTH:
        return "wide"
    if text.startswith("["):
        return "matrix"
    return "pair" if "," in text else ""


def _build_readout_value(
    payload: ViewPayload, name: str, class_name: str | None = None
) -> UncontrolledElement:
    text = payload["readouts"][name]
    return UncontrolledElement("span", text, data_readout=name, className=class_name)
