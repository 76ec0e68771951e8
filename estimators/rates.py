"""Empirical Bayes for counts: eventsᵢ ~ Binomial(trialsᵢ, θᵢ), with θᵢ ~ Beta(α, β).

The prior's mean is m = α/(α + β), its concentration is M = α + β, and its variance is
τ² = m(1 − m)/(M + 1). Each raw rate moves the fraction B = M/(M + trials) of the way to m.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray, Indices
from estimators.numerics import discretise_density, find_local_minima, find_roots
from estimators.special import (
    compute_beta_interval,
    compute_digamma_difference,
    compute_log_beta,
    compute_log_rising_factorial,
    compute_logistic,
)
from estimators.validation import check_range, check_vector, format_value, make_read_only

MAX_TRIALS = 10**12
_MIN_CONCENTRATION = 1e-9
_MAX_CONCENTRATION = 1e30
"""M = 0 and M = ∞ are evaluated at these bounds."""
_MAX_LOGIT = 50.0
_LOGIT_STEP = 1e-4
_PRIOR_TRIALS_FRACTION = 0.1
_MEAN_PRIOR_SHAPE = 1
"""The prior on m is Beta(1, 1)."""


@dataclass(frozen=True)
class RatePrior:
    """Beta(α, β), parameterised by its mean and its concentration.

    Attributes:
        mean: m = α/(α + β).
        concentration: M = α + β, which may be 0 or infinite.
    """

    mean: float
    concentration: float

    @property
    def alpha(self) -> float:
        """α = mM."""
        return self.mean * self.concentration if self.mean > 0 else 0.0

    @property
    def beta(self) -> float:
        """β = (1 − m)M."""
        return (1 - self.mean) * self.concentration if self.mean < 1 else 0.0

    @property
    def tau_sq(self) -> float:
        """The variance τ² = m(1 − m)/(M + 1)."""
        return self.mean * (1 - self.mean) / (self.concentration + 1)


@dataclass(frozen=True)
class RatePosterior:
    """For each group, the beta distribution with the posterior's mean and variance.

    Attributes:
        mean: The posterior means, shape (groups,).
        variance: The posterior variances, shape (groups,).
        pooled_se: The posterior standard deviation of the prior's mean m.
    """

    mean: FloatArray
    variance: FloatArray
    pooled_se: float

    def compute_standard_errors(self, estimates: FloatArray) -> FloatArray:
        """The root mean square distance of each true rate from its entry of `estimates`.

        Args:
            estimates: Point estimates, shape (groups,).
        """
        return np.sqrt(self.variance + (self.mean - estimates) ** 2)

    def compute_interval(
        self, level: float = 0.95, indices: Indices = slice(None)
    ) -> tuple[FloatArray, FloatArray]:
        """The central credible interval's lower and upper limits, each of shape (selected,).

        Args:
            level: The interval's probability, in [0.9, 1).
            indices: The groups to select.
        """
        mean = np.clip(self.mean[indices], 1e-100, 1 - 1e-16)
        variance = np.maximum(self.variance[indices], 1e-200)
        concentration = np.clip(mean * (1 - mean) / variance - 1, 1e-9, _MAX_CONCENTRATION)
        return compute_beta_interval(level, mean * concentration, (1 - mean) * concentration)


@dataclass(frozen=True)
class _Histogram:
    """Distinct counts and their frequencies. The likelihood has one term for each."""

    values: FloatArray
    frequencies: FloatArray

    @classmethod
    def from_counts(cls, counts: FloatArray) -> _Histogram:
        values, frequencies = np.unique(counts, return_counts=True)
        return cls(values, frequencies.astype(float))

    def sum_log_terms(self, shape: FloatArray) -> FloatArray:
        """Σ ln(shape⁽ᶜᵒᵘⁿᵗ⁾), in rising factorials, for each entry of `shape`."""
        return self._sum_terms(compute_log_rising_factorial, shape)

    def sum_score_terms(self, shape: FloatArray) -> FloatArray:
        """The derivative of `sum_log_terms` with respect to ln(shape)."""
        return shape * self._sum_terms(compute_digamma_difference, shape)

    def _sum_terms(
        self, function: Callable[[FloatArray, FloatArray], FloatArray], shape: FloatArray
    ) -> FloatArray:
        # Blocks fit in the CPU cache, and only those with a small shape need the recurrence.
        block_count = min(math.ceil(shape.size * self.values.size / 8000), shape.size)
        blocks = np.array_split(shape, block_count)
        return np.concatenate(
            [function(block[:, None], self.values) @ self.frequencies for block in blocks]
        )


class BetaBinomial:
    """The beta-binomial model of one table of counts.

    Args:
        events: Integers from 0 to `trials`, shape (groups,), with at least two groups.
        trials: Integers from 1 to MAX_TRIALS, shape (groups,).
    """

    def __init__(self, events: ArrayLike, trials: ArrayLike) -> None:
        self.events = check_range("events", check_vector("events", events), 0)
        self.trials = check_range(
            "trials", check_vector("trials", trials, self.events.size), low=1, high=MAX_TRIALS
        )
        if self.events.size < 2:
            raise ValueError("events must contain at least two groups; got 1")
        for name, counts in (("events", self.events), ("trials", self.trials)):
            if (counts % 1).any():
                invalid_count = format_value(counts[counts % 1 > 0][0])
                raise ValueError(f"{name} must be integers; got {invalid_count}")
        if (invalid_indices := np.flatnonzero(self.events > self.trials)).size:
            index = invalid_indices[0]
            raise ValueError(
                f"events must not exceed trials; got {format_value(self.events[index])} "
                f"of {format_value(self.trials[index])}"
            )
        make_read_only(self.events)
        make_read_only(self.trials)
        self._events = _Histogram.from_counts(self.events)
        self._non_events = _Histogram.from_counts(self.trials - self.events)
        self._trials = _Histogram.from_counts(self.trials)
        self._overall_rate = float(self.events.sum() / self.trials.sum())

    @cached_property
    def fitted_prior(self) -> RatePrior:
        """The global maximum of the marginal likelihood. M is infinite where τ is 0."""
        homogeneous_prior = RatePrior(self._overall_rate, math.inf)
        # Single trials carry no information about τ.
        if self._overall_rate in (0, 1) or self.trials.max() == 1:
            return homogeneous_prior

        def compute_cost_derivative(concentration: FloatArray) -> FloatArray:
            M = np.atleast_1d(concentration)
            event_score, non_event_score = self._compute_scores(self._fit_logit(M), M)
            slope = self._trials.sum_score_terms(M) - event_score - non_event_score
            return slope.reshape(np.shape(concentration))

        # Past this concentration, τ is under 1% of the smallest standard error.
        high = 1e4 * self.trials.max()
        maxima = find_local_minima(compute_cost_derivative, 1e-3 / self.events.size, high)
        candidates = [math.inf, 0.0, *maxima]
        M = np.clip(candidates, _MIN_CONCENTRATION, _MAX_CONCENTRATION)
        logits = self._fit_logit(M)
        best_index = int(self._compute_log_likelihood(logits, M).argmax())
        if best_index == 0:
            return homogeneous_prior
        return RatePrior(float(compute_logistic(logits[best_index])), float(candidates[best_index]))

    def fit_prior(self, tau_sq: float) -> RatePrior:
        """A prior with variance `tau_sq`.

        Below the fitted τ² its mean is the most likely one. Above, it stays at the fitted mean,
        because a wide beta distribution would force it toward 1/2. No distribution on [0, 1] has
        a variance above m(1 − m), so a larger `tau_sq` gives M = 0.

        Args:
            tau_sq: The between-group variance τ², at least 0.
        """
        if check_range("tau_sq", tau_sq, 0) == 0:
            return RatePrior(self._overall_rate, math.inf)
        fitted = self.fitted_prior
        if tau_sq >= fitted.tau_sq:
            return RatePrior(fitted.mean, max(fitted.mean * (1 - fitted.mean) / tau_sq - 1, 0.0))

        def compute_concentration(logit: FloatArray) -> FloatArray:
            max_variance = compute_logistic(logit) * compute_logistic(-logit)
            return np.clip(max_variance / tau_sq - 1, _MIN_CONCENTRATION, _MAX_CONCENTRATION)

        def compute_cost_derivative(logit: FloatArray) -> FloatArray:
            M, mean = compute_concentration(logit), compute_logistic(logit)
            event_score, non_event_score = self._compute_scores(logit, M)
            concentration_score = event_score + non_event_score - self._trials.sum_score_terms(M)
            mean_score = (1 - mean) * event_score - mean * non_event_score
            # The last factor is d ln M / d logit along the constraint.
            return -mean_score - concentration_score * (1 - 2 * mean) * (M + 1) / M

        max_logit = 2 * math.acosh(0.5 / math.sqrt(tau_sq))
        logit = _solve_logits(compute_cost_derivative, self._get_initial_logits(1), max_logit)
        return RatePrior(float(compute_logistic(logit[0])), float(compute_concentration(logit)[0]))

    def compute_shrinkages(self, prior: RatePrior) -> FloatArray:
        """B = M/(M + trials), shape (groups,).

        Args:
            prior: The distribution of the true rates.
        """
        if prior.concentration == math.inf:
            return np.ones_like(self.trials)
        return prior.concentration / (prior.concentration + self.trials)

    def estimate(self, prior: RatePrior) -> FloatArray:
        """(α + events)/(α + β + trials), shape (groups,).

        Args:
            prior: The distribution of the true rates.
        """
        B = self.compute_shrinkages(prior)
        return B * prior.mean + (1 - B) * self.events / self.trials

    def compute_posterior(self, concentration: float | None = None) -> RatePosterior:
        """The posterior under flat priors on m and on M/(M + n₀), for n₀ a tenth of median trials.

        That is flat in τ² up to about three standard errors. Flat priors on τ, or on all of τ²,
        give 95% intervals that cover as little as 91% for rare events.

        Args:
            concentration: A known M to condition on, or None to integrate over it.
        """
        if concentration is None:
            M, probabilities = self._discretise_concentration()
        else:
            known_concentration = check_range("concentration", [concentration], 0)
            M, probabilities = (
                np.clip(known_concentration, _MIN_CONCENTRATION, _MAX_CONCENTRATION),
                np.ones(1),
            )
        m, m_variance, _ = self._integrate_mean(M)
        total = M + self.trials[:, None]
        means = (M * m + self.events[:, None]) / total
        variances = (means * (1 - means) + M**2 * m_variance / total) / (total + 1)
        mean = means @ probabilities
        variance = (variances + (means - mean[:, None]) ** 2) @ probabilities
        pooled_variance = (m_variance + (m - m @ probabilities) ** 2) @ probabilities
        return RatePosterior(mean, variance, math.sqrt(pooled_variance))

    def _get_initial_logits(self, count: int) -> FloatArray:
        events = self.events.sum()
        return np.full(count, math.log((events + 0.5) / (self.trials.sum() - events + 0.5)))

    def _compute_log_likelihood(self, logit: FloatArray, M: FloatArray) -> FloatArray:
        """Without the binomial coefficients, which do not depend on the prior."""
        return (
            self._events.sum_log_terms(M * compute_logistic(logit))
            + self._non_events.sum_log_terms(M * compute_logistic(-logit))
            - self._trials.sum_log_terms(M)
        )

    def _compute_scores(self, logit: FloatArray, M: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The events' and the non-events' terms of the derivatives in ln α and ln β."""
        return (
            self._events.sum_score_terms(M * compute_logistic(logit)),
            self._non_events.sum_score_terms(M * compute_logistic(-logit)),
        )

    def _compute_logit_residual(
        self, logit: FloatArray, M: FloatArray, prior_shape: float
    ) -> FloatArray:
        """Zero at the mode of logit m under a Beta(prior_shape, prior_shape) prior; increasing."""
        event_score, non_event_score = self._compute_scores(logit, M)
        return logit - np.log((event_score + prior_shape) / (non_event_score + prior_shape))

    def _fit_logit(self, M: FloatArray, prior_shape: float = 0) -> FloatArray:
        return _solve_logits(
            lambda logit: self._compute_logit_residual(logit, M, prior_shape),
            self._get_initial_logits(M.size),
            _MAX_LOGIT,
        )

    def _integrate_mean(self, M: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """For each M: the posterior mean and variance of m, and the log marginal likelihood.

        The posterior of m is taken as the beta distribution with its mode and curvature on the
        logit scale. That is exact at M = 0 and at M = ∞.
        """
        logit = self._fit_logit(M, _MEAN_PRIOR_SHAPE)
        residual_slope = self._compute_logit_residual(logit + _LOGIT_STEP, M, _MEAN_PRIOR_SHAPE)
        residual_slope /= _LOGIT_STEP
        a, b = (
            (score + _MEAN_PRIOR_SHAPE) * residual_slope for score in self._compute_scores(logit, M)
        )
        log_marginal = (
            self._compute_log_likelihood(logit, M)
            + (a - _MEAN_PRIOR_SHAPE) * np.logaddexp(0, -logit)
            + (b - _MEAN_PRIOR_SHAPE) * np.logaddexp(0, logit)
            + compute_log_beta(a, b)
        )
        return a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1)), log_marginal

    def _discretise_concentration(self) -> tuple[FloatArray, FloatArray]:
        """Nodes in M, with their probabilities."""
        unit = self.trials.max()
        prior_median = max(_PRIOR_TRIALS_FRACTION * float(np.median(self.trials)), 1)

        def convert_to_concentration(t: FloatArray) -> FloatArray:
            return unit / np.sinh(t) ** 2

        def compute_log_density(t: FloatArray) -> FloatArray:
            M = convert_to_concentration(t)
            # The second term is the derivative of M/(M + prior_median) in t.
            return self._integrate_mean(M)[2] + np.log(M / np.tanh(t) / (M + prior_median) ** 2)

        high = math.asinh(math.sqrt(unit / _MIN_CONCENTRATION))
        nodes, probabilities = discretise_density(compute_log_density, high)
        return convert_to_concentration(nodes), probabilities


def _solve_logits(
    function: Callable[[FloatArray], FloatArray], initial: FloatArray, max_logit: float
) -> FloatArray:
    """Elementwise roots in (−max_logit, max_logit) of an increasing function."""

    def compute_value_and_slope(logit: FloatArray) -> tuple[FloatArray, FloatArray]:
        value = function(logit)
        step = -_LOGIT_STEP * np.copysign(min(max_logit, 1), logit)
        return value, (function(logit + step) - value) / step

    start = np.clip(initial, -0.9 * max_logit, 0.9 * max_logit)
    return find_roots(
        compute_value_and_slope, start, low=-max_logit, high=max_logit, tolerance=1e-6
    )
