"""Installs the product as users will, and repeats the tests at the minimum dependency versions."""

import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright
from support.chrome import find_chrome, launch_chrome
from support.page_object import LabPage
from support.paths import ROOT_DIRECTORY
from support.server_process import ServerProcess

from components import labs

COMMAND_TIMEOUT_SECONDS = 900
ENVIRONMENT = os.environ | {"UV_NATIVE_TLS": "1", "BROWSER_PATH": find_chrome() or ""}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# Of the browser tests, only the one that draws every lab depends on the dependencies' versions.
MINIMUM_VERSION_TESTS = (
    "tests/unit",
    "tests/integration",
    "tests/browser/test_motion.py::test_updated_svg_matches_a_full_redraw",
)

# Installing, then running most of the suite, can exceed the timeout in pyproject.toml.
pytestmark = pytest.mark.timeout(2 * COMMAND_TIMEOUT_SECONDS)


def run_command(*command, cwd=ROOT_DIRECTORY, **environment):
    subprocess.run(
        list(map(str, command)),
        check=True,
        cwd=cwd,
        env=ENVIRONMENT | environment,
        timeout=COMMAND_TIMEOUT_SECONDS,
    )


def run_uv(*arguments, **environment):
    run_command(sys.executable, "-m", "uv", "--quiet", *arguments, **environment)


def install_wheel_with_pip(directory):
    run_uv("build", "--out-dir", directory, ROOT_DIRECTORY)
    run_command(sys.executable, "-m", "venv", directory / "env")
    bin_directory = directory / "env/bin"
    run_command(bin_directory / "pip", "install", "-q", *directory.glob("*.whl"), cwd=directory)
    # Outside the checkout, so that the import can only resolve to the installed module.
    run_command(
        bin_directory / "python", "-c", "import bias_variance", cwd=directory, PYTHONPATH=""
    )
    return bin_directory / "bias-variance"


def install_from_git_with_uv(directory):
    environment = dict(UV_TOOL_DIR=str(directory / "tools"), UV_TOOL_BIN_DIR=str(directory / "bin"))
    url = f"git+{ROOT_DIRECTORY.as_uri()}"
    run_uv("tool", "install", "--python", sys.executable, url, **environment)
    return directory / "bin/bias-variance"


@pytest.mark.parametrize("install_product", [install_wheel_with_pip, install_from_git_with_uv])
def test_installed_command_serves_and_exports(install_product, tmp_path):
    program = install_product(tmp_path)
    for name in "view.png", "view.html", "view.csv":
        run_command(program, "export", "gain?step=flat", "-o", name, cwd=tmp_path, **ASCII_LOCALE)
        assert (tmp_path / name).stat().st_size > 10_000
    with (
        ServerProcess(program=[program], cwd=tmp_path, env=ENVIRONMENT | ASCII_LOCALE) as server,
        sync_playwright() as playwright,
    ):
        lab_page = LabPage(launch_chrome(playwright).new_page(), server.base_url)
        for lab_name in labs.NAMES:
            page = lab_page.open(lab_name).page
            expect(page.locator(".equation math")).to_be_visible()
            expect(page.locator(".lab")).to_have_css("display", "grid")
        assert lab_page.browser_errors == []


def test_suite_passes_at_minimum_dependency_versions(tmp_path):
    requirements = (ROOT_DIRECTORY / "requirements.txt").read_text(encoding="utf-8")
    minimum_versions = re.findall(r"^([\w-]+)\S*?>=([\d.]+)", requirements, re.MULTILINE)
    pins = [f"{name}=={version}" for name, version in minimum_versions]
    run_uv("venv", "--python", sys.executable, tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run_uv("pip", "install", "--python", python, "-r", "pyproject.toml", "--extra", "test", *pins)
    report_path = tmp_path / "report.xml"
    pytest_options = ["-q", "-n", "auto", f"--junitxml={report_path}"]
    run_command(python, "-m", "pytest", *pytest_options, *MINIMUM_VERSION_TESTS)
    assert 'failures="0" skipped="0"' in report_path.read_text(encoding="utf-8")
