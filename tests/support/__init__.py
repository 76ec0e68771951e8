"""Helpers that the tests, the benchmarks and the CI checks share."""
