"""Gaussian vectors and their confidence ellipses."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray
from estimators.numerics import build_quadrature_rule, compute_normal_cdf, compute_normal_pdf
from estimators.validation import EPS, check_finite, check_vector, format_value, zero_roundoff

_UNIT_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 73)).view(float).reshape(-1, 2)


def compute_cov_factor(name: str, value: ArrayLike, size: int) -> FloatArray:
    """R with RRᵀ = Σ: the Cholesky factor, or an eigenvector factor if Σ is nearly singular.

    Validation uses the correlation matrix, so it does not depend on units.

    Args:
        name: The parameter's name, for error messages.
        value: Σ, shape (size, size), or a scalar for that multiple of the identity.
        size: The dimension.

    Returns:
        R, shape (size, rank of Σ).
    """
    cov = check_finite(name, value)
    if cov.ndim == 0 or cov.shape == (1,) == (size,):
        cov = cov * np.eye(size)
    if cov.shape != (size, size):
        raise ValueError(f"{name} must have shape ({size}, {size}); got shape {cov.shape}")
    sd = np.sqrt(np.abs(cov.diagonal()))
    scale = np.outer(sd, sd)
    is_asymmetric = np.abs(cov - cov.T) > 1e-9 * scale
    if is_asymmetric.any():
        i, j = np.argwhere(is_asymmetric)[0]
        raise ValueError(
            f"{name} must be symmetric; got {format_value(cov[i, j])} at [{i}, {j}] "
            f"and {format_value(cov[j, i])} at [{j}, {i}]"
        )
    if cov[scale == 0].any():
        i, j = np.argwhere((scale == 0) & (cov != 0))[0]
        raise ValueError(
            f"{name} must be positive semi-definite; got {format_value(cov[i, j])} at [{i}, {j}], "
            "where a variance is 0"
        )
    correlation = cov / np.where(scale > 0, scale, 1)
    try:
        cholesky_factor = np.linalg.cholesky(correlation)
        if cholesky_factor.diagonal().min() ** 2 > 1e-8:
            return sd[:, None] * cholesky_factor
    except np.linalg.LinAlgError:
        pass
    # Near singularity, only the eigenvalues distinguish rounding error from indefiniteness.
    eigenvalues, eigenvectors = np.linalg.eigh(correlation)
    if eigenvalues[0] < -1e-10 * size:
        raise ValueError(
            f"{name} must be positive semi-definite; "
            f"got a correlation matrix with eigenvalue {eigenvalues[0]:g}"
        )
    is_significant = eigenvalues > 4 * size * EPS * eigenvalues[-1]
    return sd[:, None] * (eigenvectors[:, is_significant] * np.sqrt(eigenvalues[is_significant]))


def compute_ellipse_radius(level: float) -> float:
    """r = √(−2 ln(1 − level)), so that P(|z| ≤ r) = level for z ~ N(0, I₂).

    Args:
        level: A probability in (0, 1).
    """
    if not 0 < level < 1:
        raise ValueError(f"level must be in the range (0, 1); got {format_value(level)}")
    return math.sqrt(-2 * math.log1p(-level))


@dataclass(frozen=True)
class Ellipse:
    """An ellipse in the plane.

    Attributes:
        centre: Shape (2,).
        semi_axes: The major and minor semi-axes' lengths, shape (2,).
        angle: The major axis's angle anticlockwise from the first coordinate axis, in radians, in
            (−π/2, π/2].
    """

    centre: FloatArray
    semi_axes: FloatArray
    angle: float

    def compute_outline(self) -> FloatArray:
        """The vertices of a closed polygon on the ellipse, shape (73, 2)."""
        return self.centre + _UNIT_CIRCLE @ self._semi_axis_vectors

    def find_extreme_point(self, dx: float, dy: float) -> FloatArray:
        """The point p of the ellipse that maximises p · (dx, dy), shape (2,).

        Args:
            dx: The direction's first component.
            dy: Its second component.
        """
        projections = self._semi_axis_vectors @ (dx, dy)
        norm = math.hypot(*projections)
        return self.centre + projections @ self._semi_axis_vectors / (norm if norm > 0 else 1)

    @property
    def _semi_axis_vectors(self) -> FloatArray:
        """The semi-axes as vectors, one per row."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.semi_axes[:, None] * np.array([[cos, sin], [-sin, cos]])


