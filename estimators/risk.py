"""Mean squared error, and its decomposition into bias² and variance."""

import math
from dataclasses import dataclass

import numpy as np

from estimators.array_types import FloatArray, FloatOrArray, wrap_scalar


@dataclass(frozen=True)
class MseDecomposition:
    """MSE = bias² + variance. For a single estimator, each field is an `np.float64`.

    Attributes:
        bias_sq: The squared norm of the mean error.
        variance: The trace of its covariance, broadcastable with `bias_sq`.
    """

    bias_sq: FloatArray
    variance: FloatArray

    @property
    def mse(self) -> FloatArray:
        """bias_sq + variance."""
        return self.bias_sq + self.variance


@dataclass(frozen=True)
class Risk(MseDecomposition):
    """An MSE decomposition with the moments of the error: bias + cov_factor · z, z ~ N(0, I).

    Attributes:
        bias: The mean error. For a vector estimator, shape (..., unknowns).
        cov_factor: For a vector estimator, a factor of the error's covariance, shape (unknowns,
            columns). For scalar estimators, their standard deviations.
    """

    bias: FloatArray
    cov_factor: FloatArray

    @classmethod
    def from_vector(cls, bias: FloatArray, cov_factor: FloatArray) -> Risk:
        """bias² = |bias|², and variance = trace(RRᵀ).

        Args:
            bias: Shape (..., unknowns).
            cov_factor: R, shape (unknowns, columns).
        """
        return cls(
            bias_sq=np.sum(bias**2, axis=-1),
            variance=wrap_scalar(np.sum(cov_factor**2)),
            bias=bias,
            cov_factor=cov_factor,
        )

    @property
    def cov(self) -> FloatArray:
        """The error's covariance, shape (unknowns, unknowns); `variance` for scalar estimators."""
        is_vector = np.ndim(self.cov_factor) == 2 and np.ndim(self.variance) == 0
        return self.cov_factor @ self.cov_factor.T if is_vector else self.variance


def compute_break_even_distance(
    bias_sq_at_unit: FloatOrArray, variance: FloatOrArray, baseline_mse: FloatOrArray
) -> float:
    """The distance d from the prior mean at which b·d² + variance = baseline_mse.

    Args:
        bias_sq_at_unit: b, the scalar bias² at distance 1.
        variance: The estimator's scalar variance.
        baseline_mse: The baseline estimator's scalar MSE, which is constant in d.

    Returns:
        0 if the variance is at least `baseline_mse`; otherwise infinity if b = 0.
    """
    if variance >= baseline_mse * (1 - 1e-14):
        return 0.0
    return (
        math.sqrt((baseline_mse - variance) / bias_sq_at_unit) if bias_sq_at_unit != 0 else math.inf
    )
