"""The James-Stein estimator, and its exact risk."""

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray, FloatOrArray
from estimators.numerics import compute_poisson_terms
from estimators.risk import MseDecomposition
from estimators.validation import check_finite, check_integer, check_positive, check_range


def compute_stein_shrinkage(
    y: ArrayLike, noise_var: float = 1, *, toward_mean: bool = False, positive_part: bool = True
) -> FloatArray:
    """B = (k − 2)σ²/S, with S = |y − centre|². Toward the mean, k − 3 replaces k − 2.

    Args:
        y: Observations, shape (..., k).
        noise_var: Their variance σ².
        toward_mean: Whether the centre is the mean of each row of `y`, instead of 0.
        positive_part: Whether to limit B to at most 1.

    Returns:
        B, shape (...).
    """
    values = np.atleast_1d(check_finite("y", y))
    sum_of_squares = np.sum((values - _compute_centre(values, toward_mean)) ** 2, axis=-1)
    dimension = values.shape[-1] - 1 if toward_mean else values.shape[-1]
    numerator = max(dimension - 2, 0) * check_positive("noise_var", noise_var)
    is_positive = sum_of_squares > 0
    B_at_centre = np.where(numerator > 0, 1.0, 0.0)
    B = np.where(is_positive, numerator / np.where(is_positive, sum_of_squares, 1), B_at_centre)
    return np.minimum(B, 1 if positive_part else np.inf)


def compute_james_stein_estimate(
    y: ArrayLike, noise_var: float = 1, *, toward_mean: bool = False, positive_part: bool = True
) -> FloatArray:
    """centre + (1 − B)(y − centre), with B from `compute_stein_shrinkage`.

    Args:
        y: Observations, shape (..., k).
        noise_var: Their variance σ².
        toward_mean: Whether the centre is the mean of each row of `y`, instead of 0.
        positive_part: Whether to limit B to at most 1.
    """
    values = np.atleast_1d(check_finite("y", y))
    B = compute_stein_shrinkage(
        values, noise_var, toward_mean=toward_mean, positive_part=positive_part
    )
    centre = _compute_centre(values, toward_mean)
    return centre + (1 - B[..., None]) * (values - centre)


def _compute_centre(values: FloatArray, toward_mean: bool) -> FloatOrArray:
    return values.mean(axis=-1, keepdims=True) if toward_mean else 0.0


def stein_risks(dimension: int, distance: ArrayLike) -> tuple[MseDecomposition, MseDecomposition]:
    """The plain rule's risk and its positive part's, for y ~ N(θ, I) with |θ| = distance.

    |y|² is χ² with m = k + 2J degrees of freedom, J ~ Poisson(|θ|²/2). With c = k − 2, the plain
    rule has risk k − c² E 1/(m − 2) and bias −θ c E 1/m. The positive part differs where |y|² < c.

    Args:
        dimension: k, an integer of at least 1.
        distance: |θ|, of any shape.

    Returns:
        The plain and the positive-part decompositions, with the shape of `distance`.
    """
    k = check_integer("dimension", dimension, 1)
    c = k - 2
    distances = check_range("distance", distance, 0)
    if c <= 0:
        mle_risk = MseDecomposition(0 * distances, k + 0 * distances)
        return mle_risk, mle_risk
    j, probabilities = _discretise_poisson(distances**2 / 2)
    m = k + 2 * j
    # P(χ² < c) at m − 2, m and m + 2 degrees of freedom are tails of one series.
    terms = compute_poisson_terms(c / 2 + np.arange(8 * int(c**0.5) + 40), c / 2)
    tails = np.cumsum(terms[::-1])[::-1]
    cdf_minus_2, cdf, cdf_plus_2 = (
        tails[np.minimum(j + i, tails.size - 1).astype(int)] for i in range(3)
    )

    def decompose_risk(conditional_mse: FloatArray, mean_shrinkage: FloatArray) -> MseDecomposition:
        bias_sq = (distances * np.sum(probabilities * mean_shrinkage, axis=-1)) ** 2
        return MseDecomposition(bias_sq, np.sum(probabilities * conditional_mse, axis=-1) - bias_sq)

    plain_risk = decompose_risk(k - c**2 / (m - 2), c / m)
    positive_part_mse = k + m * cdf_plus_2 - 2 * k * cdf - c**2 * (1 - cdf_minus_2) / (m - 2)
    return plain_risk, decompose_risk(positive_part_mse, cdf_plus_2 + c * (1 - cdf) / m)


def _discretise_poisson(rate: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Counts around each rate, with their probabilities. For a large rate, they are strided."""
    rates = rate[..., None]
    stride = np.maximum(np.floor(np.sqrt(rates) / 2), 1)
    j = np.maximum(np.floor(rates) - 32 * stride, 0) + stride * np.arange(72)
    probabilities = compute_poisson_terms(j, rates)
    return j, probabilities / probabilities.sum(axis=-1, keepdims=True)


def stabilise_variance(proportion: ArrayLike, trials: int) -> FloatArray:
    """√n · arcsin(2p − 1): the scale on which a proportion from n trials has variance near 1.

    Args:
        proportion: p in [0, 1], of any shape.
        trials: n.
    """
    return np.sqrt(trials) * np.arcsin(2 * check_range("proportion", proportion, low=0, high=1) - 1)


def convert_to_proportion(score: FloatArray, trials: int) -> FloatArray:
    """p = (sin(score/√n) + 1)/2: the inverse of `stabilise_variance`.

    Args:
        score: Transformed proportions, of any shape.
        trials: n.
    """
    return (np.sin(score / np.sqrt(trials)) + 1) / 2
