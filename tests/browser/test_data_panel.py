"""Questions about a file, its interpretation, and selectors that agree with the results."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support.table_files import build_xlsx

SHOPS_CSV = "shop,estimate,se,spread,size\nA,3,1,4,16\nB,9,1,4,4\nC,6,1,4,9\n"
FLATS_CSV = (
    "size,floor,lift,rent\n41,1,no,690\n58,3,yes,910\n77,2,no,1240\n35,6,yes,720\n96,4,yes,1610\n"
)


def wait_until_loaded(lab_page, name="mine.csv"):
    expect(lab_page.page.locator(".interpretation .source")).to_contain_text(name)
    expect(lab_page.page.locator(".question")).to_be_hidden()
    return lab_page.wait_until_idle()


@pytest.fixture
def shops(show_view):
    lab_page = show_view("groups")
    lab_page.select_file(SHOPS_CSV)
    return wait_until_loaded(lab_page)


@pytest.fixture
def flats(show_view):
    lab_page = show_view("regression")
    lab_page.select_file(FLATS_CSV)
    return wait_until_loaded(lab_page.click_button("Yes, rent"))


def get_selected_roles(lab_page):
    selected = lab_page.page.locator(".data [data-excludes] select").evaluate_all(
        "selects => selects.map(select => [select.id.slice('input-'.length), select.value])"
    )
    return {role: column for role, column in selected if column != "none"}


def test_answer_loads_the_file_and_the_interpretation_is_above_the_results(show_view):
    lab_page = show_view("groups")
    page = lab_page.page
    lab_page.select_file(SHOPS_CSV + "Overall,6,1,4,29\n")
    expect(page.locator(".question")).to_contain_text("row 5 is labelled 'Overall'")
    page.get_by_text("See the first rows").click()
    assert Axe().run(page).violations_count == 0
    wait_until_loaded(lab_page.click_button("Leave it out"))
    expect(page.locator(".unused")).to_contain_text("row 5 (left out on request)")
    expect(page.locator(".model")).to_contain_text("standard error is 'se'")
    expect(lab_page.get_readout("pooled_mean")).to_have_text("6")
    assert (
        page.locator(".unused").bounding_box()["y"]
        < page.locator(".is-enlarged").bounding_box()["y"]
    )
    assert lab_page.link == "groups" and Axe().run(page).violations_count == 0


def test_guessed_response_is_confirmed_before_any_fit(show_view):
    lab_page = show_view("regression")
    example_coefficients = lab_page.get_readout("coefficients").inner_text()
    lab_page.select_file(FLATS_CSV)
    expect(lab_page.page.locator(".question")).to_contain_text("Is 'rent'")
    assert (
        lab_page.wait_until_idle().get_readout("coefficients").inner_text() == example_coefficients
    )
    wait_until_loaded(lab_page.click_button("size"))
    assert get_selected_roles(lab_page) == {"response": "size"}


def test_rejected_file_leaves_the_data_and_its_selectors(shops):
    estimates, roles = shops.get_readout("estimates").inner_text(), get_selected_roles(shops)
    shops.select_file("y,sei\n1,1\n2,1o\n3,1\n", "typo.csv")
    expect(shops.page.locator(".question")).to_contain_text("row 3, column 'sei': '1o'")
    assert get_selected_roles(shops) == roles
    wait_until_loaded(shops.click_button("Cancel"))
    assert (shops.get_readout("estimates").inner_text(), get_selected_roles(shops)) == (
        estimates,
        roles,
    )
    shops.click_button("Back to the example")
    expect(shops.page.locator(".example-source")).to_contain_text("simulated")
    shops.select_file(SHOPS_CSV)
    expect(shops.get_readout("estimates")).to_have_text(estimates)


def test_every_role_choice_holds(shops):
    model = shops.page.locator(".model")
    shops.get_input("se").select_option("size")
    expect(model).to_contain_text("standard error is 'size'")
    shops.get_input("variance").select_option("spread")
    shops.click_button("It is the variance of the estimate")
    expect(model).to_contain_text("variance is 'spread', undivided")
    shops.get_input("group").select_option("none")
    expect(shops.page.locator("#results td").first).to_have_text("row 2")
    assert get_selected_roles(shops) == {"estimate": "estimate", "variance": "spread"}


def test_pending_file_can_be_given_its_columns(show_view):
    lab_page = show_view("groups")
    lab_page.select_file("town,rate,wobble\nA,1,1\nB,5,1\nC,9,1\n")
    lab_page.page.get_by_text("See the first rows").click()
    lab_page.page.locator("#pending-se").select_option("wobble")
    expect(wait_until_loaded(lab_page).get_readout("pooled_mean")).to_have_text("5")


def test_selectors_agree_with_results_while_the_network_is_cut(open_lab_page):
    shops = open_lab_page("groups")
    shops.select_file(SHOPS_CSV)
    wait_until_loaded(shops)
    shops.page.context.set_offline(True)
    shops.get_input("se").select_option("spread")
    expect(shops.page.locator(".question")).to_contain_text("could not be sent")
    expect(shops.get_input("se")).to_have_value("se")
    shops.page.context.set_offline(False)
    shops.click_button("Try again")
    expect(shops.page.locator(".model")).to_contain_text("standard error is 'spread'")
    expect(shops.get_input("se")).to_have_value("spread")
    shops.ignore_errors("ERR_INTERNET_DISCONNECTED")


def test_role_can_change_after_the_file_is_saved_again(show_view, tmp_path):
    lab_page, path = show_view("groups"), tmp_path / "mine.csv"
    path.write_text(SHOPS_CSV, encoding="utf-8")
    lab_page.page.set_input_files("#file", path)
    wait_until_loaded(lab_page)
    path.write_text("other,contents\n", encoding="utf-8")
    lab_page.get_input("estimate").select_option("size")
    expect(lab_page.page.locator("#results td").nth(1)).to_have_text("16")


def test_typed_penalty_and_the_last_predictor_survive(flats):
    page = flats.enter_value("penalty", "10").page
    page.get_by_role("checkbox", name="floor").click()
    expect(page.locator(".roles li").last).to_have_text("predictors: size")
    expect(flats.wait_until_idle().get_input("penalty")).to_have_value("10")
    expect(page.get_by_role("checkbox", name="floor")).to_be_focused()
    page.get_by_role("checkbox", name="size").click()
    expect(page.locator(".question")).to_contain_text("at least one")
    expect(page.locator(".data .checkbox-list input:checked")).to_have_value("size")


def test_category_and_prediction_reach_the_download(show_view):
    lab_page = show_view("regression")
    lab_page.select_file(FLATS_CSV + "60,2,yes,\n")
    wait_until_loaded(lab_page.click_button("Yes, rent")).page.get_by_role(
        "checkbox", name="lift"
    ).click()
    expect(lab_page.get_readout("coefficients")).to_contain_text("lift=yes")
    download = (
        lab_page.wait_until_idle().download_file("Download CSV").path().read_text(encoding="utf-8")
    )
    assert download.splitlines()[-1].startswith("row 7,,,")


def test_file_loads_from_the_last_step_of_the_tour(show_view):
    lab_page = show_view("groups?step=stein")
    lab_page.select_file("y,se\n1,1\n5,2\n9,3\n4,1\n")
    assert wait_until_loaded(lab_page).link == "groups"


def test_method_that_the_file_does_not_allow_is_offered_a_replacement(show_view):
    lab_page = show_view("groups?example=batters&method=james_stein")
    lab_page.select_file("y,se\n1,1\n5,2\n9,3\n4,1\n")
    expect(wait_until_loaded(lab_page.click_button("Use REML")).get_input("method")).to_have_value(
        "reml"
    )


def test_sheet_is_chosen_named_and_changed(show_view):
    lab_page = show_view("groups")
    sheets = ([["y", "se"], [1, 1], [offset, 1]] for offset in (3, 9))
    lab_page.select_file(build_xlsx(*sheets), "book.xlsx")
    wait_until_loaded(lab_page.click_button("Sheet 2"), "book.xlsx, sheet 'Sheet 2'")
    expect(lab_page.get_readout("pooled_mean")).to_have_text("5")
    lab_page.get_input("sheet").select_option("Sheet 1")
    expect(lab_page.get_readout("pooled_mean")).to_have_text("2")


def test_close_estimates_are_distinguishable(show_view):
    lab_page = show_view("groups")
    lab_page.select_file("y,se\n1000.12,0.001\n1000.31,0.001\n1000.44,0.001\n")
    wait_until_loaded(lab_page).enter_value("tau", "1000")
    expect(lab_page.get_readout("estimates")).to_have_text("1000.12, 1000.31, 1000.44")
    expect(lab_page.page.locator("#results td").nth(1)).to_have_text("1000.12")


def test_pin_does_not_outlive_its_dataset(show_view):
    lab_page = show_view("groups").click_button("Pin")
    lab_page.get_input("example").select_option("schools")
    expect(lab_page.page.get_by_role("button", name="Pin")).to_have_attribute(
        "aria-pressed", "false"
    )
    assert lab_page.wait_until_idle().link == "groups?example=schools"
    assert show_view("groups?pin=example%3Dschools").link == "groups"
