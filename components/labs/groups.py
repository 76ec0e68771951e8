"""Empirical Bayes shrinkage of a user's group averages."""

import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from components.core.errors import InputError
from components.core.formatting import count_significant_digits, format_number, format_percent
from components.core.lab import Step
from components.core.params import Choice, Number
from components.core.scene import Figure, LazyMapping, Readout, ResultColumn, Scene
from components.core.sliders import Slider, make_log_slider
from components.data.data_lab import DataLab
from components.data.dataset import Dataset
from components.data.limits import MAX_GROUPS
from components.labs.common.group_examples import build_example_table
from components.labs.common.group_models import (
    PATH_POINT_COUNT,
    GroupFit,
    GroupModel,
    build_model,
)
from components.labs.common.group_options import GroupOptions
from components.labs.common.group_tables import build_dataset
from components.plotting.axes import Axis, make_linear_axis
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, Plot
from components.plotting.text_layout import wrap_text
from components.plotting.theme import (
    BASELINE_STYLE,
    CURRENT_STYLE,
    ESTIMATE_STYLE,
    GUIDE_STYLE,
    POSTERIOR_STYLE,
    PRIOR_STYLE,
    TICK_FONT_SIZE_PX,
    TraceStyle,
)
from estimators.array_types import FloatArray
from estimators.groups import Pooling

MAX_PLOTTED_GROUPS = 60
MAX_NAME_LINES = 22
"""Lines of text that fit beside the main figure."""
_MAX_NAME_WIDTH_PX = 190
METHODS = {"reml": "REML", "dl": "DerSimonian-Laird", "james_stein": "James-Stein"}
EXAMPLES = {"clinics": "Clinics", "schools": "Eight schools", "batters": "Batters"}
_LOCATION_OUTPUTS = (
    *("pooled_mean", "estimates", "raw estimate", "estimate"),
    *("lower 95%", "upper 95%", "raw lower 95%", "raw upper 95%"),
)


@dataclass(frozen=True)
class Params(GroupOptions):
    tau: float | None = Number(
        "Spread between groups",
        "τ",
        slider=make_log_slider(0.1, 100, 0),
        limits=(0, 1e70),
        min_magnitude=1e-70,
        is_fitted=True,
    ).default(None)
    method: str = Choice("Fit τ by", options=METHODS, visible_when=("has_counts", False)).default(
        "reml"
    )
    example: str = Choice(
        "Example", options=EXAMPLES, visible_when=("data", None), selects_data=True
    ).default("clinics")
    data: Dataset | None = None

    @property
    def has_counts(self) -> bool:
        return self.data is not None and self.data.model == "counts"


@dataclass(frozen=True, kw_only=True)
class PlottedGroups:
    """The groups in the figures, from the lowest estimate up, with all that τ does not affect."""

    indices: NDArray[np.intp]
    hover_names: list[str]
    name_axis: Axis
    value_axis: Axis
    raw_limits: FloatArray
    paths: FloatArray
    slider: Slider
    digits: int


def get_dataset(params: Params) -> Dataset:
    return params.data or _build_example_dataset(replace(params, tau=None, method="reml"))


@lru_cache(maxsize=8)  # an example has at most a few dozen groups
def _build_example_dataset(params: Params) -> Dataset:
    return build_dataset(build_example_table(params.example), params)


def draw(params: Params) -> Scene:
    dataset = get_dataset(params)
    if len(dataset.names) > MAX_GROUPS:
        raise InputError(f"there are more groups than the limit of {MAX_GROUPS:,}")
    model = dataset.get_or_compute(params.method, lambda: build_model(dataset, params.method))
    plotted = dataset.get_or_compute(
        ("plotted", params.method), lambda: _select_plotted_groups(dataset, model)
    )
    fit, fitted_tau = model.fit(params.tau), math.sqrt(model.fitted_tau_sq)
    pooling = fit.pooling
    tau = fitted_tau if params.tau is None else params.tau
    get_limits = cache(lambda: fit.compute_limits(slice(None)))
    get_raw_limits = cache(lambda: model.compute_raw_limits(slice(None)))
    readouts = LazyMapping[Readout](
        {
            **vars(pooling),
            "standard_errors": fit.standard_errors,
            "interval_lower": lambda: get_limits()[0],
            "interval_upper": lambda: get_limits()[1],
            "fitted_tau": fitted_tau,
            "least_shrinkage": pooling.shrinkages.min(),
            "most_shrinkage": pooling.shrinkages.max(),
            **fit.extra_readouts,
        }
    )
    results = LazyMapping[ResultColumn](
        {
            "group": dataset.names,
            "raw estimate": model.raw_estimates,
            "raw standard error": model.raw_standard_errors,
            "shrinkage": pooling.shrinkages,
            "estimate": pooling.estimates,
            "standard error": fit.standard_errors,
            "lower 95%": lambda: get_limits()[0],
            "upper 95%": lambda: get_limits()[1],
            "raw lower 95%": lambda: get_raw_limits()[0],
            "raw upper 95%": lambda: get_raw_limits()[1],
        }
    )
    return Scene(
        figures=[
            _plot_group_shrinkage(model.raw_estimates, pooling, plotted),
            _plot_intervals(params, fit, plotted),
            _plot_estimates_by_tau(model, pooling, plotted, tau=tau),
        ],
        readouts=readouts,
        summary=_format_summary(params, pooling, plotted.digits),
        presets={"tau": {"All alike 0": 0}},
        sliders={"tau": plotted.slider},
        fitted={"tau": tau},
        results=results,
        digits=dict.fromkeys(_LOCATION_OUTPUTS, plotted.digits),
    )


