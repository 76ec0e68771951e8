"""Conversion of arguments to validated float arrays.

Each `check_` function raises ValueError with the parameter, the constraint and the value received.
"""

import reprlib

import numpy as np
from numpy.typing import ArrayLike

from estimators.array_types import FloatArray, FloatOrArray

EPS = float(np.finfo(float).eps)


def format_value(value: float) -> str:
    """Format a number for an error message, with enough digits to distinguish it from a bound.

    Args:
        value: The number, which may be infinite or NaN.
    """
    return repr(float(value)).removesuffix(".0")


def _convert_to_floats(name: str, value: ArrayLike) -> FloatArray:
    try:
        return np.asarray(value).astype(float, casting="same_kind", copy=False)
    except TypeError, ValueError:
        raise ValueError(
            f"{name} must be real numbers, in rows of equal length; got {reprlib.repr(value)}"
        ) from None


def check_finite(name: str, value: ArrayLike) -> FloatArray:
    """Return `value` as a float array with no infinity or NaN. It may share memory with `value`.

    Args:
        name: The parameter's name, for the error message.
        value: The argument, of any shape.
    """
    array = _convert_to_floats(name, value)
    is_valid = np.isfinite(array)
    if not is_valid.all():
        raise ValueError(f"{name} must be finite; got {format_value(array[~is_valid][0])}")
    return array


def check_range(name: str, value: ArrayLike, low: float, high: float = np.inf) -> FloatArray:
    """Return `value` as a float array with every entry in [low, high].

    Args:
        name: The parameter's name, for the error message.
        value: The argument, of any shape.
        low: The inclusive lower bound.
        high: The inclusive upper bound.
    """
    array = _convert_to_floats(name, value)
    is_valid = (array >= low) & (array <= high)
    if not is_valid.all():
        raise ValueError(
            f"{name} must be in the range [{format_value(low)}, {format_value(high)}]; "
            f"got {format_value(array[~is_valid][0])}"
        )
    return array


def check_integer(name: str, value: ArrayLike, low: float, high: float = np.inf) -> int:
    """Return `value` as an int in [low, high].

    Args:
        name: The parameter's name, for the error message.
        value: A scalar with no fractional part.
        low: The inclusive lower bound.
        high: The inclusive upper bound.
    """
    number = float(check_range(name, value, low=low, high=high))
    if not number.is_integer():
        raise ValueError(f"{name} must be an integer; got {format_value(number)}")
    return int(number)


def make_read_only(array: FloatArray) -> FloatArray:
    """Clear the writeable flag of `array` and return it, so that writes raise ValueError.

    Args:
        array: An array that cached results depend on.
    """
    array.flags.writeable = False
    return array


def check_positive(name: str, value: ArrayLike) -> FloatArray:
    """Return `value` as a float array with every entry finite and positive.

    Args:
        name: The parameter's name, for the error message.
        value: The argument, of any shape.
    """
    array = check_finite(name, value)
    if not (array > 0).all():
        raise ValueError(f"{name} must be positive; got {format_value(array[array <= 0][0])}")
    return array


def check_vector(name: str, value: ArrayLike, size: int | None = None) -> FloatArray:
    """Return a copy of `value` as a finite float array of shape (size,).

    Args:
        name: The parameter's name, for the error message.
        value: A vector, or a scalar to repeat `size` times.
        size: The required length, or None for any length of at least 1.
    """
    array = check_finite(name, value)
    if array.ndim == 0:
        return np.full(1 if size is None else size, array)
    if array.ndim != 1 or array.size == 0 or size not in (None, array.size):
        expected = "length 1 or more" if size is None else f"length {size}"
        raise ValueError(f"{name} must be a vector of {expected}; got shape {array.shape}")
    return array.copy()


def check_rows(name: str, value: ArrayLike, size: int) -> FloatArray:
    """Return `value` as a finite float array of shape (size,) or (rows, size).

    Args:
        name: The parameter's name, for the error message.
        value: One vector, or several as rows. A scalar is a vector of length 1.
        size: The required length of each vector.
    """
    array = np.atleast_1d(check_finite(name, value))
    if array.ndim > 2 or array.shape[-1] != size:
        raise ValueError(
            f"{name} must have shape ({size},) or (rows, {size}); got shape {array.shape}"
        )
    return array


def zero_roundoff(value: FloatOrArray, scale: FloatOrArray) -> FloatArray:
    """Replace `value` with 0 where |value| ≤ 4ε|scale|, which is within rounding error.

    Args:
        value: The result of a sum, of any shape.
        scale: The magnitude of its terms, broadcastable with `value`.
    """
    return np.where(np.abs(value) <= 4 * EPS * np.abs(scale), 0.0, value)[()]
