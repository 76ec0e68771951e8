"""The errors that `estimators` raises for invalid arguments."""

import re

import numpy as np
import pytest

from estimators import Gaussian, LinearModel, smoothers
from estimators.groups import between_variance, group_means, pool
from estimators.rates import BetaBinomial
from estimators.ridge import Ridge
from estimators.stein import stein_risks


@pytest.mark.parametrize(
    "call",
    [
        lambda: group_means([0, 0, 2, 2, 2], [1, 2, 3, 4, 6]),
        lambda: group_means([0, 0, 0.5, 1], [1, 2, 3, 4]),
        lambda: stein_risks(3.9, 0),
        lambda: smoothers.polynomial(9, 2.5),
        lambda: smoothers.nearest_neighbours(9, 2.5),
        lambda: LinearModel([[1, 2]], prior_mean=0, prior_cov=1, noise_cov=1).A.fill(3),
        lambda: LinearModel([[1, 2]], prior_mean=0, prior_cov=1, noise_cov=1).prior.mean.fill(3),
        lambda: setattr(
            LinearModel([[1, 2]], prior_mean=0, prior_cov=1, noise_cov=1), "A", np.ones((1, 2))
        ),
        lambda: BetaBinomial([3, 9], [5, 8]),
        lambda: Ridge.of([[1, 2], [2, 1], [3, 5]], [1, 2, 4]).predict([[1, 2, 3]], 1),
    ],
)
def test_invalid_call_raises_value_error(call):
    with pytest.raises(ValueError, match=r"must|read-only"):
        call()


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        (
            lambda: LinearModel(1, 0, 1, noise_cov=1).gain(-1),
            "weight must be in the range [0, inf]; got -1",
        ),
        (lambda: smoothers.loess(9, 1.0000001), "span must be in the range [0, 1]; got 1.0000001"),
        (lambda: stein_risks(3.9, 0), "dimension must be an integer; got 3.9"),
        (lambda: pool([1, 2], [1, -2], 0), "variances must be positive; got -2"),
        (lambda: Gaussian([0, np.nan], 1), "mean must be finite; got nan"),
        (
            lambda: Gaussian("one", 1),
            "mean must be real numbers, in rows of equal length; got 'one'",
        ),
        (lambda: Gaussian([0, 0], np.eye(3)), "cov must have shape (2, 2); got shape (3, 3)"),
        (
            lambda: Gaussian([0, 0], [[1, 0.5], [0, 1]]),
            "cov must be symmetric; got 0.5 at [0, 1] and 0 at [1, 0]",
        ),
        (
            lambda: Gaussian([0, 0], [[0, 1], [1, 1]]),
            "cov must be positive semi-definite; got 1 at [0, 1], where a variance is 0",
        ),
        (
            lambda: Gaussian([0, 0], [[1, 2], [2, 1]]),
            "cov must be positive semi-definite; got a correlation matrix with eigenvalue -1",
        ),
        (
            lambda: LinearModel(1, 0, 1, noise_cov=0),
            "noise_cov must be nonsingular; got rank 0 of 1",
        ),
        (
            lambda: between_variance([1, 2], 1, "ml"),
            "method must be reml, dl or james_stein; got 'ml'",
        ),
        (
            lambda: between_variance([1, 2, 3, 4], [4, 4, 4, 9], "james_stein"),
            "james_stein needs equal standard errors; got 2 to 3",
        ),
    ],
)
def test_error_message_includes_the_received_value(call, expected_message):
    with pytest.raises(ValueError, match=f"^{re.escape(expected_message)}$"):
        call()
