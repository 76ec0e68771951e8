"""The bias and variance of a scalar linear estimator, as its gain L varies."""

import math
from dataclasses import dataclass

import numpy as np

from components.core.formatting import format_number, format_percent
from components.core.lab import Lab, Step
from components.core.params import Switch
from components.core.scene import Figure, Readout, Scene
from components.labs.common import inputs
from components.labs.common.density_plots import add_bias_arrow, add_density
from components.labs.common.normals import get_standard_normals
from components.labs.common.risks import (
    AVERAGE_LABELS,
    get_average_readouts,
    get_mse_readouts,
    summarise_samples,
)
from components.labs.common.scalar import ZERO_SLOPE_MESSAGE, ScalarParams
from components.plotting.axes import Axis, make_linear_axis, make_zero_based_axis
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, Plot
from components.plotting.text_layout import Side
from components.plotting.theme import (
    BASELINE_STYLE,
    CURRENT_STYLE,
    ESTIMATE_STYLE,
    GUIDE_STYLE,
    POSTERIOR_STYLE,
    PRIOR_STYLE,
    TOTAL_STYLE,
    TRUTH_STYLE,
    TraceStyle,
)
from estimators import Risk
from estimators.array_types import FloatArray
from estimators.numerics import compute_normal_pdf
from estimators.validation import zero_roundoff

MAX_SLIDER_GAIN = 2.25
_PANEL_SIZE_PX = (150, 100)
_Z_90_PERCENT = 1.645
"""The half-width of a standard normal's central 90% interval."""


@dataclass(frozen=True)
class Params(ScalarParams):
    gain: float = inputs.make_location_spec(
        "Gain", "L", low=0, high=MAX_SLIDER_GAIN, step=0.025
    ).default(0.5)
    compare: bool = Switch("Compare several a and L").default(False)
    experiments: int = inputs.EXPERIMENTS.default(500)
    seed: int = inputs.SEED.default(0)


@dataclass(frozen=True, kw_only=True)
class GainStatistics:
    """The exact results that the readouts, the figures and the summary share."""

    conditional_risk: Risk
    average_risk: Risk
    current_risk: Risk
    """`average_risk` if the truth is drawn from the prior, and otherwise `conditional_risk`."""
    mean_estimate: FloatArray
    mmse_gain: float
    unbiased_gain: float | None
    break_even_distance: float | None
    break_even_probability: float | None
    """The prior probability that the truth is within `break_even_distance` of the prior mean."""


def draw(params: Params) -> Scene:
    model, statistics = params.model, _compute_statistics(params)
    risk = statistics.current_risk
    normals = get_standard_normals(params.seed, params.experiments, column_count=2)
    errors = risk.bias + normals[:, : risk.cov_factor.size] @ risk.cov_factor[0]
    readouts: dict[str, Readout] = {
        "mean_estimate": statistics.mean_estimate,
        "bias": risk.bias[0] + 0.0,  # adding 0 turns −0 into 0
        **get_mse_readouts(risk),
        **get_average_readouts(statistics.average_risk),
        "mmse_gain": statistics.mmse_gain,
        "unbiased_gain": statistics.unbiased_gain,
        "wins_within": statistics.break_even_distance,
        "wins_share": statistics.break_even_probability,
        "joint_cov": model.joint.cov,
        **summarise_samples("sample_mse", errors**2),
    }
    # The largest MSE over the slider's range sets the scales, so they stay constant as it moves.
    max_mse = max(
        float(model.conditional_risk(gain, params.truth).mse)
        for gain in (0, MAX_SLIDER_GAIN, params.gain)
    )
    if params.compare:
        main_figure = _plot_density_grid(params)
    else:
        main_figure = _plot_risk_by_truth(params, statistics, max_mse)
    gain_presets = {"Zero": 0, "MMSE": statistics.mmse_gain, "Flat": statistics.unbiased_gain}
    return Scene(
        figures=[
            main_figure,
            _plot_density(params, statistics, errors),
            _plot_joint_distribution(params, statistics.conditional_risk),
        ],
        readouts=readouts,
        summary=_format_summary(params, statistics),
        full_bar=max(max_mse, float(risk.mse)) if params.draw_truth else max_mse,
        presets={"gain": gain_presets},
    )


def _compute_statistics(params: Params) -> GainStatistics:
    model = params.model
    conditional_risk = model.conditional_risk(params.gain, params.truth)
    average_risk = model.average_risk(params.gain)
    risk = average_risk if params.draw_truth else conditional_risk
    mean_truth = params.prior_mean if params.draw_truth else params.truth
    distance = params.compute_break_even_distance(params.gain)
    probability = None if distance is None else math.erf(distance / math.sqrt(2 * params.prior_var))
    return GainStatistics(
        conditional_risk=conditional_risk,
        average_risk=average_risk,
        current_risk=risk,
        mean_estimate=zero_roundoff(
            mean_truth + risk.bias[0], abs(mean_truth) + abs(params.prior_mean)
        ),
        mmse_gain=model.gain(weight=1).item(),
        unbiased_gain=1 / params.slope if params.slope else None,
        break_even_distance=distance,
        break_even_probability=probability,
    )


