"""Shrinkage of a sample mean toward a prior mean: d = B · prior_mean + (1 − B) · ȳ."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray
from estimators.numerics import build_quadrature_rule, compute_normal_cdf, compute_normal_pdf
from estimators.risk import MseDecomposition, Risk
from estimators.validation import check_finite, check_positive, check_range

# With variance 1, both have a density proportional to exp(−rate·|θ|) for |θ| ≤ bound.
_RATE_AND_BOUND = {"uniform": (0.0, math.sqrt(3)), "laplace": (math.sqrt(2), 28.0)}


def _compute_sample_mean_variance(noise_var: ArrayLike, n: ArrayLike) -> FloatArray:
    return check_positive("noise_var", noise_var) / check_positive("n", n)


def shrinkage_risk(
    B: ArrayLike, truth: ArrayLike, prior_mean: ArrayLike, noise_var: ArrayLike, n: ArrayLike
) -> Risk:
    """bias = B(prior_mean − truth), and variance = (1 − B)² σ²/n. The arguments broadcast.

    Args:
        B: The shrinkage, in [0, 1].
        truth: The true mean θ.
        prior_mean: The shrinkage target.
        noise_var: The variance σ² of one observation.
        n: The sample size.
    """
    shrinkage = check_range("B", B, low=0, high=1)
    bias = shrinkage * (check_finite("prior_mean", prior_mean) - check_finite("truth", truth)) + 0.0
    variance = (1 - shrinkage) ** 2 * _compute_sample_mean_variance(noise_var, n)
    return Risk(bias_sq=bias**2, variance=variance, bias=bias, cov_factor=np.sqrt(variance))


def bayes_risk(
    B: ArrayLike, prior_var: ArrayLike, noise_var: ArrayLike, n: ArrayLike
) -> MseDecomposition:
    """B²τ² + (1 − B)² σ²/n: the risk averaged over a prior of variance τ².

    The arguments broadcast.

    Args:
        B: The shrinkage, in [0, 1].
        prior_var: The prior variance τ².
        noise_var: The variance σ² of one observation.
        n: The sample size.
    """
    risk = shrinkage_risk(
        B, np.sqrt(check_range("prior_var", prior_var, 0)), prior_mean=0, noise_var=noise_var, n=n
    )
    return MseDecomposition(risk.bias_sq, risk.variance)


def bayes_shrinkage(prior_var: ArrayLike, noise_var: ArrayLike, n: ArrayLike) -> FloatArray:
    """B = σ²/(σ² + nτ²), which minimises the Bayes risk. The arguments broadcast.

    Args:
        prior_var: The prior variance τ².
        noise_var: The variance σ² of one observation.
        n: The sample size.
    """
    sample_mean_variance = _compute_sample_mean_variance(noise_var, n)
    return sample_mean_variance / (sample_mean_variance + check_range("prior_var", prior_var, 0))


def compute_shrinkage_weight(B: float, prior_var: float, noise_var: float, n: float) -> float:
    """μ = B/(1 − B) · nτ²/σ²: the weight on variance whose optimal gain shrinks by B.

    Args:
        B: The shrinkage, in [0, 1].
        prior_var: The prior variance τ².
        noise_var: The variance σ² of one observation.
        n: The sample size.
    """
    return math.inf if B == 1 else B / (1 - B) * n * prior_var / noise_var


def convert_to_prior_draws(shape: str, normals: FloatArray) -> FloatArray:
    """Transform standard normal draws, by quantile, to a prior of mean 0 and variance 1.

    Args:
        shape: `normal`, `uniform`, `laplace` or `two_point`.
        normals: Standard normal draws, of any shape.
    """
    if shape == "normal":
        return normals
    if shape == "two_point":
        return np.sign(normals)
    rate, bound = _get_rate_and_bound(shape)
    tail_probabilities = 2 * compute_normal_cdf(-np.abs(normals))
    return np.sign(normals) * (
        -np.log(tail_probabilities) / rate if rate > 0 else bound * (1 - tail_probabilities)
    )


def compute_prior_density(shape: str, theta: FloatArray) -> FloatArray:
    """The density of a prior of mean 0 and variance 1.

    Args:
        shape: `normal`, `uniform` or `laplace`.
        theta: The evaluation points, of any shape.
    """
    if shape == "normal":
        return compute_normal_pdf(theta)
    rate, bound = _get_rate_and_bound(shape)
    max_density = rate / 2 if rate > 0 else 0.5 / bound
    return np.where(np.abs(theta) > bound, 0.0, max_density * np.exp(-rate * np.abs(theta)))


def compute_convolved_prior_density(
    shape: str, x: FloatArray, scale: float, sd: float
) -> FloatArray:
    """The density of scale·θ + sd·z, for z ~ N(0, 1) and a prior on θ of mean 0 and variance 1.

    Args:
        shape: `normal`, `uniform`, `laplace` or `two_point`.
        x: The evaluation points, shape (points,).
        scale: The standard deviation of the first term.
        sd: The standard deviation of the second term.
    """
    if shape == "normal" or scale <= 1e-7 * sd:
        return compute_normal_pdf(x, 0, math.hypot(scale, sd))
    if shape == "two_point":
        return (compute_normal_pdf(x, -scale, sd) + compute_normal_pdf(x, scale, sd)) / 2
    if sd <= 1e-7 * scale:
        return compute_prior_density(shape, x / scale) / scale
    return _compute_joint_density(shape, x / scale, sd / scale)[1].sum(axis=1) / scale


@lru_cache(maxsize=64)
def compute_posterior_mean_risk(shape: str, prior_var: float, noise_var: float, n: float) -> float:
    """E var(θ | ȳ): the minimum Bayes risk over all estimators, linear or not.

    Args:
        shape: `normal`, `uniform`, `laplace` or `two_point`.
        prior_var: The prior variance τ².
        noise_var: The variance σ² of one observation.
        n: The sample size.
    """
    sd = math.sqrt(
        _compute_sample_mean_variance(noise_var, n) / check_positive("prior_var", prior_var)
    )
    if shape == "two_point":
        y, weights = build_quadrature_rule(np.linspace(0, min(1 + 10 * sd, 40 * sd**2), 4))
        density_sum = compute_normal_pdf(y, 1, sd) + compute_normal_pdf(y, -1, sd)
        return prior_var * float(weights @ (density_sum / np.cosh(y / sd**2) ** 2))
    # Below sd = 1e-8, the effect of the prior's shape is negligible.
    if shape == "normal" or sd < 1e-8:
        return prior_var * sd**2 / (1 + sd**2)
    bound, half_range = _get_rate_and_bound(shape)[1], 9 * sd
    y, weights = build_quadrature_rule(
        np.unique([0, half_range, max(bound - half_range, 0), bound + half_range])
    )
    theta, joint = _compute_joint_density(shape, y, sd)
    means = np.sum(joint * theta, axis=1) / np.maximum(joint.sum(axis=1), 1e-300)
    return 2 * prior_var * float(weights @ np.sum(joint * (theta - means[:, None]) ** 2, axis=1))


def _compute_joint_density(shape: str, y: FloatArray, sd: float) -> tuple[FloatArray, FloatArray]:
    """For each y, quadrature nodes in θ and p(θ, y)dθ at them, split at the prior's mode."""
    bound = _get_rate_and_bound(shape)[1]
    low, high = np.clip([y - 10 * sd, y + 10 * sd], -bound, bound)
    theta, weights = build_quadrature_rule(np.array([low, np.clip(0, low, high), high]).T)
    likelihood = compute_normal_pdf(y[:, None], theta, sd)
    return theta, weights * compute_prior_density(shape, theta) * likelihood


def _get_rate_and_bound(shape: str) -> tuple[float, float]:
    if shape not in _RATE_AND_BOUND:
        raise ValueError(f"shape must be normal, uniform, laplace or two_point; got {shape!r}")
    return _RATE_AND_BOUND[shape]
