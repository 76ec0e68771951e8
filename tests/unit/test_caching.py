"""Caches that are bounded in bytes."""

import numpy as np

from components.core.caching import MEGABYTE, cache_in_bytes


def test_cache_evicts_the_least_recently_used_and_skips_oversized_results():
    computed_keys = []

    @cache_in_bytes(5 * MEGABYTE, lambda array: array.nbytes)
    def allocate_array(key, megabytes=2):
        computed_keys.append(key)
        return np.zeros(megabytes * MEGABYTE // 8)

    for key in "abacab":
        allocate_array(key)
    for _ in range(2):
        allocate_array("z", 6)
    assert "".join(computed_keys) == "abcbzz"
