"""Random draws that depend on the seed alone."""

import numpy as np

from estimators.array_types import FloatArray


def draw_standard_normals(seed: int, experiments: int, draws_per_experiment: int) -> FloatArray:
    """Read-only standard normal draws, shape (experiments, draws_per_experiment).

    Args:
        seed: The seed of the random stream.
        experiments: The number of rows. Increasing it preserves the earlier rows.
        draws_per_experiment: The number of columns.
    """
    # RandomState is the one stream that NumPy guarantees to be stable across versions.
    normals = np.random.RandomState(seed).standard_normal((experiments, draws_per_experiment))
    normals.flags.writeable = False
    return normals


def compute_sample_mean(values: FloatArray) -> tuple[FloatArray | None, FloatArray | None]:
    """The mean over experiments, and its standard error s/√experiments.

    Args:
        values: Shape (experiments, ...).

    Returns:
        Two results of shape (...). The mean is None with no experiments, and the standard error
        with fewer than two.
    """
    count = len(values)
    standard_error = values.std(axis=0, ddof=1) / np.sqrt(count) if count > 1 else None
    return values.mean(axis=0) if count > 0 else None, standard_error
