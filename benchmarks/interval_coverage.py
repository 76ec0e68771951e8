"""How often the 95% intervals of the groups lab contain the true value, in seeded simulations."""

from functools import partial

import numpy as np
from report import print_header, print_row

from estimators.group_intervals import compute_posterior
from estimators.groups import fit_within_variance, group_means
from estimators.rates import BetaBinomial

GROUP_COUNTS = (3, 5, 8, 20)
TAUS_IN_STANDARD_ERRORS = (0, 0.5, 1, 2)
INTERVALS_PER_CELL = 4000


def simulate_estimates(rng, group_count, tau):
    variances, truths = rng.uniform(0.5, 1.5, group_count), rng.normal(0, tau, group_count)
    return truths, compute_posterior(rng.normal(truths, np.sqrt(variances)), variances)


def simulate_observations(rng, group_count, tau):
    counts, truths = rng.integers(3, 10, group_count), rng.normal(0, tau, group_count)
    codes = np.repeat(np.arange(group_count), counts)
    means, variances = group_means(codes, rng.normal(truths[codes], np.sqrt(6)))
    within_variance = fit_within_variance(means, counts, variances[0] * counts[0])
    return truths, compute_posterior(means, within_variance / counts)


def simulate_counts(rate, mean_trials, rng, group_count, tau):
    concentration = mean_trials / max(tau, 1e-4) ** 2 - 1
    trials = rng.integers(mean_trials // 4, 7 * mean_trials // 4, group_count)
    truths = rng.beta(rate * concentration, (1 - rate) * concentration, group_count)
    return truths, BetaBinomial(rng.binomial(trials, truths), trials).compute_posterior()


def compute_coverage(simulate_posterior, group_count, tau):
    rng, is_covered = np.random.default_rng(2027), []
    while len(is_covered) < INTERVALS_PER_CELL:
        truths, posterior = simulate_posterior(rng, group_count, tau)
        lower, upper = posterior.compute_interval()
        is_covered += list((lower <= truths) & (truths <= upper))
    return np.mean(is_covered)


def measure_coverage(_targets):
    simulations = {
        "Estimates with known errors": simulate_estimates,
        "3 to 9 observations a group": simulate_observations,
        "Rates near 2%, in 25 to 175 trials": partial(simulate_counts, 0.02, 100),
        "Rates near 30%, in 12 to 87 trials": partial(simulate_counts, 0.3, 50),
    }
    print_header("Minimum coverage", *(f"{count} groups" for count in GROUP_COUNTS))
    for name, simulate_posterior in simulations.items():
        minima = (
            min(compute_coverage(simulate_posterior, count, tau) for tau in TAUS_IN_STANDARD_ERRORS)
            for count in GROUP_COUNTS
        )
        print_row(name, *(f"{value:.1%}" for value in minima))
