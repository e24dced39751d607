"""What `web_fetch` makes of ordinary sites."""

import asyncio
import gzip
import json
import threading

import pytest

from tests.support.gateway import fail, succeed
from tests.support.origin import Hang, Reply, article
from tests.support.processes import eventually, free_port

TOOL = "web_fetch"


def redirect(location, **headers):
    return Reply(status=302, headers={"location": location, **headers})


def with_link(href, head=""):
    link = f'<a href="{href}">tunnel</a>'
    return article().replace("tunnel", link, 1).replace("</head>", head + "</head>")


async def test_a_page_comes_as_markdown_with_its_facts(client, origin):
    url = origin.serve("/page", article())
    result = await client.call_tool(TOOL, {"url": url})
    page = result.structured_content
    assert json.loads(result.content[0].text) == page
    assert "Gophers dig tunnel number 3" in page["text"]
    assert "About this site" not in page["text"]
    assert (page["metadata"]["title"], page["metadata"]["language"]) == ("Gophers", "en")
    facts = {"url": url, "final_url": url, "status": 200, "via": "direct", "cached": False}
    assert facts.items() <= page.items()
    assert page.keys().isdisjoint({"truncated", "raw_html", "next_offset", "error"})


async def test_better_searchs_switches_work(client, origin):
    url = origin.serve("/", with_link("/x"))
    switches = {"include_metadata": False, "preserve_links": False, "prefer_readable_text": False}
    page = await succeed(client, TOOL, url=url, raw_html=True, **switches)
    assert "metadata" not in page
    assert "About this site" in page["text"]
    assert "](" not in page["text"]
    assert "<nav>" in page["raw_html"]


async def test_a_fragment_is_not_requested(client, origin):
    origin.serve("/page", article())
    page = await succeed(client, TOOL, url=origin.url + "/page#install")
    assert origin.requests[0].target == "/page"
    assert page["url"].endswith("#install")


@pytest.mark.parametrize(
    ("head", "link"), [("", "/v2/api/x.html"), ('<base href="/a/b/">', "/a/api/x.html")]
)
async def test_links_are_absolute_from_where_redirects_end(client, origin, head, link):
    final_url = origin.serve("/v2/guide/", with_link("../api/x.html", head))
    page = await succeed(client, TOOL, url=origin.serve("/old", redirect("/v2/guide/")))
    assert page["final_url"] == final_url
    assert f"]({origin.url}{link})" in page["text"]


async def test_a_page_that_only_forwards_is_followed(client, origin):
    final_url = origin.serve("/new", article())
    stub = '<meta http-equiv="Refresh" content="0; URL=new"><p>Redirecting...</p>'
    assert (await succeed(client, TOOL, url=origin.serve("/old", stub)))["final_url"] == final_url


async def test_cookies_last_for_one_fetch(client, origin):
    challenge = redirect("/", **{"set-cookie": "seen=1"})
    url = origin.serve("/", lambda request: article() if request.headers["cookie"] else challenge)
    for _ in range(2):
        await succeed(client, TOOL, url=url)
    assert [request.headers["cookie"] for request in origin.requests] == [None, "seen=1"] * 2


@pytest.mark.parametrize("in_header", [True, False])
@pytest.mark.parametrize(("charset", "word"), [("Shift_JIS", "日本語"), ("windows-1252", "“café”")])
async def test_a_declared_charset_is_used(client, origin, in_header, charset, word):
    html = article(word).replace("<head>", "<head>" if in_header else f"<meta charset={charset}>")
    content_type = f"text/html; charset={charset}" if in_header else "text/html"
    url = origin.serve("/", Reply(html.encode(charset), content_type=content_type))
    assert f"{word} dig" in (await succeed(client, TOOL, url=url))["text"]


@pytest.mark.parametrize(
    ("content_type", "text"),
    [
        ("application/json", '{"id": 12345678901234567890,  "x": 1.10}'),
        ("text/plain", "a  <b>\n\n\n*c*\n"),
        ("application/octet-stream", "func f() {\n\treturn\n}\n"),
        ("video/mp2t", "export const a: Array<number> = [];\n"),
        ("text/markdown", "# Title\n\n* one\n"),
    ],
)
async def test_text_is_unchanged(client, origin, content_type, text):
    reply = Reply(gzip.compress(text.encode()), 200, content_type, {"content-encoding": "gzip"})
    assert (await succeed(client, TOOL, url=origin.serve("/", reply)))["text"] == text
    assert origin.requests[0].headers["accept"].startswith("text/markdown")


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (Reply(article(), 404), "not_found", "404"),
        (Reply(article(), 403), "http_error", "403"),
        (Reply(status=429, headers={"retry-after": "30"}), "http_error", "wait 30 seconds"),
        (Reply(status=500), "http_error", "500"),
        (Reply("<html><body> </body></html>"), "unsupported_content", "no text"),
        (Reply(b"not gzip", headers={"content-encoding": "gzip"}), "unreachable", "damaged"),
        (redirect("file:///etc/passwd"), "address_refused", "http or https"),
    ],
)
async def test_a_bad_answer_is_a_failed_call(client, origin, reply, code, words):
    url = origin.serve("/", reply)
    result = await client.call_tool(TOOL, {"url": url})
    assert result.is_error
    assert result.structured_content["url"] == url
    assert result.structured_content["error"]["code"] == code
    assert words in result.content[0].text


