"""Formats a scene's readouts as text."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from components.core.formatting import DEFAULT_DIGITS, format_number
from components.core.lab import Lab
from components.core.scene import Readout, Scene

MSE_TERM_LABELS = {"mse": "MSE", "bias_sq": "bias²", "variance": "variance"}
_MAX_LISTED_ENTRIES = 12
_RELATIVE_ROUNDOFF = 1e-14


def format_readout(value: Readout, digits: int = DEFAULT_DIGITS) -> str:
    if isinstance(value, Mapping):
        entries = islice(value.items(), _MAX_LISTED_ENTRIES)
        text = "; ".join(f"{name}: {format_number(entry)}" for name, entry in entries)
        return f"{text}; …" if len(value) > _MAX_LISTED_ENTRIES else text
    if value is None or isinstance(value, int | float):
        return format_number(value, digits)
    array = np.asarray(value, dtype=float)
    if array.ndim == 0:
        return format_number(array, digits)
    if array.ndim == 1:
        text = _format_vector(array[:_MAX_LISTED_ENTRIES].tolist(), digits)
        return f"{text}, …" if array.size > _MAX_LISTED_ENTRIES else text
    rows = (
        _format_vector(row, digits, roundoff=_RELATIVE_ROUNDOFF * max(map(abs, row)))
        for row in array.tolist()
    )
    return f"[{'; '.join(rows)}]"


def _format_vector(values: list[float], digits: int, roundoff: float = 0) -> str:
    return ", ".join(
        format_number(value if abs(value) > roundoff else 0, digits) for value in values
    )


def format_readouts(lab: Lab, scene: Scene) -> dict[str, str]:
    """The text of each readout on the page, with `± error` under the name `x_se`."""
    values = scene.readouts
    names = [*lab.readouts, *(MSE_TERM_LABELS if scene.full_bar is not None else ())]
    texts = {
        name: format_readout(values[name], scene.digits.get(name, DEFAULT_DIGITS)) for name in names
    }
    for name in lab.readouts:
        if f"{name}_se" in values:
            error = values[f"{name}_se"]
            texts[f"{name}_se"] = "" if error is None else f"± {format_readout(error, digits=2)}"
            if values[name] is None:
                texts[name] = "none yet"
    return texts


def compute_bar_fractions(scene: Scene) -> list[float]:
    """The fractions of the error bar that bias² and variance fill."""
    if scene.full_bar is None:
        return []
    mse, *terms = np.array([scene.readouts[name] for name in MSE_TERM_LABELS], float).tolist()
    full_bar = max(float(scene.full_bar), mse) or 1
    return [round(term / full_bar, 4) for term in terms]
