"""Sliders, typing and dragging, in a real browser."""

import random

import numpy as np
import pytest
from playwright.sync_api import expect
from support.page_object import PHONE_OPTIONS
from support.references import REFERENCES
from support.server_process import ServerProcess

from components import labs

# Has Plotly draw the current payload from scratch, with markers in place of scatter paths.
REDRAW_SCRIPT = """async () => {
  for (const [index, block] of document.querySelectorAll("[data-figure]").entries()) {
    const graph = block.querySelector(".js-plotly-plot");
    const newGraph = graph.parentElement.appendChild(document.createElement("div"));
    const data = viewStore.getPayload().figures[index].data
      .map(trace => trace.meta?.scatter ? {...trace, mode: "markers"} : trace);
    const size = {width: graph._fullLayout.width, height: graph._fullLayout.height};
    newGraph.style = "position: absolute; inset: 0";
    graph.style.visibility = "hidden";
    const layout = {...graph.layout, ...size};
    await Plotly.newPlot(newGraph, structuredClone(data), layout, {staticPlot: true});
  }
}"""


def set_network_latency(lab_page, milliseconds):
    network = lab_page.page.context.new_cdp_session(lab_page.page)
    network.send("Network.enable")
    conditions = dict(
        offline=False, latency=milliseconds, downloadThroughput=-1, uploadThroughput=-1
    )
    network.send("Network.emulateNetworkConditions", conditions)


@pytest.mark.parametrize("link", [*labs.NAMES, "", "navigation?compare=true&pin=defaults"])
def test_updated_svg_matches_a_full_redraw(show_view, link):
    lab_page = show_view(link)
    before = lab_page.capture_screenshot()
    lab_page.page.evaluate(
        "for (const g of document.querySelectorAll('.js-plotly-plot')) g.on('plotly_react', "
        "() => window.wasRedrawn = true)"
    )
    lab_page.start_drag(lab_page.get_slider(), (0.3, 0.5), (0.72, 0.5))
    expect(lab_page.page.locator("html")).not_to_have_attribute("data-idle", "")
    lab_page.wait_until_response_rendered()
    moved = lab_page.capture_screenshot()
    assert not lab_page.page.evaluate("window.wasRedrawn")
    lab_page.page.evaluate(REDRAW_SCRIPT)
    assert np.sum(np.abs(moved - before) > 90) > 150
    assert np.sum(np.abs(moved - lab_page.capture_screenshot()) > 90) < 40


def test_page_shows_the_reference_values(show_view):
    lab_page = show_view("")
    for link, expected in REFERENCES.items():
        lab_page.navigate(link)
        for name, value in expected.items():
            actual = [
                float(text.replace("−", "-"))
                for text in lab_page.get_readout(name).inner_text().split(",")
            ]
            assert actual == pytest.approx(np.ravel(value), rel=6e-4), (link, name)


def test_figures_summary_and_controls_fit_a_laptop_viewport(show_view):
    lab_page = show_view("")
    selector = "[data-figure], .summary, .sidebar > [data-param]:not([hidden])"
    for name in labs.NAMES:
        for element in lab_page.navigate(name).page.locator(selector).all():
            expect(element, name).to_be_in_viewport(ratio=0.999)


def test_typed_value_is_exact_and_the_url_restores_the_view(show_view, run_values_command):
    lab_page = (
        show_view("navigation").enter_value("weight", "0.123456").enter_value("truth", "20, −3")
    )
    assert lab_page.link == "navigation?weight=0.123456&truth=20,-3"
    expect(lab_page.get_slider("truth")).to_have_attribute("aria-valuetext", "20")
    show_view(lab_page.link).assert_matches_command(run_values_command)
    assert lab_page.click_button("Reset").link == "navigation"


def test_invalid_value_is_reported_and_other_settings_are_kept(open_lab_page):
    lab_page = open_lab_page("gain?gain=2&truth=oops&utm_source=mail")
    expect(lab_page.notice).to_contain_text("truth: 'oops'")
    lab_page.enter_value("truth", "3").enter_value("noise_var", "-1")
    expect(lab_page.notice).to_contain_text("noise_var: '-1' is out of range")
    expect(lab_page.get_input("noise_var")).to_have_value("0.96")
    assert lab_page.link == "gain?truth=3&gain=2"


@pytest.mark.parametrize(
    ("lab", "name"),
    [
        ("navigation", "truth"),
        ("navigation", "prior_mean"),
        ("navigation", "beacons"),
        ("gain", "truth"),
        ("shrinkage", "prior_mean"),
    ],
)
def test_handle_moves_by_mouse_and_keyboard(show_view, run_values_command, lab, name):
    lab_page = show_view(lab)
    handle = lab_page.page.locator(f'[data-handle="{name}"]').first
    dragged = lab_page.drag_element(handle, (0.5, 0.5), (1.8, -0.5)).link
    assert dragged.startswith(f"{lab}?{name}=")
    handle.press("ArrowLeft")
    assert lab_page.wait_until_idle().link != dragged
    lab_page.assert_matches_command(run_values_command)


def test_beacon_can_be_added_and_removed(show_view):
    lab_page = show_view("navigation")
    lab_page.page.get_by_text("More", exact=True).click()
    assert lab_page.click_button("Add one").link.count(";") == 3
    lab_page.page.locator('[data-handle="beacons"]').first.press("Delete")
    assert lab_page.wait_until_idle().link.startswith("navigation?beacons=20,50;-50,-50;")


