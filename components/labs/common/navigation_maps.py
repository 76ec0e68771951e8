"""The maps of the navigation lab: simulated estimates, and the ellipses that contain them."""

import math
from dataclasses import dataclass

import numpy as np

from components.core.formatting import format_number, format_percent
from components.core.scene import Figure
from components.labs.common.navigation_beacons import MAX_BEACONS, Position, make_square_axes
from components.labs.common.normals import get_standard_normals
from components.plotting.axes import Axis
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, Plot
from components.plotting.text_layout import Side
from components.plotting.theme import (
    BIAS_STYLE,
    ESTIMATE_STYLE,
    POSTERIOR_STYLE,
    PRIOR_STYLE,
    TOTAL_STYLE,
    TRUTH_STYLE,
    TraceStyle,
)
from estimators import Ellipse, Gaussian, LinearModel, Risk
from estimators.array_types import FloatArray

_COMPARED_WEIGHTS = {"Fisher, μ = 0": 0, "MMSE, μ = 1": 1, "μ = 10": 10}
_PANEL_SIZE_PX = (200, 200)


@dataclass(frozen=True, kw_only=True)
class MapState:
    """The contents of a map that do not depend on the weight, in the map's coordinates."""

    model: LinearModel
    truth: Position | None
    """None if each experiment draws its own. The map then shows errors, not estimates."""
    origin: FloatArray
    """The position of an estimate with no error."""
    normals: FloatArray
    """A row for each experiment: two columns for the truth, then one for each beacon."""
    level: float
    """The probability inside each ellipse."""
    prior_ellipse: Ellipse
    posterior_ellipse: Ellipse
    """For the first experiment."""
    axes: tuple[Axis, Axis]


def build_map_state(
    model: LinearModel,
    truth: Position | None,
    *,
    max_prior_sd: float,
    level: float,
    experiment_count: int,
    seed: int,
) -> MapState:
    # The column count is fixed, so that adding a beacon does not change the other beacons' noise.
    normals = get_standard_normals(seed, max(experiment_count, 1), column_count=2 + MAX_BEACONS)
    first_truth = model.prior.sample(normals[0]) if truth is None else np.array(truth)
    posterior = model.posterior(model.measure(first_truth, normals[0, 2:]))
    if truth is None:
        posterior = Gaussian.from_cov_factor(posterior.mean - first_truth, posterior.cov_factor)
        prior_centre, origin, titles = np.zeros(2), np.zeros(2), ("error, east", "error, north")
    else:
        prior_centre, origin, titles = model.prior.mean, first_truth, ("east", "north")
    # The axes contain the prior, and the estimates at μ = 0, where their variance is largest.
    max_estimate_sd = math.sqrt(model.risk(0).cov.diagonal().max())
    margins = np.array([[2.3 * max_prior_sd], [2.6 * min(max_estimate_sd, 3 * max_prior_sd)]])
    centres = np.array([prior_centre, origin])
    low, high = (centres - margins).min(axis=0), (centres + margins).max(axis=0)
    return MapState(
        model=model,
        truth=truth,
        origin=origin,
        normals=normals[:experiment_count],
        level=level,
        prior_ellipse=Gaussian.from_cov_factor(prior_centre, model.prior.cov_factor).ellipse(level),
        posterior_ellipse=posterior.ellipse(level),
        axes=make_square_axes(titles, (low + high) / 2, 0.52 * (high - low).max()),
    )


def simulate_errors(state: MapState, risk: Risk) -> tuple[FloatArray, Ellipse]:
    """Each experiment's error, and the exact ellipse of the estimates at `state.level`."""
    normals = state.normals if state.truth is None else state.normals[:, 2:]
    errors = Gaussian.from_cov_factor(risk.bias, risk.cov_factor).sample(normals)
    estimates = Gaussian.from_cov_factor(state.origin + risk.bias, risk.cov_factor)
    return errors, estimates.ellipse(state.level)


