import shutil

import pytest
from playwright.sync_api import sync_playwright

import mmddp


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def view(browser, tmp_path):
    """Open a page offline. A script error, a dialog or a request to a server fails the test."""
    page, trouble = browser.new_context(offline=True).new_page(), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or trouble.append(r.url)
    )

    def show(dialogues, gold=None):
        mmddp.write(dialogues, tmp_path / "pages/graphs.html", gold=gold)
        page.goto((tmp_path / "pages/graphs.html").as_uri())
        return page

    yield show
    page.context.close()
    assert not trouble
