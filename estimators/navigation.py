"""Position estimation from ranges to beacons."""

import numpy as np
from numpy.typing import ArrayLike

from estimators.linear import LinearModel
from estimators.validation import check_positive, check_rows, check_vector


def navigation_model(
    beacons: ArrayLike,
    prior_mean: ArrayLike,
    prior_cov: ArrayLike,
    noise_var: float = 1,
    noise_ratio: float = 1,
) -> LinearModel:
    """Ranges linearised at the prior mean: row i of A is the unit vector from beacon i to it.

    A beacon at the prior mean has no direction, and gives a row of zeros.

    Args:
        beacons: Their positions, shape (beacons, 2).
        prior_mean: Shape (2,).
        prior_cov: Shape (2, 2), or a scalar multiple of the identity.
        noise_var: The variance of each range's independent noise.
        noise_ratio: A multiplier of the last beacon's noise variance.
    """
    mean = check_vector("prior_mean", prior_mean, 2)
    displacements = mean - np.atleast_2d(check_rows("beacons", beacons, 2))
    ranges = np.hypot(*displacements.T)
    A = displacements / np.where(ranges > 0, ranges, 1)[:, None]
    variances = np.full(len(A), check_positive("noise_var", noise_var))
    variances[-1] *= check_positive("noise_ratio", noise_ratio)
    return LinearModel(
        A,
        prior_mean=mean,
        prior_cov=prior_cov,
        noise_cov=np.diag(variances),
        offset=ranges - A @ mean,
    )
