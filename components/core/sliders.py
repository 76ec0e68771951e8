"""A slider's discrete values, and how they extend to include a typed value."""

import math
from dataclasses import dataclass
from typing import SupportsFloat

_DECADE_MANTISSAS = (
    1,
    1.1,
    1.25,
    1.4,
    1.6,
    1.8,
    2,
    2.2,
    2.5,
    2.8,
    3,
    3.5,
    4,
    4.5,
    5,
    5.5,
    6,
    7,
    8,
    9,
)
_ROUND_MANTISSAS = (1, 1.2, 1.5, 1.8, 2, 2.5, 3, 4, 5, 6, 8, 10)
_MAX_VALUE_COUNT = 130


@dataclass(frozen=True)
class Slider:
    values: tuple[float, ...]
    is_logarithmic: bool = False

    def include_value(self, value: float) -> Slider:
        """A slider that has exactly this value, with a margin if it lies outside the range."""
        if value in self.values:
            return self
        endpoints = {0, math.inf} if self.is_logarithmic else set()
        inner_values = [each for each in self.values if each not in endpoints]
        low, high = inner_values[0], inner_values[-1]
        if low < value < high or value in endpoints:
            extended = self
        elif self.is_logarithmic:
            extended = make_log_slider(
                min(low, value / 2), max(high, value * 2), *endpoints.intersection(self.values)
            )
        else:
            low, high = (
                min(low, value - 0.1 * (high - value)),
                max(high, value + 0.1 * (value - low)),
            )
            step = round_up((high - low) / _MAX_VALUE_COUNT, (1, 2, 5, 10))
            extended = make_linear_slider(low, high, step)
        return Slider(tuple(sorted({*extended.values, value})), self.is_logarithmic)


def make_linear_slider(low: float, high: float, step: float, *extra_values: float) -> Slider:
    """The multiples of `step` from `low` to `high`."""
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    values = {float(f"{index * step:.12g}") for index in range(first, last + 1)}
    return Slider(tuple(sorted({*values, *extra_values})))


def make_log_slider(low: float, high: float, *extra_values: float) -> Slider:
    """Round numbers in nearly constant ratio. `extra_values` can add the endpoints 0 and ∞."""
    exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    grid = [float(f"{mantissa}e{power}") for power in exponents for mantissa in _DECADE_MANTISSAS]
    indices = [index for index, value in enumerate(grid) if low <= value <= high]
    stride = next(n for n in (1, 2, 4, 10, 20, 40, 100) if len(indices) <= n * _MAX_VALUE_COUNT)
    values = {grid[index] for index in indices if index % stride == 0}
    return Slider(tuple(sorted({*values, *extra_values})), is_logarithmic=True)


def make_integer_slider(low: int, high: int, *extra_values: int) -> Slider:
    """Every integer up to 20, then integers in nearly constant ratio."""
    rounded = {round(value) for value in make_log_slider(max(low, 1), high).values}
    values = {*range(low, min(high, 20) + 1), *rounded, high, *extra_values}
    return Slider(tuple(sorted(values)), is_logarithmic=True)


def round_up(value: SupportsFloat, mantissas: tuple[float, ...] = _ROUND_MANTISSAS) -> float:
    """The smallest mantissa × 10ᵏ at or above a positive value."""
    exponent = math.floor(math.log10(value))
    candidates = (float(f"{mantissa}e{exponent}") for mantissa in mantissas)
    return next(candidate for candidate in candidates if candidate >= float(value) * (1 - 1e-9))
