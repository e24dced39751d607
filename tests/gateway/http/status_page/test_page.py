"""The status page in Chromium: its forms, the keyboard, and small or dark screens."""

import asyncio
import json
import re

from playwright.async_api import expect

from tests.gateway.http.status_page.driving import choose_tool, outcome, run_tool, start_tool
from tests.support.origin import Hang, Reply, article


async def test_the_size_is_that_of_what_the_agent_gets(page, gateway, origin):
    url = origin.serve("/", Reply("Beavers 🦫 too", content_type="text/plain; charset=utf-8"))
    await page.goto(gateway.url)
    await run_tool(page, "web_fetch", url=url)
    await page.get_by_role("radio", name="structuredContent").check()
    shown = await page.locator("#result").text_content()
    assert "Beavers 🦫 too" in json.loads(shown)["text"]
    assert f"structuredContent: {len(shown)} characters" in await page.inner_text("#views")


async def test_fetched_markup_stays_text(page, gateway, origin):
    markup = f'<img src="{origin.url}/seen"><script>document.title = "ran"</script>'
    url = origin.serve("/", Reply(markup, content_type="text/plain"))
    policy = (await page.goto(gateway.url)).headers["content-security-policy"]
    await run_tool(page, "web_fetch", url=url)
    await expect(page.locator("#result")).to_contain_text(markup)
    for view in ("Readable", "content:", "structuredContent:"):
        await page.get_by_role("radio", name=re.compile(f"^{view}")).check()
        assert await page.locator("#result img, #result script").count() == 0
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


async def test_it_works_by_keyboard_alone(page, gateway, web):
    await page.goto(gateway.url)
    await expect(page.locator("#summary")).to_have_text("Ready")
    for key in ("Tab", "ArrowRight", "ArrowRight", "Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator("#copied")).to_have_text("Copied")
    copied = await page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith(f'[mcp_servers.refdesk]\nurl = "{gateway.url}/mcp"\n')
    for key in ("Tab", "ArrowRight", "Tab"):
        await page.keyboard.press(key)
    await page.keyboard.type(f"{web.site.url}/page/0\n")
    await expect(page.locator("#result")).to_contain_text("dig tunnel number 3")


async def test_it_fits_a_phone_and_follows_dark_mode(page, gateway, origin):
    url = origin.serve("/", Reply("unbroken" * 200, content_type="text/plain"))
    await page.set_viewport_size({"width": 320, "height": 640})
    await page.goto(gateway.url)
    await run_tool(page, "web_fetch", url=url)
    await expect(page.locator("#result")).to_contain_text("unbroken")
    assert await page.evaluate("document.documentElement.scrollWidth") == 320
    for scheme, is_dark in (("light", False), ("dark", True)):
        await page.emulate_media(color_scheme=scheme)
        background = await page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (max(map(int, re.findall(r"\d+", background))) < 64) == is_dark


async def test_a_new_result_opens_at_its_top_and_in_view(page, gateway, origin):
    first, second = (origin.serve(f"/{name}", article(name, 80)) for name in ("Moles", "Voles"))
    result = page.locator("#result")
    await page.goto(gateway.url)
    await run_tool(page, "web_fetch", url=first)
    assert await result.evaluate("result => (result.scrollTop = 900, result.scrollTop)") == 900
    await page.fill("[name=url]", second)
    await page.evaluate("scrollTo(0, 0), document.querySelector('#forms form').requestSubmit()")
    await expect(result).to_contain_text("Voles")
    assert await result.evaluate("result => result.scrollTop") == 0
    await expect(result).to_be_in_viewport(ratio=0.99)
    await expect(page.locator("#outcome")).to_be_in_viewport(ratio=0.99)


async def test_input_and_results_stay_while_another_tool_is_used(page, gateway, web):
    result = page.locator("#result")
    await page.goto(gateway.url)
    await run_tool(page, "searxng_web_search", query="tunnels", num_results=12)
    await result.evaluate(
        "result => new Promise(done => {"
        " result.addEventListener('scroll', done); result.scrollTop = 200 })"
    )
    await run_tool(page, "web_fetch", url=f"{web.site.url}/page/0")
    await choose_tool(page, "searxng_web_search")
    assert "Page 11" in await result.inner_text()
    assert "12 results" in await outcome(page)
    assert await page.input_value("[name=query]") == "tunnels"
    assert await result.evaluate("result => result.scrollTop") == 200


async def test_a_search_result_can_be_read_and_left_by_keyboard(page, gateway, web):
    await page.goto(gateway.url)
    await run_tool(page, "web_fetch", url=f"{web.site.url}/page/0", offset=120)
    await run_tool(page, "searxng_web_search", query="tunnels", num_results=3)
    assert await page.get_by_role("button", name="Read Page").count() == 3
    # The views, the result, and a link and a button for each page.
    for key in ["Tab"] * 6 + ["Enter"]:
        await page.keyboard.press(key)
    assert "The whole page" in await outcome(page)
    assert await page.input_value("[name=url]") == f"{web.site.url}/page/1"
    for key in ("Tab", "Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("button", name="Read Page 1")).to_be_focused()


async def test_a_folded_argument_that_is_set_stays_in_sight(page, gateway, origin):
    url = origin.serve("/", article())
    await page.goto(gateway.url)
    said = await run_tool(page, "web_fetch", url=url, offset=120)
    assert "offset: 120" in await page.inner_text("#forms")
    assert "Starts at character 120" in said
    await page.get_by_role("button", name="Clear offset").click()
    assert "offset:" not in await page.inner_text("#forms")
    assert "The whole page" in await run_tool(page, "web_fetch")


async def test_a_call_goes_on_behind_another_tool_until_it_is_stopped(page, gateway, origin):
    hang = Hang()
    await page.goto(gateway.url)
    await start_tool(page, "web_fetch", url=origin.serve("/", hang), timeout_seconds=120)
    assert await asyncio.to_thread(hang.arrived.wait, 60)
    await run_tool(page, "searxng_web_search", query="tunnels")
    await choose_tool(page, "web_fetch")
    assert "Running" in await page.inner_text("#outcome")
    await page.get_by_role("button", name="Stop").click()
    assert await asyncio.to_thread(hang.abandoned.wait, 50)
    assert await outcome(page) == "Stopped"
