import pytest
from playwright.async_api import async_playwright, expect

from tests.support.processes import require
from tests.support.small_web import gateway as gateway
from tests.support.small_web import web as web

PATIENCE_MILLISECONDS = 120_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="module")
async def browser():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=require("chromium"))
        yield browser
        await browser.close()


@pytest.fixture
async def page(browser):
    """A test fails if the page throws, or tries anything that its security policy forbids."""
    page = await browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    problems = []

    def note(message):
        # Statuses 401 and 503 are logged in these words, and are answers that the page handles.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            problems.append(message.text)

    page.on("console", note)
    page.on("pageerror", lambda error: problems.append(error))
    yield page
    await page.close()
    assert problems == []
