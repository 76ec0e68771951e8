"""A page object for one lab's page."""

import io

import numpy as np
from PIL import Image

from components.views.readouts import format_readout

PHONE_OPTIONS = dict(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
TIMEOUT_MS = 30_000
# A JavaScript promise. Importing a module again gives the instance that the page uses.
VIEW_STORE_PROMISE = (
    "import(new URL('state/app-state.js', document.getElementById('main-module').src))"
    ".then((module) => module.viewStore)"
)
_ARE_GRAPHS_RESIZED = """() => [...document.querySelectorAll(".js-plotly-plot")].every(
  (graph) => !graph.checkVisibility() || Math.abs(graph._fullLayout.width - graph.offsetWidth) <= 1
)"""


class LabPage:
    """Collects page errors, console errors and requests to other hosts in `browser_errors`."""

    def __init__(self, page, base_url):
        self.page, self.base_url, self.browser_errors = page, base_url, []
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: self.browser_errors.append(error.stack))
        page.on("console", self._record_console_error)
        page.on("request", self._record_foreign_request)

    def _record_console_error(self, message):
        if message.type == "error":
            self.browser_errors.append(message.text)

    def _record_foreign_request(self, request):
        if not request.url.startswith((self.base_url, "blob:", "data:")):
            self.browser_errors.append(request.url)

    def ignore_errors(self, *substrings):
        self.browser_errors[:] = [
            error for error in self.browser_errors if not any(s in error for s in substrings)
        ]

    def open(self, link):
        self.page.goto(self.base_url + link)
        return self.wait_until_idle()

    def navigate(self, link):
        """Follows a link within the loaded page, which is several times faster than `open`."""
        self.page.evaluate(
            "url => { history.pushState(null, '', url); dispatchEvent(new Event('popstate')); }",
            self.base_url + link,
        )
        return self.wait_until_idle()

    def wait_until_idle(self):
        self.page.wait_for_function(
            """() => document.querySelector("html[data-idle] .is-enlarged[data-rendered]")
              && !document.querySelector(".dash-graph--pending")"""
        )
        return self

    def wait_until_resized(self):
        self.page.wait_for_function(_ARE_GRAPHS_RESIZED)
        return self.wait_until_idle()

    def expose_view_store(self):
        """Makes it the page's global `viewStore`."""
        self.page.evaluate(f"{VIEW_STORE_PROMISE}.then((store) => void (window.viewStore = store))")

    def wait_until_response_rendered(self):
        """Unlike `wait_until_idle`, this also returns during a drag."""
        self.expose_view_store()
        self.page.wait_for_function(
            "() => viewStore.getRequest() === viewStore.getRenderedRequest()"
        )

    @property
    def link(self):
        return self.page.url.removeprefix(self.base_url)

    @property
    def notice(self):
        return self.page.locator("#notice-text")

    def get_readout(self, name):
        return self.page.locator(f'[data-readout="{name}"]')

    def get_input(self, name):
        return self.page.locator(f"#input-{name}")

    def get_slider(self, name=None):
        """Without a name, the main slider."""
        block = f'[data-param="{name}"]' if name else "[data-param]:not([hidden])"
        return self.page.locator(f"{block} input[type=range]").first

    def enter_value(self, name, text):
        self.page.evaluate("document.querySelector('.more')?.setAttribute('open', '')")
        self.get_input(name).fill(text)
        self.get_input(name).press("Enter")
        return self.wait_until_idle()

    def click_button(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        return self.wait_until_idle()

    def select_file(self, content, name="mine.csv"):
        buffer = content.encode() if isinstance(content, str) else content
        self.page.set_input_files("#file", dict(name=name, mimeType="text/csv", buffer=buffer))

    def start_drag(self, target, *positions, steps=6):
        """Presses at the first position and moves through the rest, as fractions of `target`."""
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        for index, (x_fraction, y_fraction) in enumerate(positions):
            x, y = box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]
            self.page.mouse.move(x, y, steps=steps if index else 1)
            if index == 0:
                self.page.mouse.down()

    def drag_element(self, target, *positions, steps=6):
        self.start_drag(target, *positions, steps=steps)
        self.page.mouse.up()
        return self.wait_until_idle()

    def capture_screenshot(self):
        """The figures, as an array of grey levels."""
        image = Image.open(io.BytesIO(self.page.locator(".figures").screenshot()))
        return np.asarray(image.convert("L"), dtype=int)

    def download_file(self, button_name):
        button = self.page.get_by_role("button", name=button_name, exact=True)
        if not button.is_visible():
            self.page.get_by_role("button", name="Export").click()
        with self.page.expect_download() as download_info:
            button.click()
        return download_info.value

    def assert_matches_command(self, run_values_command, *arguments):
        """The page's readouts are those that `values` prints for the page's own link."""
        readouts = run_values_command(self.wait_until_idle().page.url, *arguments)
        texts = self.page.locator("[data-readout]").evaluate_all(
            "nodes => nodes.map(node => [node.dataset.readout, node.textContent])"
        )
        actual = {
            name: text
            for name, text in texts
            if not name.endswith("_se") and readouts[name] is not None
        }
        assert actual
        assert actual == {
            name: format_readout(np.inf if readouts[name] == "inf" else readouts[name])
            for name in actual
        }
