"""Intervals, joint REML and the beta-binomial model, against SciPy and by simulation."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, optimize, special, stats
from support.table_files import format_csv, get_readouts

from components import labs
from components.data.file_reader import read_table
from components.export.python_snippet import build_python_snippet
from components.views.view import View
from estimators.group_intervals import compute_posterior
from estimators.groups import between_variance, fit_within_variance, group_means
from estimators.rates import BetaBinomial
from estimators.special import (
    compute_beta_interval,
    compute_digamma_difference,
    compute_log_rising_factorial,
    compute_t_critical_value,
)

SEEDS = st.integers(0, 10_000)
EVENTS, TRIALS = [0, 2, 9, 1, 14, 3, 0, 22], [12, 40, 45, 30, 50, 60, 25, 110]
OBSERVATIONS = {"A": [4.0], "B": [7.5, 9.0], "C": [2.0, 3.5, 5.5], "D": [8.0], "E": [6.0, 4.5]}
COUNTS_CSV = format_csv([("events", "trials"), *zip(EVENTS, TRIALS, strict=True)])
OBSERVATIONS_CSV = format_csv(
    [("group", "y"), *((name, y) for name, values in OBSERVATIONS.items() for y in values)]
)


def test_special_functions_match_scipy():
    a, b = 10 ** np.random.default_rng(0).uniform(-2, 9, (2, 400))
    for probability, limits in zip((0.025, 0.975), compute_beta_interval(0.95, a, b), strict=True):
        error = limits - stats.beta.ppf(probability, a, b)
        assert (np.abs(error) < 2e-5 * stats.beta.std(a, b)).all()
    df = np.array([1, 2, 4.5, 30, 1e4, np.inf])
    assert_allclose(compute_t_critical_value(0.95, df), stats.t.ppf(0.975, df), rtol=1e-9)
    a = a[a < 1e4]
    assert_allclose(compute_log_rising_factorial(a, 7), np.log(special.poch(a, 7)), atol=1e-11)
    expected = (1 / (a[:, None] + np.arange(7))).sum(axis=1)
    assert_allclose(compute_digamma_difference(a, 7), expected, rtol=1e-11)


def test_eight_schools_intervals_match_reference_values(run_values_command):
    readouts = run_values_command("groups?example=schools")
    actual = [
        np.take(readouts[name], [0, 4])
        for name in ("interval_lower", "interval_upper", "standard_errors")
    ]
    assert_allclose(actual, [[-2.105, -8.905], [31.623, 16.469], [9.131, 6.853]], atol=6e-4)


@pytest.mark.parametrize(("group_count", "tau"), [(3, 0.1), (3, 30), (4, 2), (9, 1), (300, 1)])
def test_quantile_matches_adaptive_quadrature(group_count, tau):
    rng = np.random.default_rng(group_count)
    v = 10 ** rng.uniform(-1, 1, group_count)
    y = rng.normal(5, np.sqrt(v + tau**2))
    quantile = compute_posterior(y, v).compute_interval()[0][0]

    def compute_terms(angle):
        tau_sq = math.tan(angle) ** 2
        w = 1 / (v + tau_sq)
        mean, B = w @ y / w.sum(), v[0] * w[0]
        density = math.exp(0.5 * np.sum(np.log(w * (v + tau**2)) - w * (y - mean) ** 2 + 1))
        sd = math.sqrt((1 - B) * v[0] + B**2 / w.sum())
        cdf = special.ndtr((quantile - B * mean - (1 - B) * y[0]) / sd)
        return density / math.sqrt(w.sum()) * (1 + tau_sq) * np.array([cdf, 1])

    (lower_tail, total), _ = integrate.quad_vec(compute_terms, 0, math.pi / 2, epsrel=1e-10)
    assert lower_tail / total == pytest.approx(0.025, abs=1e-7)


def test_fixed_tau_gives_conditional_intervals(run_values_command):
    readouts = run_values_command("groups?example=schools&tau=5")
    half_widths = stats.norm.ppf(0.975) * np.array(readouts["standard_errors"])
    assert_allclose(readouts["interval_upper"], readouts["estimates"] + half_widths)
    assert_allclose(readouts["interval_lower"], readouts["estimates"] - half_widths)


def test_two_groups_keep_their_raw_t_intervals(run_file):
    readouts = get_readouts(run_file("mean,sd,n\n10,2,4\n15,3,9\n", "groups"))
    assert_allclose(readouts["interval_upper"], np.array([10, 15]) + stats.t.ppf(0.975, [3, 8]))


def compute_coverage(simulate_posterior, repeat_count):
    is_covered = []
    for _ in range(repeat_count):
        truths, posterior = simulate_posterior()
        lower, upper = posterior.compute_interval()
        is_covered += list((lower <= truths) & (truths <= upper))
    return np.mean(is_covered)


@pytest.mark.parametrize("tau", [0, 0.5, 1, 2])
@pytest.mark.parametrize("group_count", [3, 5, 8, 20])
def test_normal_intervals_cover(group_count, tau):
    rng = np.random.default_rng(1)

    def simulate_posterior():
        v, truths = rng.uniform(0.5, 1.5, group_count), rng.normal(0, tau, group_count)
        return truths, compute_posterior(rng.normal(truths, np.sqrt(v)), v)

    assert compute_coverage(simulate_posterior, 1500 // group_count) >= 0.92


@pytest.mark.parametrize("tau_in_standard_errors", [0, 1, 2])
@pytest.mark.parametrize("group_count", [3, 5, 8, 20])
@pytest.mark.parametrize(("rate", "mean_trials"), [(0.02, 200), (0.3, 50)])
def test_count_intervals_cover(rate, mean_trials, group_count, tau_in_standard_errors):
    rng = np.random.default_rng(1)
    concentration = mean_trials / max(tau_in_standard_errors, 1e-4) ** 2 - 1

    def simulate_posterior():
        trials = rng.integers(mean_trials // 2, 3 * mean_trials // 2, group_count)
        truths = rng.beta(rate * concentration, (1 - rate) * concentration, group_count)
        return truths, BetaBinomial(rng.binomial(trials, truths), trials).compute_posterior()

    # At tau 0 the intervals are conservative, so fewer of them separate coverage from the limit.
    interval_count = 1500 if tau_in_standard_errors > 0 else 300
    assert compute_coverage(simulate_posterior, interval_count // group_count) >= 0.92


@pytest.mark.parametrize("seed", range(6))
def test_joint_reml_matches_the_full_covariance_matrix(seed):
    rng = np.random.default_rng(seed)
    codes = np.repeat(np.arange(6), rng.integers(1, 5, 6) + (np.arange(6) == 0))
    y = rng.normal(0, seed / 2, 6)[codes] + rng.normal(size=codes.size)

    def compute_cost(standard_deviations):
        tau, sigma = standard_deviations
        cov = tau**2 * (codes[:, None] == codes) + sigma**2 * np.eye(codes.size)
        precision = np.linalg.inv(cov)
        residuals = y - precision.sum(axis=0) @ y / precision.sum()
        return (
            np.linalg.slogdet(cov)[1] + np.log(precision.sum()) + residuals @ precision @ residuals
        )

    expected = optimize.minimize(compute_cost, [1, 1], method="Nelder-Mead", tol=1e-10).x ** 2
    means, variances = group_means(codes, y)
    counts = np.bincount(codes)
    within_variance = fit_within_variance(means, counts, variances[0] * counts[0])
    assert_allclose(
        [between_variance(means, within_variance / counts), within_variance], expected, atol=1e-5
    )


def test_pooled_summaries_match_their_observations(run_file):
    summaries = [
        [name, np.mean(y), np.std(y, ddof=1) if len(y) > 1 else "NA", len(y)]
        for name, y in OBSERVATIONS.items()
    ]
    content = format_csv([["group", "mean", "sd", "n"], *summaries])
    result = run_file(content, "groups?within_variance=pooled")
    assert "pooled" in result[2] and "separate" in run_file(content, "groups")[2]
    for name, expected in get_readouts(run_file(OBSERVATIONS_CSV, "groups")).items():
        assert_allclose(get_readouts(result)[name], expected, err_msg=name)


def test_beta_binomial_fit_matches_reference_values(run_file):
    readouts = get_readouts(run_file(COUNTS_CSV, "groups"))
    actual = [
        readouts["alpha"],
        readouts["beta"],
        readouts["pooled_mean"],
        *readouts["estimates"][:3],
    ]
    assert_allclose(actual, [1.16430, 9.43793, 0.109817, 0.0515128, 0.0625329, 0.182804], rtol=5e-6)
    assert get_readouts(run_file(COUNTS_CSV, "groups?tau=0"))["pooled_mean"] == 51 / 372


@given(SEEDS)
def test_beta_binomial_fit_is_the_global_maximum(seed):
    rng = np.random.default_rng(seed)
    trials = rng.integers(2, 10 ** rng.integers(1, 4), rng.integers(2, 12))
    events = rng.binomial(trials, rng.beta(*10 ** rng.uniform(-0.5, 1.5, 2), trials.size))
    prior = BetaBinomial(events, trials).fitted_prior

    def compute_log_likelihood(mean, M):
        return stats.betabinom.logpmf(events, trials, mean * M, (1 - mean) * M).sum(axis=-1)

    grid = np.meshgrid(np.linspace(0.01, 0.99, 50), np.geomspace(1e-2, 1e5, 50))
    grid_maximum = compute_log_likelihood(*(axis[..., None] for axis in grid)).max()
    fitted_params = np.clip(prior.mean, 1e-9, 1 - 1e-9), np.clip(prior.concentration, 1e-9, 1e8)
    assert compute_log_likelihood(*fitted_params) >= grid_maximum - 1e-4


def test_zero_events_give_positive_upper_limits():
    upper_limits = BetaBinomial([0, 0, 0], [50, 60, 40]).compute_posterior().compute_interval()[1]
    assert (upper_limits > 0.01).all()


def test_rate_posterior_matches_a_two_dimensional_grid():
    mean, shrinkage = (
        axis.reshape(-1, 1) for axis in np.meshgrid(*[(np.arange(300) + 0.5) / 300] * 2)
    )
    M = np.median(TRIALS) / 10 * shrinkage / (1 - shrinkage)
    a, b = mean * M, (1 - mean) * M
    weights = special.softmax(stats.betabinom.logpmf(EVENTS, TRIALS, a, b).sum(axis=1))
    a, b = a + EVENTS, b + np.subtract(TRIALS, EVENTS)
    expected_mean = weights @ (a / (a + b))
    expected_variance = weights @ (a * (a + 1) / (a + b) / (a + b + 1)) - expected_mean**2
    posterior = BetaBinomial(EVENTS, TRIALS).compute_posterior()
    assert_allclose(posterior.mean, expected_mean, rtol=0.01)
    assert_allclose(posterior.variance, expected_variance, rtol=0.02)


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0.3, 1]), st.sampled_from([1, 2, 30, 10**6, 10**12])),
        min_size=2,
        max_size=5,
    ),
    st.sampled_from(["", "0", "1e-70", "1e-5", "0.1", "0.5", "1e70"]),
)
def test_extreme_counts_give_intervals_within_zero_and_one(run_file, rows, tau):
    content = format_csv([("events", "trials"), *((round(rate * n), n) for rate, n in rows)])
    readouts = get_readouts(run_file(content, f"groups?tau={tau}&keep_rows=1-9"))
    lower, upper = np.array([readouts["interval_lower"], readouts["interval_upper"]], dtype=float)
    assert ((lower >= 0) & (lower <= upper) & (upper <= 1)).all()
    assert np.isfinite(np.array(readouts["standard_errors"], dtype=float)).all()


@pytest.mark.parametrize("content", [COUNTS_CSV, OBSERVATIONS_CSV], ids=["counts", "observations"])
@pytest.mark.parametrize("tau", [None, 0.04])
def test_figure_results_and_snippet_agree_with_the_readouts(content, tau, capsys):
    lab = labs.load_lab("groups")
    params = lab.params_class(tau=tau)
    dataset = lab.build_dataset(read_table(content.encode(), "file", params), params)
    view = View(lab, params).with_dataset(dataset)
    readouts, results = view.scene.readouts, view.scene.results
    traces = view.scene.figures[1]["data"]
    trace = next(trace for trace in traces if trace.get("name") == "shrunk 95% interval")
    assert_allclose(sorted(trace["y"][::3]), sorted(readouts["interval_lower"]), rtol=1e-6)
    assert_allclose(results["upper 95%"], readouts["interval_upper"])
    exec(build_python_snippet(view), {})
    assert float(capsys.readouterr().out.split()[3]) == pytest.approx(readouts["pooled_mean"])
