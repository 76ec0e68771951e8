"""Stein's paradox: in three or more dimensions, shrinkage lowers the risk at every truth."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from components.core.errors import InputError
from components.core.formatting import format_number, format_percent
from components.core.lab import Lab, Step
from components.core.params import Number, Switch
from components.core.scene import Figure, Readout, Scene
from components.core.sliders import make_integer_slider, make_linear_slider
from components.labs.common import inputs
from components.labs.common.batters import AT_BATS, HITS, REST_OF_SEASON_AVERAGES
from components.labs.common.normals import get_standard_normals
from components.labs.common.risks import add_current_marker, get_mse_readouts, summarise_samples
from components.plotting.axes import Axis, make_linear_axis, make_zero_based_axis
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
from estimators.array_types import FloatArray
from estimators.risk import MseDecomposition
from estimators.stein import (
    compute_james_stein_estimate,
    compute_stein_shrinkage,
    convert_to_proportion,
    stabilise_variance,
    stein_risks,
)

MAX_SLIDER_DISTANCE = 10
MAX_PLOTTED_COORDINATES = 40
MAX_NORMAL_COUNT = 1_000_000
_CURVE_POINT_COUNT = 41
_BIAS_LABEL_INDEX = 21
_VARIANCE_LABEL_INDEX = 30


@dataclass(frozen=True)
class Params:
    distance: float = Number(
        "Distance of the truth",
        "|θ|",
        slider=make_linear_slider(0, MAX_SLIDER_DISTANCE, step=0.1),
        limits=(0, 1e6),
    ).default(3.0)
    dimension: int = Number(
        "Dimensions",
        "k",
        slider=make_integer_slider(1, MAX_PLOTTED_COORDINATES),
        limits=(1, 2000),
        is_integer=True,
    ).default(10)
    positive_part: bool = Switch("Never shrink past zero").default(False)
    experiments: int = inputs.EXPERIMENTS.default(500)
    seed: int = inputs.SEED.default(0)


def draw(params: Params) -> Scene:
    dimension = params.dimension
    if params.experiments * dimension > MAX_NORMAL_COUNT:
        max_experiments = MAX_NORMAL_COUNT // dimension
        message = f"in {dimension} dimensions the limit is {max_experiments:,}"
        raise InputError(message, "experiments")
    stein_risk, positive_part_risk = stein_risks(dimension, params.distance)
    risk = positive_part_risk if params.positive_part else stein_risk
    # The risk does not depend on the direction. This one gives every coordinate a distinct value.
    direction = np.cos(np.pi * np.arange(dimension) / max(dimension - 1, 1))
    truth = params.distance * direction / np.linalg.norm(direction)
    y = truth + get_standard_normals(params.seed, max(params.experiments, 1), dimension)
    estimates = compute_james_stein_estimate(y, positive_part=params.positive_part)
    squared_errors = np.sum((estimates - truth) ** 2, axis=1)[: params.experiments]
    sample_readouts = summarise_samples("sample_mse", squared_errors)
    batters_figure, batters_readouts = _build_batters_example()
    readouts: dict[str, Readout] = {
        "mle_risk": float(dimension),
        "stein_risk": stein_risk.mse,
        "positive_part_risk": positive_part_risk.mse,
        **get_mse_readouts(risk),
        **sample_readouts,
        **batters_readouts,
    }
    return Scene(
        figures=[
            _plot_risk_by_distance(params, risk, sample_readouts["sample_mse"]),
            _plot_coordinates(params, truth=truth, y=y[0], estimate=estimates[0]),
            batters_figure,
        ],
        readouts=readouts,
        summary=_format_summary(dimension, risk),
        full_bar=dimension,
    )


@lru_cache(maxsize=64)  # each entry is five arrays of _CURVE_POINT_COUNT values
def _compute_risk_curves(
    dimension: int, max_distance: float
) -> tuple[FloatArray, MseDecomposition, MseDecomposition]:
    """Distances, and the risks of James-Stein and of its positive part at each."""
    distances = max_distance * np.linspace(0, 1, _CURVE_POINT_COUNT) ** 1.3
    return distances, *stein_risks(dimension, distances)


def _plot_risk_by_distance(
    params: Params, risk: MseDecomposition, sample_mse: FloatArray | None
) -> Figure:
    dimension, max_distance = params.dimension, max(MAX_SLIDER_DISTANCE, params.distance)
    plot = Plot(
        make_linear_axis("distance of the truth from 0", 0, max_distance),
        make_zero_based_axis("risk", 1.12 * dimension),
        MAIN_SIZE_PX,
    )
    distances, stein_curve, positive_part_curve = _compute_risk_curves(dimension, plot.x.high)
    curves = [("James-Stein", stein_curve), ("positive part", positive_part_curve)]
    if params.positive_part:
        curves.reverse()
    (selected_name, selected_curve), (other_name, other_curve) = curves
    variance, mse = selected_curve.variance, selected_curve.mse

    plot.add_band(distances, 0, variance, style=VARIANCE_STYLE, fill_opacity=0.2, name="variance")
    plot.add_band(distances, variance, mse, style=BIAS_STYLE, fill_opacity=0.2, name="bias²")
    plot.add_hline(
        dimension, BASELINE_STYLE, label="y itself, unshrunk", x_fraction=0, side="above right"
    )
    other_style = TraceStyle(BASELINE_STYLE.colour, width=1.4, dash="5px,4px")
    plot.add_labelled_line(
        distances,
        other_curve.mse,
        other_style,
        name=other_name,
        x_fraction=0.04,
        side="below right",
    )
    plot.add_labelled_line(
        distances,
        mse,
        TOTAL_STYLE,
        name=selected_name,
        x_fraction=0.5,
        side="above left",
        is_pinnable=True,
    )
    x, y = distances[_VARIANCE_LABEL_INDEX], variance[_VARIANCE_LABEL_INDEX] / 2
    plot.add_label(x, y, "variance", style=VARIANCE_STYLE)
    x = distances[_BIAS_LABEL_INDEX]
    y = mse[_BIAS_LABEL_INDEX] - selected_curve.bias_sq[_BIAS_LABEL_INDEX] / 2
    plot.add_label(x, y, "bias²" if dimension > 2 else "", style=BIAS_STYLE, side="left")
    add_current_marker(plot, params.distance, risk.mse)
    sample_x, sample_y = ([], []) if sample_mse is None else ([params.distance], [sample_mse])
    plot.add_scatter(sample_x, sample_y, ESTIMATE_STYLE, name="simulated", size_px=5)
    description = (
        f"The risk climbs from {format_number(mse[0])} at distance 0 toward {dimension}, "
        "and never passes it."
    )
    title = (
        "Shrinking wins, wherever the truth is"
        if dimension > 2
        else "Below three dimensions, nothing is shrunk"
    )
    return build_figure(title, description, plot)


def _plot_coordinates(
    params: Params, *, truth: FloatArray, y: FloatArray, estimate: FloatArray
) -> Figure:
    raw_error, shrunk_error = (
        format_number(np.sum((values - truth) ** 2), digits=3) for values in (y, estimate)
    )
    count = min(params.dimension, MAX_PLOTTED_COORDINATES)
    truth, y, estimate = truth[:count], y[:count], estimate[:count]
    max_distance = max(MAX_SLIDER_DISTANCE, params.distance)
    half_range = 1.5 + max_distance * min((2 / params.dimension) ** 0.5, 1) * 0.75
    positions = np.arange(count) + 1.0
    x_title = "coordinate" if count == params.dimension else f"coordinate, the first {count}"
    plot = Plot(Axis(x_title, 0.4, count + 0.6), make_linear_axis("value", -half_range, half_range))
    plot.add_hline(0, GUIDE_STYLE)
    truth_style = TraceStyle(TOTAL_STYLE.colour)
    plot.add_lines(positions[:, None] + [-0.3, 0.3], truth[:, None], truth_style, name="truth")
    segment_style = TraceStyle(ESTIMATE_STYLE.colour, width=1.4)
    plot.add_lines(positions[:, None], np.array([y, estimate]).T, segment_style)
    plot.add_scatter(positions, y, BASELINE_STYLE, name="y", size_px=5)
    plot.add_scatter(positions, estimate, ESTIMATE_STYLE, name="shrunk", size_px=8)
    plot.add_annotation(f"y: error {raw_error}", BASELINE_STYLE, x_fraction=1)
    plot.add_annotation(f"shrunk: error {shrunk_error}", ESTIMATE_STYLE, x_fraction=1)
    plot.add_annotation("— truth", TOTAL_STYLE, y_fraction=0)
    description = (
        "In one draw, "
        f"the total squared error is {raw_error} for y and {shrunk_error} after shrinking."
    )
    return build_figure("One draw: every coordinate moves toward 0", description, plot)


@cache
def _build_batters_example() -> tuple[Figure, dict[str, Readout]]:
    early_averages = np.array(HITS) / AT_BATS
    y = stabilise_variance(early_averages, AT_BATS)
    truth = stabilise_variance(REST_OF_SEASON_AVERAGES, AT_BATS)
    estimates = compute_james_stein_estimate(y, toward_mean=True)
    raw_error, shrunk_error = np.sum((y - truth) ** 2), np.sum((estimates - truth) ** 2)
    readouts: dict[str, Readout] = {
        "batters_shrinkage": compute_stein_shrinkage(y, toward_mean=True),
        "batters_raw_error": raw_error,
        "batters_stein_error": shrunk_error,
    }
    ticks = {0.0: f"first {AT_BATS} at-bats", 1.0: "shrunk", 2.0: "rest of season"}
    plot = Plot(
        Axis("Efron and Morris, 1975", -0.4, 2.4, ticks=ticks), Axis("batting average", 0.14, 0.42)
    )
    shrunk_averages = convert_to_proportion(estimates, AT_BATS)
    averages = np.array([early_averages, shrunk_averages, REST_OF_SEASON_AVERAGES])
    plot.add_lines([0, 1], averages[:2].T, TraceStyle(ESTIMATE_STYLE.colour, width=1))
    plot.add_lines([1, 2], averages[1:].T, GUIDE_STYLE)
    styles = (BASELINE_STYLE, ESTIMATE_STYLE, TOTAL_STYLE)
    for (position, name), values, style in zip(ticks.items(), averages, styles, strict=True):
        plot.add_scatter(np.full(len(HITS), position), values, style, name=name, size_px=5)
    description = (
        f"Shrinking {len(HITS)} early batting averages cuts their total squared error from "
        f"{format_number(raw_error)} to {format_number(shrunk_error)}."
    )
    title = f"{len(HITS)} batters: shrunk averages predict better"
    return build_figure(title, description, plot), readouts


def _format_summary(dimension: int, risk: MseDecomposition) -> str:
    if dimension < 3:
        return (
            "The rule shrinks by (k − 2)/|y|², which takes three dimensions to help. "
            "Here nothing is shrunk: no rule beats y everywhere."
        )
    return (
        f"In {dimension} dimensions, "
        f"shrinking toward 0 cuts the risk from {dimension} to {format_number(risk.mse)}, "
        f"a saving of {format_percent(1 - risk.mse / dimension)}. "
        "Far from 0 it saves less, but it never loses."
    )


LAB = Lab(
    module_file=__file__,
    short_title="Stein",
    params_class=Params,
    draw=draw,
    controls=("distance", "dimension", "positive_part", "experiments"),
    readouts={
        "mle_risk": "Risk of y",
        "stein_risk": "James-Stein",
        "positive_part_risk": "Positive part",
        "sample_mse": "Simulated MSE",
        "batters_shrinkage": "Batters' B",
        "batters_raw_error": "Batters' error, raw",
        "batters_stein_error": "Batters' error, shrunk",
    },
    steps=(
        Step("two", dict(dimension=2)),
        Step("paradox", dict(distance=8.0), before=dict(dimension=2, distance=8.0)),
        Step("origin", dict(distance=0.0)),
        Step("draw", focus=2),
        Step("positive", dict(distance=0.0, positive_part=True)),
        Step("batters", focus=3),
    ),
)