async def test_the_user_agent_names_refdesk_unless_it_is_set(client, connect, origin):
    url, chosen = origin.serve("/", article()), "Docs reader (docs@team.example)"
    await succeed(client, TOOL, url=url)
    async with connect(REFDESK_PRIVATE_HOSTS=origin.host, REFDESK_USER_AGENT=chosen) as other:
        await succeed(other, TOOL, url=url)
    usual, given = (request.headers["user-agent"] for request in origin.requests)
    assert "refdesk/" in usual
    assert given == chosen


async def test_a_closed_port_is_unreachable(client):
    error = await fail(client, TOOL, url=f"http://127.0.0.1:{free_port()}/")
    assert error["code"] == "unreachable"


async def test_pieces_count_characters_and_join_to_the_whole(client, origin):
    text = "これは日本語の文章です。" * 50
    url = origin.serve("/", Reply(text, content_type="text/plain; charset=utf-8"))
    piece = await succeed(client, TOOL, url=url, max_content_chars=100)
    assert (len(piece["text"]), piece["total_chars"]) == (96, len(text))
    joined = piece["text"]
    while "next_offset" in piece:
        onward = {"offset": piece["next_offset"], "revision": piece["revision"]}
        piece = await succeed(client, TOOL, url=url, max_content_chars=100, **onward)
        joined += piece["text"]
    assert joined == text


async def test_a_changed_page_is_not_continued(client, origin):
    url = origin.serve("/", article("Old"))
    revision = (await succeed(client, TOOL, url=url))["revision"]
    origin.serve("/", article("New"))
    assert (await fail(client, TOOL, url=url, offset=9, revision=revision))["code"] == "changed"


async def test_a_batch_keeps_its_order_and_outlives_a_hung_url(client, origin):
    good, hung = origin.serve("/good", article()), origin.serve("/hung", Hang())
    urls = [hung, good, origin.url + "/missing", good]
    steps = []

    async def on_progress(done, total, message):
        steps.append((done, total))

    arguments = {"urls": urls, "timeout_seconds": 3}
    batch = (await client.call_tool(TOOL, arguments, None, on_progress)).structured_content
    assert [result["url"] for result in batch["results"]] == urls
    codes = [result.get("error", {}).get("code") for result in batch["results"]]
    assert codes == ["timeout", None, "not_found", None]
    assert (batch["count"], batch["success_count"], batch["failure_count"]) == (4, 2, 2)
    assert steps == [(1, 4), (2, 4), (3, 4), (4, 4)]


async def test_fail_fast_skips_what_follows_a_failure(client, origin):
    good = origin.serve("/good", article())
    urls = [good, origin.url + "/missing", good, origin.serve("/hung", Hang())]
    batch = await succeed(client, TOOL, urls=urls, fail_fast=True)
    codes = [result.get("error", {}).get("code") for result in batch["results"]]
    assert codes == [None, "not_found", "skipped", "skipped"]


async def test_a_batch_shares_the_default_budget(client, origin):
    urls = [origin.serve(f"/{size}", article(paragraphs=size)) for size in (2, 300, 400)]
    short, *long = (await succeed(client, TOOL, urls=urls))["results"]
    assert "truncated" not in short
    assert all(14_000 < len(page["text"]) < 15_000 for page in long)
    assert "truncated" not in await succeed(client, TOOL, url=urls[2], max_content_chars=0)


async def test_thirty_calls_are_in_flight_at_once(connect, origin):
    everyone = threading.Barrier(30, timeout=20)

    def answer(request):
        everyone.wait()
        return article(f"Page{request.path[1:]}")

    origin.serve("*", answer)
    async with connect(REFDESK_PRIVATE_HOSTS=origin.host, MAX_REQUESTS_PER_HOST=30) as client:
        pages = await asyncio.gather(
            *(succeed(client, TOOL, url=f"{origin.url}/{n}") for n in range(30))
        )
    assert [page["metadata"]["title"] for page in pages] == [f"Page{n}" for n in range(30)]


async def test_cancelling_a_call_hangs_up_on_the_origin(client, origin):
    hang = Hang()
    call = asyncio.create_task(succeed(client, TOOL, urls=[origin.serve("/", hang)]))
    await eventually(hang.arrived.is_set)
    call.cancel()
    await eventually(hang.abandoned.is_set, 10)
