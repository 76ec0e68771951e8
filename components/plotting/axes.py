"""Axes with coarsely rounded ranges, so that they stay constant while a slider moves."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from components.core.formatting import format_number
from components.core.sliders import round_up
from components.plotting.text_layout import estimate_text_width
from components.plotting.theme import COLOURS, TICK_FONT_SIZE_PX
from estimators.array_types import FloatArray

TICK_MANTISSAS = (1, 2, 5, 10)
_MIN_MAGNITUDE = 1e-290


@dataclass(frozen=True)
class Axis:
    """A value is in data units; its position is the coordinate that Plotly receives.

    `low` and `high` are positions. The two differ only on a `CompactifiedAxis`.
    """

    title: str
    low: float
    high: float
    _: KW_ONLY
    is_logarithmic: bool = False
    ticks: Mapping[float, str] | None = None
    """Labels by value. None selects Plotly's automatic ticks."""

    def transform_values[T: (float, FloatArray)](self, values: T) -> T:
        """The positions of `values`."""
        return values

    def normalise_position[T: (float, FloatArray)](self, position: T) -> T:
        """The fraction of the axis: 0 at `low` and 1 at `high`."""
        if self.is_logarithmic:
            return np.log(np.maximum(position, 1e-300) / self.low) / math.log(self.high / self.low)
        return (position - self.low) / (self.high - self.low)

    def interpolate_position[T: (float, FloatArray)](self, fraction: T) -> T:
        """The inverse of `normalise_position`."""
        if self.is_logarithmic:
            return self.low * (self.high / self.low) ** fraction
        return self.low + fraction * (self.high - self.low)

    @property
    def extended_range(self) -> tuple[float, float]:
        """Values past both ends, so that a line spans the plot while a drag freezes the axes."""
        return self.interpolate_position(-1), self.interpolate_position(2)

    def samples(self, count: int = 81) -> FloatArray:
        """`count` values whose positions are evenly spaced along the axis."""
        return self.interpolate_position(np.arange(count) / (count - 1))

    @property
    def left_margin_px(self) -> int:
        """The width of the tick labels and the title of a vertical axis."""
        if self.ticks is not None:
            widths = (estimate_text_width(text, TICK_FONT_SIZE_PX) for text in self.ticks.values())
            label_width = max(widths, default=0)
        else:
            step, magnitude = (self.high - self.low) / 5, max(abs(self.low), abs(self.high))
            integer_digits = max(math.floor(math.log10(magnitude)), 0) + 1
            decimal_digits = max(-math.floor(math.log10(step)), 0)
            label_width = 7 * min(integer_digits + decimal_digits, 10) + 10
        return int(label_width) + (30 if self.title else 10)

    def build_layout(self) -> dict[str, Any]:
        limits = [self.low, self.high]
        layout: dict[str, Any] = {
            "title": {"text": self.title, "standoff": 5, "font": {"size": 12.5}},
            "type": "log" if self.is_logarithmic else "linear",
            "range": [math.log10(limit) for limit in limits] if self.is_logarithmic else limits,
            "gridcolor": COLOURS["grid"],
            "zeroline": False,
            "exponentformat": "power",
            "minexponent": 5,
        }
        if self.ticks is None:
            return layout | {"nticks": 7}
        return layout | {
            "tickvals": [float(self.transform_values(value)) for value in self.ticks],
            "ticktext": list(self.ticks.values()),
            "tickangle": 0,
        }


@dataclass(frozen=True, kw_only=True)
class CompactifiedAxis(Axis):
    """Maps [0, ∞] to [0, 1]: the position is r/(1 + r), with r = (value/middle)^power."""

    middle: float = 1
    power: float = 0.5

    def transform_values[T: (float, FloatArray)](self, values: T) -> T:
        return 1 - 1 / (1 + np.divide(values, self.middle) ** self.power)

    @property
    def extended_range(self) -> tuple[float, float]:
        return 0, math.inf

    def samples(self, count: int = 81) -> FloatArray:
        positions = np.arange(count - 1) / (count - 1)
        return np.append(self.middle * (positions / (1 - positions)) ** (1 / self.power), np.inf)


def make_compactified_axis(title: str, middle: float = 1, decades: int = 2) -> CompactifiedAxis:
    """An axis from 0 to ∞ that gives most of its length to `decades` either side of `middle`."""
    exponents = (
        (-2, -1, 0, 1, 2) if (middle, decades) == (1, 2) else (-(decades // 2), 0, decades // 2)
    )
    values = [0, *(middle * 10.0**exponent for exponent in exponents), math.inf]
    ticks = {value: format_number(value) for value in values}
    return CompactifiedAxis(title, -0.025, 1.025, ticks=ticks, middle=middle, power=0.9 / decades)


def make_linear_axis(title: str, *values: float) -> Axis:
    """An axis with rounded limits that contains all `values`."""
    low, high = min(values), max(values)
    min_span = 1e-7 * max(abs(low), abs(high)) if high > low else 0.2 * abs(high) or 1
    padding = max(min_span - (high - low), 0) / 2
    step = round_up((high - low + 2 * padding) / 16, TICK_MANTISSAS)
    return Axis(
        title, step * math.floor((low - padding) / step), step * math.ceil((high + padding) / step)
    )


def make_zero_based_axis(title: str, top: float, *, labelled: bool = True) -> Axis:
    """An axis from 0 to at least `top`, padded below so that a line at 0 is not clipped."""
    high = round_up(top) if top > _MIN_MAGNITUDE else 1.0
    return Axis(title, -0.03 * high, high, ticks=None if labelled else {})


def make_log_axis(title: str, low: float, high: float) -> Axis:
    """A logarithmic axis between the powers of ten that enclose `low` and `high`."""
    min_exponent = math.floor(math.log10(max(low, _MIN_MAGNITUDE)))
    max_exponent = max(math.ceil(math.log10(max(high, _MIN_MAGNITUDE))), min_exponent + 1)
    exponents = range(min_exponent, max_exponent + 1, math.ceil((max_exponent - min_exponent) / 5))
    ticks = {10.0**exponent: format_number(10.0**exponent) for exponent in exponents}
    return Axis(title, 10.0**min_exponent, 10.0**max_exponent, is_logarithmic=True, ticks=ticks)
