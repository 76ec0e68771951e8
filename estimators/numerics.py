"""Quadrature and one-dimensional search, for quantities that have no closed form."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from estimators.array_types import FloatArray, FloatOrArray, wrap_scalar

_erfc = np.frompyfunc(math.erfc, 1, 1)
_lgamma = np.frompyfunc(math.lgamma, 1, 1)


def compute_normal_pdf(
    x: FloatOrArray, mean: FloatOrArray = 0.0, sd: FloatOrArray = 1.0
) -> FloatArray:
    """exp(−(x − mean)²/(2 sd²))/(sd √(2π)). The arguments broadcast together.

    Args:
        x: The evaluation points.
        mean: The mean.
        sd: The positive standard deviation.
    """
    return np.divide(np.exp(-0.5 * ((x - mean) / sd) ** 2), sd * math.sqrt(2 * math.pi))


def compute_normal_cdf(z: FloatOrArray) -> FloatArray:
    """Φ(z) = erfc(−z/√2)/2, elementwise.

    Args:
        z: Standard scores, of any shape.
    """
    return 0.5 * np.asarray(_erfc(-z / math.sqrt(2)), dtype=float)


def compute_poisson_terms(count: FloatOrArray, rate: FloatOrArray) -> FloatArray:
    """exp(−λ) λᵏ / Γ(k + 1). The arguments broadcast together.

    Args:
        count: k ≥ 0, which need not be an integer.
        rate: λ ≥ 0.
    """
    log_rate = np.log(np.maximum(rate, np.finfo(float).tiny))
    return np.exp(count * log_rate - rate - np.asarray(_lgamma(count + 1), dtype=float))


@cache
def _get_legendre_rule() -> tuple[FloatArray, FloatArray]:
    nodes, weights = np.polynomial.legendre.leggauss(56)
    return (nodes + 1) / 2, weights / 2


def build_quadrature_rule(breakpoints: FloatArray) -> tuple[FloatArray, FloatArray]:
    """A composite Gauss-Legendre rule, with 56 nodes between consecutive breakpoints.

    Args:
        breakpoints: Sorted along the last axis, shape (..., intervals + 1).

    Returns:
        The nodes and the weights, each of shape (..., 56 · intervals).
    """
    nodes, weights = _get_legendre_rule()
    widths = np.diff(breakpoints)[..., None]
    shape = (*breakpoints.shape[:-1], -1)
    scaled_nodes = breakpoints[..., :-1, None] + widths * nodes
    return scaled_nodes.reshape(shape), (widths * weights).reshape(shape)


def find_local_minima(
    compute_derivative: Callable[[FloatArray], FloatArray], low: float, high: float
) -> list[float]:
    """A cost's local minima in (low, high], in increasing order.

    Scans a geometric grid, in steps of about 35%, for sign changes from negative to positive.

    Args:
        compute_derivative: An elementwise function with the sign of the cost's derivative. It
            receives vectors and NumPy scalars.
        low: The positive lower limit.
        high: The upper limit.
    """
    point_count = min(max(math.ceil((math.log(high) - math.log(low)) / 0.3), 2), 600)
    grid = np.exp(np.linspace(math.log(low), math.log(high), point_count))
    derivatives = compute_derivative(grid)
    bracket_indices = np.flatnonzero((derivatives[:-1] < 0) & (derivatives[1:] >= 0))
    return [
        _find_bracketed_root(
            compute_derivative, a=grid[i], b=grid[i + 1], f_a=derivatives[i], f_b=derivatives[i + 1]
        )
        for i in bracket_indices
    ]


def _find_bracketed_root(
    function: Callable[[FloatArray], FloatArray], a: float, b: float, f_a: float, f_b: float
) -> float:
    """False position with the Illinois rule, which keeps the root bracketed."""
    for _ in range(60):
        if f_b == 0:
            break
        c = b - (b - a) * (f_b / (f_b - f_a))
        if abs(c - b) <= 1e-13 * b:
            return float(c)
        f_c = float(function(wrap_scalar(c)))
        a, f_a = (b, f_b) if (f_c < 0) != (f_b < 0) else (a, f_a / 2)
        b, f_b = c, f_c
    return float(b)


def find_roots(
    compute_value_and_slope: Callable[[FloatArray], tuple[FloatArray, FloatArray]],
    initial: FloatArray,
    low: FloatOrArray,
    high: FloatOrArray,
    tolerance: FloatOrArray,
) -> FloatArray:
    """Elementwise roots of functions that are negative at `low` and positive at `high`.

    Takes Newton steps, and bisects where a step leaves the bracket or fails to shrink. Iteration
    ends when every step is at most `tolerance`.

    Args:
        compute_value_and_slope: Maps x to the functions' values and derivatives.
        initial: The initial x, shape (roots,).
        low: The lower brackets, broadcastable to (roots,).
        high: The upper brackets, likewise.
        tolerance: The absolute tolerances, likewise.
    """
    x = np.clip(initial, low, high)
    previous_step = np.full_like(x, np.inf)
    for _ in range(200):
        value, slope = compute_value_and_slope(x)
        low, high = np.where(value < 0, x, low), np.where(value > 0, x, high)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            step = np.where(value == 0, 0, -value / slope)
        is_progressing = (low <= x + step) & (x + step <= high) & (abs(step) < 0.9 * previous_step)
        step = np.where(is_progressing | (abs(step) <= tolerance), step, (low + high) / 2 - x)
        x, previous_step = x + step, abs(step)
        if (previous_step <= tolerance).all():
            break
    return x


def discretise_density(
    compute_log_density: Callable[[FloatArray], FloatArray], high: float
) -> tuple[FloatArray, FloatArray]:
    """Midpoint-rule nodes and normalised weights for a density on [0, high].

    The range is narrowed until it resolves the density's peak. The rule converges geometrically
    when the density extends smoothly to an even function, and is negligible at `high`.

    Args:
        compute_log_density: The elementwise log density, up to an additive constant.
        high: The upper limit.

    Returns:
        The nodes and the weights, each of shape (nodes,).
    """
    min_node_count, max_step, negligible_log_ratio = 24, 0.25, 22
    low = 0.0
    while True:
        node_count = max(math.ceil((high - low) / max_step), min_node_count + 8)
        step = (high - low) / node_count
        nodes = low + step * (np.arange(node_count) + 0.5)
        log_density = compute_log_density(nodes)
        log_density = log_density - log_density.max()
        first, last = np.flatnonzero(log_density > -negligible_log_ratio)[[0, -1]]
        if last - first + 1 >= min_node_count or step < 1e-9:
            weights = np.exp(log_density[first : last + 1])
            return nodes[first : last + 1], weights / weights.sum()
        low, high = max(nodes[first] - step, low), min(nodes[last] + step, high)
