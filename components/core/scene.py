"""What a lab's `draw` returns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, SupportsFloat, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from components.core.sliders import Slider

MAX_FIGURE_COUNT = 4

type Trace = dict[str, Any]
"""A Plotly scatter trace, in Plotly's own schema."""
type Readout = ArrayLike | Mapping[str, float] | None
type ResultColumn = Sequence[str | float] | NDArray[np.float64]


class Figure(TypedDict):
    """A plain Plotly figure. `layout.meta` holds its title and its description."""

    data: list[Trace]
    layout: dict[str, Any]


class LazyMapping[T](Mapping[str, T]):
    """Calls a callable value when it is read, for readouts or results that the page omits."""

    def __init__(self, values: Mapping[str, T | Callable[[], T]]) -> None:
        self._values = values

    def __getitem__(self, name: str) -> T:
        value = self._values[name]
        return value() if callable(value) else value

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


@dataclass(frozen=True)
class Scene:
    figures: Sequence[Figure]
    """The main one first. A lab always returns the same number of them."""
    readouts: Mapping[str, Readout]
    """One named `x_se` is shown as the standard error of `x`."""
    summary: str
    """One live sentence about the current settings."""
    _: KW_ONLY
    full_bar: SupportsFloat | None = None
    """The MSE that fills the error bar, which shows `bias_sq`, `variance` and `mse`."""
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """By parameter, labelled values that depend on the settings. None disables a preset."""
    sliders: Mapping[str, Slider] = field(default_factory=dict)
    """Sliders whose values depend on the settings or the data."""
    fitted: Mapping[str, float] = field(default_factory=dict)
    """The value in use for each parameter that can be fitted."""
    results: Mapping[str, ResultColumn] | None = None
    """A table to show and download, as columns by heading."""
    digits: Mapping[str, int] = field(default_factory=dict)
    """Significant digits for the readouts and result columns that need more than the default."""
    is_wide: bool = False
    """Whether the main figure takes the full width, with the others in a row beneath."""
