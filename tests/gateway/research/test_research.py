"""`web_research`."""

import json
import threading

from tests.gateway.reading.pages import FILLER, MANUAL, MANUAL_BODY, html_page
from tests.support.gateway import fail, succeed
from tests.support.origin import Hang, Reply
from tests.support.processes import eventually
from tests.support.searx import searxng_reply

TOOL = "web_research"
QUERY = "how many gophers may dig at once"


def find(origin, **replies):
    """Makes the search find these pages in order, and gives their URLs."""
    urls = [origin.serve(f"/{name}", reply) for name, reply in replies.items()]
    origin.serve("/search", searxng_reply(urls))
    return urls


def note(subject):
    body = "".join(f"<p>Gophers eat {subject} in week {n}. {FILLER}</p>" for n in range(4))
    return html_page(f"<h1>On {subject}</h1>{body}", f"On {subject}")


def outcomes(result):
    return [source.get("error", {}).get("code", "read") for source in result["sources"]]


async def test_the_best_passage_comes_first_and_can_be_read_on(client, origin):
    _, manual, _ = find(origin, roots=note("roots"), manual=MANUAL, bulbs=note("bulbs"))
    result = await succeed(client, TOOL, query=QUERY, max_content_chars=600)
    best = result["passages"][0]
    assert (best["url"], best["title"], best["heading"]) == (
        manual,
        "Burrow manual",
        "Café settings",
    )
    assert any("17 unless set" in passage["text"] for passage in result["passages"][:2])
    assert sum(len(passage["text"]) for passage in result["passages"]) <= 600
    for passage in result["passages"]:
        page = await succeed(client, "web_fetch", url=passage["url"], offset=passage["offset"])
        assert page["text"].startswith(passage["text"])
    assert len(origin.requests_for("/manual")) == 1


async def test_a_warning_about_a_page_is_passed_on(client, origin):
    (url,) = find(origin, building=Reply(MANUAL, 202))
    warnings = (await succeed(client, TOOL, query=QUERY))["warnings"]
    assert any(warning.startswith(f"{url}: The site answered HTTP 202") for warning in warnings)


async def test_a_fragment_in_a_result_neither_repeats_nor_confines_its_page(client, origin, manual):
    origin.serve("/search", searxng_reply([f"{manual}#history", f"{manual}#install"]))
    result = await succeed(client, TOOL, query=f"site:example.com {QUERY}")
    assert [source["url"] for source in result["sources"]] == [manual]
    assert "17 unless set" in json.dumps(result["passages"])


async def test_failures_and_mirrors_are_replaced_by_the_next_results(client, origin):
    mirror = html_page(f"<p>Mirrored for your convenience.</p>{MANUAL_BODY}", "Mirror")
    urls = find(
        origin,
        gone=Reply("Gone", 500),
        manual=MANUAL,
        mirror=mirror,
        roots=note("roots"),
        spare=note("bulbs"),
    )
    result = await succeed(client, TOOL, query=QUERY, max_pages=2)
    assert outcomes(result) == ["http_error", "read", "skipped", "read"]
    assert urls[1] in result["sources"][2]["error"]["message"]
    assert not origin.requests_for("/spare")


async def test_the_better_result_is_kept_even_if_its_mirror_answers_first(client, origin):
    mirror_is_read = threading.Event()

    def original(_):
        mirror_is_read.wait(20)
        return MANUAL

    async def on_progress(done, total, message):
        if message.endswith("/mirror"):
            mirror_is_read.set()

    find(origin, original=original, mirror=MANUAL)
    result = await client.call_tool(TOOL, {"query": QUERY}, progress_callback=on_progress)
    assert mirror_is_read.is_set()
    assert outcomes(result.structured_content) == ["read", "skipped"]


async def test_at_the_deadline_what_is_ready_is_returned_and_the_rest_named(client, origin):
    hang = Hang()
    slow, manual = find(origin, slow=hang, manual=MANUAL)
    await succeed(client, "web_fetch", url=manual)
    result = await succeed(client, TOOL, query=QUERY, timeout_seconds=2)
    assert outcomes(result) == ["timeout", "read"]
    assert slow in result["warnings"][0]
    assert "17 unless set" in json.dumps(result["passages"])
    await eventually(hang.abandoned.is_set)


