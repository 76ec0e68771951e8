"""Regularised deconvolution: estimating a signal from its noisy convolution."""

import math
from dataclasses import dataclass

from components.core.formatting import format_number
from components.core.lab import Lab, Step
from components.core.params import Choice, Number, Numbers, Switch
from components.core.scene import Readout, Scene
from components.core.sliders import make_integer_slider, make_linear_slider
from components.labs.common import inputs
from components.labs.common.convolution_plots import (
    plot_filter_factors,
    plot_matrix_rows,
    plot_measurement,
    plot_risk_by_weight,
    plot_signal,
    plot_weight_comparison,
)
from components.labs.common.convolution_state import (
    MAX_SAMPLES,
    ModelKey,
    PrecomputedState,
    get_condition_number,
    precompute_state,
)
from components.labs.common.normals import get_standard_normals
from components.labs.common.risks import AVERAGE_LABELS, get_average_readouts, get_mse_readouts
from estimators import Risk
from estimators.convolution import kernel_taps

MAX_PLOTTED_ESTIMATES = 20
KERNELS = {"seismometer": "Seismometer", "blur": "Blur", "echo": "Echo", "custom": "Your own taps"}
SIGNALS = {
    "pulses": "Pulses",
    "steps": "Steps",
    "chirp": "A chirp",
    "prior": "A draw from the prior",
}


@dataclass(frozen=True)
class Params:
    weight: float = inputs.make_weight_spec(low=1e-3, high=1e3, large_preset=100).default(1.0)
    kernel: str = Choice("Kernel", options=KERNELS).default("seismometer")
    width: float = Number(
        "Kernel width",
        slider=make_linear_slider(0.5, 6, step=0.1),
        limits=(0.01, 1e6),
        visible_when=("kernel", "seismometer", "blur", "echo"),
    ).default(2.5)
    taps: tuple[float, ...] = Numbers(
        "Taps", "c", max_count=MAX_SAMPLES, visible_when=("kernel", "custom")
    ).default((1.0, 0.5))
    signal: str = Choice("Signal", options=SIGNALS).default("pulses")
    samples: int = Number(
        "Samples",
        slider=make_linear_slider(8, 128, step=4),
        limits=(1, MAX_SAMPLES),
        is_integer=True,
    ).default(80)
    prior_var: float = inputs.make_variance_spec("Prior variance").default(1.0)
    prior_length: float = Number(
        "Prior correlation length", slider=make_linear_slider(0, 20, step=0.25), limits=(0, 1e6)
    ).default(6.0)
    noise_var: float = inputs.make_variance_spec("Noise variance", "σ²", low=1e-4, high=1).default(
        0.01
    )
    compare: bool = Switch("Compare several μ").default(False)
    show_matrix: bool = Switch("Show the matrix A").default(False)
    experiments: int = Number(
        "Estimates drawn",
        slider=make_integer_slider(0, MAX_PLOTTED_ESTIMATES),
        limits=(0, inputs.MAX_EXPERIMENTS),
        is_integer=True,
    ).default(1)
    seed: int = inputs.SEED.default(0)


def draw(params: Params) -> Scene:
    weight, model_key = params.weight, _make_model_key(params)
    signal_seed = params.seed if params.signal == "prior" else 0
    precomputed = precompute_state(model_key, params.signal, signal_seed)
    model, mse_curve = precomputed.model, precomputed.risk_curve.mse
    risk = model.risk(weight, precomputed.truth)
    condition_number = get_condition_number(model_key.taps, params.samples)
    effective_df = model.spectrum.compute_filter_factors(weight).sum()
    readouts: dict[str, Readout] = {
        **get_mse_readouts(risk),
        **get_average_readouts(model.tradeoff(weight)),
        "best_weight": precomputed.best_weight,
        "condition": condition_number,
        "kept": effective_df,
        "resolved": model.rank,
    }
    normals = get_standard_normals(params.seed, MAX_PLOTTED_ESTIMATES, MAX_SAMPLES)
    normals = normals[:, : params.samples]
    if params.compare:
        main_figure = plot_weight_comparison(precomputed, normals[: params.experiments])
    else:
        main_figure = plot_signal(precomputed, risk, normals[: params.experiments])
    if params.show_matrix:
        model_figure = plot_matrix_rows(model.A)
    else:
        model_figure = plot_measurement(precomputed, normals[0])
    return Scene(
        figures=[
            main_figure,
            model_figure,
            plot_risk_by_weight(precomputed, weight, risk),
            plot_filter_factors(model.spectrum, weight, params.samples),
        ],
        readouts=readouts,
        summary=_format_summary(
            params, precomputed, risk, condition_number=condition_number, effective_df=effective_df
        ),
        full_bar=min(mse_curve[-1], 8 * mse_curve.min()),
        presets={"weight": {"Best": precomputed.best_weight}},
        is_wide=True,
    )


def _make_model_key(params: Params) -> ModelKey:
    if params.kernel == "custom":
        taps = params.taps
    else:
        taps = tuple(kernel_taps(params.kernel, params.width, params.samples))
    return ModelKey(
        taps=taps,
        sample_count=params.samples,
        prior_var=params.prior_var,
        prior_length=params.prior_length,
        noise_var=params.noise_var,
    )


def _format_summary(
    params: Params,
    precomputed: PrecomputedState,
    risk: Risk,
    *,
    condition_number: float,
    effective_df: float,
) -> str:
    if params.weight == math.inf:
        return (
            "At μ = ∞ the measurement is ignored: "
            "the estimate is the prior mean, 0, and all its error is bias."
        )
    if params.weight == 0:
        if nullity := params.samples - precomputed.model.rank:
            return (
                "This kernel cannot be undone: "
                f"double precision cannot resolve {nullity} of its {params.samples} directions. "
                "They are left at the prior, and the others amplify the noise."
            )
        suffix = ", far off the chart" if risk.variance > 1e3 * params.samples else ""
        return (
            "Undoing the kernel exactly leaves no bias, "
            f"but A has condition number {format_number(condition_number, digits=3)}, "
            f"and the noise grows to a variance of {format_number(risk.variance)}{suffix}."
        )
    dominant_error = "bias" if risk.bias_sq > risk.variance else "noise"
    return (
        f"The estimate keeps {format_number(effective_df, digits=3)} of {params.samples} "
        f"directions, and most of its error is {dominant_error}. "
        f"For this signal μ = {format_number(precomputed.best_weight, digits=3)} is best."
    )


LAB = Lab(
    module_file=__file__,
    short_title="Convolution",
    params_class=Params,
    draw=draw,
    controls=("weight", "kernel", "width", "taps", "signal", "noise_var", "compare", "show_matrix"),
    readouts={
        "best_weight": "Best μ for this signal",
        **AVERAGE_LABELS,
        "kept": "Directions kept",
        "condition": "Condition number of A",
    },
    steps=(
        Step("toeplitz", dict(show_matrix=True), focus=2),
        Step("invert", dict(weight=0.0), before={}),
        Step("mmse"),
        Step("flat", dict(weight=100.0)),
        Step("compare", dict(compare=True)),
        Step("directions", focus=4),
        Step("blur", dict(weight=0.0, kernel="blur", width=3.0)),
    ),
)
