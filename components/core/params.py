"""The types of parameter. Each parses a link's text into a checked value, and formats it back.

A lab's `Params` is a frozen dataclass whose fields are made by `spec.default(value)`. The control,
the link, the help text and the validation all come from that one declaration.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, Field, dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, Protocol

from components.core.errors import InputError, quote_user_text
from components.core.sliders import Slider

LOCATION_LIMITS = (-1e6, 1e6)
VARIANCE_LIMITS = (1e-12, 1e12)
_MAX_NUMBER_LENGTH = 400
_TRUE_TEXTS = ("true", "1", "yes", "on")
_FALSE_TEXTS = ("false", "0", "no", "off")


class Params(Protocol):
    """Any frozen dataclass whose fields all have defaults."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


@dataclass(frozen=True)
class ParameterSpec[T]:
    label: str
    symbol: str = ""
    _: KW_ONLY
    visible_when: tuple[str, *tuple[object, ...]] | None = None
    """Another attribute's name, then those of its values for which this parameter applies."""
    selects_data: bool = False
    """Whether it changes the dataset, so that a pin from another value does not apply."""

    def default[V](self, value: V) -> V:
        """The dataclass field for this parameter."""
        return field(default=value, metadata={"spec": self})

    @property
    def constraint_text(self) -> str:
        raise NotImplementedError

    def parse(self, text: str) -> T:
        """Raises ValueError with the cause, phrased to follow the quoted text."""
        raise NotImplementedError

    def format_value(self, value: T) -> str:
        return "" if value is None else str(value)

    def is_visible(self, params: Params) -> bool:
        if self.visible_when is None:
            return True
        name, *values = self.visible_when
        return getattr(params, name) in values


@dataclass(frozen=True, kw_only=True)
class NumericSpec[T](ParameterSpec[T]):
    """The constraints that apply to each number in a value."""

    slider: Slider | None = None
    limits: tuple[float, float] = LOCATION_LIMITS
    is_integer: bool = False
    allows_infinity: bool = False
    min_magnitude: float = 1e-30
    """Nearer to zero than this, the square of a reciprocal would overflow."""

    @property
    def range_text(self) -> str:
        low, high = (f"{limit:.10g}".replace("e+", "e") for limit in self.limits)
        return f"from {low} to {high}, or inf" if self.allows_infinity else f"from {low} to {high}"

    def parse_scalar(self, text: str) -> float:
        # URL decoding turns the + of 1e+6 into a space.
        literal = text.strip().lower().replace("−", "-").replace("∞", "inf").replace("e ", "e+")
        pattern = r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)"
        if not re.fullmatch(pattern, literal[:_MAX_NUMBER_LENGTH]):
            raise ValueError("is not a number")
        value = float(literal) + 0.0  # adding 0 turns −0 into 0
        if self.is_valid_value(value):
            return int(value) if self.is_integer else value
        if not self.limits[0] <= value <= self.limits[1]:
            raise ValueError("is out of range")
        if self.is_integer:
            raise ValueError("is not an integer")
        raise ValueError(f"is nearer to 0 than {self.min_magnitude:g}")

    def is_valid_value(self, value: float) -> bool:
        if value == math.inf:
            return self.allows_infinity
        return (
            self.limits[0] <= value <= self.limits[1]
            and not 0 < abs(value) < self.min_magnitude
            and (not self.is_integer or value == int(value))
        )


@dataclass(frozen=True, kw_only=True)
class Number(NumericSpec[float | None]):
    is_fitted: bool = False
    """Whether it can be left empty, as None, for the lab to fit."""
    presets: Mapping[str, float] = field(default_factory=dict)

    @property
    def constraint_text(self) -> str:
        text = f"{'an integer' if self.is_integer else 'a number'} {self.range_text}"
        return f"{text}, or nothing for the fitted value" if self.is_fitted else text

    def parse(self, text: str) -> float | None:
        if self.is_fitted and text in ("", "auto"):
            return None
        if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", text) and not self.is_integer:
            raise ValueError("could have a decimal comma or a thousands comma")
        has_thousands = self.is_integer and re.fullmatch(r"\d{1,3}(,\d{3})+", text)
        return self.parse_scalar(text.replace(",", "" if has_thousands else "."))

    def format_value(self, value: float | None) -> str:
        return "" if value is None else format_exact(value)


