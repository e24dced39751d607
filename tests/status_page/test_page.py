"""The status page in Chromium."""

import asyncio
import json
import re

import httpx
from playwright.async_api import expect

from refdesk.gateway.status_page import FILE_PATHS
from tests.support.origin import Hang, Reply
from tests.support.processes import free_port, run_redis, run_service
from tests.support.tour import INVENTED_API

TOKEN = "a-tökén-for-tests"


async def run_tool(page, tool, **arguments):
    await page.get_by_role("radio", name=tool, exact=True).check()
    await page.locator("details").evaluate("details => details.open = true")
    for name, value in arguments.items():
        await page.locator(f"#forms [name={name}]").fill(value)
    await page.get_by_role("button", name="Run").click()


def service(page, title):
    return page.locator("#services li", has=page.get_by_text(title, exact=True))


async def test_every_tool_can_be_tried(page, gateway, web):
    await page.goto(gateway.url)
    urls = f"{web.site.url}/page/0\n\n{web.site.url}/page/1\n"
    for tool, arguments, expected in [
        ("searxng_web_search", {"query": "tunnels", "num_results": "12"}, "Page 11"),
        ("web_fetch", {"urls": urls}, "success_count2"),
        ("web_research", {"query": "how are tunnels kept dry"}, "keep it dry"),
        ("godoc", {"package_path": "strings", "symbol_name": "Cut"}, "func Cut(s, sep string)"),
        ("code_review", {"file_content": INVENTED_API}, "HasPrefix"),
    ]:
        await run_tool(page, tool, **arguments)
        await expect(page.locator("#outcome")).to_have_text(re.compile(r"Done in [\d,]+ ms"))
        assert expected in await page.locator("#result").text_content()


async def test_the_size_is_that_of_what_the_agent_gets(page, gateway, origin):
    url = origin.serve("/", Reply("Beavers 🦫 too", content_type="text/plain; charset=utf-8"))
    await page.goto(gateway.url)
    await run_tool(page, "web_fetch", url=url)
    await page.get_by_role("radio", name="structuredContent").check()
    shown = await page.locator("#result").text_content()
    assert "Beavers 🦫 too" in json.loads(shown)["text"]
    assert f"structuredContent: {len(shown)} characters" in await page.inner_text("#views")


async def test_a_failure_shows_the_tools_own_message(page, gateway):
    await page.goto(gateway.url)
    await run_tool(page, "searxng_web_search", query="go", num_results="many")
    await expect(page.locator("#outcome")).to_contain_text("Failed with tool_error")
    assert "'num_results' must be a whole number" in await page.inner_text("#result")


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


async def test_leaving_a_tool_stops_its_call(page, gateway, origin):
    hang = Hang()
    await page.goto(gateway.url)
    await run_tool(page, "web_fetch", url=origin.serve("/", hang), timeout_seconds="120")
    assert await asyncio.to_thread(hang.arrived.wait, 60)
    await page.get_by_role("radio", name="godoc").check()
    assert await asyncio.to_thread(hang.abandoned.wait, 50)
    assert await page.inner_text("#outcome") == ""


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


async def test_health_follows_the_services_and_the_gateway(page):
    port = free_port()
    with run_service("gateway", REDIS_URL=f"redis://127.0.0.1:{port}") as gateway:
        await page.goto(gateway.url)
        await expect(page.locator("#summary")).to_have_text("Down: Redis")
        assert "REDIS_URL" in await service(page, "Redis").inner_text()
        assert "Working, 1 replica" in await service(page, "Extractor").inner_text()
        assert "Not in use" in await service(page, "Byparr").inner_text()
        with run_redis(port):
            await expect(service(page, "Redis")).to_contain_text("Working")
    await expect(page.locator("#summary")).to_contain_text("The gateway does not answer")
    assert await page.locator("#services li").count() == 0


async def test_with_a_token_only_the_empty_page_is_public(page):
    with run_service("gateway", REFDESK_TOKEN=TOKEN) as gateway:
        async with httpx.AsyncClient(base_url=gateway.url) as stranger:
            assert {(await stranger.get(path)).status_code for path in FILE_PATHS} == {200}
            for path in ("/agents", "/readyz", "/mcp", "/static/other"):
                assert (await stranger.get(path)).status_code == 401
        await page.goto(gateway.url)
        await expect(page.get_by_label("REFDESK_TOKEN")).to_be_focused()
        await page.keyboard.type("wrong\n")
        await expect(page.get_by_role("alert")).to_have_text("The gateway refused that token.")
        await page.keyboard.type(f" {TOKEN} \n")
        await expect(page.locator("#agent-text")).to_contain_text("Bearer ${REFDESK_TOKEN")
        await page.reload()
        await run_tool(page, "web_fetch")
        await expect(page.locator("#result")).to_contain_text("parameter is required")
        assert TOKEN not in await page.content()
