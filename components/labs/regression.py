"""Ridge regression on a user's table."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from components.core.errors import InputError
from components.core.formatting import format_count, format_number
from components.core.lab import Step
from components.core.params import Number, Switch
from components.core.scene import Figure, Readout, ResultColumn, Scene
from components.core.sliders import Slider, make_log_slider
from components.data.data_lab import DataLab
from components.data.dataset import Dataset, PredictionRows
from components.data.limits import MAX_COLUMNS
from components.labs.common.regression_example import build_example_table
from components.labs.common.regression_roles import RegressionOptions
from components.labs.common.regression_tables import MAX_PLOTTED_ROWS, build_dataset, select_evenly
from components.labs.common.risks import add_current_marker
from components.plotting.axes import (
    CompactifiedAxis,
    make_compactified_axis,
    make_linear_axis,
    make_zero_based_axis,
)
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, Plot
from components.plotting.text_layout import Side
from components.plotting.theme import (
    BASELINE_STYLE,
    CURRENT_STYLE,
    ESTIMATE_STYLE,
    GUIDE_STYLE,
    POSTERIOR_STYLE,
    TOTAL_STYLE,
    VARIANCE_STYLE,
)
from estimators.array_types import FloatArray
from estimators.ridge import Ridge

MAX_LABELLED_PREDICTORS = 8
MAX_PLOTTED_PREDICTORS = 60
_MAX_PREDICTOR_LABEL_LENGTH = 60
_MAX_RESPONSE_LABEL_LENGTH = 48
_PREDICTOR_STYLE = replace(ESTIMATE_STYLE, width=1.8)
_LEAVE_ONE_OUT_STYLE = replace(BASELINE_STYLE, width=1.8, dash="6px,3px")


@dataclass(frozen=True)
class Params(RegressionOptions):
    penalty: float | None = Number(
        "Penalty",
        "λ",
        slider=make_log_slider(0.01, 1000, 0, math.inf),
        limits=(0, 1e200),
        min_magnitude=1e-200,
        allows_infinity=True,
        is_fitted=True,
    ).default(None)
    standardise: bool = Switch("Standardise the predictors").default(True)
    data: Dataset | None = None


@dataclass(frozen=True, kw_only=True)
class RegularisationPath:
    """The fit at each of `penalties`."""

    ridge: Ridge
    penalty_axis: CompactifiedAxis
    slider: Slider
    penalties: FloatArray
    effects: FloatArray
    """Each coefficient times its column's standard deviation, so that they can share an axis."""
    gcv: FloatArray
    variance: FloatArray
    compute_loo_error: Callable[[ArrayLike], FloatArray] | None
    """None if the dataset holds only a sample of the rows."""
    loo_errors: FloatArray | None


def get_dataset(params: Params) -> Dataset:
    return params.data or _build_example_dataset(
        Params(response=params.response, predictors=params.predictors)
    )


@lru_cache(maxsize=8)  # the example table has 30 rows
def _build_example_dataset(params: Params) -> Dataset:
    return build_dataset(build_example_table(), params)


def draw(params: Params) -> Scene:
    dataset = get_dataset(params)
    path = dataset.get_or_compute(
        params.standardise, lambda: _compute_path(dataset, standardise=params.standardise)
    )
    ridge, predictor_names = path.ridge, dataset.names[:-1]
    penalty = ridge.best_penalty if params.penalty is None else params.penalty
    coefficients, intercept = ridge.coefficients(penalty), ridge.intercept(penalty)
    ols_intercept, ols_coefficients = dataset.get_or_compute(
        ("least squares", params.standardise),
        lambda: (ridge.intercept(penalty=0), ridge.coefficients(penalty=0)),
    )
    effective_df, gcv = float(ridge.effective_df(penalty)), float(ridge.gcv(penalty))
    loo_error = float(path.compute_loo_error(penalty)) if path.compute_loo_error else math.nan
    readouts: dict[str, Readout] = {
        "intercept": intercept,
        "coefficients": dict(zip(predictor_names, coefficients.tolist(), strict=True)),
        "effective_df": effective_df,
        "gcv": None if math.isnan(gcv) else gcv,
        "loo_error": None if math.isnan(loo_error) else loo_error,
        "best_penalty": ridge.best_penalty,
        "fit_variance": ridge.compute_fit_variance(penalty),
        "distance_from_least_squares": np.linalg.norm(
            (coefficients - ols_coefficients) * ridge.standard_deviations
        ),
        "rank": ridge.rank,
    }
    results: dict[str, ResultColumn] = {
        "term": ["(intercept)", *predictor_names],
        "coefficient": np.r_[intercept, coefficients],
        "least squares": np.r_[ols_intercept, ols_coefficients],
    }
    if rows := dataset.prediction_rows:
        results = _append_predictions(results, rows, ridge.predict(rows.predictors, penalty))
    warnings = _format_warnings(ridge, gcv=gcv, loo_error=loo_error)
    return Scene(
        figures=[
            _plot_coefficient_paths(dataset, path, penalty=penalty, coefficients=coefficients),
            _plot_cross_validation(path, penalty, gcv),
            _plot_fitted_values(dataset, intercept, coefficients),
        ],
        readouts=readouts,
        summary=" ".join([_describe_penalty(ridge, penalty, effective_df), *warnings]),
        presets={"penalty": {"Least squares 0": 0, "∞": math.inf}},
        sliders={"penalty": path.slider},
        fitted={"penalty": penalty},
        results=results,
    )


