"""Parameter specs that mean the same in every lab that uses them."""

import math

from components.core.params import VARIANCE_LIMITS, Number, Switch
from components.core.sliders import make_integer_slider, make_linear_slider, make_log_slider

MAX_EXPERIMENTS = 20_000
DRAW_TRUTH = Switch("Draw the truth from the prior")
EXPERIMENTS = Number(
    "Experiments", slider=make_integer_slider(0, 5000), limits=(0, MAX_EXPERIMENTS), is_integer=True
)
SEED = Number("Seed", limits=(0, 2**32 - 1), is_integer=True)


def make_weight_spec(*, low: float = 0.01, high: float = 100, large_preset: float = 10) -> Number:
    """The weight μ in J₁ + μJ₂. Its slider has 0 and ∞, and runs from `low` to `high` between."""
    return Number(
        "Weight on variance",
        "μ",
        slider=make_log_slider(low, high, 0, math.inf),
        limits=(0, 1e30),
        allows_infinity=True,
        presets={"Fisher 0": 0, "MMSE 1": 1, f"{large_preset:g}": large_preset, "∞": math.inf},
    )


def make_location_spec(
    label: str, symbol: str = "", *, low: float, high: float, step: float = 0.05
) -> Number:
    """A number of either sign, with a linear slider from `low` to `high`."""
    return Number(label, symbol, slider=make_linear_slider(low, high, step))


def make_variance_spec(
    label: str,
    symbol: str = "",
    *,
    low: float = 0.05,
    high: float = 20,
    extra_values: tuple[float, ...] = (),
) -> Number:
    """A positive number, with a logarithmic slider from `low` to `high`."""
    slider = make_log_slider(low, high, *extra_values)
    return Number(label, symbol, slider=slider, limits=VARIANCE_LIMITS)
