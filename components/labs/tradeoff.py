"""The gain that minimises J₁ + μJ₂, as the weight μ varies."""

import math
from dataclasses import dataclass

import numpy as np

from components.core.formatting import format_number
from components.core.lab import Lab, Step
from components.core.scene import Figure, Readout, Scene
from components.core.sliders import round_up
from components.labs.common import inputs
from components.labs.common.risks import (
    AVERAGE_LABELS,
    add_current_marker,
    add_mse_curves,
    get_average_readouts,
    get_mse_readouts,
)
from components.labs.common.scalar import ZERO_SLOPE_MESSAGE, ScalarParams
from components.plotting.axes import Axis, make_compactified_axis, make_zero_based_axis
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, SIDE_SIZE_PX, Plot
from components.plotting.text_layout import Side
from components.plotting.theme import (
    BIAS_STYLE,
    CURRENT_STYLE,
    POSTERIOR_STYLE,
    PRIOR_STYLE,
    TOTAL_STYLE,
    VARIANCE_STYLE,
    TraceStyle,
)
from estimators.risk import MseDecomposition

_MARKERS_BY_WEIGHT: dict[float, tuple[str, TraceStyle, Side]] = {
    0: ("Fisher, μ = 0", TOTAL_STYLE, "above"),
    1: ("MMSE, μ = 1", POSTERIOR_STYLE, "above right"),
    math.inf: ("μ = ∞", TOTAL_STYLE, "right"),
}


@dataclass(frozen=True)
class Params(ScalarParams):
    weight: float = inputs.make_weight_spec().default(1.0)


def draw(params: Params) -> Scene:
    model, weight = params.model, params.weight
    truth = None if params.draw_truth else params.truth
    gain, average_risk = model.gain(weight).item(), model.risk(weight)
    current_risk = average_risk if truth is None else model.risk(weight, truth)
    max_mse = model.tradeoff([0, math.inf], truth).mse.max()
    readouts: dict[str, Readout] = {
        "gain": gain,
        "shrinkage": model.spectrum.compute_shrinkage_factors(weight).item(),
        **get_average_readouts(average_risk),
        **get_mse_readouts(current_risk),
    }
    return Scene(
        figures=[
            _plot_frontier(params, average_risk),
            _plot_risk_by_weight(params, average_risk),
            _plot_risk_by_truth(params, average_risk, gain=gain, max_mse=max_mse),
        ],
        readouts=readouts,
        summary=_format_summary(params, gain, average_risk),
        full_bar=max_mse,
    )


def _plot_frontier(params: Params, average_risk: MseDecomposition) -> Figure:
    model, j1, j2 = params.model, float(average_risk.bias_sq), float(average_risk.variance)
    weight_axis = make_compactified_axis("", middle=model.spectrum.values[0] ** 2 or 1)
    frontier = model.tradeoff(weight_axis.samples(count=101))
    max_j2 = round_up(1.12 * (frontier.variance[0] or params.prior_var))
    max_j1 = round_up(1.12 * params.prior_var)
    plot = Plot(
        Axis("J₂, mean variance", -0.04 * max_j2, max_j2),
        Axis("J₁, mean bias²", -0.05 * max_j1, max_j1),
        MAIN_SIZE_PX,
    )
    band_x, band_y = np.r_[max_j2, frontier.variance], np.r_[frontier.bias_sq[0], frontier.bias_sq]
    plot.add_band(band_x, 0, band_y, style=PRIOR_STYLE, fill_opacity=0.16)
    plot.add_line(
        frontier.variance, frontier.bias_sq, TOTAL_STYLE, name="best gains", is_pinnable=True
    )
    plot.add_line([j2, j2], [0, j1], BIAS_STYLE)
    plot.add_line([0, j2], [j1, j1], VARIANCE_STYLE)

    # The tangent is defined by its angle on the normalised axes, since its slope is −∞ at μ = ∞.
    angle = math.atan(params.weight * max_j2 / max_j1)
    direction = np.array([[max_j2 * math.cos(angle)], [-max_j1 * math.sin(angle)]])
    x_offsets, y_offsets = np.array([-2, 0, 2]) * direction
    plot.add_line(j2 + x_offsets, j1 + y_offsets, CURRENT_STYLE, name="equal cost")

    marked_risks = model.tradeoff(list(_MARKERS_BY_WEIGHT))
    for x, y, (label, style, side) in zip(
        marked_risks.variance, marked_risks.bias_sq, _MARKERS_BY_WEIGHT.values(), strict=True
    ):
        plot.add_marker(x, y, style, label=label, side=side)
    slope_label = f"slope {format_number(-params.weight)}"
    plot.add_marker(j2, j1, CURRENT_STYLE, label=slope_label, side="above right", size_px=13)
    plot.add_annotation("unreachable", PRIOR_STYLE, x_fraction=0.04, y_fraction=0.085)
    description = (
        "A convex curve from Fisher, with no bias, to zero gain, with no variance. The current "
        f"gain has J1 {format_number(j1)} and J2 {format_number(j2)}."
    )
    return build_figure("Less of one error costs more of the other", description, plot)


