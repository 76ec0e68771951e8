"""The request scheduler, and computations that must not block each other."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from components import labs
from components.server.scheduler import RequestScheduler
from components.views.view import View
from estimators import LinearModel
from estimators.spectrum import Spectrum

TIMEOUT_SECONDS = 20


def test_prefetch_is_rejected_while_another_holds_the_lock():
    scheduler = RequestScheduler()

    def try_to_acquire():
        with scheduler.acquire_prefetch_lock() as is_acquired:
            return is_acquired

    with scheduler.acquire_prefetch_lock(), ThreadPoolExecutor(1) as executor:
        assert not executor.submit(try_to_acquire).result(TIMEOUT_SECONDS)
    assert try_to_acquire()


@pytest.mark.parametrize(
    ("is_overloaded", "load", "expected"),
    [(True, 0.9, False), (True, 0.2, True), (False, 1.0, True)],
)
def test_prefetch_is_rejected_when_overloaded(monkeypatch, is_overloaded, load, expected):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.process_time = lambda: load * clock.now
    monkeypatch.setattr("components.server.scheduler.time", clock)
    scheduler = RequestScheduler()
    if is_overloaded:
        with scheduler.acquire_prefetch_lock(), scheduler.acquire_prefetch_lock():
            pass
    clock.now = 0.5
    with scheduler.acquire_prefetch_lock() as is_acquired:
        assert is_acquired is expected


def wrap_with_barrier(function):
    """The wrapper returns only if two threads call it at the same time."""
    barrier = threading.Barrier(2, timeout=TIMEOUT_SECONDS)

    def wait_and_call(*args, **kwargs):
        barrier.wait()
        return function(*args, **kwargs)

    return wait_and_call


def test_two_scenes_are_drawn_concurrently():
    gain = labs.load_lab("gain")
    lab = replace(gain, draw=wrap_with_barrier(gain.draw))
    with ThreadPoolExecutor(2) as executor:
        first, second = executor.map(lambda _: View.from_step(lab).scene, range(2))
    assert first.summary == second.summary


def test_two_models_are_factorised_concurrently(monkeypatch):
    monkeypatch.setattr(Spectrum, "from_matrix", wrap_with_barrier(Spectrum.from_matrix))
    with ThreadPoolExecutor(2) as executor:
        gains = executor.map(lambda slope: LinearModel(slope, 0, 1, 1).gain().item(), [1, 2])
    assert list(gains) == pytest.approx([0.5, 0.4])
