"""The status page in Chromium, while services fail and the gateway and its token change."""

import functools

import httpx
import pytest
from playwright.async_api import expect

from refdesk.gateway.http.status_page import FILE_PATHS
from tests.gateway.http.status_page.driving import (
    choose_tool,
    outcome,
    return_to_the_tab,
    run_tool,
    service,
)
from tests.support.origin import Reply, article
from tests.support.processes import free_port, run_redis, run_service
from tests.support.tour import INVENTED_API

TOKEN = "a-tökén-for-tests"


@pytest.fixture
def run_gateway(web):
    return functools.partial(run_service, "gateway", **web.settings)


async def test_health_follows_the_services_and_the_gateway(page, run_gateway):
    port = free_port()
    settings = {"REDIS_URL": f"redis://127.0.0.1:{port}", "REFDESK_BROWSER": "none"}
    with run_gateway(**settings) as gateway:
        await page.goto(gateway.url)
        await expect(page.locator("#summary")).to_have_text("Down: Redis")
        assert "REDIS_URL" in await service(page, "Redis").inner_text()
        assert "Working, 1 replica" in await service(page, "Extractor").inner_text()
        assert "Not in use" in await service(page, "Byparr").inner_text()
        with run_redis(port):
            await expect(service(page, "Redis")).to_contain_text("Working")
    await return_to_the_tab(page)
    await expect(page.locator("#summary")).to_contain_text("The gateway does not answer")
    assert await page.locator("#services li").count() == 0


async def test_a_service_whose_calls_fail_is_down_with_the_remedy(
    page, run_gateway, origin, tmp_path
):
    origin.serve("/healthz", "OK")
    origin.serve("/search", Reply("Forbidden", 403))
    old_go = tmp_path / "go"
    old_go.write_text("""#!/bin/sh\necho '{"GOVERSION": "go1.19.8"}'\n""")
    old_go.chmod(0o755)
    with run_gateway(SEARXNG_URL=origin.url, PATH=tmp_path) as gateway:
        await page.goto(gateway.url)
        await expect(page.locator("#summary")).to_have_text("Down: SearXNG, Go service")
        assert "search.formats" in await service(page, "SearXNG").inner_text()
        assert "go1.19.8 is too old" in await service(page, "Go service").inner_text()
        await expect(service(page, "Go service").get_by_role("link")).to_have_text(
            "https://go.dev/dl"
        )


async def test_with_a_token_only_the_empty_page_is_public(page, run_gateway):
    with run_gateway(REFDESK_TOKEN=TOKEN) as gateway:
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
        assert "parameter is required" in await run_tool(page, "web_fetch")
        assert TOKEN not in await page.content()


async def test_an_outage_gets_a_remedy_and_costs_no_result(page, run_gateway, origin):
    with run_gateway() as gateway:
        await page.goto(gateway.url)
        await run_tool(page, "web_fetch", url=origin.serve("/", article()))
    said = await run_tool(page, "web_fetch")
    assert "Check that the gateway is running" in said
    assert "earlier call" in said
    assert "docker compose up" in await page.inner_text("#outage")
    assert "Failed to fetch" not in await page.inner_text("body")
    assert "dig tunnel number 3" in await page.inner_text("#result")
    with run_gateway(port=gateway.port):
        await return_to_the_tab(page)
        await expect(page.locator("#outcome")).to_contain_text("Connected again")
        assert await page.inner_text("#outage") == ""


async def test_a_new_token_costs_no_input_and_leaves_no_refusal(page, run_gateway):
    code = page.locator("[name=file_content]")
    with run_gateway(REFDESK_TOKEN="old") as gateway:
        await page.goto(gateway.url)
        await page.fill("#token", "old")
        await page.keyboard.press("Enter")
        await choose_tool(page, "code_review")
        await code.fill(INVENTED_API)
    with run_gateway(port=gateway.port, REFDESK_TOKEN=TOKEN):
        await page.keyboard.press("Control+Enter")
        await return_to_the_tab(page)
        await expect(page.locator("#token")).to_be_focused()
        await page.keyboard.type("wrong\n")
        await expect(page.get_by_role("alert")).to_have_text("The gateway refused that token.")
        await page.keyboard.type(f"{TOKEN}\n")
        await expect(page.locator("#sign-in")).to_be_hidden()
        await choose_tool(page, "code_review")
        assert await code.input_value() == INVENTED_API
        assert await page.text_content("#token-problem") == ""
        assert await outcome(page) == "Connected again. Press Run to repeat the call."
