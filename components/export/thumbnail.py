"""A lab's main figure as a small SVG, without text or axes."""

from functools import cache
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from numpy.typing import NDArray

from components.core.lab import Lab
from components.core.scene import Trace
from components.plotting.theme import COLOURS
from components.views.view import View

_WIDTH_PX, _HEIGHT_PX = 240, 120
_MAX_FULL_RESOLUTION_POINTS = 1000
_REDUCED_STRIDE = 4


@cache
def build_thumbnail_uri(lab: Lab) -> str:
    """A `data:` URI of the first panel of the default view's main figure."""
    figure = View.from_step(lab).scene.figures[0]
    x_axis, y_axis = figure["layout"]["xaxis"], figure["layout"]["yaxis"]
    (left, right), (bottom, top) = x_axis["range"], y_axis["range"]
    plot_width = _HEIGHT_PX if "scaleanchor" in y_axis else _WIDTH_PX
    view_box = f"0 0 {_WIDTH_PX} {_HEIGHT_PX}"
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=view_box, fill="none")
    for trace in figure["data"]:
        if trace["mode"] == "text" or "xaxis" in trace:
            continue
        x = (trace["x"] - (left + right) / 2) / (right - left) * plot_width + _WIDTH_PX / 2
        y = (top - trace["y"]) / (top - bottom) * _HEIGHT_PX
        path = _format_path(x, y, has_markers=trace["mode"] == "markers")
        SubElement(svg, "path", {"d": path, **_get_path_style(trace)})
    return "data:image/svg+xml," + quote(tostring(svg), safe=" ,=/:")


def _get_path_style(trace: Trace) -> dict[str, str]:
    line = trace.get("line", {})
    colour = (trace.get("marker") or line).get("color", "none")
    width = (
        0.5 * trace["marker"]["size"] if trace["mode"] == "markers" else 0.7 * line.get("width", 0)
    )
    return {
        "fill": trace.get("fillcolor", "none"),
        # An image does not follow the theme, and grey is visible in both.
        "stroke": COLOURS["prior"] if colour == COLOURS["text"] else colour,
        "stroke-width": str(width),
        "stroke-linecap": "round",
        "opacity": str(trace.get("opacity", 1)),
    }


def _format_path(x: NDArray[np.float64], y: NDArray[np.float64], *, has_markers: bool) -> str:
    """A marker is a segment of length 0 with a round cap."""
    stride = _REDUCED_STRIDE if len(x) > _MAX_FULL_RESOLUTION_POINTS else 1
    is_finite = np.isfinite(x + y)
    starts_segment = np.r_[True, ~is_finite[:-1]] | has_markers
    indices = np.flatnonzero(is_finite & (starts_segment | (np.arange(len(x)) % stride == 0)))
    suffix = "h0" if has_markers else ""
    return "".join(
        f"{'M' if starts_segment[i] else 'L'}{x[i]:.1f} {y[i]:.1f}{suffix}" for i in indices
    )
