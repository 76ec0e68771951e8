"""The bias-variance trade-off in curve fitting, as a smoother's complexity varies."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from components.core.formatting import format_count, format_number
from components.core.lab import Lab, Step
from components.core.params import Choice, Number
from components.core.scene import Figure, Readout, Scene
from components.core.sliders import Slider, make_integer_slider, make_linear_slider
from components.labs.common import inputs
from components.labs.common.normals import get_standard_normals
from components.labs.common.risks import add_current_marker, get_mse_readouts
from components.plotting.axes import Axis, make_linear_axis, make_log_axis, make_zero_based_axis
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, Plot
from components.plotting.theme import (
    BASELINE_STYLE,
    BIAS_STYLE,
    ESTIMATE_STYLE,
    GUIDE_STYLE,
    TOTAL_STYLE,
    VARIANCE_STYLE,
    TraceStyle,
)
from estimators import smoothers
from estimators.array_types import FloatArray, wrap_scalar
from estimators.risk import MseDecomposition
from estimators.smoothers import GRID, Smoother, evaluate_example_curve

MAX_POINTS = 200
MAX_DEGREE = 400
MAX_PLOTTED_FITS = 60
METHODS = {"polynomial": "Polynomial", "knn": "Nearest neighbours", "loess": "LOESS"}
CURVES = {"wave": "A wave", "peak": "A peak", "step": "A step", "line": "A straight line"}
_COMPLEXITY_TITLES = {
    "polynomial": "degree",
    "knn": "neighbours (more is simpler)",
    "loess": "span (wider is simpler)",
}
_X_AXIS = Axis("x", -1.03, 1.03)


@dataclass(frozen=True)
class Params:
    method: str = Choice("Method", options=METHODS).default("polynomial")
    degree: int = Number(
        "Degree",
        "d",
        slider=make_integer_slider(0, 60),
        limits=(0, MAX_DEGREE),
        is_integer=True,
        visible_when=("method", "polynomial"),
    ).default(5)
    neighbours: int = Number(
        "Neighbours",
        "k",
        slider=make_integer_slider(1, 20),
        limits=(1, MAX_POINTS),
        is_integer=True,
        visible_when=("method", "knn"),
    ).default(3)
    span: float = Number(
        "Span",
        slider=make_linear_slider(0.05, 1, step=0.01),
        limits=(0.001, 1),
        visible_when=("method", "loess"),
    ).default(0.4)
    n: int = Number(
        "Points",
        "n",
        slider=make_linear_slider(5, 40, step=1),
        limits=(4, MAX_POINTS),
        is_integer=True,
    ).default(20)
    noise_var: float = inputs.make_variance_spec("Noise variance", "σ²", low=0.005, high=2).default(
        0.1
    )
    curve: str = Choice("True curve", options=CURVES).default("wave")
    experiments: int = Number(
        "Fits drawn",
        slider=make_integer_slider(0, MAX_PLOTTED_FITS),
        limits=(0, inputs.MAX_EXPERIMENTS),
        is_integer=True,
    ).default(20)
    seed: int = inputs.SEED.default(0)

    @property
    def complexity(self) -> float:
        """The selected method's tuning parameter."""
        if self.method == "polynomial":
            return self.degree
        return min(self.neighbours, self.n) if self.method == "knn" else self.span


def draw(params: Params) -> Scene:
    smoother = _build_smoother(params.method, params.n, params.complexity)
    pointwise_risk = smoother.compute_pointwise_risk(params.curve, params.noise_var)
    risk = MseDecomposition(
        wrap_scalar(pointwise_risk.bias_sq.mean()), wrap_scalar(pointwise_risk.variance.mean())
    )
    test_mse = risk.mse + params.noise_var
    train_mse = smoother.training_error(params.curve, params.noise_var).mse
    readouts: dict[str, Readout] = {
        **get_mse_readouts(risk),
        "noise": params.noise_var,
        "test_mse": test_mse,
        "train_mse": train_mse,
    }
    error_scale = max(2 * params.noise_var, 0.05)
    return Scene(
        figures=[
            _plot_fits(params, smoother, risk),
            _plot_error_by_complexity(params, test_mse),
            _plot_pointwise_risk(pointwise_risk, max_mse=1.5 * error_scale),
        ],
        readouts=readouts,
        summary=(
            f"{_describe_fit(params, smoother, risk)} "
            f"Training error is {format_number(train_mse, digits=3)}, "
            f"and test error {format_number(test_mse, digits=3)}."
        ),
        full_bar=error_scale,
        sliders={
            "degree": _make_degree_slider(params.n),
            "neighbours": make_linear_slider(1, params.n, step=1),
        },
    )


