"""An API that does not deliver leaves the page to be read."""

import pytest

from refdesk.extractor.sites import npm
from tests.extractor.sites.kettle import BOT_CHECK, KETTLE
from tests.support import stack_exchange
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.github import API_HOST, WEB_HOST
from tests.support.origin import Hang, Reply, article
from tests.support.registries import PACKAGES

TOOL = "web_fetch"
PAGES = (KETTLE, f"{KETTLE}/releases", "https://superuser.com/q/1", f"{PACKAGES}/lid")
APIS = (API_HOST, stack_exchange.API_HOST, npm.HOST)


@pytest.fixture(autouse=True)
def _pages(web):
    web.hosts |= dict.fromkeys((WEB_HOST, "superuser.com", npm.WEB_HOST), article())


@pytest.mark.parametrize(
    "reply",
    [
        Reply("Down", 502),
        Reply("<html>Sign in to the network</html>"),
        Reply.json({"items": [{"question_id": 1}], "name": None}),
        Reply.json([7]),
        Reply("[" * 100_000, content_type="application/json"),
        Reply(b"\x1f\x8bdamaged", headers={"content-encoding": "gzip"}),
        Reply(status=302, headers={"location": "/again"}),
    ],
)
async def test_an_api_that_fails_or_talks_nonsense_costs_only_a_warning(client, web, reply):
    web.hosts |= dict.fromkeys(APIS, reply)
    for url in PAGES:
        page = await succeed(client, TOOL, url=url)
        assert "Gophers dig" in page["text"]
        assert "could not be used" in page["warnings"][0]


async def test_an_api_that_hangs_leaves_time_for_the_page(client, web):
    web.hosts[API_HOST] = hang = Hang()
    page = await succeed(client, TOOL, url=KETTLE, timeout_seconds=3)
    assert "did not answer in time" in page["warnings"][0]
    assert hang.abandoned.wait(5)


async def test_half_an_answer_is_given_only_if_the_page_fails_too(client, github, web):
    github.faults["/comments"] = Reply("Down", 500)
    assert "Gophers" in (await succeed(client, TOOL, url=f"{KETTLE}/issues/7"))["text"]
    web.hosts[WEB_HOST] = BOT_CHECK
    page = await succeed(client, TOOL, url=f"{KETTLE}/issues/7")
    assert "It leaks" in page["text"]
    assert "only 0 of the 2 comments" in page["warnings"][0]


async def test_a_spent_quota_is_remembered_until_its_reset(github, web):
    github.remaining = 0
    async with open_gateway(REFDESK_BROWSER="none") as client:
        pages = [await succeed(client, TOOL, url=f"{KETTLE}/issues/{n}") for n in (7, 8)]
    assert len(web.asked_of(API_HOST)) == 1
    for page in pages:
        assert "Gophers" in page["text"]
        assert "REFDESK_GITHUB_TOKEN raises the limit" in page["warnings"][0]


async def test_other_addresses_and_styles_ask_no_api(client, web):
    for url in (
        f"{KETTLE}/pull/8/files",
        f"{KETTLE}/issues?q=leak",
        f"{KETTLE}/releases?q=lid",
        f"{KETTLE}/tree/main/%2E%2E/%2E%2E/x",
        "https://github.com/topics/tea",
        "https://superuser.com/questions/tagged/tea",
        "https://superuser.com/questions/1/why?page=2",
        f"{PACKAGES}/lid?activeTab=code",
    ):
        assert "warnings" not in await succeed(client, TOOL, url=url)
    await succeed(client, TOOL, url=KETTLE, raw_html=True)
    await succeed(client, TOOL, url=KETTLE, prefer_readable_text=False)
    assert (await fail(client, TOOL, url=KETTLE, render="always"))["code"] == "unavailable"
    assert [request for host in APIS for request in web.asked_of(host)] == []
