"""Prepares a figure for assets/js/render/svg-updater.js, which moves its SVG nodes in place."""

import zlib
from typing import Any

import numpy as np

from components.core.scene import Figure, Trace
from components.views.json_encoding import encode_json
from components.views.payload_types import FigurePayload

_UPDATABLE_KEYS = ("x", "y", "text", "customdata", "name")
_OFFSCREEN_AXIS_LENGTHS = 30


def build_figure_payload(figure: Figure) -> FigurePayload:
    """`layout.meta` becomes a hash of everything that needs a full redraw when it changes."""
    layout = figure["layout"]
    meta, x_axis, y_axis = layout["meta"], layout["xaxis"], layout["yaxis"]
    dtype = np.float32 if _is_float32_safe(x_axis) and _is_float32_safe(y_axis) else np.float64
    x_low, x_high = x_axis["range"]
    offscreen_x = x_high + _OFFSCREEN_AXIS_LENGTHS * (x_high - x_low)
    structure = [meta["axes"], *map(_describe_structure, figure["data"])]
    return FigurePayload(
        data=[_prepare_trace(trace, dtype, offscreen_x) for trace in figure["data"]],
        layout=layout
        | {
            "meta": zlib.crc32(encode_json(structure)),
            "uirevision": f"{x_axis['range']}{y_axis['range']}",
        },
        title=meta["title"],
        description=meta["description"],
    )


def _is_scatter(trace: Trace) -> bool:
    return bool(trace.get("meta", {}).get("scatter"))


def _prepare_trace(trace: Trace, dtype: type[np.floating], offscreen_x: float) -> Trace:
    prepared = trace | {"x": trace["x"].astype(dtype), "y": trace["y"].astype(dtype)}
    if _is_scatter(trace):
        # The page draws the points as one path, many times faster than one node for each.
        prepared["mode"] = "none"
        if not len(trace["x"]):
            prepared["x"] = prepared["y"] = np.array([np.nan])
    elif trace["mode"] in ("markers", "text") and not np.isfinite(trace["x"][0] + trace["y"][0]):
        # Plotly creates no node for a point at NaN, so an absent mark is placed off screen.
        prepared["x"], prepared["y"] = np.array([offscreen_x]), np.ones(1)
    return prepared


def _describe_structure(trace: Trace) -> object:
    if _is_scatter(trace):
        return trace["marker"]["color"]
    node_count = len(trace["x"]) if trace["mode"] == "markers" else 0
    return [node_count, *(value for key, value in trace.items() if key not in _UPDATABLE_KEYS)]


def _is_float32_safe(axis: dict[str, Any]) -> bool:
    """Whether float32, which halves the payload, positions a point to a fraction of a pixel."""
    low, high = axis["range"]
    magnitude = max(abs(low), abs(high))
    return bool(
        axis["type"] == "linear" and 1e-25 < magnitude < 1e25 and high - low > magnitude / 100
    )
