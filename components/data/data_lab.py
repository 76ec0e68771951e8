"""A lab that takes a user's table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from components.core.lab import Lab
from components.data.dataset import Dataset
from components.data.options import ReadOptions
from components.data.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class DataLab[P: ReadOptions = Any](Lab[P]):
    """Its parameters extend `ReadOptions` with a field `data`, for the user's `Dataset`."""

    build_dataset: Callable[[Table, P], Dataset]
    get_dataset: Callable[[P], Dataset]
    """The dataset in use: the user's, or else the lab's example."""