def _plot_risk_by_weight(params: Params, average_risk: MseDecomposition) -> Figure:
    weight_axis = make_compactified_axis("weight μ")
    model, weights = params.model, weight_axis.samples()
    risk_curve = model.tradeoff(weights)
    plot = Plot(weight_axis, make_zero_based_axis("mean error", 1.1 * risk_curve.mse.max()))
    add_mse_curves(
        plot, weights, risk_curve, names=("J₁", "J₂", "J₁ + J₂"), x_fractions=(0.6, 0.3, 0.72)
    )
    plot.add_marker(1, model.risk(weight=1).mse, POSTERIOR_STYLE, label="least", size_px=8)
    add_current_marker(plot, params.weight, average_risk.mse)
    description = "J1 rises with the weight and J2 falls. Their sum dips at weight 1."
    return build_figure("The sum is least at μ = 1", description, plot)


def _plot_risk_by_truth(
    params: Params, average_risk: MseDecomposition, *, gain: float, max_mse: float
) -> Figure:
    plot = params.plot_mse_by_truth(
        gain, max_mse=2.6 * max(max_mse, params.prior_var), size=SIDE_SIZE_PX
    )
    description = (
        "A parabola, least at the prior mean, "
        f"where the MSE is {format_number(average_risk.variance)}."
    )
    return build_figure("The same gain, truth by truth", description, plot)


def _format_summary(params: Params, gain: float, average_risk: MseDecomposition) -> str:
    if not params.slope:
        return ZERO_SLOPE_MESSAGE
    if params.weight == 0:
        return (
            f"Variance costs nothing, so the best gain, {format_number(gain)}, "
            "removes all bias: this is Fisher's estimator."
        )
    if params.weight == math.inf:
        return (
            "Only variance counts, so the gain is 0: "
            "the estimate ignores y and stays at the prior mean."
        )
    if params.weight == 1:
        return (
            f"Bias² and variance count alike, so L = {format_number(gain)} has the least average "
            f"error, {format_number(average_risk.mse)}: the MMSE gain."
        )
    return (
        f"Each unit of variance costs {format_number(params.weight)} of bias², "
        f"so the best gain is {format_number(gain)}. "
        f"Its average error is {format_number(average_risk.mse)}, "
        f"against {format_number(params.model.risk(weight=1).mse)} at μ = 1."
    )


LAB = Lab(
    module_file=__file__,
    short_title="Trade-off",
    params_class=Params,
    draw=draw,
    controls=("weight", "truth", "prior_var", "noise_var", "slope", "draw_truth"),
    readouts={"gain": "Best gain L", "shrinkage": "Shrinkage B", **AVERAGE_LABELS},
    steps=(
        Step("sum", dict(draw_truth=True), focus=2),
        Step("cost", dict(weight=2.0, draw_truth=True)),
        Step("fisher", dict(weight=0.0, draw_truth=True)),
        Step("infinite", dict(weight=math.inf, draw_truth=True)),
        Step("mmse", dict(draw_truth=True), before=dict(weight=10.0, draw_truth=True)),
        Step("dial", dict(weight=2.0), focus=3),
    ),
)
