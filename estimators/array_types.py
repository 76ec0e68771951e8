"""The array types of this package's signatures."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.float64]
"""As in NumPy, a result of shape () is an `np.float64`, which is a subclass of `float`."""
type FloatOrArray = float | FloatArray
"""An argument that is used in arithmetic without conversion, so it cannot be a list."""
type Indices = NDArray[np.intp] | slice


def wrap_scalar(value: float) -> FloatArray:
    """Convert a scalar to a result of shape (), for a field that can also hold an array.

    Args:
        value: The scalar.
    """
    # NumPy's stubs do not treat a scalar as an array, although it has the same interface.
    return cast("FloatArray", np.float64(value))
