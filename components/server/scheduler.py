"""Gives interactive requests priority over prefetching, uploads and exports."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from components.service.handlers import PREFETCH_BUDGET_SECONDS

_PREFETCH_LOCK_TIMEOUT_SECONDS = 2 * PREFETCH_BUDGET_SECONDS
"""A lone user's second batch must be able to wait for their first."""
_BULK_LOCK_TIMEOUT_SECONDS = 60
_OVERLOAD_SECONDS = 1
_OVERLOAD_PAUSE_SECONDS = 0.015
_MAX_YIELD_SECONDS = 0.02
_MAX_LOAD = 0.5
"""While overloaded, the server prefetches only if it uses less than this fraction of a core."""


class _LoadMeter:
    """Measures the fraction of a core that this process has recently used."""

    def __init__(self) -> None:
        self._last_sample = (time.monotonic(), time.process_time(), 0.0)

    def measure_load(self) -> float:
        last_time, last_cpu_time, load = self._last_sample
        current_time, cpu_time = time.monotonic(), time.process_time()
        if current_time - last_time > PREFETCH_BUDGET_SECONDS:
            load = (cpu_time - last_cpu_time) / (current_time - last_time)
            self._last_sample = (current_time, cpu_time, load)
        return load


class _QueuedLock:
    """A lock that at most `max_queue_length` threads hold or await."""

    def __init__(self, *, max_queue_length: int, timeout_seconds: float) -> None:
        self._lock = threading.Lock()
        self._queue = threading.Semaphore(max_queue_length)
        self._timeout_seconds = timeout_seconds

    @contextmanager
    def acquire(self) -> Iterator[bool]:
        """Yields whether the lock was acquired."""
        if not self._queue.acquire(blocking=False):
            yield False
            return
        is_acquired = self._lock.acquire(timeout=self._timeout_seconds)
        try:
            yield is_acquired
        finally:
            self._queue.release()
            if is_acquired:
                self._lock.release()


class RequestScheduler:
    def __init__(self) -> None:
        self._interactive_count = 0
        self._idle_condition = threading.Condition()
        self._overload_deadline = 0.0
        self._load_meter = _LoadMeter()
        self._prefetch_lock = _QueuedLock(
            max_queue_length=4, timeout_seconds=_PREFETCH_LOCK_TIMEOUT_SECONDS
        )
        self._bulk_lock = _QueuedLock(
            max_queue_length=6, timeout_seconds=_BULK_LOCK_TIMEOUT_SECONDS
        )

    @contextmanager
    def track_interactive_request(self) -> Iterator[None]:
        with self._idle_condition:
            self._interactive_count += 1
        try:
            yield
        finally:
            with self._idle_condition:
                self._interactive_count -= 1
                self._idle_condition.notify_all()

    def yield_to_interactive_requests(self) -> None:
        """Waits briefly while any interactive request is running, and longer when overloaded."""
        time.sleep(_OVERLOAD_PAUSE_SECONDS if self._is_overloaded() else 0)
        with self._idle_condition:
            self._idle_condition.wait_for(lambda: not self._interactive_count, _MAX_YIELD_SECONDS)

    @contextmanager
    def acquire_prefetch_lock(self) -> Iterator[bool]:
        """Yields whether the lock was acquired.

        It is not if its queue is full, if the wait times out, or if the server is overloaded and
        its load exceeds _MAX_LOAD. Each rejection marks it as overloaded for _OVERLOAD_SECONDS.
        """
        has_no_spare_time = self._load_meter.measure_load() > _MAX_LOAD and self._is_overloaded()
        with (
            nullcontext(False)
            if has_no_spare_time
            else self._prefetch_lock.acquire() as is_acquired
        ):
            if not is_acquired:
                self._overload_deadline = time.monotonic() + _OVERLOAD_SECONDS
            yield is_acquired

    def acquire_bulk_lock(self) -> AbstractContextManager[bool]:
        """Runs one upload or text export at a time, which also bounds their memory."""
        return self._bulk_lock.acquire()

    def _is_overloaded(self) -> bool:
        return time.monotonic() < self._overload_deadline