def _build_smoother(method: str, n: int, complexity: float) -> Smoother:
    if method == "loess":
        return smoothers.loess(n, complexity)
    if method == "polynomial":
        return smoothers.polynomial(n, int(complexity))
    return smoothers.nearest_neighbours(n, int(complexity))


def _get_max_slider_degree(n: int) -> int:
    return min(3 * n, MAX_DEGREE)


@lru_cache(maxsize=64)
def _make_degree_slider(n: int) -> Slider:
    """Includes n − 1, the lowest degree that interpolates the points."""
    step = 1 + n // 45
    return make_linear_slider(0, _get_max_slider_degree(n), step, n - 1)


@lru_cache(maxsize=256)  # each entry holds fewer than 200 values
def _compute_error_curves(
    method: str, n: int, curve: str, *, max_degree: int
) -> tuple[FloatArray, MseDecomposition, MseDecomposition]:
    """Complexities, and the risk and the training error at each, for a noise variance of 1."""
    if method == "polynomial":
        # Linear spacing resolves the peak at degree n − 1; the curves are smooth beyond it.
        low_degrees = np.linspace(0, n + 1, num=min(n + 2, 24))
        high_degrees = np.geomspace(n + 1, max_degree, num=8)
        complexities = np.unique(np.r_[low_degrees, n - 1, high_degrees].round())
    else:
        neighbour_counts = np.unique(np.geomspace(1, n, num=24).round())
        complexities = neighbour_counts / n if method == "loess" else neighbour_counts
    rows = []
    for complexity in complexities:
        smoother = _build_smoother(method, n, complexity)
        risk = smoother.risk(curve, noise_var=1)
        training_error = smoother.training_error(curve, noise_var=1)
        rows.append([risk.bias_sq, risk.variance, training_error.bias_sq, training_error.variance])
    columns = np.array(rows).T
    return complexities, MseDecomposition(*columns[:2]), MseDecomposition(*columns[2:])


def _plot_fits(params: Params, smoother: Smoother, risk: MseDecomposition) -> Figure:
    noise_sd, fit_count = params.noise_var**0.5, min(params.experiments, MAX_PLOTTED_FITS)
    half_range = 1.35 + 2 * noise_sd
    plot = Plot(_X_AXIS, make_linear_axis("y", -half_range, half_range), MAIN_SIZE_PX)
    true_values = evaluate_example_curve(params.curve, smoother.x)
    normals = get_standard_normals(params.seed, MAX_PLOTTED_FITS, MAX_POINTS)[:, : params.n]
    samples = true_values + noise_sd * normals
    fits = samples[:fit_count] @ smoother.grid_weights.T
    trace = plot.add_lines(GRID, fits, TraceStyle(ESTIMATE_STYLE.colour, width=1), name="fits")
    trace["opacity"] = 0.35
    plot.add_scatter(smoother.x, samples[0], BASELINE_STYLE, name="the first sample", size_px=6.5)
    true_curve = evaluate_example_curve(params.curve, GRID)
    plot.add_labelled_line(
        GRID, true_curve, TOTAL_STYLE, name="truth", x_fraction=0.86, side="above right"
    )
    plot.add_labelled_line(
        GRID,
        smoother.grid_weights @ true_values,
        replace(BIAS_STYLE, width=2.6),
        name="mean fit",
        x_fraction=0.45,
        side="below right",
        is_pinnable=True,
    )
    description = (
        f"Fits scatter about their mean with variance {format_number(risk.variance)}; "
        f"the mean misses the truth by a bias² of {format_number(risk.bias_sq)}."
    )
    title = f"{format_count(fit_count, 'fit')}, each to its own noisy sample"
    return build_figure(title, description, plot)


