"""Estimating a position from ranges to beacons."""

import math
from dataclasses import dataclass, replace

import numpy as np

from components.core.caching import MEGABYTE, cache_in_bytes
from components.core.formatting import format_number, format_percent
from components.core.lab import Lab, Step
from components.core.params import Number, Point, Points, Switch
from components.core.scene import Figure, Readout, Scene
from components.core.sliders import make_linear_slider
from components.labs.common import inputs
from components.labs.common.navigation_beacons import (
    MAX_BEACONS,
    Position,
    append_beacon,
    plot_beacons,
)
from components.labs.common.navigation_maps import (
    MapState,
    build_map_state,
    plot_map,
    plot_weight_comparison,
    simulate_errors,
)
from components.labs.common.risks import (
    AVERAGE_LABELS,
    add_current_marker,
    add_mse_curves,
    get_average_readouts,
    get_mse_readouts,
    summarise_samples,
)
from components.plotting.axes import make_compactified_axis, make_zero_based_axis
from components.plotting.figures import build_figure
from components.plotting.marks import Plot
from estimators import LinearModel, Risk
from estimators.array_types import FloatArray
from estimators.formulas import compute_gain_in_measurement_space, compute_gain_in_unknown_space
from estimators.navigation import navigation_model
from estimators.risk import MseDecomposition
from estimators.validation import zero_roundoff

POSITION_SLIDER = make_linear_slider(-1, 9, step=0.1)
WEIGHT_AXIS = make_compactified_axis("weight μ")
SAMPLED_WEIGHTS = WEIGHT_AXIS.samples()
_MAX_STATE_CACHE_BYTES = 40 * MEGABYTE
_STATE_OVERHEAD_BYTES = 96 * 1024
"""A bound on a state's size without its normals: the model at MAX_BEACONS, and two plots."""


@dataclass(frozen=True)
class Params:
    weight: float = inputs.make_weight_spec().default(1.0)
    truth: Position = Point("Truth", "a", slider=POSITION_SLIDER).default((5.0, 3.0))
    prior_mean: Position = Point("Prior mean", "μₓ", slider=POSITION_SLIDER).default((4.0, 4.0))
    prior_var_east: float = inputs.make_variance_spec("Prior variance, east").default(1.8)
    prior_var_north: float = inputs.make_variance_spec("Prior variance, north").default(1.8)
    prior_corr: float = Number(
        "Prior correlation",
        "ρ",
        slider=make_linear_slider(-0.98, 0.98, 0.02, -0.999, 0.999),
        limits=(-0.999, 0.999),
    ).default(0.0)
    noise_var: float = inputs.make_variance_spec("Noise variance", "σ²").default(1.0)
    noise_ratio: float = inputs.make_variance_spec(
        "Last beacon's noise, times", low=0.1, high=100
    ).default(1.0)
    beacons: tuple[Position, ...] = Points("Beacons", max_count=MAX_BEACONS).default(
        ((50.0, 0.0), (20.0, 50.0), (-50.0, -50.0))
    )
    level: float = Number(
        "Ellipses hold", slider=make_linear_slider(0.05, 0.99, step=0.01), limits=(1e-6, 0.999999)
    ).default(0.9)
    draw_truth: bool = inputs.DRAW_TRUTH.default(False)
    compare: bool = Switch("Compare μ = 0, 1 and 10").default(False)
    experiments: int = inputs.EXPERIMENTS.default(500)
    seed: int = inputs.SEED.default(0)


@dataclass(frozen=True, kw_only=True)
class PrecomputedState:
    """The results that do not depend on the weight."""

    map_state: MapState
    coverage: float
    risk_curve: MseDecomposition
    """At `SAMPLED_WEIGHTS`."""
    risk_plot: Plot
    max_plotted_mse: float
    beacon_figure: Figure
    pinv_variance: FloatArray
    extended_beacons: tuple[Position, ...] | None