def _plot_risk_by_truth(params: Params, statistics: GainStatistics, max_mse: float) -> Figure:
    plot = params.plot_mse_by_truth(params.gain, max_mse=1.08 * max_mse, size=MAIN_SIZE_PX)
    model, truths, unbiased_gain = params.model, plot.x.samples(), statistics.unbiased_gain
    unbiased_prefix = "unbiased, " if unbiased_gain else ""
    reference_lines: tuple[tuple[float, str, TraceStyle, float, Side], ...] = (
        (0, "", GUIDE_STYLE, 0.76, "left"),
        (statistics.mmse_gain, "", GUIDE_STYLE, 0.9, "left"),
        (unbiased_gain or 0, unbiased_prefix, BASELINE_STYLE, 0.98, "above left"),
    )
    for gain, prefix, style, x_fraction, side in reference_lines:
        mse = model.conditional_risk(gain, truths[:, None]).mse
        name = f"{prefix}L = {format_number(gain, digits=3)}"
        with plot.draw_in_background():
            plot.add_labelled_line(truths, mse, style, name=name, x_fraction=x_fraction, side=side)
    average_mse = statistics.average_risk.mse if params.draw_truth else math.nan
    plot.add_hline(
        average_mse, CURRENT_STYLE, label="average over the prior", x_fraction=0.5, side="above"
    )
    text = "beats the unbiased gain" if statistics.break_even_distance else ""
    plot.add_label(params.prior_mean, plot.y.high, text, style=POSTERIOR_STYLE, side="below")
    description = (
        f"The MSE given the truth is least at the prior mean {format_number(params.prior_mean)}, "
        f"where it is all variance, {format_number(statistics.current_risk.variance)}. "
        "Bias² adds a parabola on top."
    )
    return build_figure("The error depends on where the truth is", description, plot)


def _make_density_axes(
    params: Params, reference_gain: float, truths: tuple[float, ...]
) -> tuple[Axis, Axis]:
    """Axes that do not depend on `params.gain` while it is within ±MAX_SLIDER_GAIN."""
    noise_sd, half_range = math.sqrt(params.noise_var), 3.2 * params.prior_sd
    if abs(params.gain) > MAX_SLIDER_GAIN:
        reference_gain = params.gain
        half_range = max(half_range, 3 * abs(params.gain) * noise_sd)
    reference_sd = abs(reference_gain) * noise_sd or params.prior_sd
    centres = (0.0,) if params.draw_truth and not params.compare else (params.prior_mean, *truths)
    title = "error φ − x" if centres == (0.0,) else "estimate φ"
    peak_density = float(compute_normal_pdf(0, sd=max(reference_sd, half_range / 60)))
    return (
        make_linear_axis(title, min(centres) - half_range, max(centres) + half_range),
        make_zero_based_axis("density", 1.9 * peak_density, labelled=False),
    )


def _plot_density(params: Params, statistics: GainStatistics, errors: FloatArray) -> Figure:
    plot = Plot(*_make_density_axes(params, statistics.mmse_gain, (params.truth,)))
    risk, truth = statistics.current_risk, 0 if params.draw_truth else params.truth
    mean, sd = truth + risk.bias[0], math.sqrt(risk.cov.item())
    add_density(plot, mean=mean, sd=sd, z_scores=(errors - risk.bias) / (sd or 1))
    add_bias_arrow(plot, truth, mean, truth_label="no error" if params.draw_truth else "truth")
    title = (
        "Over the prior, the errors centre on zero"
        if params.draw_truth
        else "Where the estimates land"
    )
    description = (
        f"A bell curve centred on {format_number(mean)}, "
        f"with standard deviation {format_number(sd)}."
    )
    return build_figure(title, description, plot)


def _plot_density_grid(params: Params) -> Figure:
    model = params.model
    truth_offset = math.copysign(1.5 * params.prior_sd, params.truth - params.prior_mean)
    truths = (params.prior_mean, params.truth, params.truth + truth_offset)
    axes = _make_density_axes(params, 0.6 * model.gain(weight=1).item(), truths)
    plots = []
    for gain in (params.gain / 2, params.gain, params.gain * 2.5):
        for truth in truths:
            risk, plot = model.conditional_risk(gain, truth), Plot(*axes, _PANEL_SIZE_PX)
            mean = truth + risk.bias[0]
            plot.add_annotation(f"L = {format_number(gain, digits=3)}", TOTAL_STYLE)
            plot.add_annotation(f"a = {format_number(truth, digits=3)}", TOTAL_STYLE)
            add_density(plot, mean=mean, sd=math.sqrt(risk.variance), z_scores=np.empty(0))
            add_bias_arrow(plot, truth, mean, truth_label="", y_fraction=0.55)
            plots.append(plot)
    description = (
        "Nine bell curves. "
        "The truth moves away from the prior mean along each row; the gain grows downward."
    )
    title = "The truth moves the bias, but never the width"
    return build_figure(title, description, plots, columns=3)


