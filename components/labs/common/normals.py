"""Cached standard normal draws, so that moving a slider does not repeat them."""

from components.core.caching import MEGABYTE, cache_in_bytes
from estimators.array_types import FloatArray
from estimators.sampling import draw_standard_normals

_MAX_CACHE_BYTES = 48 * MEGABYTE


def _get_array_bytes(array: FloatArray) -> int:
    return array.nbytes


@cache_in_bytes(_MAX_CACHE_BYTES, measure=_get_array_bytes)
def get_standard_normals(seed: int, row_count: int, column_count: int) -> FloatArray:
    """A read-only array with one row for each experiment. More rows keep the earlier ones."""
    normals = draw_standard_normals(seed, row_count, column_count)
    normals.flags.writeable = False
    return normals
