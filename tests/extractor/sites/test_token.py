"""REFDESK_GITHUB_TOKEN."""

import pytest

from refdesk.cli import wiring
from refdesk.common.pages import Crawl, PageRequest
from refdesk.common.settings import ConfigurationError, Settings
from refdesk.extractor.service import open_extractor
from refdesk.gateway.pages.cache import MemoryCache
from tests.extractor.sites.kettle import KETTLE, SECRET
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.github import API_HOST, WEB_HOST
from tests.support.origin import Reply, article

TOOL = "web_fetch"
TRUSTED = {"REFDESK_GITHUB_TOKEN": "stand-in-token", "REFDESK_BROWSER": "none"}


@pytest.fixture(scope="module")
async def trusted(proxy):
    async with open_gateway(**TRUSTED, CACHE_TTL_SECONDS=0) as client:
        yield client


async def test_private_files_are_read_and_only_the_api_sees_the_token(trusted, github, web):
    assert "Hush." in (await succeed(trusted, TOOL, url=SECRET))["text"]
    file = await succeed(trusted, TOOL, url=f"{SECRET}/blob/a/b/src/key.py#L1")
    assert file["text"].strip() == "KEY = 1"
    await fail(trusted, TOOL, url="https://superuser.com/q/1")
    await fail(trusted, TOOL, url=f"http://{API_HOST}/repos/acme/secret")
    assert web.requests[-1].headers["authorization"] is None
    assert {x.headers["host"] for x in web.requests if x.headers["authorization"]} == {API_HOST}


@pytest.mark.parametrize(
    "location", ["https://other.example/", f"http://{API_HOST}/x", f"https://{API_HOST}:8443/x"]
)
async def test_the_token_follows_no_redirect_to_another_origin(trusted, github, web, location):
    github.faults["/kettle"] = Reply(status=301, headers={"location": location})
    await fail(trusted, TOOL, url=KETTLE)
    assert [request.headers["host"] for request in web.requests] == [API_HOST, WEB_HOST]


async def test_a_refused_token_is_named_but_not_shown(trusted, github, web, caplog):
    github.token, web.hosts[WEB_HOST] = "another", article()
    page = await succeed(trusted, TOOL, url=KETTLE)
    assert "refused REFDESK_GITHUB_TOKEN" in page["warnings"][0]
    assert "stand-in-token" not in f"{page}{caplog.text}"


async def test_a_shared_cache_keeps_private_pages_from_a_gateway_without_it(
    github, web, monkeypatch
):
    shared = MemoryCache()
    monkeypatch.setattr(wiring, "MemoryCache", lambda: shared)
    monkeypatch.setenv("GITHUB_TOKEN", "stand-in-token")
    web.hosts["docs.example"] = article()
    urls = (SECRET, f"{SECRET}/blob/main/README.md", "https://docs.example/")
    async with open_gateway(**TRUSTED) as first, open_gateway(REFDESK_BROWSER="none") as second:
        for url in urls:
            await succeed(first, TOOL, url=url)
            assert (await succeed(first, TOOL, url=url))["cached"]
        for url in urls[:2]:
            assert (await fail(second, TOOL, url=url))["code"] == "not_found"
        assert (await succeed(second, TOOL, url=urls[2]))["cached"]


async def test_a_crawl_counts_its_requests_and_follows_no_redirect(github, web):
    async with open_extractor(Settings.from_environment(TRUSTED)) as extractor:

        async def step(url):
            web.requests.clear()
            seconds = {"timeout_seconds": 10, "browser_timeout_seconds": 10}
            page = await extractor.fetch(PageRequest(url=url, crawl=Crawl(), **seconds))
            assert page.requests == len(web.requests)
            return page

        assert (await step(f"{SECRET}/blob/main/README.md")).requests == 1
        assert (await step(f"{SECRET}/blob/a/b/src/key.py")).document.text == "KEY = 1\n"
        github.faults["guide.md"] = Reply(status=302, headers={"location": "/elsewhere"})
        assert "Fill it" in (await step(f"{KETTLE}/blob/main/docs/guide.md")).document.text
        assert web.requests_for("/elsewhere") == []


def test_a_token_that_cannot_be_a_header_is_refused_unshown():
    with pytest.raises(ConfigurationError, match=r"^REFDESK_GITHUB_TOKEN must be one word[\w ]+$"):
        Settings.from_environment({"REFDESK_GITHUB_TOKEN": "hush\nhush"})
