"""Differences between payloads along a slider. assets/js/state/payload-diff.js applies them."""

from collections.abc import Mapping

import numpy as np

from components.core.scene import Trace
from components.views.payload_types import FigureDiff, FigurePayload, PayloadDiff, ViewPayload


def diff_payloads(base: ViewPayload, other: ViewPayload) -> PayloadDiff:
    return PayloadDiff(
        changes=_get_changes(base, other, ignored_key="figures"),
        figures=list(map(_diff_figures, base["figures"], other["figures"], strict=True)),
    )


def _get_changes(
    base: Mapping[str, object], other: Mapping[str, object], *, ignored_key: str
) -> dict[str, object]:
    return {key: value for key, value in other.items() if key != ignored_key and value != base[key]}


def _diff_figures(base: FigurePayload, other: FigurePayload) -> FigureDiff:
    if base["layout"]["meta"] != other["layout"]["meta"]:
        return FigureDiff(changes=dict(other), traces=None)
    return FigureDiff(
        changes=_get_changes(base, other, ignored_key="data"),
        traces=list(map(_diff_traces, base["data"], other["data"], strict=True)),
    )


def _diff_traces(base: Trace, other: Trace) -> Trace | None:
    """None if they are equal. Comparing bytes makes NaN equal to NaN."""
    changes = {
        key: value
        for key, value in other.items()
        if (
            value.tobytes() != base[key].tobytes()
            if isinstance(value, np.ndarray)
            else value != base[key]
        )
    }
    return changes or None
