"""The linear Gaussian model, and the gains that trade its bias against its variance."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray, wrap_scalar
from estimators.gaussian import (
    Gaussian,
    compute_cov_factor,
    compute_disc_probability,
    compute_ellipse_radius,
)
from estimators.risk import MseDecomposition, Risk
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
)


class LinearModel:
    """y = Ax + offset + w, with x ~ N(prior_mean, prior_cov) and w ~ N(0, noise_cov).

    Its estimators are φ(y) = prior_mean + L(y − E y), one for each gain L.

    Args:
        A: Shape (measurements, unknowns). A vector is one row if `prior_mean` has the same length,
            and otherwise one column.
        prior_mean: Shape (unknowns,), or a scalar.
        prior_cov: Σx, positive semi-definite, shape (unknowns, unknowns), or a scalar multiple of
            the identity.
        noise_cov: Σw, positive definite, shape (measurements, measurements), or a scalar multiple
            of the identity.
        offset: Shape (measurements,), or a scalar.
    """

    def __init__(
        self,
        A: ArrayLike,
        prior_mean: ArrayLike,
        prior_cov: ArrayLike,
        noise_cov: ArrayLike,
        offset: ArrayLike = 0,
    ) -> None:
        matrix = check_finite("A", A)
        if matrix.ndim > 2 or matrix.size == 0:
            raise ValueError(f"A must be a non-empty matrix; got shape {matrix.shape}")
        if matrix.ndim < 2:
            matrix = matrix.reshape((1, -1) if np.size(prior_mean) == matrix.size else (-1, 1))
        measurements, unknowns = matrix.shape
        self.A = make_read_only(matrix.copy())
        self.prior = Gaussian.from_cov_factor(
            check_vector("prior_mean", prior_mean, unknowns),
            compute_cov_factor("prior_cov", prior_cov, unknowns),
        )
        self.noise_factor = compute_cov_factor("noise_cov", noise_cov, measurements)
        if self.noise_factor.shape[1] < measurements:
            raise ValueError(
                "noise_cov must be nonsingular; "
                f"got rank {self.noise_factor.shape[1]} of {measurements}"
            )
        self.y_mean = self.A @ self.prior.mean + check_vector("offset", offset, measurements)
        for array in (self.prior.mean, self.prior.cov_factor, self.noise_factor, self.y_mean):
            make_read_only(array)

    def __setattr__(self, name: str, value: object) -> None:
        """The factorisation is cached, so reassigning an attribute would give stale gains."""
        if name in vars(self):
            raise ValueError(f"{name} is read-only; create a new LinearModel")
        super().__setattr__(name, value)

    @classmethod
    def from_joint(cls, mean: ArrayLike, cov: ArrayLike, unknowns: int = 1) -> LinearModel:
        """From the joint Gaussian of (x, y): A = Σyx Σx⁻¹ and Σw = Σy − Σyx Σx⁻¹ Σxy.

        Args:
            mean: The mean of (x, y), shape (size,).
            cov: Its positive definite covariance, shape (size, size).
            unknowns: The number of leading entries that form x.
        """
        joint = Gaussian(mean, cov)
        size = joint.mean.size
        if not isinstance(unknowns, int | np.integer) or not 0 < unknowns < size:
            raise ValueError(
                f"unknowns must be an integer in the range [1, {size - 1}]; got {unknowns!r}"
            )
        x, y = slice(unknowns), slice(unknowns, None)
        if joint.cov_factor.shape[1] < size:
            raise ValueError(
                f"cov must be nonsingular; got rank {joint.cov_factor.shape[1]} of {size}"
            )
        factor = compute_triangular_factor(joint.cov_factor.T).T
        A = np.linalg.solve(factor[x, x].T, factor[y, x].T).T
        prior_cov, noise_cov = factor[x, x] @ factor[x, x].T, factor[y, y] @ factor[y, y].T
        return cls(
            A,
            prior_mean=joint.mean[x],
            prior_cov=prior_cov,
            noise_cov=noise_cov,
            offset=joint.mean[y] - A @ joint.mean[x],
        )

    # Estimation

    def gain(self, weight: float = 1) -> FloatArray:
        """L = (μΣx⁻¹ + AᵀΣw⁻¹A)⁻¹AᵀΣw⁻¹, which minimises J1 + μJ2.

        Args:
            weight: The weight μ on variance, in [0, inf]. 0 gives the Fisher gain, and 1 the MMSE
                gain.

        Returns:
            L, shape (unknowns, measurements).
        """
        return self._compute_whitened_gain(weight) @ self._whitening_matrix

    def estimate(self, y: ArrayLike, weight: float = 1) -> FloatArray:
        """prior_mean + L(y − E y), with L = gain(weight).

        Args:
            y: Shape (measurements,) or (rows, measurements).
            weight: The weight μ on variance, in [0, inf].

        Returns:
            The estimates, shape (unknowns,) or (rows, unknowns).
        """
        innovation = check_rows("y", y, self.y_mean.size) - self.y_mean
        whitened_innovation = innovation @ self._whitening_matrix.T
        return self.prior.mean + whitened_innovation @ self._compute_whitened_gain(weight).T

    def posterior(self, y: ArrayLike) -> Gaussian:
        """x given y: centred on the MMSE estimate, with covariance (Σx⁻¹ + AᵀΣw⁻¹A)⁻¹.

        Args:
            y: Shape (measurements,).
        """
        cov_factor = self._modes / np.hypot(1, self.spectrum.values)
        return Gaussian.from_cov_factor(self.estimate(y), cov_factor)

    def measure(self, truth: FloatArray, normals: FloatArray) -> FloatArray:
        """Simulate y = Ax + offset + w.

        Args:
            truth: The value of x, shape (..., unknowns).
            normals: Standard normal draws for w, shape (..., columns). Only the first
                `measurements` columns are used.

        Returns:
            y, shape (..., measurements).
        """
        noise = normals[..., : self.y_mean.size] @ self.noise_factor.T
        return self.y_mean + (truth - self.prior.mean) @ self.A.T + noise

    @property
    def joint(self) -> Gaussian:
        """The joint distribution of (x, y)."""
        x_factor = np.hstack([self.prior.cov_factor, np.zeros(self.A.T.shape)])
        y_factor = np.hstack([self.A @ self.prior.cov_factor, self.noise_factor])
        return Gaussian.from_cov_factor(
            np.r_[self.prior.mean, self.y_mean], np.vstack([x_factor, y_factor])
        )

    # Risk of an arbitrary gain

    def conditional_risk(self, gain: ArrayLike, truth: ArrayLike) -> Risk:
        """Given x = a, the error has mean (LA − I)(a − prior_mean) and covariance LΣwLᵀ.

        Args:
            gain: L, shape (unknowns, measurements).
            truth: The value a of x, shape (unknowns,) or (rows, unknowns).

        Returns:
            A risk whose `bias`, `bias_sq` and `mse` have one entry for each row of `truth`.
        """
        L = self._check_gain(gain)
        return Risk.from_vector(
            self._compute_deviation(truth) @ self._compute_bias_matrix(L).T, L @ self.noise_factor
        )

    def average_risk(self, gain: ArrayLike) -> Risk:
        """Over the prior: J1 = trace((LA − I)Σx(LA − I)ᵀ) and J2 = trace(LΣwLᵀ).

        Args:
            gain: L, shape (unknowns, measurements).

        Returns:
            A risk with J1 as `bias_sq` and J2 as `variance`.
        """
        L = self._check_gain(gain)
        return _build_average_risk(
            self._compute_bias_matrix(L) @ self.prior.cov_factor, L @ self.noise_factor
        )

    # Risk of the optimal gains, computed from the spectrum to avoid cancellation

    def risk(self, weight: float, truth: ArrayLike | None = None) -> Risk:
        """The risk of gain(weight), without the rounding error of forming the gain.

        Args:
            weight: The weight μ on variance, in [0, inf].
            truth: As in `conditional_risk`, or None to average over the prior.
        """
        whitened_gain = self._compute_whitened_gain(weight)
        if truth is None:
            return _build_average_risk(
                self._modes * self.spectrum.compute_shrinkage_factors(weight), whitened_gain
            )
        return Risk.from_vector(
            self._compute_bias(np.asarray(weight, dtype=float), truth), whitened_gain
        )

    def tradeoff(self, weights: ArrayLike, truth: ArrayLike | None = None) -> MseDecomposition:
        """bias² and variance of the optimal gain at each weight.

        Args:
            weights: Values of μ in [0, inf], of any shape.
            truth: The value of x, shape (unknowns,), or None for J1 and J2.

        Returns:
            A decomposition whose fields have the shape of `weights`.
        """
        mu = check_range("weights", weights, 0)
        squared_norms = np.einsum("ij,ij->j", self._modes, self._modes)
        variance = self.spectrum.compute_gains(mu) ** 2 @ squared_norms
        if self.has_unbiased_gain and (mu == 0).any():
            variance = np.where(mu == 0, np.sum(self._whitened_fisher_gain**2), variance)[()]
        if truth is None:
            return MseDecomposition(
                self.spectrum.compute_shrinkage_factors(mu) ** 2 @ squared_norms, variance
            )
        return MseDecomposition(np.sum(self._compute_bias(mu, truth) ** 2, axis=-1), variance)

    def best_weight(self, truth: ArrayLike) -> float:
        """The μ in [0, inf] that minimises the MSE at `truth`: an oracle, unavailable in practice.

        Args:
            truth: The value of x, shape (unknowns,).
        """
        spectrum, modes = self.spectrum, self._modes
        projected_signal = self._compute_deviation(truth) @ self._whitened_A.T @ spectrum.left
        squared_norms = np.einsum("ij,ij->j", modes, modes)

        def compute_derivative(mu: FloatArray) -> FloatArray:
            gains = spectrum.compute_gains(mu)
            # −μ times each gain's derivative.
            gain_decay = gains * spectrum.compute_shrinkage_factors(mu)
            bias_terms = self._compute_bias(mu, truth) @ modes * projected_signal
            return -np.sum((bias_terms + gains * squared_norms) * gain_decay, axis=-1)

        candidates = [np.inf, 0.0, *spectrum.find_minima(compute_derivative)]
        return candidates[int(np.argmin(self.tradeoff(candidates, truth).mse))]

    def coverage(self, truth: ArrayLike, level: float = 0.9) -> float:
        """The probability over the noise that the posterior's ellipse contains `truth`.

        Args:
            truth: The fixed value of x, shape (2,).
            level: The ellipse's posterior probability, in (0, 1).
        """
        if self._modes.shape != (2, 2):
            raise ValueError(
                "prior_cov must have shape (2, 2) and rank 2 for coverage; "
                f"got shape {self.prior.cov.shape} and rank {self.prior.cov_factor.shape[1]}"
            )
        s = self.spectrum.values
        coordinates = self._inverse_modes @ self._compute_deviation(truth)
        return compute_disc_probability(
            coordinates / np.hypot(1, s), s / np.hypot(1, s), compute_ellipse_radius(level)
        )

    # Factorisation

    @cached_property
    def rank(self) -> int:
        """The numerical rank of Σw^(−1/2) A."""
        return compute_numerical_rank(self._whitened_A, compute_column_norms(self._whitened_A))

    @property
    def has_unbiased_gain(self) -> bool:
        """Whether A has full column rank, so that some L satisfies LA = I."""
        return bool(self.rank == self.A.shape[1])

    @cached_property
    def spectrum(self) -> Spectrum:
        """The SVD of Σw^(−1/2) A Σx^(1/2). Each value is one direction's signal-to-noise ratio."""
        matrix = self._whitened_A @ self._pivoted_prior_factor
        if self._has_nonsingular_prior:
            return Spectrum.from_matrix(matrix, self.rank)
        magnitude_bound = np.abs(self._whitened_A) @ np.abs(self._pivoted_prior_factor)
        return Spectrum.from_matrix(
            matrix, compute_numerical_rank(matrix, compute_column_norms(magnitude_bound))
        )

    @property
    def _has_nonsingular_prior(self) -> bool:
        return bool(self.prior.cov_factor.shape[1] == self.A.shape[1])

    @cached_property
    def _whitening_matrix(self) -> FloatArray:
        return np.linalg.inv(self.noise_factor).astype(float, copy=False)

    @cached_property
    def _whitened_A(self) -> FloatArray:
        return self._whitening_matrix @ self.A

    @cached_property
    def _pivoted_prior_factor(self) -> FloatArray:
        """A row-permuted triangular factor of prior_cov.

        The unknowns are ordered by decreasing signal-to-noise ratio, which preserves the relative
        accuracy of the small singular values.
        """
        factor = self.prior.cov_factor
        order = np.argsort(
            -compute_column_norms(self._whitened_A) * compute_column_norms(factor.T), kind="stable"
        )
        return compute_triangular_factor(factor[order].T).T[np.argsort(order)]

    @cached_property
    def _modes(self) -> FloatArray:
        """A factor of prior_cov whose columns diagonalise every optimal gain."""
        return self._pivoted_prior_factor @ self.spectrum.right

    @cached_property
    def _inverse_modes(self) -> FloatArray:
        return self.spectrum.right.T @ np.linalg.inv(self._pivoted_prior_factor)

    @cached_property
    def _whitened_fisher_gain(self) -> FloatArray:
        return compute_left_inverse(self._whitened_A)

    def _compute_whitened_gain(self, weight: float) -> FloatArray:
        """LΣw^(1/2): the optimal gain for whitened measurements."""
        if check_range("weight", weight, 0).ndim > 0:
            raise ValueError(f"weight must be a scalar; got shape {np.shape(weight)}")
        if weight == 0 and self.has_unbiased_gain:
            return self._whitened_fisher_gain.copy()
        return (self._modes * self.spectrum.compute_gains(weight)) @ self.spectrum.left.T

    def _compute_bias(self, weights: FloatArray, truth: ArrayLike) -> FloatArray:
        deviation = self._compute_deviation(truth)
        if self._has_nonsingular_prior:
            coordinates = deviation @ self._inverse_modes.T
            shrinkage_factors = self.spectrum.compute_shrinkage_factors(weights)
            # Unlike negation, subtraction from 0.0 never gives −0.0.
            return 0.0 - (shrinkage_factors * coordinates) @ self._modes.T
        projected_signal = deviation @ self._whitened_A.T @ self.spectrum.left
        bias = (self.spectrum.compute_gains(weights) * projected_signal) @ self._modes.T - deviation
        return np.where((weights[..., None] == 0) & self.has_unbiased_gain, 0.0, bias)

    def _compute_bias_matrix(self, L: FloatArray) -> FloatArray:
        """LA − I, exactly zero when L is a left inverse to within rounding error."""
        bias_matrix = L @ self.A - np.eye(len(L))
        scales = np.outer(compute_column_norms(L.T), compute_column_norms(self.A))
        tolerance = 4 * max(L.shape) * EPS * scales
        magnitudes = np.abs(bias_matrix)
        is_roundoff = (magnitudes <= tolerance).all() and magnitudes.diagonal().max() < 1e-6
        return np.zeros_like(bias_matrix) if is_roundoff else bias_matrix

    def _compute_deviation(self, truth: ArrayLike) -> FloatArray:
        return check_rows("truth", truth, self.A.shape[1]) - self.prior.mean

    def _check_gain(self, gain: ArrayLike) -> FloatArray:
        L, shape = check_finite("gain", gain), self.A.T.shape
        if L.shape != shape and not (L.ndim < 2 and 1 in shape and L.size == self.A.size):
            raise ValueError(f"gain must have shape {shape}; got shape {L.shape}")
        return L.reshape(shape)


def _build_average_risk(prior_factor: FloatArray, noise_factor: FloatArray) -> Risk:
    """The risk of a zero-mean error with independent terms from the prior and the noise."""
    cov_factor = np.hstack([prior_factor, noise_factor])
    return Risk(
        bias_sq=wrap_scalar(np.sum(prior_factor**2)),
        variance=wrap_scalar(np.sum(noise_factor**2)),
        bias=np.zeros(len(cov_factor)),
        cov_factor=cov_factor,
    )
