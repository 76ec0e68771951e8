"""The posterior of each group's true value in the normal model of `estimators.groups`."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray, Indices
from estimators.groups import check_groups
from estimators.numerics import (
    compute_normal_cdf,
    compute_normal_pdf,
    discretise_density,
    find_roots,
)
from estimators.validation import check_range

_TAIL_LENGTH = 24
"""The density of asinh τ decays at least as exp(−t), so it is negligible this far past the data."""


@dataclass(frozen=True)
class GroupPosterior:
    """For each group, a mixture of normals with one component for each value of τ.

    Attributes:
        weights: The components' probabilities, shape (components,).
        means: Their means, shape (groups, components).
        variances: Their variances, shape (groups, components).
    """

    weights: FloatArray
    means: FloatArray
    variances: FloatArray

    @cached_property
    def mean(self) -> FloatArray:
        """The posterior means, shape (groups,)."""
        return self.means @ self.weights

    def compute_standard_errors(self, estimates: FloatArray) -> FloatArray:
        """The root mean square distance of each true value from its entry of `estimates`.

        Args:
            estimates: Point estimates, shape (groups,).
        """
        return np.sqrt((self.variances + (self.means - estimates[:, None]) ** 2) @ self.weights)

    def compute_interval(
        self, level: float = 0.95, indices: Indices = slice(None)
    ) -> tuple[FloatArray, FloatArray]:
        """The central credible interval's lower and upper limits, each of shape (selected,).

        Args:
            level: The interval's probability, in [0, 1).
            indices: The groups to select.
        """
        check_range("level", level, low=0, high=1 - 1e-9)
        lower = self._compute_quantile((1 - level) / 2, indices)
        upper = self._compute_quantile((1 + level) / 2, indices)
        return lower, upper

    def _compute_quantile(self, probability: float, indices: Indices) -> FloatArray:
        centre = self.mean[indices]
        means, sds = self.means[indices] - centre[:, None], np.sqrt(self.variances[indices])
        z = NormalDist().inv_cdf(probability)
        component_quantiles = means + z * sds
        if self.weights.size == 1:
            return centre + component_quantiles[:, 0]

        def compute_error(x: FloatArray) -> tuple[FloatArray, FloatArray]:
            scores = (x[:, None] - means) / sds
            density = (compute_normal_pdf(scores) / sds) @ self.weights
            return compute_normal_cdf(scores) @ self.weights - probability, density

        sd = np.sqrt((sds**2 + means**2) @ self.weights)
        low, high = component_quantiles.min(axis=1), component_quantiles.max(axis=1)
        return centre + find_roots(compute_error, z * sd, low=low, high=high, tolerance=1e-6 * sd)


def compute_posterior(
    estimates: ArrayLike, variances: ArrayLike, tau_sq: float | None = None
) -> GroupPosterior:
    """The posterior under flat priors on τ and on the pooled mean m.

    p(τ | y) ∝ (Σw)^(−1/2) · Π wᵢ^(1/2) · exp(−½ Σ wᵢ(yᵢ − m)²), with wᵢ = 1/(vᵢ + τ²). With two
    groups this is improper, and its limit τ → ∞ gives the raw N(yᵢ, vᵢ).

    Args:
        estimates: The raw estimates y, shape (groups,).
        variances: Their sampling variances v, shape (groups,).
        tau_sq: A known τ² to condition on, or None to integrate over τ.
    """
    y, v = check_groups(estimates, variances)
    if tau_sq is None and y.size == 2:
        return GroupPosterior(np.ones(1), y[:, None], v[:, None])
    # Relative to the most precise group, the result is independent of the data's units.
    origin, unit_variance = y[v.argmin()], v.min()
    unit = math.sqrt(unit_variance)
    y, v = (y - origin) / unit, v / unit_variance
    if tau_sq is None:
        nodes, probabilities = _discretise_tau(y, v)
        tau_squares = np.sinh(nodes) ** 2
    else:
        tau_squares = (
            check_range("tau_sq", [tau_sq], low=0, high=np.finfo(float).max) / unit_variance
        )
        probabilities = np.ones(1)
    weights = 1 / (v[:, None] + tau_squares)
    total_weight = weights.sum(axis=0)
    B, retained = v[:, None] * weights, tau_squares * weights
    means = B * (y @ weights / total_weight) + retained * y[:, None]
    posterior_variances = retained * v[:, None] + B**2 / total_weight
    return GroupPosterior(probabilities, origin + unit * means, unit_variance * posterior_variances)


def _discretise_tau(y: FloatArray, v: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Nodes in t = asinh τ, with their probabilities, for variances whose minimum is 1."""

    def compute_log_density(t: float) -> float:
        weights = 1 / (v + math.sinh(t) ** 2)
        total_weight = weights.sum()
        sum_of_squares = weights @ (y - weights @ y / total_weight) ** 2
        log_likelihood = np.log(weights).sum() - math.log(total_weight) - sum_of_squares
        return 0.5 * log_likelihood + math.log(math.cosh(t))

    data_scale = math.asinh(np.ptp(y) + math.sqrt(v.max()))
    high = data_scale + max(_TAIL_LENGTH / (y.size - 2), 3)
    return discretise_density(np.vectorize(compute_log_density), high)