def _select_plotted_groups(dataset: Dataset, model: GroupModel) -> PlottedGroups:
    y = model.raw_estimates
    ranks = np.linspace(0, y.size - 1, min(MAX_PLOTTED_GROUPS, y.size)).round().astype(int)
    indices = np.argsort(y, kind="stable")[ranks]
    count = len(indices)
    labels = [
        wrap_text(dataset.names[index], _MAX_NAME_WIDTH_PX, TICK_FONT_SIZE_PX, max_lines=4)
        for index in indices
    ]
    max_line_count = 1 + max(label.count("<br>") for label in labels)
    stride = math.ceil(count / (MAX_NAME_LINES // max_line_count))
    tick_positions = np.linspace(0, count - 1, (count - 1) // stride + 1).round().astype(int)
    padding = max(0.7, 0.6 * max_line_count * count / MAX_NAME_LINES)  # half a name at each end
    ticks = {float(position): labels[position] for position in tick_positions}
    raw_limits = np.array(model.compute_raw_limits(indices)).T
    typical_error = float(np.median(np.diff(raw_limits))) / 4
    margin = 0.06 * np.ptp(y) or typical_error
    middle_tau = model.tau_axis.middle
    return PlottedGroups(
        indices=indices,
        hover_names=labels,
        name_axis=Axis("", -padding, count - 0.4 + padding, ticks=ticks),
        value_axis=make_linear_axis(model.value_name, y.min() - margin, y.max() + margin),
        raw_limits=raw_limits,
        paths=model.compute_paths(indices),
        slider=make_log_slider(middle_tau / 50, min(middle_tau * 50, model.max_tau), 0),
        digits=count_significant_digits(np.abs(y).max(), min(np.ptp(y) or math.inf, typical_error)),
    )


def _plot_group_shrinkage(y: FloatArray, pooling: Pooling, plotted: PlottedGroups) -> Figure:
    plot = Plot(plotted.value_axis, plotted.name_axis, (300, MAIN_SIZE_PX[1]))
    count, digits = len(plotted.indices), plotted.digits
    raw, shrunk = y[plotted.indices], pooling.estimates[plotted.indices]
    positions, size_px = np.arange(count), 10 if count <= MAX_NAME_LINES else 5.5
    plot.add_vline(pooling.pooled_mean, PRIOR_STYLE, label="pooled mean", y_fraction=0)
    segment_style = TraceStyle(ESTIMATE_STYLE.colour, width=1.6)
    plot.add_lines(np.array([raw, shrunk]).T, positions[:, None], segment_style)
    raw_style = TraceStyle(BASELINE_STYLE.colour)
    raw_trace = plot.add_markers(
        raw, positions, raw_style, name="raw", size_px=size_px - 1.5, is_hollow=True
    )
    shrunk_trace = plot.add_scatter(
        shrunk, positions, ESTIMATE_STYLE, name="shrunk", size_px=size_px, is_pinnable=True
    )
    for trace in (raw_trace, shrunk_trace):
        trace["hovertext"] = plotted.hover_names
        trace["hovertemplate"] = (
            f"%{{hovertext}}<br>%{{fullData.name}} %{{x:.{digits}~g}}<extra></extra>"
        )
    plot.add_label(raw[-1], count - 1, "raw", style=BASELINE_STYLE, gap_px=7)
    plot.add_label(
        shrunk[-1], count - 1, "shrunk", style=ESTIMATE_STYLE, side="above left", gap_px=7
    )
    title = "Noisy groups move furthest toward the middle"
    if count < y.size:
        title = f"{count} of {y.size:,} groups, from the lowest to the highest"
    description = (
        f"Raw estimates from {format_number(y.min(), digits)} "
        f"to {format_number(y.max(), digits)} shrink to "
        f"between {format_number(pooling.estimates.min(), digits)} and "
        f"{format_number(pooling.estimates.max(), digits)}."
    )
    return build_figure(title, description, plot)


def _plot_intervals(params: Params, fit: GroupFit, plotted: PlottedGroups) -> Figure:
    raw_limits, count = plotted.raw_limits, len(plotted.indices)
    positions = np.arange(count)[:, None]
    plot = Plot(
        Axis("groups, in the same order", -0.7, count - 0.3, ticks={}),
        make_linear_axis(plotted.value_axis.title, raw_limits.min(), raw_limits.max()),
    )
    shrunk_limits = np.array(fit.compute_limits(plotted.indices)).T
    is_sparse = count <= MAX_NAME_LINES
    raw_style = TraceStyle(GUIDE_STYLE.colour, width=3 if is_sparse else 1.2)
    shrunk_style = TraceStyle(ESTIMATE_STYLE.colour, width=4.5 if is_sparse else 2)
    plot.add_hline(fit.pooling.pooled_mean, PRIOR_STYLE)
    plot.add_lines(positions - 0.17, raw_limits, raw_style, name="raw 95% interval")
    plot.add_lines(positions + 0.17, shrunk_limits, shrunk_style, name="shrunk 95% interval")
    plot.add_annotation("raw", BASELINE_STYLE)
    plot.add_annotation("shrunk", ESTIMATE_STYLE)
    if params.tau is not None:
        title = "95% intervals, if this τ is the true one"
    elif count == 2:
        title = "95% intervals: two groups cannot narrow them"
    else:
        title = "95% intervals, allowing for doubt about τ"
    return build_figure(title, "Each group's 95% interval, before and after shrinking.", plot)


def _plot_estimates_by_tau(
    model: GroupModel, pooling: Pooling, plotted: PlottedGroups, *, tau: float
) -> Figure:
    plot, fitted_tau = Plot(model.tau_axis, plotted.value_axis), math.sqrt(model.fitted_tau_sq)
    taus = model.tau_axis.samples(PATH_POINT_COUNT)
    path_style = TraceStyle(BASELINE_STYLE.colour, width=1)
    trace = plot.add_lines(taus, plotted.paths, path_style, name="estimates")
    trace["opacity"] = 0.7
    plot.add_vline(fitted_tau, POSTERIOR_STYLE, label="fitted", side="left")
    plot.add_vline(tau, CURRENT_STYLE)
    estimates = pooling.estimates[plotted.indices]
    plot.add_scatter(
        np.full(estimates.size, tau), estimates, ESTIMATE_STYLE, name="shrunk", size_px=5
    )
    description = (
        "The estimates fan out from one value at τ = 0 to their raw values. "
        f"The fitted τ is {format_number(fitted_tau)}."
    )
    return build_figure("From all alike to each its own", description, plot)


def _format_summary(params: Params, pooling: Pooling, digits: int) -> str:
    if pooling.tau_sq == 0:
        cause = (
            "The groups differ no more than their noise explains, so the fitted τ is 0"
            if params.tau is None
            else "With τ = 0 the groups are taken to be alike"
        )
        pooled_mean = format_number(pooling.pooled_mean, digits)
        return f"{cause}, and every estimate becomes the pooled mean, {pooled_mean}."
    minimum = format_percent(pooling.shrinkages.min())
    maximum = format_percent(pooling.shrinkages.max())
    shrinkage_clause = (
        f"each moves {maximum}"
        if minimum == maximum
        else f"the surest moves {minimum} and the noisiest {maximum}"
    )
    return (
        f"If the groups truly differ by τ = {format_number(math.sqrt(pooling.tau_sq), digits=3)}, "
        f"{shrinkage_clause} of the way to the pooled mean."
    )


LAB = DataLab(
    module_file=__file__,
    short_title="Groups",
    params_class=Params,
    draw=draw,
    controls=("tau", "method", "example"),
    readouts={
        "tau_sq": "τ²",
        "pooled_mean": "Pooled mean",
        "pooled_se": "Its error, given τ",
        "shrinkages": "Shrinkages B",
        "estimates": "Estimates",
        "standard_errors": "Their standard errors",
    },
    steps=(
        Step("raw", dict(tau=500.0)),
        Step("pooled", dict(tau=0.0)),
        Step("fitted", before=dict(tau=500.0)),
        Step("intervals", focus=2),
        Step("schools", dict(example="schools"), focus=3),
        Step("stein", dict(example="batters", method="james_stein")),
    ),
    build_dataset=build_dataset,
    get_dataset=get_dataset,
)
