"""One SVD that solves min |y − Mb|² + μ|b|² for every μ. All regularised fits use it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray
from estimators.numerics import find_local_minima
from estimators.validation import EPS, check_range


def compute_column_norms(matrix: FloatArray) -> FloatArray:
    """Each column's Euclidean norm, or 1 for a zero column, so that it is a safe divisor.

    Args:
        matrix: M, shape (rows, columns).
    """
    norms = np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
    return np.where(norms > 0, norms, 1.0)


def compute_numerical_rank(matrix: FloatArray, scales: FloatArray) -> int:
    """The number of singular values of M/scales that exceed rounding error.

    Args:
        matrix: M, shape (rows, columns).
        scales: The magnitude that determines each column's rounding error, shape (columns,).
    """
    values = np.linalg.svd(matrix / scales, compute_uv=False)
    return int(np.sum(values > max(*matrix.shape, 8) * EPS * values.max(initial=1)))


def compute_triangular_factor(matrix: FloatArray) -> FloatArray:
    """Upper triangular R with RᵀR = MᵀM, computed by QR without forming that product.

    Args:
        matrix: M, shape (rows, columns).

    Returns:
        R, shape (min(rows, columns), columns).
    """
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def compute_left_inverse(matrix: FloatArray) -> FloatArray:
    """(MᵀM)⁻¹Mᵀ, shape (columns, rows). Column scaling makes its accuracy independent of units.

    Args:
        matrix: M, shape (rows, columns), with full column rank.
    """
    scales = compute_column_norms(matrix)
    q, r = np.linalg.qr(matrix / scales)
    return np.linalg.solve(r, q.T) / scales[:, None]


@dataclass(frozen=True)
class Spectrum:
    """The singular value decomposition M = left · diag(values) · rightᵀ.

    Attributes:
        left: Shape (rows, columns), with zero columns beyond the rank.
        values: The decreasing singular values s, shape (columns,), which are 0 beyond the rank.
        right: An orthogonal matrix, shape (columns, columns).
    """

    left: FloatArray
    values: FloatArray
    right: FloatArray

    @classmethod
    def from_matrix(cls, matrix: FloatArray, rank: int | None = None) -> Spectrum:
        """Decompose M, and set the singular values beyond `rank` to 0.

        Args:
            matrix: M, shape (rows, columns).
            rank: The numerical rank, or None to determine it from the singular values.
        """
        row_count, column_count = matrix.shape
        # Sorting columns by decreasing norm preserves the accuracy of small singular values.
        order = np.argsort(-np.einsum("ij,ij->j", matrix, matrix), kind="stable")
        u, s, vt = np.linalg.svd(matrix[:, order], full_matrices=row_count < column_count)
        if rank is None:
            rank = int(np.sum(s > max(row_count, column_count) * EPS * s.max(initial=0)))
        left, values, right = (
            np.zeros((row_count, column_count)),
            np.zeros(column_count),
            np.empty((column_count, column_count)),
        )
        left[:, :rank], values[:rank], right[order] = u[:, :rank], s[:rank], vt.T
        return cls(left, values, right)

    @property
    def rank(self) -> int:
        """The number of nonzero singular values."""
        return int(np.count_nonzero(self.values))

    def compute_filter_factors(self, weight: ArrayLike) -> FloatArray:
        """s²/(s² + μ): the fraction of each component that the fit retains.

        Args:
            weight: Values of μ in [0, inf], of any shape (...).

        Returns:
            Shape (..., columns).
        """
        return self.values * self.compute_gains(weight)

    def compute_shrinkage_factors(self, weight: ArrayLike) -> FloatArray:
        """μ/(s² + μ), computed directly to preserve the relative accuracy of small values.

        Args:
            weight: Values of μ in [0, inf], of any shape (...).

        Returns:
            Shape (..., columns).
        """
        weights = check_range("weight", weight, 0)[..., None]
        denominators = self.values**2 + weights
        return np.divide(
            weights,
            denominators,
            out=np.ones_like(denominators),
            where=(denominators > 0) & (denominators < np.inf),
        )

    def compute_gains(self, weight: ArrayLike) -> FloatArray:
        """s/(s² + μ). At μ = 0 this is the limit from above.

        Args:
            weight: Values of μ in [0, inf], of any shape (...).

        Returns:
            Shape (..., columns).
        """
        denominators = self.values**2 + check_range("weight", weight, 0)[..., None]
        return np.divide(
            self.values, denominators, out=np.zeros_like(denominators), where=denominators > 0
        )

    def compute_regularised_inverse(self, weight: float) -> FloatArray:
        """(MᵀM + μI)⁻¹Mᵀ, shape (columns, rows).

        Args:
            weight: μ, in [0, inf].
        """
        return (self.right * self.compute_gains(weight)) @ self.left.T

    def find_minima(self, compute_derivative: Callable[[FloatArray], FloatArray]) -> list[float]:
        """A cost's local minima in μ, over the range in which μ affects the fit.

        Args:
            compute_derivative: An elementwise function of μ with the sign of the cost's derivative.
        """
        if self.rank == 0:
            return []
        return find_local_minima(
            compute_derivative, 1e-15 * self.values[self.rank - 1] ** 2, 1e12 * self.values[0] ** 2
        )
