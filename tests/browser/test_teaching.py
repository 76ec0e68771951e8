"""Steps, sampling, play, pin, the modes, and access for everyone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support.markdown_blocks import write_example_lab
from support.page_object import PHONE_OPTIONS
from support.server_process import ServerProcess

from components import labs
from components.views.lesson import load_lesson
from components.views.view import View

WCAG_OPTIONS = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "rules": {"target-size": {"enabled": True}},
    "resultTypes": ["violations"],
}
# The dark theme changes only colours.
COLOUR_OPTIONS = {
    "runOnly": ["color-contrast", "link-in-text-block"],
    "resultTypes": ["violations"],
}


@pytest.mark.parametrize("name", labs.NAMES)
def test_page_down_visits_every_step_and_each_fits_the_viewport(show_view, name):
    lab_page, lab = show_view(name), labs.load_lab(name)
    page = lab_page.page
    lab_page.get_slider().focus()
    for step in lab.steps:
        section = load_lesson(lab).steps[step.name]
        page.keyboard.press("PageDown")
        if section.question:
            assert lab_page.wait_until_idle().link == View.from_step(lab, step, is_asking=True).link
            page.get_by_role(
                "button", name=section.answers[section.correct_answer_index], exact=True
            ).click()
        view = View.from_step(lab, step)
        assert lab_page.wait_until_idle().link == view.link
        expect(page.locator(".step-title")).to_have_text(
            f"Right. {section.title}" if section.question else section.title
        )
        expect(page.locator(".sentence")).to_have_text(view.scene.summary)
        expect(page.locator(".summary")).to_be_in_viewport(ratio=0.999)
        assert page.locator(".equation").evaluate(
            "node => node.scrollWidth <= node.clientWidth + 1"
        ), step.name
    page.keyboard.press("PageUp")
    assert lab_page.wait_until_idle().link == View.from_step(lab, lab.steps[-2]).link


def test_step_link_opens_the_step_with_editable_controls(show_view):
    lab_page = show_view("gain?step=flat")
    expect(lab_page.get_readout("bias_sq")).to_have_text("0")
    assert lab_page.enter_value("gain", "0.5").link == "gain?gain=0.5&step=flat"
    expect(show_view(lab_page.link).get_readout("bias_sq")).to_have_text("0.36")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_draw_button_and_seed_update_the_scatter(show_view, motion):
    lab_page = show_view("navigation")
    lab_page.page.emulate_media(reduced_motion=motion)
    scatter = lab_page.page.locator(".scatter-path")
    full_path = scatter.get_attribute("d")
    short_path = lab_page.click_button("Draw 10").page.locator(".scatter-path").get_attribute("d")
    assert short_path.count("M") == 10 and full_path.startswith(short_path)
    assert lab_page.click_button("New noise").link == "navigation?experiments=10&seed=1"
    assert scatter.get_attribute("d") != short_path


def test_play_sweeps_the_slider_and_the_pin_is_in_the_link(show_view, run_values_command):
    lab_page = show_view("tradeoff?weight=2").click_button("Pin")
    play = lab_page.page.get_by_role("button", name="Play")
    play.click()
    expect(lab_page.get_input("weight")).not_to_have_value("2")
    play.click()
    lab_page.assert_matches_command(run_values_command)
    names = (
        show_view(lab_page.link)
        .page.locator(".js-plotly-plot")
        .last.evaluate("g => g.data.map(t => t.name)")
    )
    assert "MSE, pinned" in names


def test_projector_and_embed_modes(show_view):
    lab_page = show_view("navigation").click_button("Projector")
    page = lab_page.page
    expect(page.locator("[data-figure] >> visible=true")).to_have_count(1)
    lab_page.wait_until_resized()
    handle = page.locator('[data-handle="truth"]')
    start = handle.bounding_box()
    lab_page.start_drag(handle, (0.5, 0.5), (1.5, 0.5))
    lab_page.wait_until_response_rendered()
    assert handle.bounding_box()["x"] == pytest.approx(start["x"] + start["width"], abs=2)
    page.mouse.up()
    page.keyboard.press("Escape")
    assert "projector" not in lab_page.wait_until_idle().link
    expect(show_view("gain?embed=1").page.locator(".navbar-main")).to_be_hidden()


def find_violations(page, options=WCAG_OPTIONS):
    # A colour in mid-transition would fail the contrast rule.
    page.wait_for_function("() => document.getAnimations().length === 0")
    rules = Axe().run(page, options=options).response["violations"]
    return [(rule["id"], node["html"][:150]) for rule in rules for node in rule["nodes"]]


@pytest.mark.parametrize("link", ["", *labs.NAMES, "gain?step=given&ask=1&truth=x"])
def test_page_has_no_wcag_violations_in_either_theme(show_view, link):
    page = show_view(link).page
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert find_violations(page) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-bs-theme", "dark")
    assert find_violations(page, COLOUR_OPTIONS) == []


@pytest.mark.parametrize("button", ["Share", "Keyboard shortcuts", "Export"])
def test_dialog_has_no_wcag_violations(show_view, button):
    page = show_view("gain").click_button(button).page
    page.wait_for_selector(".modal-body .chip, .dropdown-menu.show")
    assert find_violations(page) == []


def test_labs_do_not_overflow_a_phone_viewport(open_lab_page):
    lab_page = open_lab_page("", **PHONE_OPTIONS)
    for name in labs.NAMES:
        assert (
            lab_page.navigate(name).page.evaluate("document.documentElement.scrollWidth") == 390
        ), name


def test_slider_value_and_summary_are_announced(show_view):
    lab_page = show_view("tradeoff")
    lab_page.get_slider().press("End")
    expect(lab_page.get_slider()).to_have_attribute("aria-valuetext", "infinity")
    expect(lab_page.page.locator("#live-region")).to_contain_text("Only variance counts")
    assert "J1 1 and J2 0" in lab_page.wait_until_idle().page.locator(".graph").first.get_attribute(
        "aria-label"
    )


def test_zoom_survives_a_setting_change_but_not_a_reset(show_view):
    lab_page = show_view("navigation")
    graph = lab_page.page.locator(".js-plotly-plot").first
    y_range_script = "graph => graph._fullLayout.yaxis.range"
    initial_range = graph.evaluate(y_range_script)
    lab_page.drag_element(graph, (0.3, 0.1), (0.55, 0.45))
    lab_page.page.wait_for_function(
        "([graph, low]) => graph._fullLayout.yaxis.range[0] !== low",
        arg=[graph.element_handle(), initial_range[0]],
    )
    zoomed_range = graph.evaluate(y_range_script)
    lab_page.enter_value("weight", "3")
    assert graph.evaluate(y_range_script) == pytest.approx(zoomed_range) != initial_range
    lab_page.click_button("Reset")
    assert graph.evaluate(y_range_script) == pytest.approx(initial_range)


def test_lab_from_a_file_has_a_card_a_tour_and_exports(open_lab_page, run_values_command, tmp_path):
    lab_path = write_example_lab(tmp_path)
    with ServerProcess("--lab", lab_path) as server:
        lab_page = open_lab_page("", base_url=server.base_url)
        lab_page.page.locator(".cards a").last.click()
        expect(lab_page.page.locator("h1")).to_have_text("Is this coin fair?")
        assert (
            lab_page.wait_until_idle().click_button("Guided tour →").link == "coin?pull=0&step=none"
        )
        expect(lab_page.page.locator(".step-text")).to_contain_text("the risk is 0.021")
        lab_page.drag_element(lab_page.get_slider(), (0.01, 0.5), (0.6, 0.5))
        lab_page.assert_matches_command(run_values_command, "--lab", lab_path)
        assert lab_page.download_file("Screenshot").suggested_filename.startswith("coin_pull-0.6")
