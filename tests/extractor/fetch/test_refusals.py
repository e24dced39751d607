"""What `web_fetch` makes of a site's error statuses."""

import itertools
import json

import pytest

from tests.support.gateway import fail, succeed
from tests.support.origin import Reply, article

TOOL = "web_fetch"
INTRODUCTION = " The site's own words: "


def by_format(markdown, html):
    return lambda request: markdown if "markdown" in request.headers["accept"] else html


async def quotation(client, url):
    quoted = (await fail(client, TOOL, url=url))["message"].partition(INTRODUCTION)[2]
    return quoted and json.loads(quoted)


@pytest.mark.parametrize(
    "refusal",
    [
        Reply(status=406),
        Reply("No template", 500),
        Reply("No such file", 404, "text/plain"),
        Reply("No such file", 404, headers={"vary": "Accept-Encoding, Accept"}),
        Reply(content_type="text/markdown"),
    ],
)
async def test_a_site_that_refuses_markdown_is_asked_for_html(client, origin, refusal):
    page = await succeed(client, TOOL, url=origin.serve("/", by_format(refusal, article())))
    assert "Gophers dig" in page["text"]


async def test_a_site_is_asked_again_only_once_and_only_if_the_format_may_matter(client, origin):
    replies = {
        "/refused": Reply(status=406),
        "/gone": Reply(status=404, headers={"vary": "Accept-Encoding"}),
        "/busy": Reply(status=503),
    }
    await succeed(client, TOOL, urls=list(itertools.starmap(origin.serve, replies.items())))
    assert [len(origin.requests_for(path)) for path in replies] == [2, 1, 1]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (by_format(Reply("See\n/lids.md", 404, "text/markdown"), Reply("", 404)), "See /lids.md"),
        (Reply.json({"error": "no token"}, 401), '{"error": "no token"}'),
        (Reply('Say "please"\x1b[2J', 403, "text/plain"), 'Say "please"[2J'),
        (Reply("<nav><a href=/>Home</a></nav><p>Version 1 is gone.", 410), "Version 1 is gone."),
        (Reply("<h1>404 Not Found</h1><hr>nginx/1.24.0", 404), ""),
        (Reply(bytes(range(32)), 404, "text/plain"), ""),
        (Reply(b"not gzip", 404, headers={"content-encoding": "gzip"}), ""),
    ],
)
async def test_an_errors_body_is_quoted_if_it_explains_anything(client, origin, reply, words):
    assert await quotation(client, origin.serve("/", reply)) == words


async def test_an_endless_error_body_gives_a_short_quotation(client, origin):
    url = origin.serve("/", Reply(itertools.repeat(b"Gone for good. " * 999), 410, "text/plain"))
    quoted = await quotation(client, url)
    assert (quoted[:14], len(quoted)) == ("Gone for good.", 800)


async def test_an_error_body_that_stalls_does_not_hide_the_status(client, origin):
    def stall(request):
        yield b"<p>"
        request.wait_for_hang_up()

    url = origin.serve("/", lambda request: Reply(stall(request), 404))
    assert (await fail(client, TOOL, url=url))["code"] == "not_found"
