"""Ridge regression, against scikit-learn and the explicit hat matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.model_selection import cross_val_predict

from estimators.ridge import Ridge

seeds = st.integers(0, 10_000)


def make_table(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 40), rng.integers(1, 12)
    X = rng.normal(3, 1, (n, p)) * 10 ** rng.uniform(-2, 2, p)
    return X, X @ (rng.normal(size=p) / X.std(axis=0)) + 2 * rng.normal(size=n)


@given(seeds, st.floats(0.01, 1000), st.booleans())
def test_ridge_matches_scikit_learn(seed, penalty, standardise):
    X, y = make_table(seed)
    scales = X.std(axis=0) if standardise else 1
    reference = linear_model.Ridge(penalty, solver="svd").fit(X / scales, y)
    ridge = Ridge.of(X, y, standardise)
    assert_allclose(ridge.coefficients(penalty), reference.coef_ / scales, rtol=1e-6, atol=1e-10)
    assert ridge.intercept(penalty) == pytest.approx(reference.intercept_, rel=1e-6)


@given(seeds)
def test_gcv_matches_the_hat_matrix_and_its_minimum_is_global(seed):
    X, y = make_table(seed)
    ridge, Z, n = Ridge.of(X, y), (X - X.mean(axis=0)) / X.std(axis=0), len(y)
    hat = 1 / n + Z @ np.linalg.solve(Z.T @ Z + 2 * np.eye(Z.shape[1]), Z.T)
    assert ridge.effective_df(2) == pytest.approx(hat.trace())
    assert ridge.gcv(2) == pytest.approx(n * np.sum((y - hat @ y) ** 2) / (n - hat.trace()) ** 2)
    grid_minimum = ridge.gcv(np.geomspace(1e-6, 1e8, 3000)).min()
    assert ridge.gcv(max(ridge.best_penalty, 1e-20)) <= grid_minimum * (1 + 1e-12)


def test_blockwise_qr_matches_least_squares():
    rng = np.random.default_rng(0)
    X, y = rng.normal(5, 1, (30_000, 6)), rng.normal(size=30_000)
    assert_allclose(Ridge.of(X, y).coefficients(0), linear_model.LinearRegression().fit(X, y).coef_)


@given(seeds, st.sampled_from([0.01, 3, 1000]), st.booleans())
def test_leave_one_out_error_matches_refitting(seed, penalty, standardise):
    X, y = make_table(seed)
    Z = X / X.std(axis=0) if standardise else X
    predictions = cross_val_predict(linear_model.Ridge(penalty, solver="svd"), Z, y, cv=len(y))
    actual = Ridge.of(X, y, standardise).build_leave_one_out(X, y)(penalty)
    assert actual == pytest.approx(np.mean((y - predictions) ** 2), rel=1e-5)


def test_leave_one_out_error_is_undefined_at_leverage_one():
    X, y = [[0, 1], [0, 2], [0, 4], [1, 3]], [1, 2, 5, 3]
    errors = Ridge.of(X, y).build_leave_one_out(X, y)([0, 1])
    assert np.isnan(errors[0]) and errors[1] > 0


def test_predictions_match_scikit_learn():
    X, y = make_table(3)
    expected = linear_model.Ridge(2).fit(X, y).predict(X[:3] + 1)
    assert_allclose(Ridge.of(X, y, standardise=False).predict(X[:3] + 1, 2), expected)
