import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness import PATIENCE
from web.tab import Tab

expect.set_options(timeout=PATIENCE * 1000)


# Not for the whole run: Playwright holds this thread's asyncio loop while it lives.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH: run scripts/test, which installs it"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def open_tab(tau, browser):
    """Opens the page. The test fails if it throws, breaks its policy or loads from elsewhere."""
    tabs = []

    def open_tab(url=None, session=None, **context):
        url = url or tau.json("web")["url"]
        tabs.append(Tab(browser.new_context(**context), url, session))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
