"""Two estimates of exp(−2λ) from one count X ~ Poisson(λ). Both have the form tˣ."""

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray
from estimators.numerics import compute_normal_cdf, compute_poisson_terms
from estimators.risk import Risk
from estimators.validation import check_range

UNBIASED = -1.0
"""The base t of the only unbiased estimate, (−1)ˣ."""
PLUGIN = float(np.exp(-2))
"""The base t of the plug-in estimate, exp(−2X)."""


def target(rate: ArrayLike) -> FloatArray:
    """exp(−2λ): the probability of no event in an interval twice as long.

    Args:
        rate: λ ≥ 0, of any shape.
    """
    return np.exp(-2 * check_range("rate", rate, 0))


def power_risk(base: float, rate: ArrayLike) -> Risk:
    """The risk of tˣ, which has mean exp(λ(t − 1)) and second moment exp(λ(t² − 1)).

    Args:
        base: t, such as `UNBIASED` or `PLUGIN`.
        rate: λ ≥ 0, of any shape.

    Returns:
        A risk whose fields have the shape of `rate`.
    """
    rates = check_range("rate", rate, 0)
    bias = np.exp(rates * (base - 1)) * -np.expm1(-rates * (base + 1)) + 0.0
    variance = np.exp(rates * (base**2 - 1)) * -np.expm1(-rates * (base - 1) ** 2) + 0.0
    return Risk(bias_sq=bias**2, variance=variance, bias=bias, cov_factor=np.sqrt(variance))


def compute_expected_loss(base: float, rate: float, candidate: FloatArray) -> FloatArray:
    """E(θ′ − tˣ)² = (θ′ − E tˣ)² + var tˣ, for each candidate θ′.

    Args:
        base: t, such as `UNBIASED` or `PLUGIN`.
        rate: λ ≥ 0.
        candidate: Values of θ′, of any shape.
    """
    risk = power_risk(base, rate)
    return (candidate - target(rate) - risk.bias) ** 2 + risk.variance


def odd_chance(rate: ArrayLike) -> FloatArray:
    """P(X is odd) = (1 − exp(−2λ))/2: the probability that the unbiased estimate is −1.

    Args:
        rate: λ ≥ 0, of any shape.
    """
    return -np.expm1(-2 * check_range("rate", rate, 0)) / 2 + 0.0


def compute_poisson_pmf(rate: float) -> FloatArray:
    """P(X = k) for k = 0, 1, …, truncated where the tail is below rounding error.

    Args:
        rate: λ ≥ 0.
    """
    return compute_poisson_terms(np.arange(int(rate + 9 * np.sqrt(rate)) + 20, dtype=float), rate)


def convert_to_counts(rate: float, normals: FloatArray) -> FloatArray:
    """Transform standard normal draws to Poisson counts with the same quantiles.

    Args:
        rate: λ ≥ 0.
        normals: Standard normal draws, of any shape.
    """
    cdf = np.cumsum(compute_poisson_pmf(rate))
    return np.searchsorted(cdf, compute_normal_cdf(normals)).astype(float)
