"""The normal and the beta-binomial model of the groups lab, behind one interface."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from components.data.dataset import Dataset
from components.data.questions import AmbiguousInputError, Answer
from components.plotting.axes import CompactifiedAxis, make_compactified_axis
from estimators.array_types import FloatArray, Indices
from estimators.group_intervals import compute_posterior
from estimators.groups import Pooling, between_variance, fit_within_variance, pool
from estimators.rates import BetaBinomial, RatePosterior, RatePrior
from estimators.special import compute_beta_interval, compute_t_critical_value

LEVEL = 0.95
PATH_POINT_COUNT = 41
Limits = tuple[FloatArray, FloatArray]


@dataclass(frozen=True)
class GroupFit:
    pooling: Pooling
    """Its standard errors are conditional on τ."""
    standard_errors: FloatArray
    compute_limits: Callable[[Indices], Limits]
    """The 95% intervals of some groups. A scene computes only those that it draws."""
    extra_readouts: Mapping[str, float]


def _make_tau_axis(typical_variance: float) -> CompactifiedAxis:
    return make_compactified_axis("τ", 10.0 ** round(math.log10(typical_variance) / 2))


class NormalGroups:
    """Estimates with known variances, or means that share one within-group variance."""

    value_name = "estimate"
    max_tau = math.inf

    def __init__(self, dataset: Dataset, method: str) -> None:
        self.raw_estimates, self.variances = (
            dataset.arrays["estimates"],
            dataset.arrays["variances"],
        )
        counts = dataset.arrays.get("counts", np.ones_like(self.variances))
        self._extra_readouts = {}
        degrees_of_freedom = counts - 1
        if dataset.model == "pooled":
            within_variance = float(self.variances[0] * counts[0])
            if method == "reml":
                within_variance = fit_within_variance(self.raw_estimates, counts, within_variance)
            self.variances = within_variance / counts
            self._extra_readouts = {"within_group_variance": within_variance}
            degrees_of_freedom = np.full_like(counts, degrees_of_freedom.sum())
        # A variance that the group's own observations cannot have given is taken as known.
        self._degrees_of_freedom = np.where(degrees_of_freedom >= 1, degrees_of_freedom, np.inf)
        self.raw_standard_errors = np.sqrt(self.variances)
        self.tau_axis = _make_tau_axis(float(np.median(self.variances)))
        try:
            self.fitted_tau_sq = between_variance(self.raw_estimates, self.variances, method)
        except ValueError as cause:
            if method != "james_stein":  # the one method that valid data can fail
                raise
            answers = [Answer("Use REML", {"method": "reml"})]
            raise AmbiguousInputError(str(cause), answers, "method") from None

    def compute_raw_limits(self, indices: Indices) -> Limits:
        critical_values = compute_t_critical_value(LEVEL, self._degrees_of_freedom[indices])
        half_widths = critical_values * self.raw_standard_errors[indices]
        return self.raw_estimates[indices] - half_widths, self.raw_estimates[indices] + half_widths

    def compute_paths(self, indices: Indices) -> FloatArray:
        """The estimates along `tau_axis`, with one row for each group at `indices`."""
        taus = self.tau_axis.samples(PATH_POINT_COUNT)[:-1]
        y, v = self.raw_estimates, self.variances
        return np.array([*(pool(y, v, tau**2).estimates[indices] for tau in taus), y[indices]]).T

    def fit(self, tau: float | None) -> GroupFit:
        y, v = self.raw_estimates, self.variances
        pooling = pool(y, v, self.fitted_tau_sq if tau is None else tau**2)
        posterior = compute_posterior(y, v, None if tau is None else tau**2)
        is_raw = tau is None and y.size == 2
        return GroupFit(
            pooling,
            posterior.compute_standard_errors(pooling.estimates),
            self.compute_raw_limits if is_raw else partial(posterior.compute_interval, LEVEL),
            self._extra_readouts,
        )


def _make_count_tau_axis(model: BetaBinomial) -> CompactifiedAxis:
    rate = (model.events.sum() + 0.5) / (model.trials.sum() + 1)
    return _make_tau_axis(rate * (1 - rate) / float(np.median(model.trials)))


def precompute_count_arrays(events: FloatArray, trials: FloatArray) -> dict[str, FloatArray]:
    """The counts, with the fits that τ does not affect, which are too slow to repeat."""
    model = BetaBinomial(events, trials)
    taus = _make_count_tau_axis(model).samples(PATH_POINT_COUNT)
    priors = [model.fitted_prior, *(model.fit_prior(tau**2) for tau in taus)]
    posterior = model.compute_posterior()
    return {
        "events": events,
        "trials": trials,
        # JSON has no infinity, so that concentration is stored as −1.
        "priors": np.nan_to_num([(p.mean, p.concentration) for p in priors], posinf=-1),
        "posterior": np.array([posterior.mean, posterior.variance]),
    }


class CountGroups:
    """Events out of trials."""

    value_name = "rate"
    max_tau = 0.5

    def __init__(self, dataset: Dataset) -> None:
        arrays = dataset.arrays
        self._model = BetaBinomial(arrays["events"], arrays["trials"])
        self._model.fitted_prior, *self._path_priors = (
            RatePrior(mean, math.inf if concentration < 0 else concentration)
            for mean, concentration in arrays["priors"].tolist()
        )
        self._integrated_moments = arrays["posterior"]
        self.raw_estimates = self._model.events / self._model.trials
        self.fitted_tau_sq = self._model.fitted_prior.tau_sq
        self.tau_axis = _make_count_tau_axis(self._model)

    @cached_property
    def raw_standard_errors(self) -> FloatArray:
        return np.sqrt(self.raw_estimates * (1 - self.raw_estimates) / self._model.trials)

    def compute_raw_limits(self, indices: Indices) -> Limits:
        """Jeffreys' interval, which stays within [0, 1] and allows zero events."""
        events, trials = self._model.events[indices], self._model.trials[indices]
        lower, upper = compute_beta_interval(LEVEL, events + 0.5, trials - events + 0.5)
        return np.where(events == 0, 0, lower), np.where(events == trials, 1, upper)

    def compute_paths(self, indices: Indices) -> FloatArray:
        """The estimates along `tau_axis`, with one row for each group at `indices`."""
        return np.array([self._model.estimate(prior)[indices] for prior in self._path_priors]).T

    def fit(self, tau: float | None) -> GroupFit:
        model = self._model
        prior = self._model.fitted_prior if tau is None else model.fit_prior(tau**2)
        estimates, posterior = model.estimate(prior), model.compute_posterior(prior.concentration)
        pooling = Pooling(
            tau_sq=prior.tau_sq,
            pooled_mean=prior.mean,
            pooled_se=posterior.pooled_se,
            shrinkages=model.compute_shrinkages(prior),
            estimates=estimates,
            standard_errors=posterior.compute_standard_errors(estimates),
        )
        if tau is None:
            mean, variance = self._integrated_moments
            posterior = RatePosterior(mean, variance, posterior.pooled_se)

        def compute_limits(indices: Indices) -> Limits:
            # A beta quantile is never 0 or 1, but an estimate can be.
            lower, upper = posterior.compute_interval(LEVEL, indices)
            return np.minimum(lower, estimates[indices]), np.maximum(upper, estimates[indices])

        is_raw = tau is None and estimates.size == 2
        return GroupFit(
            pooling,
            posterior.compute_standard_errors(estimates),
            self.compute_raw_limits if is_raw else compute_limits,
            {"alpha": prior.alpha, "beta": prior.beta},
        )


type GroupModel = NormalGroups | CountGroups


def build_model(dataset: Dataset, method: str) -> GroupModel:
    return CountGroups(dataset) if dataset.model == "counts" else NormalGroups(dataset, method)
