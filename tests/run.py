"""Installs the test dependencies into .venv, then runs pytest in parallel with these arguments."""

import os
import subprocess
import sys
import venv

from support.chrome import find_chrome
from support.paths import ROOT_DIRECTORY

VENV_DIRECTORY = ROOT_DIRECTORY / ".venv"
VENV_PYTHON = VENV_DIRECTORY / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PRINT_PLAYWRIGHT_CHROME_PATH = (
    "from playwright.sync_api import sync_playwright\n"
    "with sync_playwright() as playwright: print(playwright.chromium.executable_path)"
)
NO_CHROME_MESSAGE = (
    "The tests need Chrome or Chromium, and Playwright could not download one. "
    "Install either, for example with `sudo apt-get install chromium`, or set BROWSER_PATH."
)


def find_or_download_chrome():
    """Playwright's download goes to the user's cache directory, so it needs no privileges."""
    if path := find_chrome():
        return path
    if subprocess.call([VENV_PYTHON, "-m", "playwright", "install", "chromium"]) != 0:
        sys.exit(NO_CHROME_MESSAGE)
    command = [VENV_PYTHON, "-c", PRINT_PLAYWRIGHT_CHROME_PATH]
    return subprocess.check_output(command, text=True).strip()


if __name__ == "__main__":
    if not VENV_PYTHON.exists():
        venv.create(VENV_DIRECTORY, with_pip=True)
    install_command = [VENV_PYTHON, "-m", "pip", "install", "-q", "-e", ".[test]"]
    subprocess.check_call(install_command, cwd=ROOT_DIRECTORY)
    environment = os.environ | {"BROWSER_PATH": find_or_download_chrome()}
    test_command = [VENV_PYTHON, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *sys.argv[1:]]
    sys.exit(subprocess.call(test_command, cwd=ROOT_DIRECTORY, env=environment))
