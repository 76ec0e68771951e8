"""The linear model, against independent reference computations."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import linalg

from estimators import LinearModel
from estimators.navigation import navigation_model

inv = np.linalg.inv
seeds = st.integers(0, 10_000)
weights = st.floats(0.01, 100)


def make_model_arguments(seed, is_overdetermined=False):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 5)
    m = rng.integers(n if is_overdetermined else 1, 7)
    covs = [(factor := rng.normal(size=(k, k))) @ factor.T + 0.2 * np.eye(k) for k in (n, m)]
    return rng.normal(size=(m, n)), rng.normal(size=n), *covs


@given(seeds, weights)
def test_gain_matches_the_three_textbook_formulas(seed, mu):
    A, _, Sx, Sw = arguments = make_model_arguments(seed)
    Sxy, Sy = Sx @ A.T, A @ Sx @ A.T + Sw
    gain = LinearModel(*arguments).gain(mu)
    assert_allclose(gain, Sxy @ inv(mu * Sy + (1 - mu) * Sxy.T @ inv(Sx) @ Sxy), atol=1e-8)
    assert_allclose(gain, Sx @ A.T @ inv(A @ Sx @ A.T + mu * Sw), atol=1e-8)
    assert_allclose(gain, inv(mu * inv(Sx) + A.T @ inv(Sw) @ A) @ A.T @ inv(Sw), atol=1e-8)


@given(seeds, weights)
def test_optimal_gain_has_lower_cost_than_perturbed_gains(seed, mu):
    model = LinearModel(*make_model_arguments(seed))
    optimal_gain = model.gain(mu)
    perturbations = 0.01 * np.random.default_rng(seed).normal(size=(5, *optimal_gain.shape))
    risks = [model.average_risk(gain) for gain in (optimal_gain, *(optimal_gain + perturbations))]
    assert np.argmin([risk.bias_sq + mu * risk.variance for risk in risks]) == 0


@given(seeds)
def test_j1_increases_and_j2_decreases_with_weight(seed):
    curve = LinearModel(*make_model_arguments(seed)).tradeoff(
        [0, *np.geomspace(1e-3, 1e3, 20), np.inf]
    )
    assert (np.diff(curve.bias_sq) > 0).all() and (np.diff(curve.variance) < 0).all()


@given(seeds)
def test_fisher_gain_is_a_left_inverse_independent_of_the_prior(seed):
    A, mean, _, Sw = arguments = make_model_arguments(seed, is_overdetermined=True)
    model = LinearModel(*arguments)
    assert_allclose(model.gain(0) @ A, np.eye(len(mean)), atol=1e-9)
    assert_allclose(
        model.gain(0), LinearModel(A, prior_mean=mean, prior_cov=0, noise_cov=Sw).gain(0)
    )
    assert_allclose(
        LinearModel(A, prior_mean=mean, prior_cov=1, noise_cov=1).gain(0), linalg.pinv(A), atol=1e-9
    )
    assert model.risk(0, mean + 3).bias_sq == 0


@given(seeds, st.sampled_from([0, 0.3, 1, 7, np.inf]), st.booleans())
def test_spectral_risks_match_those_of_the_explicit_gain(seed, mu, singular_prior):
    A, mean, Sx, Sw = make_model_arguments(seed)
    model = LinearModel(
        A, prior_mean=mean, prior_cov=np.outer(Sx[0], Sx[0]) if singular_prior else Sx, noise_cov=Sw
    )
    gain, truth = model.gain(mu), mean + np.arange(len(mean)) + 1
    for conditioning_truth, explicit in (
        (truth, model.conditional_risk(gain, truth)),
        (None, model.average_risk(gain)),
    ):
        for spectral in model.risk(mu, conditioning_truth), model.tradeoff(mu, conditioning_truth):
            assert_allclose(spectral.bias_sq, explicit.bias_sq, atol=1e-9)
            assert_allclose(spectral.variance, explicit.variance, atol=1e-9)


def test_risks_and_posterior_match_simulation():
    A, mean, Sx, Sw = arguments = make_model_arguments(5, is_overdetermined=True)
    model, rng, sample_count = LinearModel(*arguments), np.random.default_rng(0), 400_000
    noise = rng.multivariate_normal(np.zeros(len(A)), Sw, sample_count)
    errors = model.estimate(A @ (mean + 2) + noise, 3) - (mean + 2)
    risk = model.conditional_risk(model.gain(3), mean + 2)
    assert_allclose(errors.mean(axis=0), risk.bias, atol=0.01)
    assert_allclose(np.cov(errors.T), risk.cov, atol=0.01)
    truths = rng.multivariate_normal(mean, Sx, sample_count)
    errors = model.estimate(truths @ A.T + noise) - truths
    assert_allclose(np.mean(np.sum(errors**2, axis=1)), model.risk(1).mse, rtol=0.01)
    assert_allclose(model.posterior(noise[0]).cov, inv(inv(Sx) + A.T @ inv(Sw) @ A))


def test_coverage_matches_simulation_with_correlated_prior():
    model = navigation_model([[50, 0], [20, 50]], [4, 4], [[3, 2], [2, 2]], noise_var=0.4)
    y = model.measure(np.array([6, 4]), np.random.default_rng(1).normal(size=(400_000, 2)))
    errors = model.estimate(y) - [6, 4]
    distances = np.sum(errors @ inv(model.posterior(y[0]).cov) * errors, axis=1)
    assert model.coverage([6, 4], 0.8) == pytest.approx(
        np.mean(distances < -2 * np.log(0.2)), abs=3e-3
    )


def test_best_weight_is_no_worse_than_grid_search():
    model = LinearModel(*make_model_arguments(3))
    truth = model.prior.mean + 1
    grid_mse = model.tradeoff(np.geomspace(1e-4, 1e4, 5000), truth).mse
    assert model.risk(model.best_weight(truth), truth).mse <= grid_mse.min()


def test_from_joint_preserves_the_offset():
    model = LinearModel.from_joint([1, 0], [[1, 0.8], [0.8, 1.6]])
    assert_allclose(model.estimate([[0], [2]]), [[1], [2]])
    assert_allclose(model.joint.cov, [[1, 0.8], [0.8, 1.6]])
    assert model.conditional_risk(model.gain(), 2).mse == pytest.approx(0.6)


def test_integer_and_float_arguments_give_equal_estimates():
    integer_model = LinearModel(
        [[1, 2], [3, 4], [0, 1]], prior_mean=[1, 1], prior_cov=[[2, 1], [1, 2]], noise_cov=1
    )
    float_model = LinearModel(
        [[1.0, 2], [3, 4], [0, 1]],
        prior_mean=[1.0, 1],
        prior_cov=[[2.0, 1], [1, 2]],
        noise_cov=np.eye(3),
    )
    assert_allclose(integer_model.estimate([1, 2, 3]), float_model.estimate([1.0, 2, 3]), rtol=0)


def test_fisher_gain_is_accurate_when_normal_equations_are_singular():
    A = np.array([[1, 1], [1e-8, 0], [0, 1e-8]])
    assert_allclose(
        LinearModel(A, prior_mean=0, prior_cov=1, noise_cov=1).estimate(A @ [1, 2], 0),
        [1, 2],
        rtol=1e-7,
    )


def test_fisher_gain_is_equivariant_to_column_scaling():
    A, units = np.array([[1.0, 2], [3, 1], [1, 1]]), np.array([1e-12, 1e12])
    assert_allclose(
        LinearModel(A * units, prior_mean=0, prior_cov=1, noise_cov=1).gain(0) * units[:, None],
        linalg.pinv(A),
        atol=1e-14,
    )


def test_rank_deficient_gain_is_continuous_at_weight_zero():
    model = LinearModel(
        [[1, 2], [2, 4], [3, 6]], prior_mean=0, prior_cov=[[2, 1], [1, 3]], noise_cov=1
    )
    assert not model.has_unbiased_gain
    assert_allclose(model.gain(0), model.gain(1e-12), rtol=1e-9)


@pytest.mark.parametrize("mu", [1e-13, 1e-6, 1])
def test_gain_is_accurate_with_badly_scaled_prior(mu):
    A, Sx = [[1, 2], [3, 1], [1, 1]], [[1e-12, 0.5], [0.5, 1e12]]
    with mpmath.workdps(80):
        exact_A = mpmath.matrix(A)
        exact = (mu * mpmath.matrix(Sx) ** -1 + exact_A.T * exact_A) ** -1 * exact_A.T
    assert_allclose(
        LinearModel(A, prior_mean=0, prior_cov=Sx, noise_cov=1).gain(mu),
        np.array(exact.tolist(), float),
        rtol=1e-9,
        atol=1e-16,
    )


VALID_ARGUMENTS = dict(A=np.eye(2), prior_mean=[0, 0], prior_cov=np.eye(2), noise_cov=np.eye(2))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("A", [[1, np.nan], [0, 1]]),
        ("A", [[1, 2], [3]]),
        ("A", "one"),
        ("prior_mean", [0, 0, 0]),
        ("prior_cov", [[1, 0.5], [0, 1]]),
        ("prior_cov", [[1, 2], [2, 1]]),
        ("prior_cov", -1),
        ("noise_cov", np.eye(3)),
        ("noise_cov", [[1, 1], [1, 1]]),
    ],
)
def test_constructor_error_names_the_invalid_parameter(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        LinearModel(**VALID_ARGUMENTS | {name: value})


def test_method_error_names_the_invalid_parameter():
    model = LinearModel(**VALID_ARGUMENTS)
    for name, call in {
        "weight": lambda: model.gain(-1),
        "y": lambda: model.estimate([1, 2, 3]),
        "gain": lambda: model.average_risk(np.eye(3)),
        "truth": lambda: model.conditional_risk(np.eye(2), [np.nan, 0]),
        "cov": lambda: LinearModel.from_joint([0, 0], [[0, 0], [0, 1]]),
        "unknowns": lambda: LinearModel.from_joint([0, 0], np.eye(2), 2),
    }.items():
        with pytest.raises(ValueError, match=f"^{name} "):
            call()