def plot_map(state: MapState, errors: FloatArray, estimate_ellipse: Ellipse) -> Figure:
    plot = _plot_estimates(state, errors, estimate_ellipse, size=MAIN_SIZE_PX)
    posterior = state.posterior_ellipse
    plot.add_ellipse(posterior.compute_outline(), POSTERIOR_STYLE, name="posterior")
    with plot.draw_in_background():  # at μ = 1 it would cover the first estimate
        plot.add_marker(posterior.centre[0], posterior.centre[1], POSTERIOR_STYLE, size_px=11)
    _add_reference_points(plot, state, estimate_ellipse, has_labels=True)
    labels: tuple[tuple[Ellipse, TraceStyle, str, Position, Side], ...] = (
        (state.prior_ellipse, PRIOR_STYLE, "prior", (-1, 1), "above left"),
        (estimate_ellipse, ESTIMATE_STYLE, "estimates", (0.5, 1), "above right"),
        (posterior, POSTERIOR_STYLE, "first posterior", (0, -1), "below"),
    )
    for ellipse, style, text, direction, side in labels:
        east, north = ellipse.find_extreme_point(*direction)
        plot.add_label(east, north, text, style=style, side=side)
    centre, semi_axes = estimate_ellipse.centre, estimate_ellipse.semi_axes
    description = (
        f"A map of {len(errors)} estimates around {format_number(centre[0])} east, "
        f"{format_number(centre[1])} north, inside an ellipse of semi-axes "
        f"{format_number(semi_axes[0])} and {format_number(semi_axes[1])}."
    )
    subject = "The errors" if state.truth is None else "The estimates"
    title = f"{subject}, and ellipses that each hold {format_percent(state.level)}"
    return build_figure(title, description, plot)


def plot_weight_comparison(state: MapState) -> Figure:
    plots = []
    for heading, weight in _COMPARED_WEIGHTS.items():
        risk = state.model.risk(weight, state.truth)
        errors, estimate_ellipse = simulate_errors(state, risk)
        plot = _plot_estimates(state, errors, estimate_ellipse, size=_PANEL_SIZE_PX)
        _add_reference_points(plot, state, estimate_ellipse, has_labels=False)
        bias_sq, variance = (
            format_number(part, digits=3) for part in (risk.bias_sq, risk.variance)
        )
        plot.add_annotation(heading, TOTAL_STYLE, y_fraction=0.93)
        plot.add_annotation(f"bias² {bias_sq}", BIAS_STYLE, y_fraction=0.2)
        plot.add_annotation(f"variance {variance}", ESTIMATE_STYLE, y_fraction=0.07)
        plots.append(plot)
    description = (
        "Three maps. From left to right the cloud tightens, "
        "and its centre leaves the truth for the prior mean."
    )
    return build_figure("The same noise, at three weights", description, plots, columns=3)


def _plot_estimates(
    state: MapState, errors: FloatArray, estimate_ellipse: Ellipse, *, size: tuple[int, int]
) -> Plot:
    plot = Plot(*state.axes, size, has_equal_scales=True)
    prior_outline = state.prior_ellipse.compute_outline()
    plot.add_ellipse(prior_outline, PRIOR_STYLE, name="prior", fill_opacity=0.07)
    east, north = (state.origin + errors).T
    plot.add_sample_scatter(east, north, name="simulated estimates", is_small=size != MAIN_SIZE_PX)
    estimate_outline = estimate_ellipse.compute_outline()
    plot.add_ellipse(estimate_outline, ESTIMATE_STYLE, name="estimates", is_pinnable=True)
    return plot


def _add_reference_points(
    plot: Plot, state: MapState, estimate_ellipse: Ellipse, *, has_labels: bool
) -> None:
    """Adds the bias arrow, and markers at the truth and the prior mean, or at zero error."""
    plot.add_arrow(state.origin, estimate_ellipse.centre)
    if state.truth is None:
        label = "no error" if has_labels else ""
        plot.add_marker(0, 0, TRUTH_STYLE, label=label, side="below right", size_px=15)
        return
    prior_label, truth_label = ("prior mean", "truth") if has_labels else ("", "")
    east, north = state.model.prior.mean
    plot.add_drag_handle(
        east, north, PRIOR_STYLE, param_name="prior_mean", label=prior_label, side="left"
    )
    plot.add_drag_handle(
        *state.truth, TRUTH_STYLE, param_name="truth", label=truth_label, side="right"
    )