def _plot_joint_distribution(params: Params, conditional_risk: Risk) -> Figure:
    joint, truth, prior_mean = params.model.joint, params.truth, params.prior_mean
    (x_var, covariance), (_, y_var) = joint.cov
    x_sd, y_sd, noise_sd = params.prior_sd, math.sqrt(y_var), math.sqrt(params.noise_var)
    conditional_y_mean = params.y_mean + params.slope * (truth - prior_mean)
    mean_estimate = truth + conditional_risk.bias[0]
    x_limits = (prior_mean - 3 * x_sd, prior_mean + 3 * x_sd, truth - x_sd / 2, truth + x_sd / 2)
    y_limits = (params.y_mean - 2.7 * y_sd, params.y_mean + 2.7 * y_sd, conditional_y_mean)
    plot = Plot(make_linear_axis("x", *x_limits), make_linear_axis("y", *y_limits))

    outline = joint.ellipse(level=0.9).compute_outline()
    plot.add_ellipse(outline, PRIOR_STYLE, name="90% of (x, y)", fill_opacity=0.12)
    y_values = plot.y.samples(count=21)
    plot.add_labelled_line(
        prior_mean + params.gain * (y_values - params.y_mean),
        y_values,
        ESTIMATE_STYLE,
        name="estimate φ(y)",
        x_fraction=0.36,
        side="right",
        is_pinnable=True,
    )
    plot.add_vline(truth, GUIDE_STYLE)
    y_interval = conditional_y_mean + _Z_90_PERCENT * noise_sd * np.array([-1, 1])
    plot.add_line([truth, truth], y_interval, TOTAL_STYLE, name="90% of y given x")
    plot.add_arrow((truth, conditional_y_mean), (mean_estimate, conditional_y_mean))
    label = f"x = {format_number(truth, digits=3)}"
    plot.add_drag_handle(
        truth, conditional_y_mean, TRUTH_STYLE, param_name="truth", label=label, side="right"
    )
    xx, xy, yy = (format_number(entry, digits=3) for entry in (x_var, covariance, y_var))
    plot.add_annotation(f"Σ = [{xx}, {xy}; {xy}, {yy}]", PRIOR_STYLE)
    description = (
        f"The joint ellipse of x and y. In the slice at x = {format_number(truth)}, "
        f"y averages {format_number(conditional_y_mean)}, "
        f"which the estimator's line sends to {format_number(mean_estimate)}."
    )
    return build_figure("The slice's middle misses the estimator's line", description, plot)


def _format_summary(params: Params, statistics: GainStatistics) -> str:
    if not params.slope:
        return ZERO_SLOPE_MESSAGE
    mse = format_number(statistics.current_risk.mse)
    if params.draw_truth:
        return (
            "With a new truth from the prior each time, the errors average 0. Their mean square is "
            f"{mse}, and L = {format_number(statistics.mmse_gain)} makes it least."
        )
    if not statistics.average_risk.bias_sq:
        return (
            f"This gain is unbiased: wherever the truth is, the MSE is {mse}, all of it variance."
        )
    probability = statistics.break_even_probability
    comparison = (
        f"It beats the unbiased gain for {format_percent(probability)} of the prior."
        if statistics.break_even_distance and probability is not None
        else "The unbiased gain does better for every truth."
    )
    return (
        f"When the truth is {format_number(params.truth)}, "
        f"this gain's estimates average {format_number(statistics.mean_estimate)}. {comparison}"
    )


LAB = Lab(
    module_file=__file__,
    short_title="Gain",
    params_class=Params,
    draw=draw,
    controls=("gain", "truth", "noise_var", "draw_truth", "compare", "experiments"),
    readouts={
        "mean_estimate": "Mean estimate",
        "bias": "Bias",
        **AVERAGE_LABELS,
        "mmse_gain": "MMSE gain",
        "unbiased_gain": "Unbiased gain",
        "wins_within": "Beats it within",
        "sample_mse": "Simulated MSE",
        "joint_cov": "Σ of (x, y)",
    },
    steps=(
        Step("average", dict(draw_truth=True), focus=2),
        Step("given", before=dict(draw_truth=True), focus=2),
        Step("slice", focus=3),
        Step("spread", dict(truth=4.0), before={}, focus=2),
        Step("split", dict(truth=3.0)),
        Step("small", dict(gain=0.2)),
        Step("larger", dict(gain=0.9)),
        Step("flat", dict(gain=1.25)),
        Step("beyond", dict(gain=2.0), before=dict(gain=1.25)),
        Step("bet"),
        Step("densities", dict(compare=True)),
    ),
)
