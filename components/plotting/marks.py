"""The marks of a plot. Each is a scatter trace, which the page can update without a redraw.

A lab adds the same marks in the same order at every slider value. A mark that does not apply is
given NaN coordinates, and a label that does not apply is given empty text.
"""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from components.core.scene import Trace
from components.plotting.axes import Axis, CompactifiedAxis
from components.plotting.text_layout import (
    LABEL_ANCHORS,
    LINE_HEIGHT_PX,
    LabelBox,
    Side,
    escape_text,
    estimate_text_width,
)
from components.plotting.theme import (
    BIAS_STYLE,
    COLOURS,
    ESTIMATE_STYLE,
    LABEL_FONT_SIZE_PX,
    TOTAL_STYLE,
    TraceStyle,
)
from estimators.array_types import FloatArray

type Coordinates = Sequence[float] | FloatArray

# Minimum plot sizes. Labels that do not overlap at these sizes do not overlap at larger ones.
MAIN_SIZE_PX = (400, 290)
SIDE_SIZE_PX = (320, 150)
WIDE_SIZE_PX = (600, 170)
TILE_SIZE_PX = (230, 125)

_ARROWHEAD_LENGTH_PX = 8
_LABEL_GAP_PX = 3


class Plot:
    """A pair of axes and their marks, in drawing order.

    Coordinates are data values. An `x_fraction` or `y_fraction` runs from 0 to 1 along its axis.
    A mark with a `name` has a hover label and is exported to CSV. One that `is_pinnable` stays
    visible for comparison when the user pins the view.
    """

    def __init__(
        self,
        x: Axis,
        y: Axis,
        size: tuple[int, int] = SIDE_SIZE_PX,
        *,
        has_equal_scales: bool = False,
    ) -> None:
        self.x, self.y, self.has_equal_scales = x, y, has_equal_scales
        self.width_px, self.height_px = map(float, size)
        if has_equal_scales:
            scale = min(self.width_px / (x.high - x.low), self.height_px / (y.high - y.low))
            self.width_px, self.height_px = scale * (x.high - x.low), scale * (y.high - y.low)
        self._marks: list[Trace] = []
        self._labels: list[Trace] = []
        self._occupied_boxes: list[LabelBox] = []

    @property
    def traces(self) -> list[Trace]:
        return self._marks + self._labels

    def copy(self) -> Plot:
        """A plot with the same marks, to which more can be added without changing this one."""
        clone = copy.copy(self)
        clone._marks, clone._labels = self._marks[:], self._labels[:]
        clone._occupied_boxes = self._occupied_boxes[:]
        return clone

    @contextmanager
    def draw_in_background(self) -> Iterator[None]:
        """Marks added in this context are drawn under the existing ones."""
        foreground_marks, self._marks = self._marks, []
        yield
        self._marks += foreground_marks

    def add_line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        style: TraceStyle,
        *,
        name: str = "",
        is_pinnable: bool = False,
    ) -> Trace:
        """A polyline, with a gap at each NaN."""
        line = {"color": style.colour, "width": style.width, "dash": style.dash, "simplify": False}
        meta = {"pin": True} if is_pinnable else {}
        return self._add_trace(x, y, name, mode="lines", line=line, meta=meta)

    def add_lines(self, x: ArrayLike, y: ArrayLike, style: TraceStyle, *, name: str = "") -> Trace:
        """One trace with a line for each row of `x` and `y`, which are broadcast together."""
        return self.add_line(*_join_with_nan(x, y), style, name=name)

    def add_labelled_line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        style: TraceStyle,
        *,
        name: str,
        x_fraction: float,
        side: Side = "above",
        is_pinnable: bool = False,
    ) -> None:
        """A line, labelled with `name` at its visible point nearest to `x_fraction`."""
        trace = self.add_line(x, y, style, name=name, is_pinnable=is_pinnable)
        x_fractions = self.x.normalise_position(trace["x"])
        y_fractions = self.y.normalise_position(trace["y"])
        is_visible = (y_fractions >= -1e-9) & (y_fractions <= 0.93)
        distances = np.where(is_visible, np.abs(x_fractions - x_fraction), np.inf)
        index = int(distances.argmin())
        text = name if distances[index] < np.inf else ""
        self._add_text(x_fractions[index], y_fractions[index], text, style=style, side=side)

    def add_band(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        *,
        style: TraceStyle,
        fill_opacity: float = 0.14,
        name: str = "",
    ) -> None:
        """Fills the area between `low` and `high`, each a constant or one value for each `x`."""
        x = np.asarray(x)
        edges = np.empty((2, len(x)))
        edges[0], edges[1] = low, high
        self.add_polygon(
            np.concatenate([x, x[::-1]]),
            np.concatenate([edges[0], edges[1, ::-1]]),
            style,
            fill_opacity=fill_opacity,
            name=name,
        )

    def add_polygon(
        self,
        x: ArrayLike,
        y: ArrayLike,
        style: TraceStyle,
        *,
        fill_opacity: float = 0.14,
        name: str = "",
    ) -> None:
        """A filled polygon, or several separated by NaN."""
        fill_colour = style.to_rgba(fill_opacity)
        trace = self._add_trace(x, y, name, mode="none", fill="toself", fillcolor=fill_colour)
        trace["hoverinfo"] = "skip"
        trace.pop("hovertemplate", None)

    def add_vrect(self, low: float, high: float, style: TraceStyle) -> None:
        """Shades the full height of the plot for x from `low` to `high`."""
        limits = np.clip([low, high], *self.x.extended_range)
        self.add_band(limits, *self.y.extended_range, style=style, fill_opacity=0.07)

    def add_vline(
        self,
        x: SupportsFloat,
        style: TraceStyle,
        *,
        label: str | None = None,
        y_fraction: float = 1,
        side: Side = "right",
    ) -> None:
        x = float(x)
        self.add_line([x, x], self.y.extended_range, style)
        if label is not None:
            y = self.y.interpolate_position(y_fraction)
            self.add_label(x, y, label, style=style, side=side, gap_px=4)

    def add_hline(
        self,
        y: SupportsFloat,
        style: TraceStyle,
        *,
        label: str | None = None,
        x_fraction: float = 1,
        side: Side = "above left",
    ) -> None:
        y = float(y)
        self.add_line(self.x.extended_range, [y, y], style)
        if label is not None:
            self._add_text(x_fraction, self.y.normalise_position(y), label, style=style, side=side)

    def add_ellipse(
        self,
        outline: FloatArray,
        style: TraceStyle,
        *,
        name: str,
        fill_opacity: float = 0,
        is_pinnable: bool = False,
    ) -> None:
        """A closed line through `outline`, of shape (points, 2)."""
        x, y = outline.T
        trace = self.add_line(x, y, style, name=name, is_pinnable=is_pinnable)
        if fill_opacity:
            fill_colour = style.to_rgba(fill_opacity)
            trace |= {"fill": "toself", "fillcolor": fill_colour, "hoveron": "points"}

    def add_arrow(
        self, start: Coordinates, end: Coordinates, style: TraceStyle = BIAS_STYLE
    ) -> None:
        """The head is never longer than the arrow, so an arrow of length 0 is invisible."""
        x_span, y_span = self.x.high - self.x.low, self.y.high - self.y.low
        scale = np.array([self.width_px / x_span, self.height_px / y_span])
        tip = np.asarray(end, dtype=float)
        head_px = (tip - start) * scale
        head_px *= _ARROWHEAD_LENGTH_PX / max(math.hypot(*head_px), _ARROWHEAD_LENGTH_PX)
        base, half_width = tip - head_px / scale, 0.45 * head_px[::-1] * (1, -1) / scale
        self.add_line([start[0], base[0]], [start[1], base[1]], TraceStyle(style.colour, width=2.6))
        vertices = np.array([tip, base + half_width, base - half_width])
        self.add_polygon(vertices[:, 0], vertices[:, 1], style, fill_opacity=1)

    def add_sample_scatter(
        self,
        x: Coordinates,
        y: Coordinates,
        style: TraceStyle = ESTIMATE_STYLE,
        *,
        name: str,
        is_small: bool = False,
    ) -> None:
        """A translucent scatter whose marker size decreases with the number of points."""
        size_px = min(max(13 / (len(x) + 1) ** 0.19, 1.6), 8) * (0.75 if is_small else 1)
        trace = self.add_scatter(x, y, style, name=name, size_px=round(size_px, 1))
        trace["opacity"] = 0.6

    def add_scatter(
        self,
        x: ArrayLike,
        y: ArrayLike,
        style: TraceStyle,
        *,
        name: str,
        size_px: float,
        is_pinnable: bool = False,
    ) -> Trace:
        """Filled circles, whose number may change with a slider's value."""
        marker = {"color": style.colour, "size": size_px}
        meta = {"scatter": True, "pin": is_pinnable}
        return self._add_trace(x, y, name, mode="markers", marker=marker, meta=meta)

    def add_marker(
        self,
        x: SupportsFloat,
        y: SupportsFloat,
        style: TraceStyle = TOTAL_STYLE,
        *,
        label: str | None = None,
        side: Side = "above",
        size_px: float = 9,
    ) -> Trace:
        """One marker, which later labels do not overlap."""
        x, y = float(x), float(y)
        trace = self.add_markers([x], [y], style, size_px=size_px)
        x_px = self.x.normalise_position(trace["x"][0]) * self.width_px
        y_px = self.y.normalise_position(y) * self.height_px
        self._occupied_boxes.append(LabelBox(x_px - 5, y_px - 5, width=10, height=10))
        if label is not None:
            self.add_label(x, y, label, style=style, side=side, gap_px=size_px / 2 + 2)
        return trace

    def add_markers(
        self,
        x: ArrayLike,
        y: ArrayLike,
        style: TraceStyle,
        *,
        name: str = "",
        size_px: float = 9,
        is_hollow: bool = False,
    ) -> Trace:
        """A fixed number of markers, in `style.symbol`."""
        marker = {
            "symbol": style.symbol,
            "size": size_px,
            "color": COLOURS["background"] if is_hollow else style.colour,
            "line": {"color": style.colour if is_hollow else COLOURS["background"], "width": 1.2},
        }
        return self._add_trace(x, y, name, mode="markers", marker=marker)

    def add_drag_handle(
        self,
        x: SupportsFloat,
        y: SupportsFloat,
        style: TraceStyle,
        *,
        param_name: str,
        label: str,
        side: Side = "above",
    ) -> None:
        """A marker that sets a parameter when dragged: a `Point`, or a `Number` on the x axis."""
        trace = self.add_marker(x, y, style, size_px=17 if style.symbol == "star" else 13)
        trace["meta"] = {"drag": param_name}
        self.add_label(x, y, label, style=style, side=side, gap_px=12)

    def add_drag_handles(self, points: FloatArray, style: TraceStyle, *, param_name: str) -> None:
        """A draggable marker for each row of `points`, which is a `Points` parameter's value."""
        trace = self.add_markers(points[:, 0], points[:, 1], style, name=param_name, size_px=13)
        trace["meta"] = {"drag": param_name}

    def add_label(
        self,
        x: SupportsFloat,
        y: SupportsFloat,
        text: str,
        *,
        style: TraceStyle,
        side: Side = "above",
        gap_px: float = _LABEL_GAP_PX,
    ) -> None:
        """Text beside the point (x, y), hidden while that point is outside the axes."""
        x_fraction = self.x.normalise_position(self.x.transform_values(float(x)))
        y_fraction = self.y.normalise_position(float(y))
        self._add_text(x_fraction, y_fraction, text, style=style, side=side, gap_px=gap_px)

    def add_annotation(
        self, text: str, style: TraceStyle, *, x_fraction: float = 0, y_fraction: float = 1
    ) -> None:
        """Text at a position that does not depend on the axis ranges."""
        side: Side = "left" if x_fraction > 0.5 else "right"
        self._add_text(x_fraction, y_fraction, text, style=style, side=side)

    def _add_text(
        self,
        x_fraction: float,
        y_fraction: float,
        text: str,
        *,
        style: TraceStyle,
        side: Side,
        gap_px: float = _LABEL_GAP_PX,
    ) -> None:
        text_position, x_offset, y_offset = LABEL_ANCHORS[side]
        escaped_text = escape_text(text) or " "  # Plotly never shows text that it first drew empty
        x = y = math.nan
        if -0.02 <= x_fraction <= 1.02 and -0.1 <= y_fraction <= 1.1 and text:
            width = estimate_text_width(escaped_text, LABEL_FONT_SIZE_PX)
            left = x_fraction * self.width_px + x_offset * width + gap_px * (2 * x_offset + 1)
            vertical_gap = (gap_px - _LABEL_GAP_PX) * {"above": 1, "below": -1}.get(side, 0)
            bottom = y_fraction * self.height_px + y_offset * LINE_HEIGHT_PX + vertical_gap
            box = LabelBox(left, bottom, width)
            box.resolve_overlap(self._occupied_boxes, self.width_px, self.height_px)
            self._occupied_boxes.append(box)
            x = self.x.interpolate_position((box.left - x_offset * width) / self.width_px)
            y = self.y.interpolate_position((box.bottom + LINE_HEIGHT_PX / 2) / self.height_px)
        font = {"color": style.label_colour or style.colour, "size": LABEL_FONT_SIZE_PX}
        self._labels.append(
            {
                "type": "scatter",
                "mode": "text",
                "x": np.array([x]),
                "y": np.array([y]),
                "text": [escaped_text],
                "textposition": text_position,
                "hoverinfo": "skip",
                "textfont": font,
            }
        )

    def _add_trace(self, x: ArrayLike, y: ArrayLike, name: str, **attributes: object) -> Trace:
        x_values = np.ascontiguousarray(x, dtype=float)
        if self.y.is_logarithmic:  # the logarithm is undefined for y ≤ 0
            y = np.where(np.asarray(y) > 0, y, np.nan)
        trace: Trace = {
            "type": "scatter",
            "x": self.x.transform_values(x_values),
            "y": np.ascontiguousarray(y, dtype=float),
            **attributes,
        }
        if name:
            x_template = "%{x:.4~g}"
            if isinstance(self.x, CompactifiedAxis):  # the trace's x holds positions, not values
                trace["customdata"], x_template = x_values, "%{customdata:.4~g}"
            trace["name"] = escape_text(name)
            trace["hovertemplate"] = (
                "%{fullData.name}<br>" + x_template + ", %{y:.4~g}<extra></extra>"
            )
        else:
            trace["hoverinfo"] = "skip"
        self._marks.append(trace)
        return trace


def _join_with_nan(x: ArrayLike, y: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """Broadcasts `x` and `y` to two dimensions, and flattens each with a NaN after every row."""
    row_count, column_count = np.broadcast_shapes(np.shape(x), np.shape(y))
    joined = np.full((2, row_count, column_count + 1), np.nan)
    joined[0, :, :-1], joined[1, :, :-1] = x, y
    return joined[0].ravel(), joined[1].ravel()
