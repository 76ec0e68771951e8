"""The figures of the convolution lab. Each row of `normals` is one experiment's noise."""

import numpy as np

from components.core.formatting import format_number
from components.core.scene import Figure
from components.core.sliders import round_up
from components.labs.common.convolution_state import WEIGHT_AXIS, PrecomputedState
from components.labs.common.risks import add_current_marker, add_mse_curves
from components.plotting.axes import Axis, make_linear_axis, make_log_axis, make_zero_based_axis
from components.plotting.figures import build_figure
from components.plotting.marks import TILE_SIZE_PX, WIDE_SIZE_PX, Plot
from components.plotting.theme import (
    BASELINE_STYLE,
    BIAS_STYLE,
    ESTIMATE_STYLE,
    GUIDE_STYLE,
    POSTERIOR_STYLE,
    TOTAL_STYLE,
    TraceStyle,
)
from estimators import Risk
from estimators.array_types import FloatArray
from estimators.spectrum import Spectrum

_COMPARED_WEIGHTS = (0, 0.01, 1, 100)
_PANEL_SIZE_PX = (300, 90)
_MAX_PLOTTED_ROWS = 9


def plot_signal(precomputed: PrecomputedState, risk: Risk, normals: FloatArray) -> Figure:
    plot = _plot_estimates(precomputed, risk, normals, size=WIDE_SIZE_PX)
    truth, (estimate_count, sample_count) = precomputed.truth, normals.shape
    max_index, min_index = int(truth.argmax()), int(truth.argmin())
    plot.add_label(max_index, truth[max_index], "truth", style=TOTAL_STYLE, side="above right")
    mean = np.clip(truth + risk.bias, plot.y.low, plot.y.high)
    label_x = min_index + 0.05 * sample_count
    plot.add_label(label_x, mean[min_index], "mean estimate", style=BIAS_STYLE, side="below right")
    subject = "one estimate" if estimate_count == 1 else f"{estimate_count} estimates"
    plot.add_annotation(f"{subject}, in a band of ± 2 sd", ESTIMATE_STYLE, y_fraction=0)
    description = (
        f"The true signal and its estimates over {sample_count} samples. Summed over them, "
        f"bias² is {format_number(risk.bias_sq)} and variance {format_number(risk.variance)}."
    )
    return build_figure("The signal, and what comes back", description, plot)


def plot_weight_comparison(precomputed: PrecomputedState, normals: FloatArray) -> Figure:
    plots = []
    for weight in _COMPARED_WEIGHTS:
        risk = precomputed.model.risk(weight, precomputed.truth)
        plot = _plot_estimates(precomputed, risk, normals, size=_PANEL_SIZE_PX)
        text = f"μ = {format_number(weight)}: MSE {format_number(risk.mse, digits=3)}"
        plot.add_annotation(text, TOTAL_STYLE, x_fraction=1, y_fraction=0)
        plots.append(plot)
    description = (
        "Four panels, from an estimate drowned in noise at weight 0 to a flattened one at 100."
    )
    return build_figure("The same measurement, at four weights", description, plots, columns=2)


def plot_measurement(precomputed: PrecomputedState, standard_noise: FloatArray) -> Figure:
    model, truth = precomputed.model, precomputed.truth
    t, y, taps = np.arange(truth.size), model.measure(truth, standard_noise), model.A[:, 0]
    half_range = round_up(1.3 * np.abs(y).max())
    plot = Plot(_make_time_axis(t.size), Axis("y", -half_range, half_range), TILE_SIZE_PX)
    kernel_y = -half_range * (1 - 0.7 * taps / (np.abs(taps).max() or 1))
    plot.add_band(t, -half_range, kernel_y, style=BASELINE_STYLE, fill_opacity=0.4)
    label_x = t[kernel_y.argmax()] + 0.04 * t.size
    plot.add_label(label_x, -0.7 * half_range, "kernel", style=BASELINE_STYLE, side="right")
    plot.add_line(t, model.A @ truth, BASELINE_STYLE, name="Ax, before noise")
    plot.add_scatter(t, y, ESTIMATE_STYLE, name="measurement", size_px=3.5)
    plot.add_annotation("y = Ax + noise", ESTIMATE_STYLE, x_fraction=1)
    description = "The kernel, and the smeared, noisy copy of the signal that it gives."
    return build_figure("What is measured", description, plot)


