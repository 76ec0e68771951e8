"""Exports, sharing and printing, also with a user's data."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from components import labs

SPECIAL_CHARACTER_NAME = "<b>x</b> & $y$ 100%"
LONG_NAME = "The Royal Northern Infirmary for Weary Walkers, West Wing 12"
GROUPS_CSV = (
    f'name,estimate,se\n{SPECIAL_CHARACTER_NAME},1,1\n"{LONG_NAME}",5,1\n'
    "=SUM(A1),9,2\n</script>,4,1\nblank,,1\n"
)


def open_with_groups(open_link):
    lab_page = open_link("groups")
    lab_page.select_file(GROUPS_CSV)
    expect(lab_page.page.locator(".source")).to_have_text("mine.csv.")
    return lab_page.wait_until_idle()


def test_screenshot_of_a_dark_page_is_large_opaque_and_light(open_lab_page):
    download = open_lab_page("navigation?weight=10", color_scheme="dark").download_file(
        "Screenshot"
    )
    pixels = np.asarray(Image.open(download.path()).convert("RGBA"))
    assert download.suggested_filename == "navigation_weight-10.png" and pixels.shape[1] >= 2400
    assert (pixels[..., 3] == 255).all() and pixels[..., :3].min() < 60
    for edge in pixels[:20], pixels[-20:], pixels[:, :20], pixels[:, -20:]:
        assert (edge == 255).all()


def test_one_figure_exports_as_svg_csv_and_clipboard_image(open_lab_page):
    lab_page = open_lab_page("tradeoff?weight=2", permissions=["clipboard-read", "clipboard-write"])
    svg_text = lab_page.download_file("SVG: figure 2").path().read_text(encoding="utf-8")
    assert "The sum is least" in svg_text and "Less of one error" not in svg_text
    assert lab_page.page.url in svg_text and "0.3125" in svg_text
    assert "2,1,J₁,inf,1.0" in lab_page.download_file("CSV: figure 2").path().read_text(
        encoding="utf-8"
    )
    lab_page.page.get_by_role("button", name="Copy: figure 1").click()
    expect(lab_page.page.locator("#live-region")).to_have_text("Copied")
    assert lab_page.page.evaluate("navigator.clipboard.read().then(items => items[0].types)") == [
        "image/png"
    ]


def open_standalone_html(lab_page, directory):
    lab_page.download_file("Live page, in one file").save_as(directory / "live.html")
    lab_page.page.context.set_offline(True)
    page, requests = lab_page.page.context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: lab_page.browser_errors.append(error.stack))
    page.goto((directory / "live.html").as_uri())
    page.wait_for_selector(".is-enlarged[data-rendered]")
    assert len(requests) == 1
    return page


def test_standalone_html_works_offline(open_lab_page, tmp_path):
    page = open_standalone_html(open_lab_page("navigation?weight=10"), tmp_path)
    expect(page.locator('[data-readout="bias_sq"]')).to_have_text("1.541")
    before = page.locator(".scatter-path").get_attribute("d")
    page.locator("input[type=range]").press("Home")
    expect(page.locator('[data-readout="variance"]')).to_have_text("1.748")
    assert page.locator(".scatter-path").get_attribute("d") != before


def test_shared_python_reproduces_the_page(show_view, run_values_command, capsys):
    lab_page = show_view("")
    page = lab_page.page
    for name in labs.NAMES:
        lab_page.navigate(name).get_slider().press("ArrowRight")
        lab_page.wait_until_idle().click_button("Share")
        expect(page.get_by_label("Link", exact=True)).to_have_value(page.url)
        snippet = page.get_by_label("The same numbers in Python").input_value()
        expected = run_values_command(page.url)
        exec(snippet, {})
        printed = re.findall(r"\b([a-z][a-z_0-9]+) (\S+)", capsys.readouterr().out)
        actual = {readout: float(text) for readout, text in printed}
        assert actual and actual == pytest.approx({key: expected[key] for key in actual}), name
        lab_page.assert_matches_command(run_values_command)
        page.get_by_role("button", name="Close").click()
        expect(page.locator(".modal")).to_have_count(0)


def test_link_is_copied_without_the_clipboard_api(open_lab_page):
    lab_page = open_lab_page("gain?gain=2").click_button("Share")
    page = lab_page.page
    page.evaluate(
        "delete Navigator.prototype.clipboard; "
        "addEventListener('copy', e => window.copied = e.target.value)"
    )
    lab_page.click_button("Copy link")
    assert page.evaluate("window.copied") == page.url
    assert "gain?gain=2&amp;embed=1" in page.get_by_label("Embed in a course page").input_value()


def test_page_prints_on_one_sheet(open_lab_page):
    assert (
        len(
            re.findall(
                rb"/Type\s*/Page\b", open_lab_page("navigation").page.pdf(prefer_css_page_size=True)
            )
        )
        == 1
    )


def test_user_names_stay_text_in_the_page_and_every_export(
    open_lab_page, run_values_command, tmp_path
):
    lab_page = open_with_groups(open_lab_page)
    page = lab_page.page
    expect(page.locator(".unused")).to_have_text("row 6 ('estimate' is missing)")
    expect(page.locator("#results td").first).to_have_text(SPECIAL_CHARACTER_NAME)
    assert (
        SPECIAL_CHARACTER_NAME in page.locator(".ytick").all_text_contents()
        and lab_page.link == "groups"
    )
    (tmp_path / "mine.csv").write_text(GROUPS_CSV, encoding="utf-8")
    lab_page.assert_matches_command(run_values_command, "--data", tmp_path / "mine.csv")
    results = lab_page.download_file("Download CSV").path().read_text(encoding="utf-8")
    assert f"\n{SPECIAL_CHARACTER_NAME}," in results and "\n'=SUM(A1)," in results
    svg_text = lab_page.download_file("SVG: whole view").path().read_text(encoding="utf-8")
    assert SPECIAL_CHARACTER_NAME in ElementTree.fromstring(svg_text).itertext()
    svg_page = page.context.new_page()
    svg_page.set_content(f"<body style='margin: 0'>{svg_text}")
    assert min(tick.bounding_box()["x"] for tick in svg_page.locator(".ytick text").all()) > 20
    assert (
        SPECIAL_CHARACTER_NAME
        in open_standalone_html(lab_page, tmp_path).locator(".ytick").all_text_contents()
    )


def test_fitted_value_is_rounded_in_its_input_but_used_exactly(show_view, run_values_command):
    lab_page = show_view("regression")
    expect(lab_page.get_input("penalty")).to_have_value(
        f"{run_values_command('regression')['best_penalty']:.4g}"
    )
    lab_page.get_input("penalty").focus()
    lab_page.get_input("penalty").blur()
    assert lab_page.wait_until_idle().link == "regression"


@pytest.mark.parametrize("gesture", ["paste", "drop"])
def test_cells_can_be_pasted_or_dropped_and_predictors_unchecked(show_view, gesture):
    lab_page = show_view("regression")
    lab_page.page.evaluate(
        """([gesture, text]) => {
          const data = new DataTransfer();
          if (gesture === "paste") data.setData("text/plain", text);
          else data.items.add(new File([text], "dropped.tsv"));
          const [EventType, key] = gesture === "paste"
            ? [ClipboardEvent, "clipboardData"] : [DragEvent, "dataTransfer"];
          document.body.dispatchEvent(new EventType(gesture, {[key]: data, bubbles: true}));
        }""",
        [gesture, "y\tx\tz\n1,5\t1\t3\n2,5\t2\t1\n3,5\t3\t9\n4,5\t4\t2\n"],
    )
    lab_page.page.get_by_role("checkbox", name="z", exact=True).click()
    expect(lab_page.get_readout("coefficients")).to_have_text("x: 1")
    expect(lab_page.page.locator("#preview tbody tr").first).to_have_text(
        "responsepredictorsunused"
    )


def test_hover_names_a_group_and_reset_restores_the_dataset(show_view):
    lab_page = open_with_groups(show_view)
    page = lab_page.page
    page.locator(".point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(SPECIAL_CHARACTER_NAME)
    expect(lab_page.click_button("Guided tour →").notice).to_contain_text(
        "Reset brings your data back"
    )
    expect(lab_page.click_button("Reset").page.locator(".source")).to_have_text("mine.csv.")
