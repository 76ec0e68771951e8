"""Empirical Bayes for groups: yᵢ ~ N(θᵢ, vᵢ), with θᵢ ~ N(pooled mean, τ²)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray, wrap_scalar
from estimators.numerics import find_local_minima
from estimators.stein import compute_stein_shrinkage
from estimators.validation import check_positive, check_range, check_vector, zero_roundoff


@dataclass(frozen=True)
class Pooling:
    """The partially pooled estimates for one value of τ².

    Attributes:
        tau_sq: The between-group variance τ².
        pooled_mean: The mean of y, weighted by 1/(v + τ²).
        pooled_se: Its standard error.
        shrinkages: Each group's B, shape (groups,).
        estimates: B · pooled_mean + (1 − B)y, shape (groups,).
        standard_errors: Their standard errors given τ², shape (groups,).
    """

    tau_sq: float
    pooled_mean: float
    pooled_se: float
    shrinkages: FloatArray
    estimates: FloatArray
    standard_errors: FloatArray


def pool(estimates: ArrayLike, variances: ArrayLike, tau_sq: float) -> Pooling:
    """Shrink by B = v/(v + τ²), with squared standard error (1 − B)v + B² · pooled_se².

    Args:
        estimates: The raw estimates y, shape (groups,), with at least two groups.
        variances: Their positive sampling variances v, shape (groups,), or a scalar.
        tau_sq: The between-group variance τ², finite and at least 0.
    """
    y, v = check_groups(estimates, variances)
    check_range("tau_sq", tau_sq, low=0, high=np.finfo(float).max)
    weights = 1 / (v + tau_sq)
    total_weight = weights.sum()
    mean = float(zero_roundoff(weights @ y / total_weight, weights @ np.abs(y) / total_weight))
    B, retained = v * weights, tau_sq * weights
    standard_errors = np.sqrt(retained * v + B**2 / total_weight)
    return Pooling(
        tau_sq=tau_sq,
        pooled_mean=mean,
        pooled_se=1 / math.sqrt(total_weight),
        shrinkages=B,
        estimates=mean + retained * (y - mean),
        standard_errors=standard_errors,
    )


def between_variance(estimates: ArrayLike, variances: ArrayLike, method: str = "reml") -> float:
    """Estimate the between-group variance τ².

    Args:
        estimates: The raw estimates y, shape (groups,), with at least two groups.
        variances: Their positive sampling variances v, shape (groups,), or a scalar.
        method: `reml`; `dl` for DerSimonian and Laird's method of moments; or `james_stein`, which
            requires at least four groups with equal variances.
    """
    methods = {
        "reml": _estimate_reml,
        "dl": _estimate_dersimonian_laird,
        "james_stein": _estimate_james_stein,
    }
    if method not in methods:
        raise ValueError(f"method must be reml, dl or james_stein; got {method!r}")
    y, v = check_groups(estimates, variances)
    if method == "james_stein":
        _check_james_stein_variances(v)
    # Relative to the most precise group, the result is independent of the data's units.
    origin, unit_variance = y[v.argmin()], v.min()
    y, v = (y - origin) / math.sqrt(unit_variance), v / unit_variance
    return float(unit_variance * methods[method](y, v))


def group_means(codes: ArrayLike, observations: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """Each group's mean, and its variance: the pooled within-group variance over its count.

    Args:
        codes: Each observation's group, as integers that use every value from 0 up.
        observations: The values, with the shape of `codes`.

    Returns:
        The means and their variances, each of shape (groups,).
    """
    y = check_vector("observations", observations)
    float_codes = check_range("codes", check_vector("codes", codes, y.size), 0)
    distinct_codes = np.unique(float_codes)
    if not np.array_equal(distinct_codes, np.arange(distinct_codes.size)):
        raise ValueError(
            f"codes must use every integer from 0 to {distinct_codes.size - 1}; "
            f"got {distinct_codes[:8].tolist()}"
        )
    indices = float_codes.astype(int)
    counts = np.bincount(indices).astype(float)
    means = np.bincount(indices, y) / counts
    residuals = zero_roundoff(y - means[indices], y * np.sqrt(counts[indices]))
    return means, pool_within_variance(np.bincount(indices, residuals**2), counts) / counts


def pool_within_variance(sums_of_squares: FloatArray, counts: FloatArray) -> float:
    """The pooled within-group variance σ² = Σ sums_of_squares / Σ(counts − 1).

    Args:
        sums_of_squares: Each group's sum of squared deviations from its mean, shape (groups,).
        counts: The groups' numbers of observations, shape (groups,).
    """
    # The dashboard quotes these two messages, so they describe the table, not the parameters.
    if (counts <= 1).all():
        raise ValueError("every group has one observation, so the noise cannot be estimated")
    if not sums_of_squares.any():
        raise ValueError("the observations within each group are equal, so they show no noise")
    return float(sums_of_squares.sum() / np.sum(counts - 1))


def fit_within_variance(means: ArrayLike, counts: ArrayLike, pooled_variance: float) -> float:
    """The within-group variance σ² at the joint REML optimum over σ² and τ².

    `between_variance(means, σ²/counts)` then gives that optimum's τ².

    Args:
        means: The groups' means, shape (groups,).
        counts: Their numbers of observations, shape (groups,).
        pooled_variance: The pooled within-group sample variance.
    """
    y, n = check_groups(means, check_range("counts", counts, 1))
    # In these units the within-group sum of squares equals its degrees of freedom.
    y = (y - y[n.argmax()]) / math.sqrt(check_positive("pooled_variance", pooled_variance))
    v, within_df, total_df = 1 / n, np.sum(n - 1), n.sum() - 1
    if within_df == 0:
        raise ValueError("counts must have an entry above 1; got only 1")

    def evaluate_profile(ratio: float) -> tuple[float, float, float]:
        """At ratio = τ²/σ²: the optimal σ², the cost, and the cost's scaled derivative."""
        total_variances = v + ratio
        residuals, residual_trace = _compute_weighted_residuals(y, 1 / total_variances)
        variance = (within_df + residuals**2 @ total_variances) / total_df
        cost = (
            total_df * math.log(variance)
            + np.log(total_variances).sum()
            + math.log(np.sum(1 / total_variances))
        )
        return variance, cost, 1 - residuals @ residuals / (variance * residual_trace)

    offset = v.min()
    compute_derivative = np.vectorize(lambda shifted: evaluate_profile(shifted - offset)[2])
    high = 2 * (y.var(ddof=1) * total_df / within_df + 1)
    minima = find_local_minima(compute_derivative, offset, high)
    ratios = [0.0, *(shifted - offset for shifted in minima)]
    best_variance, _, _ = min(map(evaluate_profile, ratios), key=lambda profile: profile[1])
    return float(best_variance * pooled_variance)


