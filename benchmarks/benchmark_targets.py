"""Starts the product and its peers, and describes how to drive and observe each in a browser."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from support.page_object import VIEW_STORE_PROMISE
from support.paths import ROOT_DIRECTORY

BENCHMARKS_DIRECTORY = ROOT_DIRECTORY / "benchmarks"
STARTUP_TIMEOUT_SECONDS = 30
RANGE_INPUT_SELECTOR = "input[type=range]"

# Each script defines getRenderedState, whose value changes with the figures and is falsy until they
# are drawn. In the peers it reads the scatter trace, as some traces do not depend on the weight.
# Modules run before DOMContentLoaded, so the import needs no request and precedes the first render.
PRODUCT_STATE_SCRIPT = f"""
addEventListener("DOMContentLoaded", () => {{
  if (document.getElementById("main-module"))
    {VIEW_STORE_PROMISE}.then((store) => (window.viewStore = store));
}});
window.getRenderedState = () => window.viewStore?.isMounted()
  && !document.querySelector("[data-figure]:not([data-rendered])")
  && viewStore.getPayload();
"""
DASH_STATE_SCRIPT = """
window.getRenderedState = () => document.querySelector("#graph-2 .point")
  && document.querySelector("#graph-0 .point:nth-child(500)")?.getAttribute("transform");
"""
BOKEH_STATE_SCRIPT = """
window.getRenderedState = () => {
  const plot = window.Bokeh?.documents[0]?.is_idle
    && (window.plotView ??= [...Bokeh.index.all_views()].find((view) => view._actual_paint));
  if (plot && !window.paintedData) {
    const source = Bokeh.documents[0].get_model_by_name("scatter_source");
    const paint = plot._actual_paint;
    window.paintedData = source.data;
    plot._actual_paint = () => { paint.call(plot); window.paintedData = source.data; };
  }
  return window.paintedData;
};
"""


@dataclass(frozen=True, kw_only=True)
class BenchmarkTarget:
    name: str
    port: int
    proxy_port: int
    """The same server, through latency_proxy.py."""
    process: subprocess.Popen
    path_template: str
    """Can contain `{link}`, `{lab_name}` and `{query}`."""
    state_script: str
    track_selector: str = RANGE_INPUT_SELECTOR
    thumb_selector: str = RANGE_INPUT_SELECTOR

    def build_url(self, link, has_latency):
        lab_name, _, query = link.partition("?")
        path = self.path_template.format(link=link, lab_name=lab_name, query=query)
        return f"http://127.0.0.1:{self.proxy_port if has_latency else self.port}/{path}"


def find_free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for _ in range(count)
        ]


def wait_for_port(port):
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        with socket.socket() as connection:
            if connection.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError(f"port {port} accepted no connection within {STARTUP_TIMEOUT_SECONDS} s")


@contextmanager
def start_targets():
    """Yields the product, Bokeh and Dash, in that order."""
    ports = find_free_ports(6)
    product_proxy_port, product_port, bokeh_proxy_port, bokeh_port = ports[:4]
    dash_proxy_port, dash_port = ports[4:]
    environment = os.environ | {"PYTHONPATH": str(ROOT_DIRECTORY), "OPENBLAS_NUM_THREADS": "1"}
    with ExitStack() as stack:

        def start_python(*arguments):
            process = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, *map(str, arguments)],
                    env=environment,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
            )
            stack.callback(process.kill)
            return process

        product = BenchmarkTarget(
            name="bias-variance",
            port=product_port,
            proxy_port=product_proxy_port,
            process=start_python(ROOT_DIRECTORY / "app.py", "--no-browser", "--port", product_port),
            path_template="{link}",
            state_script=PRODUCT_STATE_SCRIPT,
        )
        bokeh = BenchmarkTarget(
            name="Bokeh",
            port=bokeh_port,
            proxy_port=bokeh_proxy_port,
            process=start_python(
                "-m",
                "bokeh",
                "serve",
                BENCHMARKS_DIRECTORY / "peers/bokeh_app.py",
                "--address=127.0.0.1",
                f"--port={bokeh_port}",
                f"--allow-websocket-origin=127.0.0.1:{bokeh_port}",
                f"--allow-websocket-origin=127.0.0.1:{bokeh_proxy_port}",
            ),
            path_template="bokeh_app?lab={lab_name}&{query}",
            state_script=BOKEH_STATE_SCRIPT,
            track_selector=".noUi-base",
            thumb_selector=".noUi-handle",
        )
        dash = BenchmarkTarget(
            name="Dash",
            port=dash_port,
            proxy_port=dash_proxy_port,
            process=start_python(BENCHMARKS_DIRECTORY / "peers/dash_app.py", dash_port),
            path_template="",
            state_script=DASH_STATE_SCRIPT,
        )
        for target in product, bokeh, dash:
            wait_for_port(target.port)
        start_python(BENCHMARKS_DIRECTORY / "latency_proxy.py", *ports)
        wait_for_port(dash_proxy_port)
        yield product, bokeh, dash
