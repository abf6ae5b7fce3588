import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.conformance.packages import unavailable


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright is open, nothing else in this thread can run an event loop."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("Chromium is not installed")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking", "--no-proxy-server"]
        ) as browser,
    ):
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test if a page breaks its own content policy, or asks another host for anything."""
    faults = []
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        context.set_default_timeout(60_000)
        context.route(
            re.compile(r"^(?!http://127\.0\.0\.1:)"), lambda route: (faults.append(route.request.url), route.abort())
        )
        context.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        yield context.new_page()
    assert not faults
