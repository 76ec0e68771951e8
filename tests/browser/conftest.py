import pytest
from playwright.sync_api import expect, sync_playwright
from support.chrome import launch_chrome
from support.page_object import TIMEOUT_MS, LabPage
from support.server_process import ServerProcess

LAPTOP_VIEWPORT = {"width": 1366, "height": 768}
RESET_SCRIPT = """() => {
  document.querySelector("[data-action=clearDataset]:not([hidden])")?.click();
  dash_clientside.set_props("share", {is_open: false});
  dash_clientside.set_props("help", {is_open: false});
  document.activeElement.blur();
  scrollTo(0, 0);
}"""

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="package")
def server():
    with ServerProcess() as server_process:
        yield server_process


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        # With no GPU, emulating one costs more than painting in software.
        yield launch_chrome(playwright, "--disable-gpu")


@pytest.fixture
def open_lab_page(browser, server):
    """Loads a link in a new browser context, for a test that changes the page or its context.

    A console error or a request to another host fails the test.
    """
    lab_pages = []

    def open_link(link, base_url=None, **context_options):
        context = browser.new_context(**{"viewport": LAPTOP_VIEWPORT} | context_options)
        lab_pages.append(LabPage(context.new_page(), base_url or server.base_url))
        return lab_pages[-1].open(link)

    yield open_link
    for lab_page in lab_pages:
        lab_page.page.context.close()
    assert [error for lab_page in lab_pages for error in lab_page.browser_errors] == []


@pytest.fixture(scope="package")
def shared_tabs():
    """Holds the tab that `show_view` reuses, once it has been loaded."""
    return []


@pytest.fixture
def show_view(browser, server, shared_tabs, request):
    """Navigates to a link in a tab that tests share, which saves most of the time of a load.

    A console error or a request to another host fails the test.
    """

    def navigate_to_link(link):
        if shared_tabs:
            return shared_tabs[0].navigate(link)
        shared_tabs.append(LabPage(browser.new_page(viewport=LAPTOP_VIEWPORT), server.base_url))
        return shared_tabs[0].open(link)

    previous_failure_count = request.session.testsfailed
    yield navigate_to_link
    if not shared_tabs:
        return
    lab_page = shared_tabs.pop()
    if request.session.testsfailed > previous_failure_count or lab_page.browser_errors:
        lab_page.page.context.close()
    else:
        lab_page.page.mouse.up()
        lab_page.page.evaluate(RESET_SCRIPT)
        lab_page.page.emulate_media(color_scheme="light", reduced_motion="no-preference")
        shared_tabs.append(lab_page)
    assert lab_page.browser_errors == []
