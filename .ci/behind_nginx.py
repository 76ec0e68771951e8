"""Tests the nginx configuration in docs/deployment.md: two instances, one killed during a drag."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from urllib.request import urlopen

from playwright.sync_api import expect, sync_playwright
from support.chrome import launch_chrome
from support.page_object import LabPage
from support.paths import ROOT_DIRECTORY

TIMEOUT_SECONDS = 30
POLL_INTERVAL_SECONDS = 0.1
URL_PREFIX = "/course/"


def find_free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for _ in range(count)
        ]


def wait_until_healthy(port):
    url, deadline = f"http://127.0.0.1:{port}{URL_PREFIX}health", time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError), urlopen(url, timeout=TIMEOUT_SECONDS):
            return
        time.sleep(POLL_INTERVAL_SECONDS)
    raise TimeoutError(f"{url} gave no successful response within {TIMEOUT_SECONDS} s")


def build_nginx_config(directory, proxy_port, upstream_ports, access_log_path):
    markdown = (ROOT_DIRECTORY / "docs/deployment.md").read_text(encoding="utf-8")
    documented_config = (
        re.search(r"```nginx\n(.*?)```", markdown, re.DOTALL)[1]
        .replace("listen 80", f"listen 127.0.0.1:{proxy_port}")
        .replace(":8051", f":{upstream_ports[0]}")
        .replace(":8052", f":{upstream_ports[1]}")
    )
    return (
        f"daemon off; pid {directory}/pid; events {{}} http {{ "
        f"log_format upstream $upstream_addr; access_log {access_log_path} upstream; "
        f"{documented_config} }}"
    )


@contextmanager
def start_process_group(*command):
    environment = os.environ | {"DASH_URL_BASE_PATHNAME": URL_PREFIX}
    process = subprocess.Popen(command, cwd=ROOT_DIRECTORY, env=environment, start_new_session=True)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait(TIMEOUT_SECONDS)


def start_gunicorn(port):
    arguments = ["app:server", "--threads=16", f"--bind=127.0.0.1:{port}"]
    return start_process_group(sys.executable, "-m", "gunicorn", *arguments)


def test_page_fails_over_when_an_instance_is_killed(tmp_path):
    proxy_port, *upstream_ports = find_free_ports(3)
    config_path, access_log_path = tmp_path / "nginx.conf", tmp_path / "access.log"
    config_path.write_text(
        build_nginx_config(tmp_path, proxy_port, upstream_ports, access_log_path)
    )

    with ExitStack() as stack:
        instances = [stack.enter_context(start_gunicorn(port)) for port in upstream_ports]
        for port in upstream_ports:
            wait_until_healthy(port)
        stack.enter_context(
            start_process_group("nginx", "-e", tmp_path / "errors.log", "-c", config_path)
        )
        wait_until_healthy(proxy_port)

        browser = launch_chrome(stack.enter_context(sync_playwright()))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        lab_page = LabPage(page, f"http://127.0.0.1:{proxy_port}{URL_PREFIX}").open("navigation")
        expected_upstreams = {f"127.0.0.1:{port}" for port in upstream_ports}
        assert set(access_log_path.read_text().split()) == expected_upstreams

        lab_page.start_drag(page.locator('[data-handle="truth"]'), (0.5, 0.5), (2, 2))
        os.killpg(instances[0].pid, signal.SIGKILL)
        page.mouse.move(800, 300, steps=30)
        page.mouse.up()
        assert lab_page.wait_until_idle().link.startswith("navigation?truth=")
        lab_page.drag_element(lab_page.get_slider(), (0.5, 0.5), (-0.05, 0.5))
        expect(lab_page.get_readout("variance")).to_have_text("1.748")

        page.get_by_role("link", name="Groups").click()
        lab_page.wait_until_idle().select_file("y,se\n1,1\n5,1\n9,1\n")
        expect(lab_page.get_readout("pooled_mean")).to_have_text("5")
        expect(lab_page.notice).to_be_hidden()
