"""What a person does on the status page."""

import re

from playwright.async_api import expect


async def choose_tool(page, tool):
    await page.get_by_role("radio", name=tool, exact=True).check()


async def start_tool(page, tool, **arguments):
    """Arguments that are not named keep their values. "More arguments" is left folded."""
    await choose_tool(page, tool)
    more = page.locator("#forms details")
    await more.evaluate("details => details.open = true")
    for name, value in arguments.items():
        await page.locator(f"#forms [name={name}]").fill(str(value))
    await more.evaluate("details => details.open = false")
    await page.get_by_role("button", name="Run", exact=True).click()


async def outcome(page):
    """Waits for the call to end, and gives the text of its outcome."""
    await expect(page.locator("#outcome")).to_have_text(re.compile(r"^(?!Running)."))
    return await page.inner_text("#outcome")


async def run_tool(page, tool, **arguments):
    await start_tool(page, tool, **arguments)
    return await outcome(page)


async def tone(page):
    """The outcome's colour: "ok", "warn", "down" or "quiet"."""
    return (await page.get_attribute("#outcome", "class")).split()[-1]


async def return_to_the_tab(page):
    """The page then asks for the health at once, and not within five seconds."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def service(page, title):
    return page.locator("#services li", has=page.get_by_text(title, exact=True))
