"""Turns plots into plain Plotly figures."""

import math
from collections.abc import Sequence
from typing import Any

from components.core.scene import Figure, Trace
from components.plotting.axes import CompactifiedAxis
from components.plotting.marks import Plot
from components.plotting.theme import COLOURS, FONT_FAMILY

BASE_LAYOUT = {
    "font": {"family": FONT_FAMILY, "size": 12, "color": COLOURS["muted"]},
    "paper_bgcolor": "rgba(0, 0, 0, 0)",
    "plot_bgcolor": "rgba(0, 0, 0, 0)",
    "showlegend": False,
    "hovermode": "closest",
    "hoverlabel": {
        "bgcolor": COLOURS["background"],
        "bordercolor": COLOURS["border"],
        "font": {"family": FONT_FAMILY, "color": COLOURS["text"]},
    },
}
PLOTLY_CONFIG: Any = {"displayModeBar": False, "displaylogo": False, "showSendToCloud": False}


def build_figure(
    title: str, description: str, plots: Plot | Sequence[Plot], columns: int = 1
) -> Figure:
    """The title says what to see; the description says it to someone who cannot.

    Several plots make a grid of panels that share their axes' names.
    """
    panels = [plots] if isinstance(plots, Plot) else plots
    rows, first = math.ceil(len(panels) / columns), panels[0]
    axes = [first.x.title, first.y.title, len(panels)]
    if isinstance(first.x, CompactifiedAxis):
        axes += [first.x.middle, first.x.power]
    layout: dict[str, Any] = BASE_LAYOUT | {
        "margin": {"l": first.y.gutter, "r": 10, "t": 6, "b": 40 if first.x.title else 6},
        "meta": {"title": title, "description": description, "axes": axes},
    }
    data: list[Trace] = []
    for index, plot in enumerate(panels):
        row, column = divmod(index, columns)
        suffix = str(index + 1) if index else ""
        x = plot.x.layout() | {"anchor": f"y{suffix}", "domain": _share(column, columns)}
        y = plot.y.layout() | {"anchor": f"x{suffix}", "domain": _share(rows - 1 - row, rows)}
        if plot.equal:
            # If Plotly widened a range instead, it would lose half of a zoom at the next redraw.
            x["constrain"] = y["constrain"] = "domain"
            y["scaleanchor"] = f"x{suffix}"
        if row < rows - 1:
            x |= {"title": {"text": ""}, "showticklabels": False}
        if column:
            y |= {"title": {"text": ""}, "showticklabels": False}
        if column != columns // 2:
            x["title"] = {"text": ""}
        if row != rows // 2:
            y["title"] = {"text": ""}
        layout |= {f"xaxis{suffix}": x, f"yaxis{suffix}": y}
        on_axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        data += [trace | on_axes for trace in plot.traces] if index else plot.traces
    return {"data": data, "layout": layout}


def _share(place: int, count: int, gap: float = 0.035) -> list[float]:
    stride = (1 + gap) / count
    return [round(place * stride, 6), round((place + 1) * stride - gap, 6)]
