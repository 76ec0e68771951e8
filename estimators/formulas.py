"""Textbook formulas for the optimal gain, to compare with the more accurate `LinearModel.gain`.

Each returns None if the weight is infinite, or if a matrix that it inverts is nearly singular.
"""

import numpy as np

from estimators.array_types import FloatArray
from estimators.linear import LinearModel


def compute_gain_in_measurement_space(model: LinearModel, weight: float) -> FloatArray | None:
    """ΣxAᵀ(AΣxAᵀ + μΣw)⁻¹, which inverts a matrix with the dimension of y.

    Args:
        model: The linear model.
        weight: The weight μ on variance, in [0, inf].

    Returns:
        The gain, shape (unknowns, measurements), or None.
    """
    if weight == np.inf:
        return None
    A, prior_cov, noise_cov = model.A, model.prior.cov, model.noise_factor @ model.noise_factor.T
    transposed_gain = _solve_symmetric(A @ prior_cov @ A.T + weight * noise_cov, A @ prior_cov)
    return None if transposed_gain is None else transposed_gain.T


def compute_gain_in_unknown_space(model: LinearModel, weight: float) -> FloatArray | None:
    """(μΣx⁻¹ + AᵀΣw⁻¹A)⁻¹AᵀΣw⁻¹, which inverts a matrix with the dimension of x.

    Args:
        model: The linear model.
        weight: The weight μ on variance, in [0, inf].

    Returns:
        The gain, shape (unknowns, measurements), or None.
    """
    precision = _solve_symmetric(model.prior.cov, np.eye(model.A.shape[1]))
    if weight == np.inf or precision is None:
        return None
    weighted_transpose = np.linalg.solve(
        model.noise_factor.T, np.linalg.solve(model.noise_factor, model.A)
    ).T
    return _solve_symmetric(weight * precision + weighted_transpose @ model.A, weighted_transpose)


def _solve_symmetric(matrix: FloatArray, right_hand_side: FloatArray) -> FloatArray | None:
    eigenvalues, eigenvectors = np.linalg.eigh(matrix)
    if eigenvalues[0] <= 1e-10 * eigenvalues[-1]:
        return None
    return eigenvectors / eigenvalues @ eigenvectors.T @ right_hand_side
