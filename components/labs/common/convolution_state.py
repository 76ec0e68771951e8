"""The cached models of the convolution lab, and the results that the weight does not affect."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from components.core.caching import MEGABYTE, cache_in_bytes
from components.core.sliders import round_up
from components.plotting.axes import Axis, make_compactified_axis
from estimators import LinearModel
from estimators.array_types import FloatArray
from estimators.convolution import compute_condition_number, convolution_model, example_signal
from estimators.risk import MseDecomposition

MAX_SAMPLES = 512
WEIGHT_AXIS = make_compactified_axis("weight μ", decades=4)

_MAX_MODEL_CACHE_BYTES = 150 * MEGABYTE
"""Six models of MAX_SAMPLES samples."""
_MAX_STATE_CACHE_BYTES = 2 * MEGABYTE
_MODEL_MATRIX_COUNT = 12
"""The matrices of A's size that a LinearModel holds once all its cached properties are set."""
_ENTRY_OVERHEAD_BYTES = 64 * 1024
"""A cache entry's short vectors, and its key of up to MAX_SAMPLES taps."""


class ModelKey(NamedTuple):
    """The arguments of `convolution_model`."""

    taps: tuple[float, ...]
    sample_count: int
    prior_var: float
    prior_length: float
    noise_var: float


@dataclass(frozen=True, kw_only=True)
class PrecomputedState:
    model_key: ModelKey
    truth: FloatArray
    risk_curve: MseDecomposition
    """At `WEIGHT_AXIS.samples()`."""
    best_weight: float
    signal_axis: Axis

    @property
    def model(self) -> LinearModel:
        """Not a field, so that a cached state does not keep an evicted model in memory."""
        return _get_model(self.model_key)


def _estimate_model_bytes(model: LinearModel) -> int:
    return _MODEL_MATRIX_COUNT * model.A.nbytes + _ENTRY_OVERHEAD_BYTES


@cache_in_bytes(_MAX_MODEL_CACHE_BYTES, measure=_estimate_model_bytes)
def _get_model(key: ModelKey) -> LinearModel:
    return convolution_model(*key)


@lru_cache(maxsize=16)
def get_condition_number(taps: tuple[float, ...], sample_count: int) -> float:
    return compute_condition_number(taps, sample_count)


def _estimate_state_bytes(precomputed: PrecomputedState) -> int:
    return precomputed.truth.nbytes + _ENTRY_OVERHEAD_BYTES


@cache_in_bytes(_MAX_STATE_CACHE_BYTES, measure=_estimate_state_bytes)
def precompute_state(model_key: ModelKey, signal: str, seed: int) -> PrecomputedState:
    model = _get_model(model_key)
    truth = example_signal(signal, model, seed)
    half_range = round_up(1.25 * np.abs(truth).max() or 1)
    return PrecomputedState(
        model_key=model_key,
        truth=truth,
        risk_curve=model.tradeoff(WEIGHT_AXIS.samples(), truth),
        best_weight=model.best_weight(truth),
        signal_axis=Axis("signal", -half_range, half_range),
    )