@dataclass(frozen=True, kw_only=True)
class Numbers(NumericSpec[tuple[float, ...]]):
    """A list such as `1,0.5`."""

    max_count: int

    @property
    def constraint_text(self) -> str:
        return f"1 to {self.max_count} numbers separated by commas, each {self.range_text}"

    def parse(self, text: str) -> tuple[float, ...]:
        parts = text.strip("[]() ,").split(",")
        if len(parts) > self.max_count:
            raise ValueError(f"has {len(parts)} numbers")
        return tuple(map(self.parse_scalar, parts))

    def format_value(self, value: tuple[float, ...]) -> str:
        return ",".join(map(format_exact, value))


@dataclass(frozen=True, kw_only=True)
class Point(Numbers):
    """`east,north`, with a slider for each."""

    max_count: int = 2

    @property
    def constraint_text(self) -> str:
        return "east,north: two numbers within ±1e6"

    def parse(self, text: str) -> tuple[float, ...]:
        if text.strip("[]() ,").count(",") != 1:
            raise ValueError("is not two numbers")
        return super().parse(text)


@dataclass(frozen=True, kw_only=True)
class Points(ParameterSpec[tuple[tuple[float, ...], ...]]):
    max_count: int

    @property
    def constraint_text(self) -> str:
        return f"1 to {self.max_count} points east,north separated by ';', within ±1e6"

    def parse(self, text: str) -> tuple[tuple[float, ...], ...]:
        parts = text.strip("; ").split(";")
        if len(parts) > self.max_count:
            raise ValueError(f"has {len(parts)} points")
        try:
            return tuple(map(_POINT_SPEC.parse, parts))
        except ValueError as cause:
            raise ValueError(f"has a point that {cause}") from None

    def format_value(self, value: tuple[tuple[float, ...], ...]) -> str:
        return ";".join(map(_POINT_SPEC.format_value, value))


@dataclass(frozen=True, kw_only=True)
class Choice(ParameterSpec[str]):
    options: Mapping[str, str]
    """Labels by value."""

    @property
    def constraint_text(self) -> str:
        return "one of " + ", ".join(self.options)

    def parse(self, text: str) -> str:
        if text.lower() not in self.options:
            raise ValueError("is not a choice")
        return text.lower()


@dataclass(frozen=True)
class Switch(ParameterSpec[bool]):
    @property
    def constraint_text(self) -> str:
        return "true or false"

    def parse(self, text: str) -> bool:
        if text.lower() not in (*_TRUE_TEXTS, *_FALSE_TEXTS):
            raise ValueError("is neither true nor false")
        return text.lower() in _TRUE_TEXTS

    def format_value(self, value: bool) -> str:
        return "true" if value else "false"


_POINT_SPEC = Point("point")


def format_exact(value: float) -> str:
    """The shortest text that parses to exactly this value."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")


@cache
def get_param_specs(params_class: type) -> Mapping[str, ParameterSpec[Any]]:
    """A lab's parameters by name. Those that select data come last, the most general at the end."""
    specs = {each.name: each.metadata["spec"] for each in fields(params_class) if each.metadata}
    declared_names = (name for cls in params_class.__mro__ for name in vars(cls) if name in specs)
    model_specs = {name: spec for name, spec in specs.items() if not spec.selects_data}
    return model_specs | {name: specs[name] for name in declared_names}


def parse_param[T](name: str, spec: ParameterSpec[T], text: str) -> T:
    try:
        return spec.parse(text.strip())
    except ValueError as cause:
        message = f"{quote_user_text(text)} {cause}; use {spec.constraint_text}"
        raise InputError(message, name) from None


def serialise_params(params: Params) -> dict[str, str]:
    """Every parameter's value, as a link writes it."""
    return {
        name: spec.format_value(getattr(params, name))
        for name, spec in get_param_specs(type(params)).items()
    }
