"""Special functions that numpy lacks: rising factorials, and beta and Student's t quantiles."""

import math
from statistics import NormalDist

import numpy as np

from estimators.array_types import FloatArray, FloatOrArray
from estimators.numerics import find_roots
from estimators.validation import check_range

_STIRLING_MIN_ARGUMENT = 10
"""From this argument on, the truncated series below are accurate to about 1e-13."""
_FRACTION_PAIR_COUNT = 36
"""Enough for about 1e-10 in the outer 5% tails, where the fraction converges at any shape."""
_MIN_NORMAL_SHAPE = 1e5
"""With both beta shapes above this, a skewness-corrected normal quantile is accurate to 1e-5 sd."""
_MAX_LOGIT = 700.0


def _evaluate_log_gamma_series(z: FloatArray) -> FloatArray:
    """ln Γ(z) minus Stirling's formula."""
    r = 1 / (z * z)
    return (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / z


def _evaluate_digamma_series(z: FloatArray) -> FloatArray:
    """ln z − 1/(2z) − ψ(z)."""
    r = 1 / (z * z)
    return r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132))))


def _shift_for_series(a: FloatOrArray, count: FloatOrArray) -> tuple[FloatArray, FloatArray]:
    """a + k, for the least k that suits the series, and a + j for j < k along a new first axis."""
    step_count = max(math.ceil(_STIRLING_MIN_ARGUMENT - np.min(a)), 0)
    steps = np.arange(float(step_count)).reshape(-1, *[1] * max(np.ndim(a), np.ndim(count)))
    return np.asarray(a) + step_count, a + steps


def compute_log_rising_factorial(a: FloatOrArray, count: FloatOrArray) -> FloatArray:
    """ln Γ(a + count) − ln Γ(a), without cancellation when a is large.

    Args:
        a: Positive values.
        count: Non-negative values, broadcastable with `a`.
    """
    z, skipped = _shift_for_series(a, count)
    result = (z - 0.5) * np.log1p(count / z) + count * (np.log(z + count) - 1)
    result += _evaluate_log_gamma_series(z + count) - _evaluate_log_gamma_series(z)
    return result - np.log1p(count / skipped).sum(axis=0)


def compute_digamma_difference(a: FloatOrArray, count: FloatOrArray) -> FloatArray:
    """ψ(a + count) − ψ(a), without cancellation when a is large.

    Args:
        a: Positive values.
        count: Non-negative values, broadcastable with `a`.
    """
    z, skipped = _shift_for_series(a, count)
    result = np.log1p(count / z) + count / (2 * z * (z + count))
    result += _evaluate_digamma_series(z) - _evaluate_digamma_series(z + count)
    return result + (count / (skipped * (skipped + count))).sum(axis=0)


def compute_log_beta(a: FloatOrArray, b: FloatOrArray) -> FloatArray:
    """ln B(a, b) = ln Γ(a) + ln Γ(b) − ln Γ(a + b).

    Args:
        a: Positive values.
        b: Positive values, broadcastable with `a`.
    """
    smaller, larger = np.minimum(a, b), np.maximum(a, b)
    log_gamma = compute_log_rising_factorial(1.0, smaller) - np.log(smaller)
    return log_gamma - compute_log_rising_factorial(larger, smaller)


def compute_logistic(logit: FloatOrArray) -> FloatArray:
    """1/(1 + exp(−logit)), without overflow.

    Args:
        logit: Log odds, of any shape.
    """
    return np.exp(-np.logaddexp(0, -logit))


def _evaluate_beta_fraction(a: FloatArray, b: FloatArray, x: FloatArray) -> FloatArray:
    """The continued fraction of DLMF 8.17.22, for x < (a + 1)/(a + b + 2)."""
    m = np.arange(_FRACTION_PAIR_COUNT)[:, None]
    base = a + 2 * m
    odd_terms = -(a + m) * (a + b + m) * x / (base * (base + 1))
    even_terms = (m + 1) * (b - m - 1) * x / ((base + 1) * (base + 2))
    denominator = np.ones_like(x)
    for odd_term, even_term in zip(odd_terms[::-1], even_terms[::-1], strict=True):
        denominator = 1 + odd_term / (1 + even_term / denominator)
    return 1 / denominator