def draw(params: Params) -> Scene:
    precomputed = _precompute_state(replace(params, weight=1.0))
    map_state, weight = precomputed.map_state, params.weight
    model, origin = map_state.model, map_state.origin
    risk, gain = model.risk(weight, map_state.truth), model.gain(weight)
    errors, estimate_ellipse = simulate_errors(map_state, risk)
    readouts: dict[str, Readout] = {
        "centre": zero_roundoff(estimate_ellipse.centre, np.abs(origin) + np.abs(risk.bias)),
        "bias": risk.bias,
        **get_mse_readouts(risk),
        **get_average_readouts(model.tradeoff(weight)),
        "gain": gain,
        "posterior_axes": map_state.posterior_ellipse.semi_axes,
        "cloud_axes": estimate_ellipse.semi_axes,
        "coverage": precomputed.coverage,
        **summarise_samples("sample_centre", origin + errors),
        **summarise_samples("sample_mse", np.sum(errors**2, axis=1)),
        "gain_times_a": zero_roundoff(gain @ model.A, 4 * np.abs(gain).sum()),
        "pinv_variance": precomputed.pinv_variance,
        "gain_by_measurements": compute_gain_in_measurement_space(model, weight),
        "gain_by_unknowns": compute_gain_in_unknown_space(model, weight),
    }
    if params.compare:
        main_figure = plot_weight_comparison(map_state)
    else:
        main_figure = plot_map(map_state, errors, estimate_ellipse)
    risk_figure = _plot_risk_by_weight(precomputed, weight, risk)
    beacon_presets = {
        "Add one": precomputed.extended_beacons,
        "Remove the last": params.beacons[:-1] or None,
    }
    return Scene(
        figures=[main_figure, precomputed.beacon_figure, risk_figure],
        readouts=readouts,
        summary=_format_summary(params, precomputed, risk),
        full_bar=precomputed.max_plotted_mse,
        presets={"beacons": beacon_presets},
        is_wide=params.compare,
    )


def _build_model(params: Params) -> LinearModel:
    covariance = params.prior_corr * math.sqrt(params.prior_var_east * params.prior_var_north)
    return navigation_model(
        params.beacons,
        params.prior_mean,
        prior_cov=[[params.prior_var_east, covariance], [covariance, params.prior_var_north]],
        noise_var=params.noise_var,
        noise_ratio=params.noise_ratio,
    )


def _estimate_state_bytes(precomputed: PrecomputedState) -> int:
    return precomputed.map_state.normals.nbytes + _STATE_OVERHEAD_BYTES


@cache_in_bytes(_MAX_STATE_CACHE_BYTES, measure=_estimate_state_bytes)
def _precompute_state(params: Params) -> PrecomputedState:
    model, truth = _build_model(params), None if params.draw_truth else params.truth
    map_state = build_map_state(
        model,
        truth,
        max_prior_sd=math.sqrt(max(params.prior_var_east, params.prior_var_north)),
        level=params.level,
        experiment_count=params.experiments,
        seed=params.seed,
    )
    risk_curve = model.tradeoff(SAMPLED_WEIGHTS, truth)
    mse_limit = 8 * (risk_curve.mse[-1] + params.prior_var_east + params.prior_var_north)
    max_plotted_mse = min(risk_curve.mse.max(), mse_limit)
    risk_plot = Plot(WEIGHT_AXIS, make_zero_based_axis("error", 1.1 * max_plotted_mse))
    add_mse_curves(risk_plot, SAMPLED_WEIGHTS, risk_curve, x_fractions=(0.68, 0.3, 0.72))
    return PrecomputedState(
        map_state=map_state,
        coverage=params.level if truth is None else model.coverage(truth, params.level),
        risk_curve=risk_curve,
        risk_plot=risk_plot,
        max_plotted_mse=max_plotted_mse,
        beacon_figure=plot_beacons(params.beacons, params.prior_mean),
        pinv_variance=model.average_risk(np.linalg.pinv(model.A)).variance,
        extended_beacons=append_beacon(params.beacons, params.prior_mean),
    )


