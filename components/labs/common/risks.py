"""Readouts and plots of risk that several labs show in the same way."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from components.core.formatting import format_number
from components.core.sliders import round_up
from components.labs.common.density_plots import Z_GRID
from components.plotting.axes import TICK_MANTISSAS, Axis, make_linear_axis
from components.plotting.marks import SIDE_SIZE_PX, Plot
from components.plotting.text_layout import Side
from components.plotting.theme import (
    BIAS_STYLE,
    CURRENT_STYLE,
    ESTIMATE_STYLE,
    POSTERIOR_STYLE,
    PRIOR_STYLE,
    TOTAL_STYLE,
    TRUTH_STYLE,
    VARIANCE_STYLE,
    TraceStyle,
)
from estimators.array_types import FloatArray
from estimators.risk import MseDecomposition
from estimators.sampling import compute_sample_mean

AVERAGE_LABELS = {"j1": "J₁, mean bias²", "j2": "J₂, mean variance", "average_mse": "J₁ + J₂"}
_BIAS_LABEL_INDEX = 6
"""The sample of the MSE curve that lies above the bias² label."""


class ScalarTruthParams(Protocol):
    """The parameters of a lab whose unknown is one number with a prior."""

    @property
    def truth(self) -> float: ...
    @property
    def prior_mean(self) -> float: ...
    @property
    def prior_var(self) -> float: ...
    @property
    def draw_truth(self) -> bool: ...


def get_mse_readouts(risk: MseDecomposition) -> dict[str, FloatArray]:
    return {"bias_sq": risk.bias_sq, "variance": risk.variance, "mse": risk.mse}


def get_average_readouts(risk: MseDecomposition) -> dict[str, FloatArray]:
    return {"j1": risk.bias_sq, "j2": risk.variance, "average_mse": risk.mse}


def summarise_samples(name: str, values: FloatArray) -> dict[str, FloatArray | None]:
    """Readouts of the mean over the rows of `values`, and of its standard error."""
    mean, standard_error = compute_sample_mean(values)
    return {name: mean, f"{name}_se": standard_error}


def add_mse_curves(
    plot: Plot,
    x: ArrayLike,
    risk_curve: MseDecomposition,
    names: tuple[str, str, str] = ("bias²", "variance", "MSE"),
    x_fractions: tuple[float, float, float] = (0.72, 0.2, 0.5),
) -> None:
    """Adds lines for bias², variance and MSE, labelled with `names` near `x_fractions`."""
    curves: tuple[tuple[FloatArray, TraceStyle, Side], ...] = (
        (risk_curve.bias_sq, BIAS_STYLE, "below right"),
        (risk_curve.variance, VARIANCE_STYLE, "below left"),
        (risk_curve.mse, TOTAL_STYLE, "above left"),
    )
    for (y, style, side), name, x_fraction in zip(curves, names, x_fractions, strict=True):
        is_total = style is TOTAL_STYLE
        plot.add_labelled_line(
            x, y, style, name=name, x_fraction=x_fraction, side=side, is_pinnable=is_total
        )


def add_current_marker(
    plot: Plot, x: SupportsFloat, y: SupportsFloat, label: str | None = None
) -> None:
    """Marks the current parameter value with a vertical line, and its result with a marker."""
    plot.add_vline(x, CURRENT_STYLE, label=label)
    plot.add_marker(x, y, CURRENT_STYLE, size_px=10)


def make_truth_axis(title: str, params: ScalarTruthParams) -> Axis:
    """An axis centred on the prior mean that contains the prior and the truth."""
    distance = abs(params.truth - params.prior_mean)
    half_range = round_up(max(4 * math.sqrt(params.prior_var), 1.1 * distance))
    return make_linear_axis(title, params.prior_mean - half_range, params.prior_mean + half_range)


def plot_mse_by_truth(
    params: ScalarTruthParams,
    truth_axis: Axis,
    compute_risk: Callable[[FloatArray], MseDecomposition],
    *,
    max_mse: SupportsFloat,
    break_even_distance: float,
    prior_density: FloatArray,
    size: tuple[int, int] = SIDE_SIZE_PX,
) -> Plot:
    """MSE against the truth, stacked as variance and bias², above the prior's density.

    Args:
        params: Its `truth` and `prior_mean` get drag handles.
        truth_axis: The x axis.
        compute_risk: The risk at each of an array of truths. Its variance must be a scalar.
        max_mse: The largest MSE that the y axis must contain.
        break_even_distance: The half-width of the shaded interval around the prior mean.
        prior_density: The standardised prior's density on `Z_GRID`.
        size: The plot's minimum size in pixels.
    """
    high = round_up(max_mse)
    step = round_up(high / 5, TICK_MANTISSAS)
    ticks = {i * step: format_number(i * step) for i in range(int(high / step + 1.001))}
    low = -0.2 * high if size == SIDE_SIZE_PX else -0.14 * high
    plot = Plot(truth_axis, Axis("MSE", low, high, ticks=ticks), size)
    truths, prior_mean = truth_axis.samples(count=121), params.prior_mean
    risk_curve = compute_risk(truths)
    variance, mse_curve = float(risk_curve.variance), risk_curve.mse
    current_mse = compute_risk(np.array([params.truth])).mse[0]

    plot.add_vrect(
        prior_mean - break_even_distance, prior_mean + break_even_distance, POSTERIOR_STYLE
    )
    prior_x = prior_mean + math.sqrt(params.prior_var) * Z_GRID
    prior_y = low * (1 - 0.9 * prior_density / prior_density.max())
    plot.add_band(prior_x, low, prior_y, style=PRIOR_STYLE, fill_opacity=0.3)
    plot.add_band(
        truths[[0, -1]], 0, variance, style=VARIANCE_STYLE, fill_opacity=0.2, name="variance"
    )
    plot.add_band(truths, variance, mse_curve, style=BIAS_STYLE, fill_opacity=0.16, name="bias²")
    plot.add_hline(variance, replace(ESTIMATE_STYLE, width=1.2))
    plot.add_line(truths, mse_curve, TOTAL_STYLE, name="MSE", is_pinnable=True)

    truth = math.nan if params.draw_truth else params.truth
    plot.add_line([truth, truth], [0, current_mse], TRUTH_STYLE)
    plot.add_drag_handle(
        truth, min(current_mse, high), TRUTH_STYLE, param_name="truth", label="truth"
    )
    plot.add_drag_handle(
        prior_mean, low / 2, PRIOR_STYLE, param_name="prior_mean", label="prior", side="right"
    )

    # A band is labelled inside only if it is taller than the text.
    label_y, text = (
        (variance / 2, "variance") if variance > 0.12 * high else (low / 2, "variance ↑")
    )
    plot.add_label(truth_axis.low, label_y, text, style=VARIANCE_STYLE, side="right")
    band_top = min(mse_curve[_BIAS_LABEL_INDEX], high)
    text = "bias²" if band_top - variance > 0.16 * high else ""
    plot.add_label(truth_axis.low, (variance + band_top) / 2, text, style=BIAS_STYLE, side="right")
    return plot
