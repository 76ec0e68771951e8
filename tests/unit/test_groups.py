"""Pooling of groups, against PyMARE and a grid search."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymare import estimators as pymare

from estimators.groups import between_variance, pool

seeds = st.integers(0, 10_000)


def make_groups(seed, decades=1):
    rng = np.random.default_rng(seed)
    v = 10 ** rng.uniform(-decades, decades, rng.integers(3, 30))
    return rng.normal(0, np.sqrt(v + 10 ** rng.uniform(-1, 1))), v


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("method", ["reml", "dl"])
def test_pooling_matches_pymare(seed, method):
    y, v = make_groups(seed, decades=0.5)
    reference = (
        pymare.DerSimonianLaird()
        if method == "dl"
        else pymare.VarianceBasedLikelihoodEstimator(method="REML")
    )
    expected = reference.fit(y=y[:, None], v=v[:, None], X=np.ones((len(y), 1))).params_
    pooling = pool(y, v, between_variance(y, v, method))
    assert pooling.tau_sq == pytest.approx(expected["tau2"].item(), rel=1e-4, abs=1e-5)
    assert pooling.pooled_mean == pytest.approx(expected["fe_params"].item(), abs=1e-4)


@given(seeds)
def test_reml_finds_the_global_maximum(seed):
    y, v = make_groups(seed, decades=3)
    totals = v + np.r_[between_variance(y, v), 0, np.geomspace(1e-5, 1e5, 2000)][:, None]
    w = 1 / totals
    residuals = y - (w @ y / w.sum(axis=1))[:, None]
    cost = np.log(totals).sum(axis=1) + np.log(w.sum(axis=1)) + np.sum(w * residuals**2, axis=1)
    assert cost[0] <= cost.min() + 1e-10
