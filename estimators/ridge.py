"""Ridge regression with a free intercept: minimise RSS + penalty · |b|²."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray
from estimators.spectrum import (
    Spectrum,
    compute_column_norms,
    compute_left_inverse,
    compute_numerical_rank,
    compute_triangular_factor,
)
from estimators.validation import (
    EPS,
    check_finite,
    check_range,
    check_rows,
    check_vector,
    make_read_only,
    zero_roundoff,
)

_BLOCK_ELEMENT_COUNT = 40_000


def compute_sufficient_statistics(X: ArrayLike, y: ArrayLike) -> tuple[FloatArray, FloatArray, int]:
    """Reduce a table to the first three arguments of `Ridge`.

    Args:
        X: The predictors, shape (n, predictors), or (n,) for one predictor.
        y: The response, shape (n,).

    Returns:
        R from the QR decomposition of the centred [X y], shape (predictors + 1, predictors + 1);
        the column means, shape (predictors + 1,); and n.
    """
    predictors, response = check_finite("X", X), check_vector("y", y)
    if predictors.ndim == 1:
        predictors = predictors[:, None]
    if predictors.ndim != 2 or len(predictors) != response.size or not predictors.size:
        raise ValueError(
            f"X must have shape ({response.size}, predictors), one row for each entry of y; "
            f"got shape {np.shape(X)}"
        )
    n, column_count = response.size, predictors.shape[1] + 1
    # Subtracting the first row makes a constant column exactly zero. A column of ones then
    # centres the data inside the QR, which runs on blocks that fit in the CPU cache.
    origin = np.r_[predictors[0], response[0]]
    block_row_count = max(_BLOCK_ELEMENT_COUNT // column_count, 8 * column_count)
    factor = np.zeros((0, column_count + 1))
    for start in range(0, n, block_row_count):
        rows = slice(start, start + block_row_count)
        block = np.ones((len(factor) + len(response[rows]), column_count + 1), order="F")
        block[: len(factor)] = factor
        block[len(factor) :, 1:-1] = predictors[rows] - origin[:-1]
        block[len(factor) :, -1] = response[rows] - origin[-1]
        factor = compute_triangular_factor(block)
    centred = np.zeros((column_count, column_count))
    centred[: len(factor) - 1] = factor[1:, 1:]
    return centred, origin + factor[0, 1:] / factor[0, 0], n


class Ridge:
    """The ridge fits to one table, for every penalty. `Ridge.of` builds one from X and y.

    Below, s denotes the singular values of the centred and optionally standardised predictors.

    Args:
        factor: R from the QR decomposition of the centred [X y], with predictors + 1 columns.
        means: The column means of [X y], shape (predictors + 1,).
        n: The number of rows, at least 2.
        standardise: Whether to divide each predictor by its standard deviation (divisor n) before
            applying the penalty.
    """

    def __init__(
        self, factor: ArrayLike, means: ArrayLike, n: int, standardise: bool = True
    ) -> None:
        R, self.means, self.n = check_finite("factor", factor), check_vector("means", means), n
        make_read_only(self.means)
        if n < 2:
            raise ValueError(f"y must have at least two entries; got n = {n}")
        column_norms = np.sqrt(np.sum(R**2, axis=0))
        # A column's rounding error is proportional to its norm before centring.
        uncentred_norms = np.hypot(column_norms, math.sqrt(n) * self.means)
        R = np.where(column_norms > 4 * EPS * uncentred_norms, R, 0.0)
        self.is_varying = R[:, :-1].any(axis=0)
        self.standard_deviations = np.where(self.is_varying, column_norms[:-1] / math.sqrt(n), 0.0)
        self._X, self._y = R[:, :-1][:, self.is_varying], R[:, -1]
        self._scales = (
            self.standard_deviations[self.is_varying] if standardise else np.ones(self._X.shape[1])
        )
        rank = min(compute_numerical_rank(self._X, uncentred_norms[:-1][self.is_varying]), n - 1)
        self.spectrum = Spectrum.from_matrix(self._X / self._scales, rank)
        self._projected_response = self.spectrum.left.T @ self._y
        residual_norm = np.linalg.norm(self._y - self.spectrum.left @ self._projected_response)
        self._residual_df = n - 1 - rank
        self._min_rss = (
            zero_roundoff(residual_norm, 4 * uncentred_norms[-1]) ** 2
            if self._residual_df > 0
            else 0.0
        )

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike, standardise: bool = True) -> Ridge:
        """Build the model from a table.

        Args:
            X: The predictors, shape (n, predictors), or (n,) for one predictor.
            y: The response, shape (n,).
            standardise: Whether to divide each predictor by its standard deviation (divisor n)
                before applying the penalty.
        """
        return cls(*compute_sufficient_statistics(X, y), standardise=standardise)

    @property
    def rank(self) -> int:
        """The numerical rank of the centred predictors."""
        return self.spectrum.rank

    def coefficients(self, penalty: ArrayLike) -> FloatArray:
        """b = (XᵀX + penalty · I)⁻¹Xᵀy, converted to the table's units. A constant column gets 0.

        Args:
            penalty: Values in [0, inf], of any shape (...).

        Returns:
            Shape (..., predictors).
        """
        penalties = check_range("penalty", penalty, 0)
        raw_coefficients = (
            (self.spectrum.compute_gains(penalties) * self._projected_response)
            @ self.spectrum.right.T
            / self._scales
        )
        if self.rank == self._X.shape[1] > 0 and (penalties == 0).any():
            raw_coefficients = np.where(
                penalties[..., None] == 0, self._least_squares_coefficients, raw_coefficients
            )
        coefficients = np.zeros((*penalties.shape, self.is_varying.size))
        column_norms = compute_column_norms(self._X)
        coefficients[..., self.is_varying] = zero_roundoff(
            raw_coefficients,
            np.abs(raw_coefficients * column_norms).max(axis=-1, keepdims=True, initial=0)
            / column_norms,
        )
        return coefficients

    def intercept(self, penalty: ArrayLike) -> FloatArray:
        """ȳ − x̄ · b, with the shape of `penalty`.

        Args:
            penalty: Values in [0, inf], of any shape (...).
        """
        terms = self.coefficients(penalty) * self.means[:-1]
        return zero_roundoff(self.means[-1] - terms.sum(axis=-1), np.abs(terms).sum(axis=-1))

    def predict(self, X: ArrayLike, penalty: ArrayLike) -> FloatArray:
        """intercept + Xb.

        Args:
            X: The predictors, shape (rows, predictors).
            penalty: Values in [0, inf], of any shape (...).

        Returns:
            Shape (..., rows).
        """
        centred = self._check_predictors(X) - self.means[:-1]
        return self.means[-1] + self.coefficients(penalty) @ centred.T

    def build_leave_one_out(self, X: ArrayLike, y: ArrayLike) -> Callable[[ArrayLike], FloatArray]:
        """A function from penalties to the leave-one-out error, the mean of (eᵢ/(1 − hᵢ))².

        Each refit keeps the whole table's standardisation. The error is NaN where a row has
        leverage 1, since the other rows then do not determine its prediction.

        Args:
            X: The predictors that this model was fitted to, shape (n, predictors).
            y: The response that it was fitted to, shape (n,).
        """
        response = check_vector("y", y, self.n) - self.means[-1]
        centred = (self._check_predictors(X) - self.means[:-1])[:, self.is_varying]
        if len(centred) != self.n:
            raise ValueError(f"X must have the fit's {self.n} rows; got {len(centred)}")
        # QR restores the orthogonality that an ill-conditioned X loses, and keeps the intercept.
        directions = centred / self._scales @ self.spectrum.right[:, : self.rank]
        basis = np.linalg.qr(np.c_[np.ones(self.n), directions]).Q[:, 1:]
        projection, squared_basis = response @ basis, basis**2
        min_complement = 1 - 1 / self.n - squared_basis.sum(axis=1)
        is_interpolated = min_complement < 1e-10
        min_complement = np.where(is_interpolated, 0, min_complement)
        min_residuals = np.where(is_interpolated, 0, response - basis @ projection)

        def compute_error(penalty: ArrayLike) -> FloatArray:
            shrinkage = self._compute_shrinkage_factors(penalty)
            residuals = min_residuals + (shrinkage * projection) @ basis.T
            complement = min_complement + shrinkage @ squared_basis.T
            return np.mean((residuals / np.where(complement > 0, complement, np.nan)) ** 2, axis=-1)

        return compute_error

    def effective_df(self, penalty: ArrayLike) -> FloatArray:
        """1 + Σ s²/(s² + penalty): the trace of the hat matrix.

        Args:
            penalty: Values in [0, inf], of any shape (...).
        """
        return 1 + self.rank - self._compute_shrinkage_factors(penalty).sum(axis=-1)

    def compute_rss(self, penalty: ArrayLike) -> FloatArray:
        """The residual sum of squares |y − intercept − Xb|².

        Args:
            penalty: Values in [0, inf], of any shape (...).
        """
        return (
            self._min_rss
            + self._compute_shrinkage_factors(penalty) ** 2
            @ self._projected_response[: self.rank] ** 2
        )

    def gcv(self, penalty: ArrayLike) -> FloatArray:
        """n · RSS/(n − effective_df)², or NaN where the fit interpolates y.

        Args:
            penalty: Values in [0, inf], of any shape (...).
        """
        residual_df = self._residual_df + self._compute_shrinkage_factors(penalty).sum(axis=-1)
        return (
            self.n
            * self.compute_rss(penalty)
            / np.where(residual_df**2 > 0, residual_df**2, np.nan)
        )

    def compute_fit_variance(self, penalty: ArrayLike) -> FloatArray:
        """The fitted values' mean variance, σ²(1 + Σ(s²/(s² + penalty))²)/n, with σ² estimated.

        Args:
            penalty: Values in [0, inf], of any shape (...).
        """
        if self._residual_df > 0:
            noise_var = self._min_rss / self._residual_df
        else:
            # Least squares interpolates y, so σ² is estimated from the fit that GCV selects.
            selected_penalty = max(
                self.best_penalty, 1e-9 * self.spectrum.values[self.rank - 1] ** 2
            )
            noise_var = (
                self.compute_rss(selected_penalty)
                / self._compute_shrinkage_factors(selected_penalty).sum()
            )
        filter_factors = self.spectrum.compute_filter_factors(penalty)
        return noise_var * (1 + np.sum(filter_factors**2, axis=-1)) / self.n

    @cached_property
    def best_penalty(self) -> float:
        """The penalty at the global minimum of GCV, which may be 0 or infinite."""
        if self.rank == 0:
            return 0.0
        squared_projections = self._projected_response[: self.rank] ** 2

        def compute_derivative(penalties: FloatArray) -> FloatArray:
            shrinkage_factors = self._compute_shrinkage_factors(penalties)
            filter_factors = self.spectrum.compute_filter_factors(penalties)[..., : self.rank]
            residual_df = self._residual_df + shrinkage_factors.sum(axis=-1)
            rss_term = (shrinkage_factors**2 * filter_factors) @ squared_projections * residual_df
            df_term = self.compute_rss(penalties) * np.sum(
                shrinkage_factors * filter_factors, axis=-1
            )
            return zero_roundoff(rss_term - df_term, 16 * df_term)

        candidates = [np.inf, 0.0, *self.spectrum.find_minima(compute_derivative)]
        min_penalty = 1e-30 * self.spectrum.values[self.rank - 1] ** 2
        scores = self.gcv(np.maximum(candidates, min_penalty))
        return candidates[int(np.argmax(scores <= scores.min() * (1 + 1e-13)))]

    @cached_property
    def _least_squares_coefficients(self) -> FloatArray:
        return compute_left_inverse(self._X) @ self._y

    def _check_predictors(self, X: ArrayLike) -> FloatArray:
        predictors = check_finite("X", X)
        if predictors.ndim == 1 and self.is_varying.size == 1:
            predictors = predictors[:, None]
        return np.atleast_2d(check_rows("X", predictors, self.is_varying.size))

    def _compute_shrinkage_factors(self, penalty: ArrayLike) -> FloatArray:
        penalties = check_range("penalty", penalty, 0)
        return self.spectrum.compute_shrinkage_factors(penalties)[..., : self.rank]
