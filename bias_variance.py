"""The public Python API. A lab file imports all that it needs from here and from `estimators`."""

from components import __version__
from components.core.errors import InputError
from components.core.formatting import format_count, format_number, format_percent
from components.core.lab import Lab, Step
from components.core.params import Choice, Number, Numbers, Point, Points, Switch
from components.core.scene import Figure, Scene
from components.core.sliders import make_integer_slider, make_linear_slider, make_log_slider
from components.labs.common.risks import add_current_marker, add_mse_curves, get_mse_readouts
from components.plotting.axes import (
    Axis,
    make_compactified_axis,
    make_linear_axis,
    make_log_axis,
    make_zero_based_axis,
)
from components.plotting.figures import build_figure
from components.plotting.marks import MAIN_SIZE_PX, SIDE_SIZE_PX, Plot
from components.plotting.theme import (
    BASELINE_STYLE,
    BIAS_STYLE,
    CURRENT_STYLE,
    ESTIMATE_STYLE,
    GUIDE_STYLE,
    POSTERIOR_STYLE,
    PRIOR_STYLE,
    TOTAL_STYLE,
    TRUTH_STYLE,
    VARIANCE_STYLE,
    TraceStyle,
)

__all__ = [
    "BASELINE_STYLE",
    "BIAS_STYLE",
    "CURRENT_STYLE",
    "ESTIMATE_STYLE",
    "GUIDE_STYLE",
    "MAIN_SIZE_PX",
    "POSTERIOR_STYLE",
    "PRIOR_STYLE",
    "SIDE_SIZE_PX",
    "TOTAL_STYLE",
    "TRUTH_STYLE",
    "VARIANCE_STYLE",
    "Axis",
    "Choice",
    "Figure",
    "InputError",
    "Lab",
    "Number",
    "Numbers",
    "Plot",
    "Point",
    "Points",
    "Scene",
    "Step",
    "Switch",
    "TraceStyle",
    "__version__",
    "add_current_marker",
    "add_mse_curves",
    "build_figure",
    "format_count",
    "format_number",
    "format_percent",
    "get_mse_readouts",
    "make_compactified_axis",
    "make_integer_slider",
    "make_linear_axis",
    "make_linear_slider",
    "make_log_axis",
    "make_log_slider",
    "make_zero_based_axis",
]
