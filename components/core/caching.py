"""Least-recently-used caches that are bounded in bytes."""

import threading
from collections.abc import Callable
from typing import cast

from cachetools import LRUCache, cached

MEGABYTE = 2**20
_ENTRY_OVERHEAD_BYTES = 1024
"""Allows for an entry's key, which the cache does not measure."""


def cache_in_bytes[**P, R](
    max_bytes: int, measure: Callable[[R], int]
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """A thread-safe cache decorator. A result larger than `max_bytes` is not stored.

    Args:
        max_bytes: The bound on the sum of the results' sizes.
        measure: A result's size in bytes, allowing for any growth after it is returned.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        cache = LRUCache[object, R](max_bytes, lambda value: measure(value) + _ENTRY_OVERHEAD_BYTES)
        return cast(Callable[P, R], cached(cache, lock=threading.Lock())(function))

    return decorate
