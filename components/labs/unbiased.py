"""The unbiased and the plug-in estimator of exp(−2λ), from one Poisson count."""

import math
from dataclasses import dataclass

import numpy as np

from components.core.formatting import format_number, format_percent
from components.core.lab import Lab, Step
from components.core.params import Choice, Number
from components.core.scene import Figure, Readout, Scene
from components.core.sliders import make_linear_slider
from components.labs.common import inputs
from components.labs.common.density_plots import (
    FULL_HISTOGRAM_COUNT,
    add_bias_arrow,
    compute_bin_ranks,
)
from components.labs.common.normals import get_standard_normals
from components.labs.common.risks import add_current_marker, get_mse_readouts, summarise_samples
from components.plotting.axes import Axis, make_linear_axis, make_zero_based_axis
from components.plotting.figures import build_figure
from components.plotting.marks import Plot
from components.plotting.text_layout import Side
from components.plotting.theme import (
    BASELINE_STYLE,
    BIAS_STYLE,
    CURRENT_STYLE,
    ESTIMATE_STYLE,
    POSTERIOR_STYLE,
    TOTAL_STYLE,
    TRUTH_STYLE,
    VARIANCE_STYLE,
    TraceStyle,
)
from estimators import Risk, poisson
from estimators.array_types import FloatArray

MAX_SLIDER_RATE = 4
STEM_COUNT = 12
"""The last stem stands for all larger counts, whose plug-in estimates are visually 0."""
_PANEL_SIZE_PX = (400, 140)


@dataclass(frozen=True)
class Params:
    rate: float = Number(
        "Rate", "λ", slider=make_linear_slider(0, MAX_SLIDER_RATE, step=0.05), limits=(0, 300)
    ).default(1.0)
    rule: str = Choice(
        "Error bar for", options={"plugin": "The plug-in", "unbiased": "The unbiased rule"}
    ).default("plugin")
    experiments: int = inputs.EXPERIMENTS.default(500)
    seed: int = inputs.SEED.default(0)


@dataclass(frozen=True, kw_only=True)
class PoissonStatistics:
    """The exact results at one rate."""

    rate: float
    target: float
    odd_probability: float
    unbiased_risk: Risk
    plugin_risk: Risk

    @property
    def plugin_mean(self) -> float:
        return self.target + float(self.plugin_risk.bias)


def draw(params: Params) -> Scene:
    normals = get_standard_normals(params.seed, params.experiments, column_count=1)
    counts = poisson.convert_to_counts(params.rate, normals[:, 0])
    statistics = PoissonStatistics(
        rate=params.rate,
        target=float(poisson.target(params.rate)),
        odd_probability=float(poisson.odd_chance(params.rate)),
        unbiased_risk=poisson.power_risk(poisson.UNBIASED, params.rate),
        plugin_risk=poisson.power_risk(poisson.PLUGIN, params.rate),
    )
    risk = statistics.unbiased_risk if params.rule == "unbiased" else statistics.plugin_risk
    readouts: dict[str, Readout] = {
        "target": statistics.target,
        "unbiased_mse": statistics.unbiased_risk.mse,
        "plugin_mse": statistics.plugin_risk.mse,
        "negative_chance": statistics.odd_probability,
        "plugin_mean": statistics.plugin_mean,
        **get_mse_readouts(risk),
        **summarise_samples("sample_unbiased", poisson.UNBIASED**counts),
        **summarise_samples("sample_plugin", poisson.PLUGIN**counts),
    }
    return Scene(
        figures=[
            _plot_distributions(statistics, counts),
            _plot_risk_by_rate(statistics),
            _plot_expected_loss(statistics),
        ],
        readouts=readouts,
        summary=_format_summary(statistics),
        full_bar=1,
    )


def _plot_distributions(statistics: PoissonStatistics, counts: FloatArray) -> Figure:
    target, odd_probability = statistics.target, statistics.odd_probability
    pmf, last_index = poisson.compute_poisson_pmf(statistics.rate), STEM_COUNT - 1
    unbiased_plot = _plot_pmf(
        name="unbiased, (−1)ˣ",
        values=np.array([1.0, -1.0]),
        probabilities=np.array([1 - odd_probability, odd_probability]),
        outcomes=counts % 2,
        labels=["X even", "X odd"],
    )
    plugin_plot = _plot_pmf(
        name="plug-in, exp(−2X)",
        values=poisson.PLUGIN ** np.arange(STEM_COUNT),
        probabilities=np.r_[pmf[:last_index], pmf[last_index:].sum()],
        outcomes=np.minimum(counts, last_index),
        labels=["X = 0", "X = 1"],
    )
    text = "a probability lies in here"
    unbiased_plot.add_label(0.6, unbiased_plot.y.high, text, style=POSTERIOR_STYLE, side="below")
    unbiased_plot.add_vline(target, TRUTH_STYLE, label="target", y_fraction=0.75, side="left")
    add_bias_arrow(
        plugin_plot, target, statistics.plugin_mean, truth_label="target", y_fraction=0.9
    )
    description = (
        f"The unbiased estimate is −1 with chance {format_percent(odd_probability)}, "
        "and otherwise 1. The plug-in stays between 0 and 1, "
        f"and averages {format_number(statistics.plugin_mean)}. "
        f"The target is {format_number(target)}."
    )
    title = "Every value that each estimate can take"
    return build_figure(title, description, [unbiased_plot, plugin_plot])