def _plot_error_by_complexity(params: Params, test_mse: FloatArray) -> Figure:
    is_polynomial, n, noise_var = params.method == "polynomial", params.n, params.noise_var
    max_degree = max(_get_max_slider_degree(n), params.degree) if is_polynomial else n
    x, unit_risk, unit_training_error = _compute_error_curves(
        params.method, n, params.curve, max_degree=max_degree
    )
    test_errors = unit_risk.bias_sq + noise_var * (unit_risk.variance + 1)
    training_errors = unit_training_error.bias_sq + noise_var * unit_training_error.variance
    max_error = max(test_errors[[0, -1]].max(), 30 * noise_var) * (20 if is_polynomial else 1)
    plot = Plot(
        make_linear_axis(_COMPLEXITY_TITLES[params.method], 0, x[-1]),
        make_log_axis("error", noise_var / 10, max_error),
    )
    plot.add_labelled_line(
        x,
        training_errors,
        BASELINE_STYLE,
        name="training",
        x_fraction=0.25 if is_polynomial else 0.45,
        side="below right",
    )
    bias_sq, variance = unit_risk.bias_sq, noise_var * unit_risk.variance
    plot.add_labelled_line(x, bias_sq, BIAS_STYLE, name="bias²", x_fraction=0.65, side="below")
    plot.add_labelled_line(
        x, variance, VARIANCE_STYLE, name="variance", x_fraction=0.9, side="below"
    )
    plot.add_labelled_line(
        x, test_errors, TOTAL_STYLE, name="test", x_fraction=0.85, is_pinnable=True
    )
    plot.add_vline(n - 1 if is_polynomial else np.nan, GUIDE_STYLE)
    add_current_marker(plot, params.complexity, test_mse)
    best_complexity = format_number(x[test_errors.argmin()], digits=2)
    description = (
        f"On a log scale, test error is least near {best_complexity}; "
        "training error only falls as the fit gets freer."
    )
    return build_figure("Training error is no guide to test error", description, plot)


def _plot_pointwise_risk(pointwise_risk: MseDecomposition, max_mse: float) -> Figure:
    plot = Plot(_X_AXIS, make_zero_based_axis("error", max_mse))
    variance, mse = pointwise_risk.variance, pointwise_risk.mse
    plot.add_band(GRID, 0, variance, style=VARIANCE_STYLE, fill_opacity=0.25, name="variance")
    plot.add_band(GRID, variance, mse, style=BIAS_STYLE, fill_opacity=0.25, name="bias²")
    plot.add_line(GRID, mse, replace(TOTAL_STYLE, width=1.4), name="MSE", is_pinnable=True)
    plot.add_annotation("bias², on top of", BIAS_STYLE, x_fraction=0.36)
    plot.add_annotation("variance", VARIANCE_STYLE, x_fraction=0.36)
    description = (
        "Bias² stacked on variance along x. "
        f"The error is greatest at x = {format_number(GRID[mse.argmax()], digits=2)}."
    )
    return build_figure("Where the error falls", description, plot)


def _describe_fit(params: Params, smoother: Smoother, risk: MseDecomposition) -> str:
    if not smoother.is_resolved:
        return (
            f"Double precision cannot resolve degree {params.degree} on {params.n} points, "
            "so this fit leaves out its wildest parts."
        )
    if params.method == "polynomial" and params.degree >= params.n:
        return (
            "Many polynomials of this degree meet every point; "
            "this is the one with the smallest coefficients."
        )
    if params.method == "knn" and params.neighbours > params.n:
        return f"There are only {params.n} points, so each fit is the mean of them all."
    if risk.bias_sq > 2 * risk.variance:
        return "Too stiff: the fits agree with each other, and all miss the curve."
    if risk.variance > 0.6 * params.noise_var:
        return "Too free: each fit chases its own noise."
    return "The fits follow the curve without chasing much noise."


LAB = Lab(
    module_file=__file__,
    short_title="Fitting",
    params_class=Params,
    draw=draw,
    controls=("degree", "neighbours", "span", "method", "n", "noise_var", "curve", "experiments"),
    readouts={
        "test_mse": "Test error",
        "train_mse": "Training error",
        "noise": "Noise, which no fit removes",
    },
    steps=(
        Step("stiff", dict(degree=1)),
        Step("balanced"),
        Step("free", dict(degree=15), before={}),
        Step("descent", dict(degree=60), focus=2),
        Step("neighbours", dict(method="knn", neighbours=4)),
        Step("loess", dict(method="loess", span=0.35)),
    ),
)
