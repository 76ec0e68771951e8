"""Finds and launches an installed Chrome or Chromium."""

import os
import shutil

CHROME_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def find_chrome():
    """The executable's path, or None."""
    candidates = [
        os.environ.get("BROWSER_PATH"),
        "chromium",
        "chromium-browser",
        "google-chrome",
        "chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        os.path.expandvars(r"%ProgramFiles%\Google\Chrome\Application\chrome.exe"),
    ]
    return next(filter(None, map(shutil.which, filter(None, candidates))), None)


def launch_chrome(playwright, *flags):
    return playwright.chromium.launch(executable_path=find_chrome(), args=[*CHROME_FLAGS, *flags])
