"""Runs the real server in a subprocess."""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from support.paths import ROOT_DIRECTORY

TIMEOUT_SECONDS = 60
DEFAULT_PROGRAM = (sys.executable, ROOT_DIRECTORY / "app.py")


class ServerProcess:
    """A context manager. `port=0` takes any free port, and `port=None` the command's default."""

    def __init__(self, *arguments, port=0, program=DEFAULT_PROGRAM, **popen_options):
        port_arguments = [] if port is None else ["--port", str(port)]
        self.process = subprocess.Popen(
            [*program, "--no-browser", *arguments, *port_arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **popen_options,
        )
        first_line = self.read_line()
        match = re.search(r"http://[\d.]+:(\d+)/", first_line)
        assert match, first_line + self.interrupt()
        self.base_url, self.port = match[0], int(match[1])

    def read_line(self):
        with ThreadPoolExecutor(1) as executor:
            try:
                return executor.submit(self.process.stdout.readline).result(TIMEOUT_SECONDS)
            except TimeoutError:
                self.process.kill()
                raise

    def interrupt(self):
        """Sends SIGINT, or SIGTERM on Windows. Returns the rest of the server's output."""
        self.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        return self.process.communicate(timeout=TIMEOUT_SECONDS)[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait(TIMEOUT_SECONDS)