def plot_matrix_rows(A: FloatArray) -> Figure:
    size = len(A)
    rows = np.unique(np.linspace(0, size - 1, _MAX_PLOTTED_ROWS).round().astype(int))
    spacing = size / len(rows)
    ticks = {-float(row): str(row) for row in rows[::2]}
    plot = Plot(
        Axis("column j", -0.5, size - 0.5),
        Axis("row i", 0.5 - size - 0.3 * spacing, 1.1 * spacing, ticks=ticks),
        TILE_SIZE_PX,
    )
    y = 0.9 * spacing * A[rows] / (np.abs(A).max() or 1) - rows[:, None]
    plot.add_lines(np.arange(size), y, ESTIMATE_STYLE, name="rows of A")
    description = "Rows of a Toeplitz matrix: one shape, sliding down the diagonal."
    return build_figure("Each row of A is the last, shifted", description, plot)


def plot_risk_by_weight(precomputed: PrecomputedState, weight: float, risk: Risk) -> Figure:
    risk_curve, best_weight = precomputed.risk_curve, precomputed.best_weight
    min_mse, zero_gain_mse = risk_curve.mse.min(), risk_curve.mse[-1]
    error_axis = make_log_axis("error", min_mse / 30, max(zero_gain_mse, 30 * min_mse))
    plot = Plot(WEIGHT_AXIS, error_axis, TILE_SIZE_PX)
    add_mse_curves(plot, WEIGHT_AXIS.samples(), risk_curve, x_fractions=(0.68, 0.3, 0.76))
    plot.add_marker(best_weight, min_mse, POSTERIOR_STYLE, size_px=8)
    add_current_marker(plot, weight, risk.mse)
    description = (
        f"On a log scale, the MSE for this signal is least at weight {format_number(best_weight)}."
    )
    return build_figure("Too little, or too much", description, plot)


def plot_filter_factors(spectrum: Spectrum, weight: float, sample_count: int) -> Figure:
    factors, mmse_factors = (spectrum.compute_filter_factors(mu) for mu in (weight, 1))
    directions = np.arange(sample_count) + 1
    plot = Plot(
        make_linear_axis("direction, best measured first", 0, sample_count),
        make_zero_based_axis("share kept", top=1.15),
        TILE_SIZE_PX,
    )
    plot.add_band(directions, 0, factors, style=ESTIMATE_STYLE, fill_opacity=0.16)
    plot.add_line(directions, mmse_factors, GUIDE_STYLE, name="kept at μ = 1")
    plot.add_line(directions, factors, ESTIMATE_STYLE, name="kept", is_pinnable=True)
    description = (
        "The share kept of each singular direction. "
        f"Together they add to {format_number(factors.sum())} of {sample_count}."
    )
    return build_figure("Faint directions are let go", description, plot)


def _make_time_axis(sample_count: int) -> Axis:
    return Axis("sample", -0.5, sample_count - 0.5)


def _plot_estimates(
    precomputed: PrecomputedState, risk: Risk, normals: FloatArray, *, size: tuple[int, int]
) -> Plot:
    truth = precomputed.truth
    plot = Plot(_make_time_axis(truth.size), precomputed.signal_axis, size)
    t, mean = np.arange(truth.size), truth + risk.bias
    margin = 2 * np.sqrt(np.einsum("ij,ij->i", risk.cov_factor, risk.cov_factor))
    plot.add_band(
        t,
        mean - margin,
        mean + margin,
        style=ESTIMATE_STYLE,
        fill_opacity=0.16,
        name="mean ± 2 standard deviations",
    )
    estimates = mean + normals @ risk.cov_factor.T
    estimate_style = TraceStyle(ESTIMATE_STYLE.colour, width=1)
    plot.add_lines(t, estimates, estimate_style, name="simulated estimates")
    plot.add_line(t, truth, TraceStyle(TOTAL_STYLE.colour), name="truth")
    plot.add_line(t, mean, BIAS_STYLE, name="mean estimate", is_pinnable=True)
    return plot
