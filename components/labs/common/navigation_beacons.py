"""The beacons of the navigation lab: their figure, and the position of a new one."""

import numpy as np

from components.core.formatting import format_number
from components.core.params import LOCATION_LIMITS
from components.core.scene import Figure
from components.core.sliders import round_up
from components.plotting.axes import Axis, make_linear_axis
from components.plotting.figures import build_figure
from components.plotting.marks import Coordinates, Plot
from components.plotting.theme import BASELINE_STYLE, GUIDE_STYLE, PRIOR_STYLE

type Position = tuple[float, float]
"""East, then north."""

MAX_BEACONS = 12
_NEW_BEACON_DISTANCE = 50
_DEFAULT_HALF_RANGE = 60


def make_square_axes(
    titles: tuple[str, str], centre: Coordinates, min_half_range: float
) -> tuple[Axis, Axis]:
    """Axes for a map. `centre` is rounded to a grid, so small changes do not move the axes."""
    half_range = round_up(max(min_half_range, 1e-7 * np.abs(centre).max()))
    east, north = np.round(np.asarray(centre) / half_range * 8) * half_range / 8
    return (
        make_linear_axis(titles[0], east - half_range, east + half_range),
        make_linear_axis(titles[1], north - half_range, north + half_range),
    )


def plot_beacons(beacons: tuple[Position, ...], prior_mean: Position) -> Figure:
    points = np.array(beacons)
    half_range = 1.15 * np.abs(points - prior_mean).max() or _DEFAULT_HALF_RANGE
    plot = Plot(*make_square_axes(("east", "north"), prior_mean, half_range), has_equal_scales=True)
    segments = np.stack([points, np.broadcast_to(prior_mean, points.shape)], axis=-1)
    plot.add_lines(segments[:, 0], segments[:, 1], GUIDE_STYLE)
    plot.add_marker(*prior_mean, PRIOR_STYLE, size_px=11)
    plot.add_drag_handles(points, BASELINE_STYLE, param_name="beacons")
    for number, (east, north) in enumerate(beacons, start=1):
        plot.add_label(east, north, str(number), style=BASELINE_STYLE, side="right", gap_px=12)
    positions = "; ".join(
        f"{format_number(east)}, {format_number(north)}" for east, north in beacons
    )
    title = "Each beacon measures along its sight line"
    return build_figure(title, f"Beacons at {positions}.", plot)


def append_beacon(
    beacons: tuple[Position, ...], prior_mean: Position
) -> tuple[Position, ...] | None:
    """`beacons` with one more, in the widest gap between their bearings. None at MAX_BEACONS."""
    if len(beacons) == MAX_BEACONS:
        return None
    east, north = (np.array(beacons) - prior_mean).T
    bearings = np.sort(np.arctan2(north, east))
    gaps = np.diff(bearings, append=bearings[0] + 2 * np.pi)
    bearing = bearings[gaps.argmax()] + 0.45 * gaps.max()
    offset = _NEW_BEACON_DISTANCE * np.array([np.cos(bearing), np.sin(bearing)])
    position = np.clip(np.round(prior_mean + offset), *LOCATION_LIMITS)
    return (*beacons, (position[0], position[1]))
