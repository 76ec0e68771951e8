"""The entry point: the `bias-variance` command, and the WSGI application `app:server`."""

import os
import sys
from functools import cache
from pathlib import Path
from wsgiref.types import WSGIApplication

# The matrices are small and the server has its own threads, with which BLAS threads would compete.
# These must be set before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("MKL_NUM_THREADS", "1")
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")

from components.cli.main import main


@cache
def create_server(*lab_files: str) -> WSGIApplication:
    """The WSGI application, with the labs in `lab_files` beside the built-in ones."""
    from components.server.application import create_app
    from components.server.process_settings import configure_server_process

    server: WSGIApplication = create_app(lab_files=[Path(file) for file in lab_files]).server
    configure_server_process()
    return server


def __getattr__(name: str) -> WSGIApplication:
    """Builds `server` on first access, so that the other commands never import Dash."""
    if name == "server":
        return create_server()
    raise AttributeError(name)


if __name__ == "__main__":
    sys.exit(main())
