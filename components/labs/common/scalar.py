"""The model with one unknown and one measurement, shared by the labs `gain` and `tradeoff`."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import SupportsFloat

from components.labs.common import inputs
from components.labs.common.density_plots import STANDARD_NORMAL_PDF
from components.labs.common.risks import make_truth_axis, plot_mse_by_truth
from components.plotting.marks import Plot
from estimators import LinearModel
from estimators.risk import compute_break_even_distance

ZERO_SLOPE_MESSAGE = (
    "With slope 0, y says nothing about x: no gain is unbiased, and the best one is 0."
)


@dataclass(frozen=True)
class ScalarParams:
    truth: float = inputs.make_location_spec("Truth", "a", low=-2.5, high=4.5).default(2.0)
    prior_mean: float = inputs.make_location_spec("Prior mean", "μₓ", low=-3, high=5).default(1.0)
    prior_var: float = inputs.make_variance_spec("Prior variance", "Σₓ").default(1.0)
    slope: float = inputs.make_location_spec("Slope of y on x", "A", low=-2, high=2).default(0.8)
    noise_var: float = inputs.make_variance_spec(
        "Noise variance", "σ²", extra_values=(0.96,)
    ).default(0.96)
    y_mean: float = inputs.make_location_spec("Mean of y", low=-4, high=4).default(0.0)
    draw_truth: bool = inputs.DRAW_TRUTH.default(False)

    @property
    def model(self) -> LinearModel:
        return _build_model(
            slope=self.slope,
            prior_mean=self.prior_mean,
            prior_var=self.prior_var,
            noise_var=self.noise_var,
            y_mean=self.y_mean,
        )

    @property
    def prior_sd(self) -> float:
        return math.sqrt(self.prior_var)

    def compute_break_even_distance(self, gain: float) -> float | None:
        """The |truth − prior_mean| below which `gain` has a lower MSE than the unbiased gain.

        None if no gain is unbiased.
        """
        model = self.model
        if not model.has_unbiased_gain:
            return None
        risk, unbiased_mse = model.average_risk(gain), model.risk(0).variance
        return compute_break_even_distance(
            risk.bias_sq / self.prior_var, risk.variance, unbiased_mse
        )

    def plot_mse_by_truth(
        self, gain: float, *, max_mse: SupportsFloat, size: tuple[int, int]
    ) -> Plot:
        model = self.model
        return plot_mse_by_truth(
            self,
            make_truth_axis("truth a", self),
            lambda truths: model.conditional_risk(gain, truths[:, None]),
            max_mse=max_mse,
            break_even_distance=self.compute_break_even_distance(gain) or 0,
            prior_density=STANDARD_NORMAL_PDF,
            size=size,
        )


@lru_cache(maxsize=16)  # every matrix is 1×1, so the entry count bounds the bytes
def _build_model(
    *, slope: float, prior_mean: float, prior_var: float, noise_var: float, y_mean: float
) -> LinearModel:
    offset = y_mean - slope * prior_mean
    return LinearModel(slope, prior_mean, prior_cov=prior_var, noise_cov=noise_var, offset=offset)