def _plot_pmf(
    *,
    name: str,
    values: FloatArray,
    probabilities: FloatArray,
    outcomes: FloatArray,
    labels: list[str],
) -> Plot:
    """A stem plot over a dot histogram of `outcomes`, which are indices into `values`."""
    plot = Plot(Axis("estimate", -1.2, 1.2), Axis("chance", -0.03, 1.12), _PANEL_SIZE_PX)
    plot.add_vrect(0, 1, POSTERIOR_STYLE)
    plot.add_annotation(name, TOTAL_STYLE, x_fraction=0.16)
    ranks = compute_bin_ranks(outcomes)
    jitter = (ranks % 11 - 5) * 0.02
    heights = (ranks + 0.5) / max(len(outcomes), FULL_HISTOGRAM_COUNT)
    plot.add_sample_scatter(
        values[outcomes.astype(int)] + jitter, heights, name="simulated", is_small=True
    )
    stem_style = TraceStyle(TOTAL_STYLE.colour, width=1.4)
    plot.add_lines(values[:, None], probabilities[:, None] * [0, 1], stem_style)
    plot.add_scatter(values, probabilities, TOTAL_STYLE, name=name, size_px=7)
    for value, probability, label in zip(values, probabilities, labels, strict=False):
        side: Side = "above" if abs(value) == 1 else "right"
        plot.add_label(value, probability, label, style=TOTAL_STYLE, side=side, gap_px=7)
    return plot


def _plot_risk_by_rate(statistics: PoissonStatistics) -> Figure:
    rate_axis = make_linear_axis("rate λ", 0, max(MAX_SLIDER_RATE, statistics.rate))
    plot = Plot(rate_axis, make_zero_based_axis("risk", top=1.15))
    rates = rate_axis.high * np.linspace(0, 1, 81) ** 2
    plugin_curve = poisson.power_risk(poisson.PLUGIN, rates)
    variance, mse = plugin_curve.variance, plugin_curve.mse
    plot.add_band(
        rates, 0, variance, style=VARIANCE_STYLE, fill_opacity=0.25, name="plug-in's variance"
    )
    plot.add_band(rates, variance, mse, style=BIAS_STYLE, fill_opacity=0.35, name="plug-in's bias²")
    plot.add_labelled_line(
        rates,
        poisson.power_risk(poisson.UNBIASED, rates).mse,
        BASELINE_STYLE,
        name="unbiased: all variance",
        x_fraction=0.7,
        side="below",
    )
    plot.add_labelled_line(
        rates, mse, TOTAL_STYLE, name="plug-in", x_fraction=0.4, side="above right"
    )
    plot.add_annotation("bias²", BIAS_STYLE, x_fraction=1, y_fraction=0.25)
    plot.add_annotation("variance", VARIANCE_STYLE, x_fraction=1, y_fraction=0.14)
    unbiased_mse, plugin_mse = statistics.unbiased_risk.mse, statistics.plugin_risk.mse
    add_current_marker(plot, statistics.rate, plugin_mse)
    plot.add_marker(statistics.rate, unbiased_mse, CURRENT_STYLE, size_px=10)
    description = (
        f"At this rate the risks are {format_number(unbiased_mse)} unbiased and "
        f"{format_number(plugin_mse)} for the plug-in."
    )
    return build_figure("The biased rule has less risk at every rate", description, plot)


def _plot_expected_loss(statistics: PoissonStatistics) -> Figure:
    plot = Plot(Axis("candidate θ′", -0.6, 1.3), make_zero_based_axis("expected loss", top=2))
    candidates = plot.x.samples()
    plot.add_vline(statistics.target, TRUTH_STYLE, label="target")
    for base, style, name, mean, risk in (
        (poisson.UNBIASED, BASELINE_STYLE, "unbiased", statistics.target, statistics.unbiased_risk),
        (poisson.PLUGIN, ESTIMATE_STYLE, "plug-in", statistics.plugin_mean, statistics.plugin_risk),
    ):
        loss = poisson.compute_expected_loss(base, statistics.rate, candidates)
        plot.add_labelled_line(
            candidates, loss, style, name=name, x_fraction=0.8, side="above left", is_pinnable=True
        )
        plot.add_marker(mean, risk.variance, style, size_px=10)
    description = (
        "Two parabolas. The unbiased rule's is least at the target, "
        f"the plug-in's at {format_number(statistics.plugin_mean)}."
    )
    return build_figure("Unbiased: the loss is least at the truth", description, plot)


def _format_summary(statistics: PoissonStatistics) -> str:
    if statistics.rate == 0:
        return "At rate 0 the count is always 0, so both rules give 1, which is exactly right."
    plugin_mse = statistics.plugin_risk.mse
    risk_ratio = statistics.unbiased_risk.mse / plugin_mse if plugin_mse else math.inf
    return (
        "The unbiased rule calls a probability −1 in "
        f"{format_percent(statistics.odd_probability)} of experiments. It is right on average, "
        f"yet has {format_number(risk_ratio, digits=2)} times the plug-in's risk."
    )


LAB = Lab(
    module_file=__file__,
    short_title="Unbiased",
    params_class=Params,
    draw=draw,
    controls=("rate", "rule", "experiments"),
    readouts={
        "target": "Target",
        "unbiased_mse": "Unbiased rule's risk",
        "plugin_mse": "Plug-in's risk",
        "negative_chance": "Chance of −1",
        "plugin_mean": "Plug-in's mean",
        "sample_unbiased": "Simulated mean, unbiased",
        "sample_plugin": "Simulated mean, plug-in",
    },
    steps=(
        Step("definition", focus=3),
        Step("bias", focus=3),
        Step("absurd", dict(rule="unbiased")),
        Step("average", dict(rule="unbiased", experiments=5000)),
        Step("risk", dict(rate=3.0), before={}),
    ),
)