def _plot_risk_by_weight(precomputed: PrecomputedState, weight: float, risk: Risk) -> Figure:
    plot, risk_curve = precomputed.risk_plot.copy(), precomputed.risk_curve
    add_current_marker(plot, weight, risk.mse)
    description = (
        f"Variance falls from {format_number(risk_curve.variance[0])} to 0 as bias² climbs to "
        f"{format_number(risk_curve.bias_sq[-1])}."
    )
    return build_figure("The weight trades variance for bias", description, plot)


def _format_summary(params: Params, precomputed: PrecomputedState, risk: Risk) -> str:
    summary = _describe_estimates(params, precomputed, risk)
    if params.prior_mean in params.beacons:
        return f"A beacon on the prior mean has no direction, so it tells nothing. {summary}"
    return summary


def _describe_estimates(params: Params, precomputed: PrecomputedState, risk: Risk) -> str:
    model = precomputed.map_state.model
    if model.rank == 0:
        return "Every estimate is the prior mean."
    if model.rank == 1:
        subject = (
            "One beacon measures"
            if len(params.beacons) == 1
            else "Beacons in line with the prior mean measure"
        )
        return (
            f"{subject} only one direction, so no estimator is unbiased: "
            f"even at μ = 0, J₁ is {format_number(model.risk(0).bias_sq)}."
        )
    if params.weight == math.inf:
        return (
            "At μ = ∞ the ranges are ignored: "
            "every estimate is the prior mean, with no variance at all."
        )
    if params.draw_truth:
        return (
            "With a new truth from the prior each time, "
            f"the errors centre on 0, with mean square {format_number(risk.mse)}."
        )
    if params.weight == 0:
        return (
            "Fisher's estimates centre exactly on the truth, "
            f"at the price of the widest cloud: variance {format_number(risk.variance)}."
        )
    bias_norm = format_number(math.sqrt(risk.bias_sq))
    bias_clause = (
        f"centre {bias_norm} from the truth, pulled toward the prior mean"
        if risk.bias_sq
        else "centre on the truth, which is the prior mean"
    )
    return (
        f"The estimates {bias_clause}. The posterior's ellipse catches this truth "
        f"{format_percent(precomputed.coverage)} of the time."
    )


LAB = Lab(
    module_file=__file__,
    short_title="Navigation",
    params_class=Params,
    draw=draw,
    controls=(
        "weight",
        "truth",
        "prior_var_east",
        "prior_var_north",
        "prior_corr",
        "draw_truth",
        "compare",
        "experiments",
    ),
    readouts={
        "centre": "Centre",
        "sample_centre": "Simulated centre",
        "sample_mse": "Simulated MSE",
        "coverage": "Coverage",
        **AVERAGE_LABELS,
        "cloud_axes": "Cloud's semi-axes",
        "posterior_axes": "Posterior's semi-axes",
        "pinv_variance": "Variance of A⁺",
        "gain": "Gain L",
        "gain_by_measurements": "L by the first formula",
        "gain_by_unknowns": "L by the second formula",
        "gain_times_a": "LA",
    },
    steps=(
        Step("ellipses", dict(experiments=1)),
        Step("mmse"),
        Step("fisher", dict(weight=0.0), before={}),
        Step("cautious", dict(weight=10.0)),
        Step("compare", dict(compare=True)),
        Step("formulas", dict(weight=2.0)),
        Step(
            "prior-free",
            dict(weight=0.0, prior_var_east=0.2, prior_corr=0.8),
            before=dict(weight=0.0),
        ),
        Step("left-inverse", dict(weight=0.0, truth=(7.0, 1.0))),
        Step("pseudo-inverse", dict(weight=0.0, noise_ratio=9.0)),
        Step("coverage", dict(truth=(7.0, 1.0)), before={}),
        Step("one-beacon", dict(weight=0.0, beacons=((50.0, 0.0),))),
    ),
)
