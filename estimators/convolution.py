"""Recovering a signal from its noisy convolution with a causal kernel."""

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray
from estimators.linear import LinearModel
from estimators.sampling import draw_standard_normals
from estimators.validation import check_positive, check_range, check_vector


def kernel_taps(kernel: str, width: float, samples: int) -> FloatArray:
    """The first `samples` taps of a causal kernel, normalised to sum to 1.

    Args:
        kernel: `blur`, `echo` or `seismometer`.
        width: The blur's standard deviation, the echo's delay or the decay time, in samples.
        samples: The number of taps.
    """
    check_positive("width", width)
    k = np.arange(samples)
    if kernel == "blur":
        exponent = -0.5 * ((k - 3 * width) / width) ** 2
        taps = np.exp(exponent - exponent.max())
    elif kernel == "echo":
        taps = np.where(k == 0, 1.0, 0.0) + np.where(k == round(width), 0.6, 0.0)
    elif kernel == "seismometer":
        taps = (k + 1) * np.exp(-k / width)
    else:
        raise ValueError(f"kernel must be blur, echo or seismometer; got {kernel!r}")
    return taps / taps.sum()


def build_toeplitz_matrix(taps: ArrayLike, samples: int) -> FloatArray:
    """A[i, j] = c[i − j], with c = 0 outside the taps.

    Args:
        taps: The kernel c, shape (taps,).
        samples: The signal's length.

    Returns:
        A, shape (samples, samples).
    """
    padded = np.r_[check_vector("taps", taps)[:samples], np.zeros(2 * samples)]
    return padded[np.subtract.outer(np.arange(samples), np.arange(samples))]


def convolution_model(
    taps: ArrayLike, samples: int, prior_var: float, prior_length: float, noise_var: float
) -> LinearModel:
    """The model y = c ∗ x + w, with E x = 0 and Σx[i, j] = prior_var · exp(−|i − j|/prior_length).

    Args:
        taps: The kernel c, shape (taps,).
        samples: The signal's length.
        prior_var: The prior variance of each sample.
        prior_length: The correlation length in samples. 0 gives a white prior.
        noise_var: The variance of the white noise w.
    """
    check_range("prior_length", prior_length, 0)
    lag_one_correlation = np.exp(-1 / prior_length) if prior_length > 0 else 0.0
    lags = np.abs(np.subtract.outer(np.arange(samples), np.arange(samples)))
    prior_cov = prior_var * (lag_one_correlation ** np.arange(samples))[lags]
    return LinearModel(
        build_toeplitz_matrix(taps, samples), prior_mean=0, prior_cov=prior_cov, noise_cov=noise_var
    )


def compute_condition_number(taps: ArrayLike, samples: int) -> float:
    """‖A‖₂ ‖A⁻¹‖₂ for the Toeplitz matrix A, or infinity if A⁻¹ is not finite.

    Forward substitution stays accurate above 1e16, where a ratio of singular values saturates.

    Args:
        taps: The kernel c, shape (taps,).
        samples: The signal's length.
    """
    A = build_toeplitz_matrix(taps, samples)
    inverse_taps = np.zeros(samples)
    impulse = np.where(np.arange(samples) == 0, 1.0, 0.0)
    with np.errstate(all="ignore"):
        for i in range(samples):
            inverse_taps[i] = (impulse[i] - A[i, :i] @ inverse_taps[:i]) / A[0, 0]
    if not np.isfinite(inverse_taps).all():
        return np.inf
    inverse = build_toeplitz_matrix(inverse_taps, samples)
    return float(np.linalg.norm(A, 2)) * float(np.linalg.norm(inverse, 2))


def example_signal(signal: str, model: LinearModel, seed: int = 0) -> FloatArray:
    """A test signal x for `model`, shape (samples,).

    Args:
        signal: `pulses`, `steps`, `chirp`, or `prior` for a draw from the model's prior.
        model: The model, which determines the number of samples.
        seed: The seed of the draw from the prior.
    """
    samples = model.A.shape[1]
    t = (np.arange(samples) + 0.5) / samples
    if signal == "pulses":
        pulses = [(2.4, 0.18, 0.035), (-1.8, 0.42, 0.05), (2.0, 0.66, 0.022), (1.3, 0.77, 0.022)]
        return np.sum(
            [
                amplitude * np.exp(-0.5 * ((t - centre) / sd) ** 2)
                for amplitude, centre, sd in pulses
            ],
            axis=0,
        )
    if signal == "steps":
        return np.array([0, 1.5, -1, 0.7, 0])[np.searchsorted([0.12, 0.35, 0.58, 0.85], t)]
    if signal == "chirp":
        return 1.4 * np.sin(2 * np.pi * (t + 6 * t**2))
    if signal == "prior":
        return model.prior.sample(draw_standard_normals(seed, samples, 2)[:, 1])
    raise ValueError(f"signal must be pulses, steps, chirp or prior; got {signal!r}")