def _compute_beta_logit_quantile(
    probability: FloatArray, a: FloatArray, b: FloatArray
) -> FloatArray:
    """The logit of the quantile, which keeps its precision near both 0 and 1."""
    distinct_probabilities, inverse = np.unique(probability, return_inverse=True)
    z = np.array([NormalDist().inv_cdf(value) for value in distinct_probabilities])[inverse]
    # The Cornish-Fisher expansion, from the first three cumulants of the logit.
    shape_a, shape_b = np.maximum(a, 1), np.maximum(b, 1)
    variance = 1 / shape_a + 1 / shape_b
    skew_term = (z * z - 1) / 6 * (1 / shape_b - 1 / shape_a)
    mean = np.log(a / b) + 0.5 * (1 / shape_b - 1 / shape_a)
    logits = mean + z * np.sqrt(variance) + skew_term

    needs_iteration = np.minimum(a, b) < _MIN_NORMAL_SHAPE
    if not needs_iteration.any():
        return logits
    a, b, probability = a[needs_iteration], b[needs_iteration], probability[needs_iteration]
    log_beta = compute_log_beta(a, b)

    def compute_error(logit: FloatArray) -> tuple[FloatArray, FloatArray]:
        log_x, log_complement = -np.logaddexp(0, -logit), -np.logaddexp(0, logit)
        density = np.exp(a * log_x + b * log_complement - log_beta)
        is_lower_tail = logit < np.log((a + 1) / (b + 1))
        p, q = np.where(is_lower_tail, a, b), np.where(is_lower_tail, b, a)
        x = np.exp(np.where(is_lower_tail, log_x, log_complement))
        tail = density / p * _evaluate_beta_fraction(p, q, x)
        return np.where(is_lower_tail, tail, 1 - tail) - probability, density

    logits[needs_iteration] = find_roots(
        compute_error, logits[needs_iteration], low=-_MAX_LOGIT, high=_MAX_LOGIT, tolerance=1e-6
    )
    return logits


def compute_beta_interval(
    level: float, a: FloatArray, b: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """The lower and upper limits of the central interval of Beta(a, b), each of shape (size,).

    Args:
        level: The interval's probability, in [0.9, 1).
        a: Positive values, shape (size,).
        b: Positive values, shape (size,).
    """
    check_range("level", level, low=0.9, high=1 - 1e-9)
    probabilities = np.repeat([(1 - level) / 2, (1 + level) / 2], a.size)
    logits = _compute_beta_logit_quantile(probabilities, np.tile(a, 2), np.tile(b, 2))
    lower, upper = compute_logistic(logits).reshape(2, -1)
    return lower, upper


def compute_t_critical_value(level: float, degrees_of_freedom: FloatArray) -> FloatArray:
    """t with P(|T| ≤ t) = level, for Student's T.

    Args:
        level: A probability in [0.95, 1).
        degrees_of_freedom: Positive values, of any shape. Infinity gives the normal quantile.
    """
    check_range("level", level, low=0.95, high=1 - 1e-9)
    result = np.full(degrees_of_freedom.shape, NormalDist().inv_cdf((1 + level) / 2))
    is_finite = degrees_of_freedom < 1e7
    if is_finite.any():
        df, inverse = np.unique(degrees_of_freedom[is_finite], return_inverse=True)
        # T²/df is the odds of a Beta(1/2, df/2) variable.
        logits = _compute_beta_logit_quantile(
            np.full(df.size, level), np.full(df.size, 0.5), df / 2
        )
        result[is_finite] = np.sqrt(df * np.exp(logits))[inverse]
    return result
