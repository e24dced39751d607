"""`section`, `#fragment` and `outline`."""

import json

from tests.gateway.reading.pages import FILLER, MANUAL, html_page
from tests.support.gateway import fail, succeed
from tests.support.origin import Reply

TOOL = "web_fetch"


async def test_a_section_is_its_heading_and_everything_under_it(client, manual):
    whole = (await succeed(client, TOOL, url=manual))["text"]
    page = await succeed(client, TOOL, url=manual, section="Reading & writing")
    assert page["section"] == "Reading & writing"
    assert page["text"] == whole[whole.index("## Reading") : whole.index("## Café")]
    assert "truncated" not in page


async def test_a_section_is_found_however_it_is_typed(client, manual):
    for typed, heading in {
        "  READING   WRITING ": "Reading & writing",
        "## Reading & writing": "Reading & writing",
        "cafe settings": "Café settings",
        "installing burrow": "1.2. Installing Burrow",
        "`burrow.readFile()`": "burrow.readFile(path, options)",
        "readfile": "burrow.readFile(path, options)",
        "#install-notes": "Notes",
    }.items():
        assert (await succeed(client, TOOL, url=manual, section=typed))["section"] == heading


async def test_namesakes_are_pointed_out_and_a_path_picks_one(client, manual):
    first = await succeed(client, TOOL, url=manual, section="notes")
    assert "compiler" in first["text"]
    assert '"Notes" at offset' in first["warnings"][0]
    second = await succeed(client, TOOL, url=manual, section="Reading & writing > Notes")
    assert "collapses" in second["text"]


async def test_punctuation_tells_headings_apart_when_it_is_all_that_does(client, origin):
    text = "# C\n\nplain\n\n# C++\n\nclasses\n\n# C#\n\nsharp\n"
    url = origin.serve("/a.md", Reply(text, content_type="text/markdown"))
    assert (await succeed(client, TOOL, url=url, section="c++"))["text"] == "# C++\n\nclasses\n\n"


async def test_a_miss_lists_the_nearest_headings(client, manual):
    error = await fail(client, TOOL, url=manual, section="Instaling Burow")
    assert error["code"] == "not_found"
    assert error["details"]["suggestions"][0] == "1.2. Installing Burrow"
    assert "1.2. Installing Burrow" in error["message"]


async def test_an_api_entry_ends_with_its_definition(client, origin):
    entry = '<dl><dt id="dig" class="sig">dig(depth)</dt><dd><p>Digs downwards.</p></dd></dl>'
    url = origin.serve("/", html_page(f"<h1>API</h1><p>{FILLER}</p>{entry}<p>After. {FILLER}</p>"))
    text = (await succeed(client, TOOL, url=f"{url}#dig"))["text"]
    assert "Digs downwards." in text
    assert "keeper" not in text


async def test_a_fragment_selects_a_section_only_if_it_names_one(client, origin, manual):
    urls = [f"{manual}#{name}" for name in ("api-notes", "caf%C3%A9-settings", "L10", "/history")]
    results = (await succeed(client, TOOL, urls=urls, max_content_chars=0))["results"]
    assert [page.get("section") for page in results] == ["Notes", "Café settings", None, None]
    assert "collapses" in results[0]["text"]
    assert results[2]["text"].startswith("# Burrow manual")
    # The anchors share one request. A route may name another page, so it gets its own.
    assert len(origin.requests_for("/manual")) == 2


async def test_a_cut_page_says_that_its_fragment_was_not_found(client, manual):
    page = await succeed(client, TOOL, url=f"{manual}#nonesuch", max_content_chars=200)
    assert "#fragment" in page["warnings"][0]


async def test_numbers_in_headings(client, origin):
    text = (
        "# 3.5 Word Splitting\n\na\n\n# Part 1.2\n\nb\n\n# Part 12\n\nc\n\n# [1.1.0] - May\n\nd\n"
    )
    url = origin.serve("/notes.md", Reply(text, content_type="text/markdown"))
    for arguments, heading in [
        ({"url": f"{url}#Word-Splitting"}, "3.5 Word Splitting"),
        ({"url": url, "section": "part 12."}, "Part 12"),
        ({"url": url, "section": "v1.1.0"}, "[1.1.0] - May"),
    ]:
        assert (await succeed(client, TOOL, **arguments))["section"] == heading


async def test_the_pieces_of_a_section_join_to_it(client, manual):
    arguments = {"url": manual, "section": "Café settings"}
    whole = await succeed(client, TOOL, **arguments)
    pieces, offset = [], 0
    while offset is not None:
        page = await succeed(client, TOOL, **arguments, offset=offset, max_content_chars=700)
        pieces.append(page["text"])
        offset = page.get("next_offset")
    assert len(pieces) > 3
    assert "".join(pieces) == whole["text"]
    assert "outside the section" in (await fail(client, TOOL, **arguments, offset=3))["message"]


async def test_a_missing_section_fails_only_its_own_page_in_a_batch(client, origin, manual):
    other = origin.serve("/other", html_page(f"<h1>Other</h1><p>{FILLER}</p>"))
    batch = await succeed(client, TOOL, urls=[other, manual], section="History")
    assert batch["results"][0]["error"]["code"] == "not_found"
    assert batch["results"][1]["section"] == "History"
    assert (batch["success_count"], batch["failure_count"]) == (1, 1)


async def test_only_the_first_piece_of_a_cut_page_has_the_outline(client, manual):
    whole = await succeed(client, TOOL, url=manual)
    first = await succeed(client, TOOL, url=manual, max_content_chars=500)
    second = await succeed(client, TOOL, url=manual, max_content_chars=500, offset=500)
    assert "outline" not in whole
    assert "outline" not in second
    assert [entry["level"] for entry in first["outline"]] == [1, 2, 3, 2, 3, 3, 2, 2]
    for entry in first["outline"]:
        assert whole["text"][entry["offset"] :].startswith("#" * entry["level"] + " ")


async def test_outlines_stay_small_for_a_thousand_headings_and_for_a_batch(client, origin):
    text = "".join(
        f'# Part {part}\n\n## {part}.{n} "{"long " * 30}"\n\nText.\n\n'
        if n == 0
        else f"## Entry {part}.{n}\n\nText.\n\n"
        for part in range(10)
        for n in range(100)
    )
    url = origin.serve("/big.md", Reply(text, content_type="text/markdown"))
    page = await succeed(client, TOOL, url=url, max_content_chars=100)
    assert len(json.dumps([page["outline"], page["warnings"]], ensure_ascii=False)) <= 5000
    assert sum(entry["level"] == 1 for entry in page["outline"]) == 10
    shortened = page["outline"][1]["heading"]
    assert shortened.endswith("…")
    assert (await succeed(client, TOOL, url=url, section=shortened))["text"].startswith("## 0.0")
    batch = await succeed(client, TOOL, urls=[url] * 25, max_content_chars=100)
    outlines = [page["outline"] for page in batch["results"]]
    assert all(outlines)
    assert len(json.dumps(outlines, ensure_ascii=False)) <= 5000


async def test_every_way_of_reading_keeps_a_no_store_page_for_the_next_call(client, origin):
    for path, arguments in {"/a": {"section": "History"}, "/b": {"query": "codec"}}.items():
        url = origin.serve(path, Reply(MANUAL, headers={"cache-control": "no-store"}))
        await succeed(client, TOOL, url=url, **arguments)
        assert (await succeed(client, TOOL, url=url, offset=100))["cached"]
        assert len(origin.requests_for(path)) == 1
