"""Interpreter-wide settings for a process that serves the application."""

import gc
import sys

_SWITCH_INTERVAL_SECONDS = 0.0005


def configure_server_process() -> None:
    """Call this once the application is built."""
    # At Python's default of 5 ms, one long request delays every short one behind it.
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    # Otherwise each full collection pauses all requests while it traverses the libraries.
    gc.freeze()
