"""Curve fits that are linear in the data, fit = S y, so that bias and variance are exact."""

import math
from dataclasses import dataclass

import numpy as np

from estimators.array_types import FloatArray, wrap_scalar
from estimators.risk import MseDecomposition
from estimators.validation import EPS, check_integer, check_range

GRID = np.linspace(-1, 1, 201)
"""The points at which fits are plotted and their risk is evaluated."""


def evaluate_example_curve(curve: str, x: FloatArray) -> FloatArray:
    """f(x), elementwise.

    Args:
        curve: The true function f: `wave`, `peak`, `step` or `line`.
        x: The evaluation points, of any shape.
    """
    if curve == "wave":
        return np.sin(4 * x) + 0.5 * x
    if curve == "peak":
        return 2 / (1 + 25 * x**2) - 0.8
    if curve == "step":
        return np.tanh(20 * x)
    if curve == "line":
        return x
    raise ValueError(f"curve must be wave, peak, step or line; got {curve!r}")


@dataclass(frozen=True)
class Smoother:
    """A fit to n evenly spaced points on [−1, 1], as matrices that act on the data.

    Attributes:
        x: The sample points, shape (n,).
        grid_weights: The map from y to the fit at `GRID`, shape (GRID.size, n).
        sample_weights: The map from y to the fit at `x`, shape (n, n).
        is_resolved: False if the basis is numerically rank-deficient.
    """

    x: FloatArray
    grid_weights: FloatArray
    sample_weights: FloatArray
    is_resolved: bool = True

    def compute_pointwise_risk(self, curve: str, noise_var: float) -> MseDecomposition:
        """bias = Sf − f, and variance = σ² Σⱼ Sᵢⱼ², each of shape (GRID.size,).

        Args:
            curve: The true function f: `wave`, `peak`, `step` or `line`.
            noise_var: The noise variance σ².
        """
        truth = evaluate_example_curve(curve, self.x)
        bias = self.grid_weights @ truth - evaluate_example_curve(curve, GRID)
        tolerance = 16 * self.x.size * EPS * (np.abs(self.grid_weights) @ np.abs(truth) + 1)
        if (np.abs(bias) <= tolerance).all():
            bias = np.zeros_like(bias)
        return MseDecomposition(bias**2, noise_var * np.sum(self.grid_weights**2, axis=1))

    def risk(self, curve: str, noise_var: float) -> MseDecomposition:
        """The mean of `compute_pointwise_risk` over `GRID`.

        Args:
            curve: The true function f: `wave`, `peak`, `step` or `line`.
            noise_var: The noise variance σ².
        """
        pointwise_risk = self.compute_pointwise_risk(curve, noise_var)
        return MseDecomposition(
            wrap_scalar(pointwise_risk.bias_sq.mean()), wrap_scalar(pointwise_risk.variance.mean())
        )

    def training_error(self, curve: str, noise_var: float) -> MseDecomposition:
        """E|y − Sy|²/n = (|(I − S)f|² + σ²|I − S|²)/n.

        Args:
            curve: The true function f: `wave`, `peak`, `step` or `line`.
            noise_var: The noise variance σ².
        """
        residual_matrix = np.eye(self.x.size) - self.sample_weights
        if np.abs(residual_matrix).max() <= 1e-12:
            residual_matrix = np.zeros_like(residual_matrix)
        mean_residuals = residual_matrix @ evaluate_example_curve(curve, self.x)
        return MseDecomposition(
            wrap_scalar(np.mean(mean_residuals**2)),
            wrap_scalar(noise_var * np.sum(residual_matrix**2) / self.x.size),
        )


def polynomial(n: int, degree: int) -> Smoother:
    """Least squares in the Legendre basis; from degree n on, the minimum-norm fit.

    Args:
        n: The number of evenly spaced sample points.
        degree: The polynomial's degree, at least 0.
    """
    x = np.linspace(-1, 1, n)
    basis = np.polynomial.legendre.legvander(np.r_[x, GRID], check_integer("degree", degree, 0))
    u, s, vt = np.linalg.svd(basis[:n], full_matrices=False)
    is_significant = s > 64 * EPS * s[0]
    u, s, vt = u[:, is_significant], s[is_significant], vt[is_significant]
    return Smoother(
        x=x,
        grid_weights=basis[n:] @ (vt.T / s) @ u.T,
        sample_weights=u @ u.T,
        is_resolved=bool(is_significant.all()),
    )


def nearest_neighbours(n: int, neighbours: int) -> Smoother:
    """The mean of the k nearest points. Ties are broken toward the smaller x.

    Args:
        n: The number of evenly spaced sample points.
        neighbours: k, in [1, n].
    """
    check_integer("neighbours", neighbours, low=1, high=n)
    x = np.linspace(-1, 1, n)
    fractional_indices = (np.r_[x, GRID] + 1) * (n - 1) / 2
    start_indices = np.clip(
        np.ceil(np.round(fractional_indices - neighbours / 2, 9)), 0, n - neighbours
    )
    offsets = np.arange(n) - start_indices[:, None]
    weights = np.where((offsets >= 0) & (offsets < neighbours), 1 / neighbours, 0.0)
    return Smoother(x, weights[n:], weights[:n])


def loess(n: int, span: float) -> Smoother:
    """Local linear regression with tricube weights on the nearest max(⌊span · n⌋, 4) points.

    Args:
        n: The number of evenly spaced sample points, at least 4.
        span: The fraction of the points in each neighbourhood, in [0, 1].
    """
    x = np.linspace(-1, 1, n)
    neighbour_count = max(math.floor(check_range("span", span, low=0, high=1) * n + 1e-9), 4)
    check_range("n", n, 4)
    offsets = x - np.r_[x, GRID][:, None]
    bandwidths = np.partition(np.abs(offsets), neighbour_count - 1, axis=1)[
        :, neighbour_count - 1, None
    ]
    scaled_distances = np.minimum(np.abs(offsets) / bandwidths, 1)
    weights = 1 - scaled_distances * scaled_distances * scaled_distances
    weights *= weights * weights
    weights /= weights.sum(axis=1, keepdims=True)
    mean_offsets = np.sum(weights * offsets, axis=1, keepdims=True)
    offset_variances = np.sum(weights * (offsets - mean_offsets) ** 2, axis=1, keepdims=True)
    weights *= 1 - mean_offsets * (offsets - mean_offsets) / offset_variances
    return Smoother(x, weights[n:], weights[:n])
