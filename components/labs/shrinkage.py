"""Shrinking a sample mean toward a prior mean by a factor B."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from components.core.formatting import format_number
from components.core.lab import Lab, Step
from components.core.params import Choice, Number
from components.core.scene import Figure, Readout, Scene
from components.core.sliders import make_integer_slider, make_linear_slider
from components.labs.common import inputs
from components.labs.common.density_plots import (
    STANDARD_NORMAL_PDF,
    Z_GRID,
    add_bias_arrow,
    add_density,
)
from components.labs.common.normals import get_standard_normals
from components.labs.common.risks import (
    add_current_marker,
    add_mse_curves,
    get_mse_readouts,
    make_truth_axis,
    plot_mse_by_truth,
    summarise_samples,
)
from components.plotting.axes import Axis, make_linear_axis, make_zero_based_axis
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, Plot
from components.plotting.theme import BASELINE_STYLE, POSTERIOR_STYLE
from estimators import Risk, bayes_shrinkage, shrinkage_risk
from estimators.array_types import FloatArray
from estimators.risk import MseDecomposition, compute_break_even_distance
from estimators.shrinkage import (
    bayes_risk,
    compute_convolved_prior_density,
    compute_posterior_mean_risk,
    compute_shrinkage_weight,
    convert_to_prior_draws,
)

SHAPES = {"normal": "Normal", "uniform": "Uniform", "laplace": "Laplace", "two_point": "Two points"}
# A two-point prior has no density, so plotted densities are smoothed with a normal kernel.
_PRIOR_SMOOTHING_SD = 0.04
_MIN_ERROR_SMOOTHING_SD = 0.03


@dataclass(frozen=True)
class Params:
    shrinkage: float = Number(
        "Shrinkage", "B", slider=make_linear_slider(0, 1, step=0.01), limits=(0, 1)
    ).default(0.5)
    truth: float = inputs.make_location_spec("Truth", "μ", low=-3.5, high=3.5).default(1.5)
    prior_mean: float = inputs.make_location_spec(
        "Guess, the prior mean", "μ₀", low=-3.5, high=3.5
    ).default(0.0)
    noise_var: float = inputs.make_variance_spec("Noise variance", "σ²", low=0.1, high=50).default(
        4.0
    )
    n: int = Number(
        "Observations", "n", slider=make_integer_slider(1, 200), limits=(1, 1e9), is_integer=True
    ).default(4)
    prior_var: float = inputs.make_variance_spec("Prior variance", "τ²").default(1.0)
    prior_shape: str = Choice("Prior shape", options=SHAPES).default("normal")
    draw_truth: bool = inputs.DRAW_TRUTH.default(False)
    experiments: int = inputs.EXPERIMENTS.default(500)
    seed: int = inputs.SEED.default(0)

    def compute_conditional_risk(self, B: ArrayLike, truth: ArrayLike) -> Risk:
        return shrinkage_risk(B, truth, self.prior_mean, noise_var=self.noise_var, n=self.n)

    def compute_bayes_risk(self, B: ArrayLike) -> MseDecomposition:
        return bayes_risk(B, self.prior_var, self.noise_var, n=self.n)

    def compute_risk(self, B: ArrayLike) -> MseDecomposition:
        """The Bayes risk if `draw_truth`, and otherwise the risk at `truth`."""
        if self.draw_truth:
            return self.compute_bayes_risk(B)
        return self.compute_conditional_risk(B, self.truth)


@dataclass(frozen=True, kw_only=True)
class ShrinkageStatistics:
    """The exact results that the readouts, the figures and the summary share."""

    current_risk: MseDecomposition
    bias: float
    noise_error_sd: float
    """The standard deviation of the part of the error that the noise causes."""
    prior_error_sd: float
    """That of the part that drawing the truth causes, or 0 for a fixed truth."""
    sample_mean_mse: float
    max_mse: float
    """Over B from 0 to 1."""
    best_shrinkage: float
    bayes_shrinkage: float
    break_even_distance: float


def draw(params: Params) -> Scene:
    B, statistics = params.shrinkage, _compute_statistics(params)
    normals = get_standard_normals(params.seed, params.experiments, column_count=2)
    centred_errors = statistics.noise_error_sd * normals[:, 0]
    if params.draw_truth:
        prior_draws = convert_to_prior_draws(params.prior_shape, normals[:, 1])
        centred_errors = centred_errors - statistics.prior_error_sd * prior_draws
    readouts: dict[str, Readout] = {
        "bias": statistics.bias,
        **get_mse_readouts(statistics.current_risk),
        "sample_mean_mse": statistics.sample_mean_mse,
        "best_shrinkage": statistics.best_shrinkage,
        "bayes_shrinkage": statistics.bayes_shrinkage,
        "bayes_risk": params.compute_bayes_risk(B).mse,
        "posterior_mean_risk": compute_posterior_mean_risk(
            params.prior_shape, params.prior_var, params.noise_var, n=params.n
        ),
        "weight": compute_shrinkage_weight(B, params.prior_var, params.noise_var, n=params.n),
        "wins_within": statistics.break_even_distance,
        **summarise_samples("sample_mse", (statistics.bias + centred_errors) ** 2),
    }
    shrinkage_presets = {
        "ȳ alone": 0,
        "Bayes": statistics.bayes_shrinkage,
        "Best here": statistics.best_shrinkage,
        "Guess": 1,
    }
    return Scene(
        figures=[
            _plot_risk_by_shrinkage(params, statistics),
            _plot_risk_by_truth(params, statistics),
            _plot_densities(params, statistics, centred_errors),
        ],
        readouts=readouts,
        summary=_format_summary(params, statistics),
        full_bar=statistics.max_mse,
        presets={"shrinkage": shrinkage_presets},
    )


def _compute_statistics(params: Params) -> ShrinkageStatistics:
    B, noise_var, n = params.shrinkage, params.noise_var, params.n
    conditional_risk = params.compute_conditional_risk(B, params.truth)
    squared_distance = (params.truth - params.prior_mean) ** 2
    return ShrinkageStatistics(
        current_risk=params.compute_risk(B),
        bias=0.0 if params.draw_truth else float(conditional_risk.bias),
        noise_error_sd=float(conditional_risk.cov_factor),
        prior_error_sd=B * math.sqrt(params.prior_var) if params.draw_truth else 0.0,
        sample_mean_mse=float(params.compute_conditional_risk(0, params.truth).mse),
        max_mse=params.compute_risk(np.array([0, 1])).mse.max(),
        best_shrinkage=float(bayes_shrinkage(squared_distance, noise_var, n)),
        bayes_shrinkage=float(bayes_shrinkage(params.prior_var, noise_var, n)),
        break_even_distance=compute_break_even_distance(
            B**2, conditional_risk.variance, noise_var / n
        ),
    )


def _plot_risk_by_shrinkage(params: Params, statistics: ShrinkageStatistics) -> Figure:
    sample_mean_mse = statistics.sample_mean_mse
    best_B, bayes_B = statistics.best_shrinkage, statistics.bayes_shrinkage
    plot = Plot(
        Axis("shrinkage B", -0.02, 1.02),
        make_zero_based_axis("risk", min(1.08 * statistics.max_mse, 4 * sample_mean_mse)),
        MAIN_SIZE_PX,
    )
    plot.add_hline(sample_mean_mse, BASELINE_STYLE, label="risk of ȳ", side="below left")
    shrinkages = np.linspace(0, 1, 101)
    add_mse_curves(
        plot,
        shrinkages,
        params.compute_risk(shrinkages),
        names=("bias²", "variance", "Bayes risk" if params.draw_truth else "risk"),
        x_fractions=(0.8, 0.38, 0.8),
    )
    best_mse, bayes_mse = params.compute_risk(best_B).mse, params.compute_risk(bayes_B).mse
    plot.add_marker(
        math.nan if params.draw_truth else best_B, best_mse, label="best for this truth"
    )
    plot.add_marker(
        bayes_B, bayes_mse, POSTERIOR_STYLE, label="Bayes B", side="below right", size_px=15
    )
    label = f"B = {format_number(params.shrinkage, digits=3)}"
    add_current_marker(plot, params.shrinkage, statistics.current_risk.mse, label=label)
    description = (
        "Variance falls and bias² rises as B goes from 0 to 1. "
        f"Their sum is least at B = {format_number(bayes_B if params.draw_truth else best_B)}."
    )
    return build_figure("Some shrinkage beats none", description, plot)


def _plot_risk_by_truth(params: Params, statistics: ShrinkageStatistics) -> Figure:
    distance = statistics.break_even_distance
    plot = plot_mse_by_truth(
        params,
        make_truth_axis("truth μ", params),
        lambda truths: params.compute_conditional_risk(params.shrinkage, truths),
        max_mse=max(1.3 * statistics.max_mse, 2 * statistics.sample_mean_mse),
        break_even_distance=distance,
        prior_density=compute_convolved_prior_density(
            params.prior_shape, Z_GRID, scale=1, sd=_PRIOR_SMOOTHING_SD
        ),
    )
    plot.add_hline(statistics.sample_mean_mse, BASELINE_STYLE, label="ȳ")
    text = "shrinking wins" if distance else ""
    plot.add_label(params.prior_mean, plot.y.high, text, style=POSTERIOR_STYLE, side="below")
    description = (
        "Shrinking beats the sample mean while the truth is within "
        f"{format_number(distance)} of the guess."
    )
    return build_figure("It wins near the guess, and loses far away", description, plot)


def _plot_densities(
    params: Params, statistics: ShrinkageStatistics, centred_errors: FloatArray
) -> Figure:
    sample_mean_sd = math.sqrt(params.noise_var / params.n)
    if params.draw_truth:
        title, truth, prior_mean = "error", 0.0, 0.0
        half_range = 3 * max(sample_mean_sd, math.sqrt(params.prior_var))
    else:
        title, truth, prior_mean = "estimate", params.truth, params.prior_mean
        half_range = 3 * sample_mean_sd
    truth_limits = (truth - half_range, truth + half_range)
    prior_limits = (prior_mean - half_range / 4, prior_mean + half_range / 4)
    max_density = 2.9 * STANDARD_NORMAL_PDF.max() / sample_mean_sd
    plot = Plot(
        make_linear_axis(title, *truth_limits, *prior_limits),
        make_zero_based_axis("density", max_density, labelled=False),
    )
    plot.add_labelled_line(
        truth + sample_mean_sd * Z_GRID,
        STANDARD_NORMAL_PDF / sample_mean_sd,
        BASELINE_STYLE,
        name="ȳ",
        x_fraction=plot.x.normalise_position(truth + 1.2 * sample_mean_sd),
        side="above right",
    )

    prior_error_sd, noise_error_sd = statistics.prior_error_sd, statistics.noise_error_sd
    mean, sd = truth + statistics.bias, math.hypot(prior_error_sd, noise_error_sd)
    standard_density = STANDARD_NORMAL_PDF
    if prior_error_sd:
        standard_density = compute_convolved_prior_density(
            params.prior_shape,
            Z_GRID,
            scale=prior_error_sd / sd,
            sd=max(noise_error_sd / sd, _MIN_ERROR_SMOOTHING_SD),
        )
    z_scores = centred_errors / (sd or 1)
    add_density(plot, mean=mean, sd=sd, z_scores=z_scores, standard_density=standard_density)
    add_bias_arrow(plot, truth, mean, truth_label="no error" if params.draw_truth else "truth")
    description = (
        f"The shrunk estimate centres on {format_number(mean)} "
        f"with standard deviation {format_number(sd)}; "
        f"the sample mean on {format_number(truth)}, with {format_number(sample_mean_sd)}."
    )
    return build_figure("Shrinking narrows the bell, and shifts it", description, plot)


def _format_summary(params: Params, statistics: ShrinkageStatistics) -> str:
    risk = statistics.current_risk
    if params.shrinkage == 0:
        return (
            "With B = 0 the estimate is ȳ itself: no bias, "
            f"and the most variance, {format_number(risk.variance)}."
        )
    if params.shrinkage == 1:
        return (
            "With B = 1 the data are ignored: no variance, "
            f"and the most bias², {format_number(risk.bias_sq)}."
        )
    condition = "Averaged over the prior" if params.draw_truth else "At this truth"
    comparison = "below" if risk.mse < statistics.sample_mean_mse else "no better than"
    distance = format_number(statistics.break_even_distance, digits=3)
    return (
        f"{condition}, B = {format_number(params.shrinkage, digits=3)} "
        f"has risk {format_number(risk.mse)}, "
        f"{comparison} ȳ's {format_number(statistics.sample_mean_mse)}. "
        f"It wins while the truth is within {distance} of the guess."
    )


LAB = Lab(
    module_file=__file__,
    short_title="Shrinkage",
    params_class=Params,
    draw=draw,
    controls=("shrinkage", "truth", "noise_var", "n", "prior_shape", "draw_truth", "experiments"),
    readouts={
        "bias": "Bias",
        "sample_mean_mse": "Risk of ȳ",
        "best_shrinkage": "Best B here",
        "bayes_shrinkage": "Bayes B",
        "bayes_risk": "Bayes risk",
        "posterior_mean_risk": "Posterior mean's risk",
        "weight": "As a weight μ",
        "sample_mse": "Simulated MSE",
    },
    steps=(
        Step("rule", focus=3),
        Step("none", dict(shrinkage=0.0)),
        Step("all", dict(shrinkage=1.0)),
        Step("risk", dict(shrinkage=0.3)),
        Step("noise", dict(shrinkage=0.3, noise_var=16.0), before=dict(shrinkage=0.3)),
        Step("count", dict(shrinkage=0.3, n=16)),
        Step("distance", dict(shrinkage=0.3, truth=3.0)),
        Step("bayes", dict(draw_truth=True)),
        Step(
            "any-prior",
            dict(draw_truth=True, prior_shape="two_point"),
            before=dict(draw_truth=True),
        ),
        Step("normal", dict(draw_truth=True), focus=2),
        Step("bridge", dict(shrinkage=0.8, draw_truth=True)),
    ),
)
