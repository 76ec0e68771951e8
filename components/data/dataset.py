"""The result of the third stage. The browser holds it, and sends it with each request."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from components.data.interpretation import Interpretation


@dataclass(frozen=True)
class PredictionRows:
    """Rows that lack only the response."""

    labels: Sequence[str]
    predictors: NDArray[np.float64]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    caption: str
    """The source and its row counts, for exports."""
    arrays: Mapping[str, NDArray[np.float64]]
    names: Sequence[str]
    """What the arrays' entries are called: groups, or columns."""
    model: str = ""
    """Which of a lab's models the arrays are for, if it has several."""
    prediction_rows: PredictionRows | None = None
    """The browser sends these only for an export."""
    interpretation: Interpretation | None = None
    """The browser keeps this, and never sends it back."""
    _cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_interpretation(cls, interpretation: Interpretation, **fields: Any) -> Dataset:
        caption = f"{interpretation.source}, {interpretation.format_row_counts()}"
        return cls(caption=caption, interpretation=interpretation, **fields)

    @classmethod
    def from_json(cls, payload: Any) -> Dataset:
        rows = payload.get("prediction_rows")
        return cls(
            caption=str(payload["caption"]),
            arrays={name: np.array(array, float) for name, array in payload["arrays"].items()},
            names=[str(name) for name in payload["names"]],
            model=str(payload["model"]),
            prediction_rows=rows
            and PredictionRows(list(map(str, rows["labels"])), np.array(rows["predictors"], float)),
        )

    def to_json(self) -> dict[str, object]:
        rows = self.prediction_rows
        return {
            "caption": self.caption,
            "arrays": {name: array.tolist() for name, array in self.arrays.items()},
            "names": self.names,
            "model": self.model,
            "prediction_rows": rows
            and {"labels": rows.labels, "predictors": rows.predictors.tolist()},
        }

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Caches work that the scenes of one request share."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]
