"""A plain Dash app, in the style of its tutorial: one callback that returns the figures."""

import sys

import plotly.graph_objects as go
import waitress
from dash import Dash, Input, Output, dcc, html
from product_views import format_summary, load_view

view, weights = load_view("navigation", {})
app = Dash(__name__, enable_mcp=False)
config = {"displayModeBar": False, "showSendToCloud": False}
graphs = [
    dcc.Graph(id=f"graph-{index}", config=config, style={"width": width, "height": height})
    for index, (width, height) in enumerate([(580, 446), (410, 223), (410, 223)])
]
slider = dcc.Input(
    id="weight",
    type="range",
    min=0,
    max=len(weights) - 1,
    step=1,
    value=weights.index(1),
    style={"width": 286},
)
app.layout = html.Div(
    [
        html.Div([html.Div(slider), graphs[0], html.Div(graphs[1:])], style={"display": "flex"}),
        html.P(id="summary"),
    ]
)


@app.callback(
    [*(Output(graph, "figure") for graph in graphs), Output("summary", "children")],
    Input("weight", "value"),
)
def update_figures(weight_index):
    updated_view = view.with_params(weight=weights[int(weight_index)])
    return [*map(go.Figure, updated_view.scene.figures), format_summary(updated_view)]


waitress.serve(app.server, host="127.0.0.1", port=int(sys.argv[1]))