def test_touch_drag_works_and_the_figure_stays_in_the_viewport(open_lab_page):
    lab_page = open_lab_page("navigation", **PHONE_OPTIONS)
    page, touch = lab_page.page, lab_page.page.context.new_cdp_session(lab_page.page)
    box = page.locator('[data-handle="truth"]').bounding_box()
    for event_type, offset in ("touchStart", 14), ("touchMove", 30), ("touchMove", 50):
        point = {"x": box["x"] + offset, "y": box["y"] + 14}
        touch.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_url("**/navigation?truth=*")
    lab_page.get_slider("prior_corr").tap(position={"x": 40, "y": 15})
    assert "prior_corr=-" in lab_page.wait_until_idle().link
    expect(page.locator("[data-figure]").first).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_last_slider_value_is_rendered_under_network_latency(open_lab_page, run_values_command):
    lab_page = open_lab_page("navigation")
    set_network_latency(lab_page, 300)
    lab_page.drag_element(lab_page.get_slider(), (0.5, 0.5), (0.02, 0.5), (1.05, 0.5), steps=15)
    assert lab_page.link == "navigation?weight=inf"
    lab_page.assert_matches_command(run_values_command)


def test_page_keeps_its_data_and_reconnects_after_a_server_restart(open_lab_page):
    with ServerProcess() as first:
        lab_page = open_lab_page("groups", base_url=first.base_url)
        lab_page.select_file("y,se\n1,1\n5,1\n9,1\n")
        expect(lab_page.get_readout("pooled_mean")).to_have_text("5")
    lab_page.start_drag(lab_page.get_slider(), (0.5, 0.5), (-0.1, 0.5))
    lab_page.page.mouse.up()
    expect(lab_page.notice).to_contain_text("Lost contact")
    with ServerProcess(port=first.port) as second:
        expect(lab_page.get_readout("estimates")).to_have_text("5, 5, 5")
        expect(lab_page.notice).to_be_hidden()
        expect(lab_page.wait_until_idle().page.locator("#results td").nth(4)).to_have_text("5")
        assert second.interrupt().strip() == ""
    lab_page.page.get_by_role("link", name="Stein").click()
    expect(lab_page.notice).to_contain_text("Lost contact")
    with ServerProcess(port=first.port):
        expect(lab_page.get_readout("mle_risk")).to_have_text("10")
    lab_page.ignore_errors("net::ERR", "did not respond")


# Selects, focuses and measures in one call, since a pending payload may hide the control later.
FOCUS_RANDOM_ELEMENT_SCRIPT = """([selector, fraction]) => {
  const queryVisible = (query) =>
    [...document.querySelectorAll(query)].filter((node) => node.checkVisibility());
  const matches = queryVisible(selector);
  const nodes = matches.length ? matches : queryVisible("[data-slider]");
  const node = nodes[Math.floor(fraction * nodes.length)];
  node.scrollIntoView({ block: "nearest", behavior: "instant" });
  node.focus();
  return node.getBoundingClientRect().toJSON();
}"""
WAIT_FOR_FRAMES_SCRIPT = """async (frameCount) => {
  for (let frame = 0; frame < frameCount; frame++) await new Promise(requestAnimationFrame);
}"""


@pytest.mark.parametrize("seed", range(2))
def test_readouts_match_cli_after_random_interactions(open_lab_page, run_values_command, seed):
    lab_page, rng = open_lab_page("navigation"), random.Random(seed)
    page = lab_page.page

    def focus_random_element(selector):
        return page.evaluate(FOCUS_RANDOM_ELEMENT_SCRIPT, [selector, rng.random()])

    def drag_random_element(selector, x_fraction, y_fraction):
        box = focus_random_element(selector)
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        x, y = box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]
        page.mouse.move(x, y, steps=3)
        page.mouse.up()

    def press_random_key(selector, *keys):
        focus_random_element(selector)
        page.keyboard.press(rng.choice(keys))

    def enter_random_text():
        press_random_key(".text-input", "ControlOrMeta+a")
        page.keyboard.insert_text(rng.choice(["0", "1", "3.7", "-2", "inf", "1,2", "oops", "300"]))
        page.keyboard.press("Enter")

    def navigate_randomly():
        press_random_key(".navbar-main nav a", "Enter")
        lab_page.wait_until_idle()
        if rng.random() < 0.6:
            page.go_back()
            if rng.random() < 0.5:
                page.go_forward()
        lab_page.wait_until_idle()

    interactions = [
        lambda: drag_random_element("[data-slider]", rng.random(), 0.5),
        lambda: drag_random_element("[data-handle]", rng.uniform(-2, 3), rng.uniform(-2, 3)),
        lambda: press_random_key("[data-slider]", "ArrowLeft", "ArrowRight", "End", "t", "g", "n"),
        lambda: page.keyboard.press(rng.choice(["PageDown", "PageDown", "PageUp"])),
        lambda: press_random_key("[role=switch], .enlarge", "Space"),
        lambda: page.set_viewport_size({"width": rng.choice([1000, 1366, 1600]), "height": 900}),
        enter_random_text,
        navigate_randomly,
    ]
    for _ in range(40):
        rng.choice(interactions)()
        # Varies how far each request has got when the next interaction starts.
        page.evaluate(WAIT_FOR_FRAMES_SCRIPT, rng.choice([0, 2, 9]))
    lab_page.assert_matches_command(run_values_command)