async def test_a_slow_page_gives_its_place_to_the_next_result(client, origin):
    _, manual = find(origin, slow=Hang(), manual=MANUAL)
    await succeed(client, "web_fetch", url=manual)
    result = await succeed(client, TOOL, query=QUERY, max_pages=1, timeout_seconds=3)
    assert outcomes(result) == ["timeout", "read"]


async def test_a_paragraph_that_two_pages_share_is_quoted_once(client, origin):
    shared = "<p>The valve opens at forty bar, and closes again when the pressure has dropped.</p>"
    pages = {name: note(name).replace("</main>", f"{shared}</main>") for name in ("roots", "bulbs")}
    find(origin, **pages)
    result = await succeed(client, TOOL, query="valve pressure")
    assert outcomes(result) == ["read", "read"]
    assert json.dumps(result["passages"]).count("forty bar") == 1


async def test_a_near_copy_is_read_for_what_it_adds(client, origin):
    fuller = html_page(f"{MANUAL_BODY}<p>The valve opens at forty bar.</p>")
    _, url = find(origin, manual=MANUAL, fuller=fuller)
    result = await succeed(client, TOOL, query="when does the valve open, and the codec")
    assert any(x["url"] == url and "forty bar" in x["text"] for x in result["passages"])
    assert json.dumps(result["passages"]).count("Give it a codec") == 1


async def test_a_short_added_line_counts_in_the_pages_language(client, origin):
    page = '<html lang="de"><title>Dorf</title><p>{}</p>'.format
    body = "Der alte Baum steht seit vielen Jahren auf dem Platz vor der kleinen Kirche. " * 5
    find(origin, one=page(body), fuller=page(f"{body}<p>Das Haus ist neu."))
    result = await succeed(client, TOOL, query="Häusern")
    assert "Das Haus ist neu." in result["passages"][0]["text"]


async def test_only_a_weak_match_has_a_warning(client, origin):
    find(origin, manual=MANUAL, roots=note("roots"))
    assert "warnings" not in await succeed(client, TOOL, query="codec")
    result = await succeed(client, TOOL, query="codec of read_burrow_async")
    assert result["passages"]
    assert result["warnings"][0].startswith("Weak match")


async def test_an_empty_answer_says_why(client, origin):
    find(origin)
    assert "found nothing" in (await succeed(client, TOOL, query="one"))["warnings"][0]
    origin.serve("/search", searxng_reply([f"{origin.url}/missing", f"ftp://{origin.host}/"]))
    assert "No page could be read" in (await succeed(client, TOOL, query="two"))["warnings"][0]
    find(origin, manual=MANUAL)
    result = await succeed(client, TOOL, query="sourdough")
    assert (result["passages"], outcomes(result)) == ([], ["read"])
    assert "Nothing in the pages" in result["warnings"][0]


async def test_the_deadline_covers_the_search(client, origin):
    origin.serve("/search", Hang())
    assert (await fail(client, TOOL, query=QUERY, timeout_seconds=1))["code"] == "timeout"


async def test_a_path_in_include_domains_narrows_the_results_to_it(client, origin):
    pages = {"docs-old/a": note("bulbs"), "Docs/a": MANUAL, "blog/docs/a": note("roots")}
    _, inside, _ = find(origin, **pages)
    result = await succeed(client, TOOL, query=QUERY, include_domains=[f"{origin.url}/Docs/"])
    assert [source["url"] for source in result["sources"]] == [inside]
    assert "see_also" not in result


async def test_filters_reach_the_search_and_progress_is_reported(client, origin):
    steps = []

    async def on_progress(done, total, message):
        steps.append(done)

    find(origin, manual=MANUAL, roots=note("roots"))
    arguments = {"query": QUERY, "language": "de", "time_range": "year"}
    await client.call_tool(TOOL, arguments, progress_callback=on_progress)
    asked = origin.requests_for("/search")[0].query
    assert (asked["language"], asked["time_range"]) == ("de", "year")
    await eventually(lambda: steps == [1, 2, 3, 4])


async def test_the_reading_tools_cost_an_agent_little_context(client):
    tools = [tool for tool in (await client.list_tools()).tools if tool.name.startswith("web_")]
    assert len(tools) == 2
    assert sum(len(x.name + x.description + json.dumps(x.input_schema)) for x in tools) < 3500
