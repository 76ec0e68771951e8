"""The home page's figure: bias and variance of estimates around a two-dimensional target."""

from dataclasses import dataclass

import numpy as np

from components.core.formatting import format_number, format_percent
from components.core.lab import Lab
from components.core.params import Number, Point
from components.core.scene import Figure, Scene
from components.core.sliders import make_linear_slider
from components.labs.common.normals import get_standard_normals
from components.labs.common.risks import get_mse_readouts
from components.plotting.axes import Axis
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, Plot
from components.plotting.theme import (
    BIAS_STYLE,
    ESTIMATE_STYLE,
    GUIDE_STYLE,
    PRIOR_STYLE,
    TRUTH_STYLE,
)
from estimators import Gaussian, LinearModel, Risk

PRIOR_MEAN = (-1.1, 0.7)
MODEL = LinearModel(np.eye(2), PRIOR_MEAN, prior_cov=1, noise_cov=1)
TARGET_CIRCLES = np.arange(1, 4)[:, None] * np.exp(1j * np.linspace(0, 2 * np.pi, 73))
"""Circles of radius 1, 2 and 3, as rows of complex numbers."""


@dataclass(frozen=True)
class Params:
    shrinkage: float = Number(
        "Trust in the guess", slider=make_linear_slider(0, 1, step=0.01), limits=(0, 1)
    ).default(0.4)
    truth: tuple[float, float] = Point("Truth").default((0.5, -0.3))


def draw(params: Params) -> Scene:
    risk = MODEL.conditional_risk((1 - params.shrinkage) * np.eye(2), params.truth)
    unbiased_mse, zero_gain_mse = MODEL.tradeoff([0, np.inf], params.truth).mse
    return Scene(
        figures=[_plot_estimates(params.truth, risk)],
        readouts=get_mse_readouts(risk),
        summary=_format_summary(params, risk, unbiased_mse),
        full_bar=max(unbiased_mse, zero_gain_mse),
    )


def _plot_estimates(truth: tuple[float, float], risk: Risk) -> Figure:
    estimates = Gaussian.from_cov_factor(truth + risk.bias, risk.cov_factor)
    x_axis, y_axis = Axis("", -3.4, 3.8, ticks={}), Axis("", -3.45, 2.95, ticks={})
    plot = Plot(x_axis, y_axis, MAIN_SIZE_PX, has_equal_scales=True)
    plot.add_lines(truth[0] + TARGET_CIRCLES.real, truth[1] + TARGET_CIRCLES.imag, GUIDE_STYLE)
    east, north = estimates.sample(get_standard_normals(seed=0, row_count=400, column_count=2)).T
    plot.add_sample_scatter(east, north, name="estimates")
    outline = estimates.ellipse(level=0.9).compute_outline()
    plot.add_ellipse(outline, ESTIMATE_STYLE, name="90% of estimates", fill_opacity=0.06)
    plot.add_arrow(truth, estimates.mean)
    plot.add_marker(*PRIOR_MEAN, PRIOR_STYLE, label="your guess", side="above left", size_px=13)
    plot.add_drag_handle(*truth, TRUTH_STYLE, param_name="truth", label="truth", side="below right")

    x, y = truth + risk.bias / 2
    text = "bias" if risk.bias_sq > 0.05 else ""
    plot.add_label(x, y, text, style=BIAS_STYLE, side="above right", gap_px=6)
    x, y = outline[outline[:, 1].argmin()]
    text = "variance" if risk.variance > 0.02 else ""
    plot.add_label(x, y, text, style=ESTIMATE_STYLE, side="below", gap_px=5)
    description = (
        "Estimates around a target, "
        f"with bias² {format_number(risk.bias_sq)} and variance {format_number(risk.variance)}."
    )
    return build_figure("Each dot is an estimate from one noisy measurement", description, plot)


def _format_summary(params: Params, risk: Risk, unbiased_mse: float) -> str:
    if not params.shrinkage:
        return "The data alone are right on average, and scatter the most."
    relative_change = format_percent(abs(1 - risk.mse / unbiased_mse))
    comparison = "less" if risk.mse < unbiased_mse else "more"
    return (
        f"Leaning {format_percent(params.shrinkage)} on the guess gives {relative_change} "
        f"{comparison} error than the data alone."
    )


LAB = Lab(
    module_file=__file__,
    short_title="Home",
    params_class=Params,
    draw=draw,
    controls=("shrinkage",),
    readouts={},
)
