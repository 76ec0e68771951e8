"""An estimate's exact density, over a dot histogram of simulated estimates."""

import numpy as np

from components.plotting.marks import Plot
from components.plotting.theme import BIAS_STYLE, ESTIMATE_STYLE, TRUTH_STYLE
from estimators.array_types import FloatArray
from estimators.numerics import compute_normal_pdf

Z_GRID = np.linspace(-4.5, 4.5, 91)
"""The standard scores at which densities are evaluated."""
STANDARD_NORMAL_PDF = compute_normal_pdf(Z_GRID)
FULL_HISTOGRAM_COUNT = 500
"""A dot histogram is normalised by at least this count, so it grows as experiments are added."""
_BIN_WIDTH_SD = 0.2


def compute_bin_ranks(bins: FloatArray) -> FloatArray:
    """For each element of `bins`, the number of earlier elements with the same value."""
    order = np.argsort(bins, kind="stable")
    sorted_bins = bins[order]
    ranks = np.empty(len(bins))
    ranks[order] = np.arange(len(bins)) - np.searchsorted(sorted_bins, sorted_bins)
    return ranks


def add_density(
    plot: Plot,
    *,
    mean: float,
    sd: float,
    z_scores: FloatArray,
    standard_density: FloatArray = STANDARD_NORMAL_PDF,
) -> None:
    """Adds a density and a dot histogram.

    Args:
        plot: The plot to add them to.
        mean: The estimate's mean.
        sd: Its standard deviation. At 0, the density is a vertical line past the top of the plot.
        z_scores: The simulated estimates, standardised.
        standard_density: The density of the standardised estimate on `Z_GRID`.
    """
    y_scale = 1 / sd if sd else 3 * plot.y.high
    x, density = mean + sd * Z_GRID, standard_density * y_scale
    plot.add_band(x, 0, density, style=ESTIMATE_STYLE, fill_opacity=0.08)
    ranks = compute_bin_ranks(np.floor(z_scores / _BIN_WIDTH_SD))
    heights = (ranks + 0.5) / (max(len(z_scores), FULL_HISTOGRAM_COUNT) * _BIN_WIDTH_SD)
    plot.add_sample_scatter(
        mean + sd * z_scores, heights * y_scale, name="simulated estimates", is_small=True
    )
    plot.add_line(x, density, ESTIMATE_STYLE, name="density of the estimate", is_pinnable=True)


def add_bias_arrow(
    plot: Plot, truth: float, mean: float, *, truth_label: str, y_fraction: float = 0.86
) -> None:
    """Adds a line at `truth`, and an arrow to `mean`. An empty `truth_label` hides both labels."""
    y = plot.y.interpolate_position(y_fraction)
    plot.add_vline(truth, TRUTH_STYLE, label=truth_label)
    plot.add_arrow((truth, y), (mean, y))
    bias_label = "bias" if truth_label and mean != truth else ""
    plot.add_label((truth + mean) / 2, y, bias_label, style=BIAS_STYLE, side="below", gap_px=5)