class Gaussian:
    """N(mean, cov), represented as mean + cov_factor · z, with z ~ N(0, I).

    Args:
        mean: Shape (size,).
        cov: Positive semi-definite, shape (size, size), or a scalar multiple of the identity.
    """

    def __init__(self, mean: ArrayLike, cov: ArrayLike) -> None:
        self.mean = check_vector("mean", mean)
        self.cov_factor = compute_cov_factor("cov", cov, self.mean.size)

    @classmethod
    def from_cov_factor(cls, mean: FloatArray, cov_factor: FloatArray) -> Gaussian:
        """N(mean, RRᵀ), without forming RRᵀ, which would square the condition number.

        Args:
            mean: Shape (size,).
            cov_factor: R, shape (size, columns). Neither argument is validated or copied.
        """
        gaussian = cls.__new__(cls)
        gaussian.mean, gaussian.cov_factor = mean, cov_factor
        return gaussian

    def __repr__(self) -> str:
        return f"Gaussian(mean={self.mean.tolist()}, cov={self.cov.tolist()})"

    @property
    def cov(self) -> FloatArray:
        """The covariance matrix, shape (size, size)."""
        return self.cov_factor @ self.cov_factor.T

    def sample(self, normals: FloatArray) -> FloatArray:
        """mean + cov_factor · z, for each row z of `normals`.

        Args:
            normals: Standard normal draws, shape (..., columns). Columns beyond those of
                `cov_factor` are ignored.

        Returns:
            The draws, shape (..., size).
        """
        return self.mean + normals[..., : self.cov_factor.shape[1]] @ self.cov_factor.T

    def ellipse(self, level: float = 0.9) -> Ellipse:
        """The smallest region of probability `level`, for a two-dimensional Gaussian.

        Args:
            level: A probability in (0, 1).
        """
        if self.mean.shape != (2,):
            raise ValueError(
                f"mean must have shape (2,) for an ellipse; got shape {self.mean.shape}"
            )
        padded = np.hstack([self.cov_factor, np.zeros((2, 2))])
        directions, sds, _ = np.linalg.svd(padded, full_matrices=False)
        dx, dy = zero_roundoff(directions[:, 0], 1)
        angle = math.atan(dy / dx) + 0.0 if dx != 0 else math.pi / 2
        return Ellipse(self.mean, compute_ellipse_radius(level) * zero_roundoff(sds, sds[0]), angle)


def compute_disc_probability(mean: FloatArray, sd: FloatArray, radius: float) -> float:
    """P(u² + v² ≤ r²) for independent normal u and v, by quadrature over u.

    Args:
        mean: The means of u and v, shape (2,).
        sd: Their standard deviations, shape (2,), which may be 0.
        radius: The radius r.
    """
    u_index, v_index = np.argsort(sd)
    (mean_u, mean_v), (sd_u, sd_v) = np.abs(mean[[u_index, v_index]]), sd[[u_index, v_index]]
    if sd_v == 0:
        return 1.0 if math.hypot(mean_u, mean_v) <= radius else 0.0
    if sd_u < 1e-7 * radius:
        half_chords, u_probabilities = np.sqrt([max(radius**2 - mean_u**2, 0)]), np.ones(1)
    else:
        # u = r sin θ removes the endpoint singularity. Breakpoints bound where each factor varies.
        score_limits = np.array([-9, 9])
        angle_limits = np.arcsin(np.clip((mean_u + score_limits * sd_u) / radius, -1, 1))
        transition_angles = np.arccos(np.clip((mean_v + score_limits * sd_v) / radius, 0, 1))
        angles, weights = build_quadrature_rule(
            np.sort(
                np.clip([*angle_limits, *transition_angles, *-transition_angles], *angle_limits)
            )
        )
        angles, weights = angles[weights > 0], weights[weights > 0]
        half_chords = radius * np.cos(angles)
        u_probabilities = (
            compute_normal_pdf(radius * np.sin(angles), mean_u, sd_u) * half_chords * weights
        )
    lower_scores, upper_scores = (-half_chords - mean_v) / sd_v, (half_chords - mean_v) / sd_v
    v_probabilities = compute_normal_cdf(upper_scores) - compute_normal_cdf(lower_scores)
    return min(float(u_probabilities @ v_probabilities), 1.0)