def _append_predictions(
    results: Mapping[str, ResultColumn], rows: PredictionRows, predictions: FloatArray
) -> dict[str, ResultColumn]:
    """`results` with one more row for each of `rows`, and a column for `predictions`."""
    empty_cells = [""] * len(rows.labels)
    return {
        "term": [*results["term"], *rows.labels],
        "coefficient": [*results["coefficient"], *empty_cells],
        "least squares": [*results["least squares"], *empty_cells],
        "prediction": [""] * len(results["term"]) + predictions.tolist(),
    }


def _compute_path(dataset: Dataset, *, standardise: bool) -> RegularisationPath:
    arrays = dataset.arrays
    if max(*arrays["factor"].shape, *arrays["sample"].shape[1:]) > MAX_COLUMNS:
        raise InputError(f"there are more columns than the limit of {MAX_COLUMNS}")
    ridge = Ridge(arrays["factor"], arrays["means"], n=int(arrays["n"]), standardise=standardise)
    # The fit changes only while the penalty is near a squared singular value.
    exponents = 2 * np.log10(ridge.spectrum.values[: ridge.rank]) if ridge.rank else np.zeros(1)
    min_exponent = max(math.floor(exponents[-1]) - 2, -190)
    max_exponent = math.ceil(exponents[0]) + 2
    penalty_axis = make_compactified_axis(
        "penalty λ",
        middle=10.0 ** ((min_exponent + max_exponent) // 2),
        decades=2 * math.ceil((max_exponent - min_exponent - 2) / 4 + 0.01),
    )
    penalties, rows = penalty_axis.samples(count=61), arrays["sample"]
    compute_loo_error = (
        ridge.build_leave_one_out(rows[:, :-1], rows[:, -1]) if len(rows) == ridge.n else None
    )
    return RegularisationPath(
        ridge=ridge,
        penalty_axis=penalty_axis,
        slider=make_log_slider(10.0**min_exponent, 10.0**max_exponent, 0, math.inf),
        penalties=penalties,
        effects=ridge.coefficients(penalties).T * ridge.standard_deviations[:, None],
        gcv=ridge.gcv(penalties),
        variance=ridge.compute_fit_variance(penalties),
        compute_loo_error=compute_loo_error,
        loo_errors=compute_loo_error(penalties) if compute_loo_error else None,
    )


def _plot_coefficient_paths(
    dataset: Dataset, path: RegularisationPath, *, penalty: float, coefficients: FloatArray
) -> Figure:
    effects = path.effects
    margin = 0.08 * np.abs(effects).max()
    effect_axis = make_linear_axis(
        "effect of one standard deviation", effects.min() - margin, effects.max() + margin
    )
    plot = Plot(path.penalty_axis, effect_axis, MAIN_SIZE_PX)
    columns = np.argsort(-np.abs(effects).max(axis=1), kind="stable")[:MAX_PLOTTED_PREDICTORS]
    plot.add_hline(0, GUIDE_STYLE)
    unlabelled_effects = effects[columns[MAX_LABELLED_PREDICTORS:]]
    plot.add_lines(path.penalties, unlabelled_effects, GUIDE_STYLE, name="other predictors")
    for column in columns[:MAX_LABELLED_PREDICTORS]:
        name, ols_effect = dataset.names[column], effects[column, 0]
        plot.add_line(path.penalties, effects[column], _PREDICTOR_STYLE, name=name)
        if len(name) > _MAX_PREDICTOR_LABEL_LENGTH:
            name = name[: _MAX_PREDICTOR_LABEL_LENGTH - 1] + "…"
        side: Side = "above right" if ols_effect >= 0 else "below right"
        plot.add_label(0, ols_effect, name, style=TOTAL_STYLE, side=side)
    plot.add_vline(path.ridge.best_penalty, POSTERIOR_STYLE, label="best by GCV")
    plot.add_vline(penalty, CURRENT_STYLE)
    plot.add_scatter(
        np.full(len(columns), penalty),
        (coefficients * path.ridge.standard_deviations)[columns],
        CURRENT_STYLE,
        name="at this penalty",
        size_px=8 if len(columns) < 20 else 4,
        is_pinnable=True,
    )
    title = "The penalty pulls the coefficients toward zero"
    if len(columns) < len(effects):
        title = f"The {len(columns)} largest of {len(effects)} coefficients, pulled toward zero"
    description = (
        f"Paths of {format_count(len(columns), 'coefficient')}, from least squares to zero."
    )
    return build_figure(title, description, plot)


def _plot_cross_validation(path: RegularisationPath, penalty: float, gcv: float) -> Figure:
    max_error = 1.15 * min(np.nanmax(path.gcv), 3 * path.gcv[-1])
    plot = Plot(path.penalty_axis, make_zero_based_axis("squared error", max_error))
    penalties, best_penalty = path.penalties, path.ridge.best_penalty
    plot.add_labelled_line(
        penalties,
        path.variance,
        VARIANCE_STYLE,
        name="estimated variance of the fit",
        x_fraction=0.02,
        side="above right",
    )
    plot.add_labelled_line(
        penalties,
        path.gcv,
        TOTAL_STYLE,
        name="GCV",
        x_fraction=0.8,
        side="above left",
        is_pinnable=True,
    )
    title = "GCV chooses the penalty"
    if path.loo_errors is not None:
        title += "; leave-one-out checks it"
        plot.add_labelled_line(
            penalties,
            path.loo_errors,
            _LEAVE_ONE_OUT_STYLE,
            name="leave-one-out",
            x_fraction=0.15,
            side="above right",
        )
    plot.add_vline(best_penalty, POSTERIOR_STYLE, label="best", side="left")
    add_current_marker(plot, penalty, gcv)
    description = f"Generalised cross-validation is least at penalty {format_number(best_penalty)}."
    return build_figure(title, description, plot)


def _plot_fitted_values(
    dataset: Dataset, intercept: FloatArray, coefficients: FloatArray
) -> Figure:
    sample, n = select_evenly(dataset.arrays["sample"], MAX_PLOTTED_ROWS), int(dataset.arrays["n"])
    observed = sample[:, -1]
    margin = 0.1 * np.ptp(observed)
    limits = observed.min() - margin, observed.max() + margin
    plot = Plot(make_linear_axis("observed", *limits), make_linear_axis("fitted", *limits))
    plot.add_line(plot.x.extended_range, plot.x.extended_range, BASELINE_STYLE)
    plot.add_sample_scatter(observed, intercept + sample[:, :-1] @ coefficients, name="rows")
    response_name = dataset.names[-1]
    if len(response_name) > _MAX_RESPONSE_LABEL_LENGTH:
        response_name = response_name[:_MAX_RESPONSE_LABEL_LENGTH] + "…"
    plot.add_annotation(response_name, TOTAL_STYLE)
    suffix = "" if len(sample) == n else f", for {len(sample)} of {n:,} rows"
    description = "A perfect fit would lie on the diagonal; a penalty flattens the cloud."
    return build_figure(f"Fitted against observed{suffix}", description, plot)


def _describe_penalty(ridge: Ridge, penalty: float, effective_df: float) -> str:
    if penalty == 0:
        return (
            "With no penalty this is least squares, "
            f"with {format_number(effective_df)} degrees of freedom."
        )
    if penalty == math.inf:
        return (
            "With an infinite penalty every coefficient is 0, and the fit is the response's mean."
        )
    comparison = (
        "GCV finds none better"
        if penalty == ridge.best_penalty
        else f"GCV prefers {format_number(ridge.best_penalty, digits=3)}"
    )
    return (
        f"A penalty of {format_number(penalty, digits=3)} leaves "
        f"{format_number(effective_df, digits=3)} of least squares' {ridge.rank + 1} "
        f"degrees of freedom. {comparison}."
    )


def _format_warnings(ridge: Ridge, *, gcv: float, loo_error: float) -> list[str]:
    """One sentence for each warning. `gcv` and `loo_error` are NaN where they are undefined."""
    warnings = []
    varying_count = int(ridge.is_varying.sum())
    if constant_count := ridge.is_varying.size - varying_count:
        warnings.append(f"{format_count(constant_count, 'constant column')} got the coefficient 0.")
    if ridge.rank < varying_count:
        warnings.append(
            f"The predictors have rank {ridge.rank} of {varying_count}, "
            "so the smallest coefficients that fit are taken."
        )
    if loo_error > 2 * gcv > 0:
        warnings.append(
            f"The leave-one-out error is {format_number(loo_error / gcv, digits=2)} times GCV, "
            "so do not rely on GCV here."
        )
    return warnings


LAB = DataLab(
    module_file=__file__,
    short_title="Regression",
    params_class=Params,
    draw=draw,
    controls=("penalty", "standardise"),
    readouts={
        "best_penalty": "Best penalty",
        "gcv": "GCV",
        "loo_error": "Leave-one-out error",
        "effective_df": "Degrees of freedom",
        "distance_from_least_squares": "Distance from least squares",
        "intercept": "Intercept",
        "coefficients": "Coefficients",
    },
    steps=(
        Step("least-squares", dict(penalty=0.0)),
        Step("ridge", dict(penalty=3.0)),
        Step("gcv", before=dict(penalty=0.0)),
        Step("too-much", dict(penalty=1000.0), focus=3),
    ),
    build_dataset=build_dataset,
    get_dataset=get_dataset,
)
