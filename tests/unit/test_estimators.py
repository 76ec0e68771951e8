"""Ellipses, shrinkage, Poisson, Stein, convolution and smoothers, against reference methods."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats
from sklearn.neighbors import KNeighborsRegressor

from estimators import Gaussian, bayes_shrinkage, poisson, shrinkage_risk, smoothers
from estimators.convolution import build_toeplitz_matrix, compute_condition_number, kernel_taps
from estimators.gaussian import compute_disc_probability
from estimators.sampling import draw_standard_normals
from estimators.shrinkage import bayes_risk, compute_posterior_mean_risk, convert_to_prior_draws
from estimators.stein import compute_james_stein_estimate, stein_risks


@pytest.mark.parametrize(
    ("cov", "semi_axes", "degrees"),
    [
        (np.eye(2), (2.447747, 2.447747), 0),
        (np.diag([9, 4]), (7.343240, 4.895494), 0),
        (np.diag([4, 9]), (7.343240, 4.895494), 90),
        ([[5, 2], [2, 2]], (5.995731, 2.447747), 26.565),
        ([[5, -2], [-2, 2]], (5.995731, 2.447747), -26.565),
        ([[4, 2], [2, 1]], (5.473328, 0), 26.565),
    ],
)
def test_ellipse_has_expected_semi_axes_and_angle(cov, semi_axes, degrees):
    ellipse = Gaussian([0, 0], cov).ellipse(0.95)
    assert_allclose(ellipse.semi_axes, semi_axes, rtol=1e-6)
    assert np.degrees(ellipse.angle) == pytest.approx(degrees, abs=1e-3)


def test_gaussian_rejects_indefinite_covariance():
    with pytest.raises(ValueError, match="semi-definite"):
        Gaussian([0, 0, 0], [[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]])


@pytest.mark.parametrize(
    ("mean", "sd"), [((1, 1), 1), ((2, 0.01), 1e-3), ((1.2, 1.6), 0.02), ((0, 5), 0.7)]
)
def test_disc_probability_matches_noncentral_chi_square(mean, sd):
    expected = stats.ncx2.cdf(4 / sd**2, 2, np.sum(np.square(mean)) / sd**2)
    assert compute_disc_probability(np.array(mean), np.full(2, sd), 2) == pytest.approx(
        expected, rel=1e-7
    )


def test_standard_normals_are_reproducible_and_prefix_stable():
    assert draw_standard_normals(0, 2, 2).tolist() == [
        [1.764052345967664, 0.4001572083672233],
        [0.9787379841057392, 2.240893199201458],
    ]
    assert (draw_standard_normals(7, 500, 3)[:10] == draw_standard_normals(7, 10, 3)).all()


def test_shrinkage_risk_matches_simulation():
    means = np.random.default_rng(0).normal(1.5, 2, (400_000, 4)).mean(axis=1)
    errors = 0.3 * 0.2 + 0.7 * means - 1.5
    risk = shrinkage_risk(0.3, 1.5, prior_mean=0.2, noise_var=4, n=4)
    assert_allclose([risk.bias, risk.variance], [errors.mean(), errors.var()], rtol=0.01)


def test_bayes_shrinkage_minimises_the_bayes_risk():
    optimum = optimize.minimize_scalar(
        lambda B: bayes_risk(B, 2, noise_var=3, n=5).mse, bounds=(0, 1)
    )
    assert bayes_shrinkage(2, 3, 5) == pytest.approx(optimum.x, abs=1e-5)


PRIORS = {"uniform": stats.uniform(-(3**0.5), 12**0.5), "laplace": stats.laplace(scale=0.5**0.5)}


@pytest.mark.parametrize("shape", PRIORS)
@pytest.mark.parametrize("sd", [0.2, 1, 4])
def test_posterior_mean_risk_matches_grid_integration(shape, sd):
    prior = PRIORS[shape]
    theta = np.linspace(*prior.interval(1 - 1e-11), 6001)
    y = np.linspace(-20 - 8 * sd, 20 + 8 * sd, 601)
    joint = prior.pdf(theta) * stats.norm.pdf(y[:, None], theta, sd)
    marginal, first_moment = (integrate.simpson(joint * theta**power, x=theta) for power in (0, 1))
    expected = 1 - integrate.trapezoid(first_moment**2 / (marginal + 1e-300), y)
    assert compute_posterior_mean_risk(shape, 1, sd**2, n=1) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("shape", PRIORS)
def test_prior_draws_match_scipy_quantiles(shape):
    z = np.linspace(-3, 3, 12)
    assert_allclose(convert_to_prior_draws(shape, z), PRIORS[shape].ppf(stats.norm.cdf(z)))


@pytest.mark.parametrize("rate", [0.01, 1, 7])
@pytest.mark.parametrize("base", [poisson.UNBIASED, poisson.PLUGIN])
def test_poisson_risks_match_direct_sums(rate, base):
    k = np.arange(80)
    probabilities, errors = stats.poisson.pmf(k, rate), base**k - np.exp(-2 * rate)
    risk = poisson.power_risk(base, rate)
    assert_allclose(
        [risk.bias, risk.mse], [probabilities @ errors, probabilities @ errors**2], atol=1e-13
    )
    z = np.linspace(-3, 3, 12)
    assert_allclose(poisson.convert_to_counts(rate, z), stats.poisson.ppf(stats.norm.cdf(z), rate))


@pytest.mark.parametrize(("k", "distance"), [(3, 1), (10, 3), (50, 20), (1000, 30)])
def test_stein_risks_match_quadrature(k, distance):
    c, squared_norm = k - 2, stats.ncx2(k, distance**2)
    low, high = squared_norm.ppf([1e-30, 1 - 1e-14])

    def compute_expectation(function, start, stop):
        return integrate.quad(lambda s: function(s) * squared_norm.pdf(s), start, stop, limit=200)[
            0
        ]

    plain_risk, positive_part_risk = stein_risks(k, distance)
    assert plain_risk.mse == pytest.approx(
        k - c**2 * compute_expectation(lambda s: 1 / s, low, high), rel=1e-7
    )
    threshold = max(c, low)
    risk_reduction = compute_expectation(
        lambda s: 2 * k - s, low, threshold
    ) + c**2 * compute_expectation(lambda s: 1 / s, threshold, high)
    assert positive_part_risk.mse == pytest.approx(k - risk_reduction, rel=1e-7)


@pytest.mark.parametrize("positive_part", [False, True])
def test_stein_mse_decomposition_matches_simulation(positive_part):
    truth = np.r_[2.0, np.zeros(7)]
    y = truth + np.random.default_rng(0).normal(size=(400_000, 8))
    errors = compute_james_stein_estimate(y, positive_part=positive_part) - truth
    plain_risk, positive_part_risk = stein_risks(8, 2)
    exact = positive_part_risk if positive_part else plain_risk
    simulated = np.sum(errors.mean(axis=0) ** 2), errors.var(axis=0).sum()
    assert_allclose([exact.bias_sq, exact.variance], simulated, rtol=0.01)


def test_james_stein_positive_part_is_zero_near_the_origin():
    assert (
        compute_james_stein_estimate([0.5, -0.5, 0]).tolist()
        == compute_james_stein_estimate([0, 0, 0]).tolist()
        == [0, 0, 0]
    )


def test_james_stein_estimate_does_not_shrink_in_two_dimensions():
    assert compute_james_stein_estimate([3, 4]).tolist() == [3, 4]


def test_james_stein_estimate_shrinks_toward_the_mean():
    assert_allclose(
        compute_james_stein_estimate([8, 9, 11, 12], toward_mean=True), [8.2, 9.1, 10.9, 11.8]
    )


def test_toeplitz_matrix_pads_and_truncates_taps():
    assert (build_toeplitz_matrix([1, 0.5], 3) @ [1, 2, 3]).tolist() == [1, 2.5, 4]
    assert (build_toeplitz_matrix([2], 3) == 2 * np.eye(3)).all()
    assert build_toeplitz_matrix([1, 2, 3, 4], 2).tolist() == [[1, 0], [2, 1]]


def test_kernel_taps_match_closed_forms():
    t = np.arange(1, 41)
    assert_allclose(kernel_taps("seismometer", 2, 40), t * np.exp(-t / 2) / (t @ np.exp(-t / 2)))
    assert_allclose(kernel_taps("echo", 2.2, 4), [0.625, 0, 0.375, 0])


def test_condition_number_matches_numpy_and_detects_singularity():
    assert compute_condition_number([1, 0.5], 30) == pytest.approx(
        np.linalg.cond(build_toeplitz_matrix([1, 0.5], 30))
    )
    assert compute_condition_number(kernel_taps("blur", 3, 64), 64) > 1e13
    assert compute_condition_number([0, 1], 4) == np.inf


def test_smoothers_match_numpy_and_scikit_learn():
    x, y = np.linspace(-1, 1, 14), np.random.default_rng(0).normal(size=14)
    grid = smoothers.GRID
    assert_allclose(
        smoothers.polynomial(14, 5).grid_weights @ y, np.polyval(np.polyfit(x, y, 5), grid)
    )
    min_norm_solution = np.linalg.lstsq(np.polynomial.legendre.legvander(x, 30), y, rcond=None)[0]
    assert_allclose(
        smoothers.polynomial(14, 30).grid_weights @ y,
        np.polynomial.legendre.legval(grid, min_norm_solution),
    )
    knn_predictions = KNeighborsRegressor(3).fit(x[:, None], y).predict(grid[:, None] - 1e-9)
    assert_allclose(smoothers.nearest_neighbours(14, 3).grid_weights @ y, knn_predictions)
    distances = np.abs(x - grid[37])
    tricube = np.clip(1 - (distances / np.sort(distances)[6]) ** 3, 0, 1) ** 3
    line_coefficients = np.polyfit(x, y, 1, w=np.sqrt(tricube))
    assert smoothers.loess(14, 0.5).grid_weights[37] @ y == pytest.approx(
        np.polyval(line_coefficients, grid[37])
    )


def test_smoother_risks_match_closed_forms_and_simulation():
    assert smoothers.nearest_neighbours(20, 4).risk("wave", 0.3).variance == pytest.approx(0.3 / 4)
    smoother = smoothers.polynomial(20, 3)
    assert np.sum(smoother.sample_weights**2) == pytest.approx(3 + 1)
    assert smoother.risk("line", 1).bias_sq == 0
    noise = np.random.default_rng(0).normal(0, 0.5, (20_000, 20))
    y = smoothers.evaluate_example_curve("peak", smoother.x) + noise
    errors = y @ smoother.grid_weights.T - smoothers.evaluate_example_curve("peak", smoothers.GRID)
    assert smoother.risk("peak", 0.25).mse == pytest.approx(np.mean(errors**2), rel=0.01)
    residuals = y - y @ smoother.sample_weights.T
    assert smoother.training_error("peak", 0.25).mse == pytest.approx(
        np.mean(residuals**2), rel=0.01
    )
