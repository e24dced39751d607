"""The status page in Chromium: what it says of a call that gave less than was asked for."""

import pytest
from playwright.async_api import expect

from tests.gateway.http.status_page.driving import outcome, run_tool, tone
from tests.support.origin import Reply, article


@pytest.fixture(autouse=True)
async def _open(page, gateway):
    await page.goto(gateway.url)


async def press(page, name):
    await page.locator("#outcome").get_by_role("button", name=name).click()
    return await outcome(page)


async def test_a_failure_shows_the_tools_own_message(page):
    said = await run_tool(page, "searxng_web_search", query="go", num_results="many")
    assert "'num_results' must be a whole number" in said
    assert await tone(page) == "down"


async def test_a_batch_names_each_failure(page, origin):
    gone = f"{origin.url}/a\n\n{origin.url}/b\n"
    said = await run_tool(page, "web_fetch", urls=gone)
    assert await tone(page) == "down"
    for expected in ("0 of 2 pages read", "HTTP 404", f"{origin.url}/a", f"{origin.url}/b"):
        assert expected in said

    long = origin.serve("/long", article(paragraphs=40))
    said = await run_tool(page, "web_fetch", urls=f"{long}\n{gone}", max_content_chars=1000)
    assert await tone(page) == "warn"
    assert "1 of 3 pages read, 2 failed, 1 cut" in said
    assert "Starts at character" in await press(page, "Continue")
    await page.get_by_role("button", name="Back").click()
    assert await outcome(page) == said
    assert long in await page.input_value("[name=urls]")


async def test_a_cut_page_can_be_continued_to_its_end(page, origin):
    words = [f"word{number}" for number in range(300)]
    url = origin.serve("/", Reply("\n\n".join(words), content_type="text/plain"))
    said = await run_tool(page, "web_fetch", url=url, max_content_chars=1000)
    assert await tone(page) == "warn"
    read = (await page.inner_text("#result pre")).split()
    while "Cut at character" in said:
        said = await press(page, "Continue")
        read += (await page.inner_text("#result pre")).split()
    assert read == words
    assert "The rest of the page" in said

    said = await run_tool(page, "web_fetch", url=origin.serve("/other", article()))
    assert "The whole page" in said
    assert await tone(page) == "ok"


async def test_cut_documentation_can_be_continued(page):
    await run_tool(page, "godoc", package_path="errors", max_content_chars=500)
    assert await tone(page) == "warn"
    assert "Starts at character" in await press(page, "Continue")
    assert 'import "errors"' not in await page.inner_text("#result")


@pytest.mark.parametrize("tool", ["web_fetch", "web_research", "godoc"])
async def test_no_match_is_not_a_success(page, web, tool):
    subject = {"web_fetch": {"url": f"{web.site.url}/page/0"}, "godoc": {"package_path": "errors"}}
    assert "No match" in await run_tool(page, tool, query="zzzqqq", **subject.get(tool, {}))
    assert await tone(page) == "warn"


async def test_any_tools_warnings_are_beside_the_outcome(page, origin):
    async def add_an_unknown_argument(route):
        message = route.request.post_data_json
        message["params"]["arguments"]["max_length"] = 5
        await route.continue_(post_data=message)

    await expect(page.locator("#summary")).to_have_text("Ready")
    await page.route("**/mcp", add_an_unknown_argument)
    for tool, arguments in [
        ("web_fetch", {"urls": origin.serve("/", article())}),
        ("godoc", {"package_path": "errors"}),
    ]:
        assert "max_content_chars" in await run_tool(page, tool, **arguments)
        assert await tone(page) == "warn"