def check_groups(estimates: ArrayLike, variances: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """Return `estimates` and `variances` as validated float arrays of shape (groups,).

    Args:
        estimates: The raw estimates y, shape (groups,), with at least two groups.
        variances: Their positive sampling variances v, shape (groups,), or a scalar.
    """
    y = check_vector("estimates", estimates)
    if y.size < 2:
        raise ValueError(f"estimates must contain at least two groups; got {y.size}")
    return y, check_positive("variances", check_vector("variances", variances, y.size))


def _compute_weighted_residuals(y: FloatArray, weights: FloatArray) -> tuple[FloatArray, float]:
    """The weighted residuals, and Σw − Σw²/Σw."""
    total_weight = weights.sum()
    residual_trace = total_weight - weights @ weights / total_weight
    if residual_trace < 0.01 * total_weight:
        # One dominant weight causes cancellation, which a sum over pairs avoids.
        residual_trace = 2 * (weights[1:] @ np.cumsum(weights[:-1])) / total_weight
    return weights * (y - weights @ y / total_weight), residual_trace


def _estimate_dersimonian_laird(y: FloatArray, v: FloatArray) -> float:
    """max(0, (Q − (k − 1))/(Σw − Σw²/Σw)), with w = 1/v."""
    residuals, residual_trace = _compute_weighted_residuals(y, 1 / v)
    return max(float(zero_roundoff(residuals**2 @ v - (y.size - 1), y.size)) / residual_trace, 0.0)


def _estimate_reml(y: FloatArray, v: FloatArray) -> float:
    """The restricted likelihood can be multimodal, so all its local maxima are compared."""

    def compute_cost(tau_sq: float) -> float:
        total_variances = v + tau_sq
        residuals, _ = _compute_weighted_residuals(y, 1 / total_variances)
        return float(
            np.log(total_variances).sum()
            + np.log(np.sum(1 / total_variances))
            + residuals**2 @ total_variances
        )

    def compute_derivative(tau_sq: float) -> float:
        residuals, residual_trace = _compute_weighted_residuals(y, 1 / (v + tau_sq))
        return float(1 - residuals @ residuals / residual_trace)

    def compute_shifted_derivative(shifted: FloatArray) -> FloatArray:
        if shifted.ndim == 0:
            return wrap_scalar(compute_derivative(float(shifted) - 1))
        return np.array([compute_derivative(u - 1) for u in shifted])

    # The minimum variance is 1, so a scan of u = τ² + 1 starts at τ² = 0. With s² the variance of
    # y, the derivative is positive once u² > s²(u + max v − 1).
    sample_variance = float(y.var(ddof=1))
    radical = math.sqrt(sample_variance) * math.sqrt(sample_variance / 4 + v.max() - 1)
    high = 1.01 * max(sample_variance / 2 + radical, 1)
    candidates = [shifted - 1 for shifted in find_local_minima(compute_shifted_derivative, 1, high)]
    if not candidates or compute_derivative(0) >= 0:
        candidates.append(0.0)
    return min(candidates, key=compute_cost) if len(candidates) > 1 else candidates[0]


def _check_james_stein_variances(v: FloatArray) -> None:
    if v.size < 4:
        raise ValueError(f"james_stein needs at least 4 groups; got {v.size}")
    if np.ptp(v) > 1e-9 * v.max():
        raise ValueError(
            "james_stein needs equal standard errors; "
            f"got {math.sqrt(v.min()):.10g} to {math.sqrt(v.max()):.10g}"
        )


def _estimate_james_stein(y: FloatArray, v: FloatArray) -> float:
    """The τ² at which v/(v + τ²) = min(1, (k − 3)v/S)."""
    return float(v[0] * (1 / compute_stein_shrinkage(y, v[0], toward_mean=True) - 1))
