"""No page makes a Document, or the work of making it, out of proportion."""

import gc
import json
import tracemalloc

import pytest

import refdesk
from refdesk.common.document import Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert import convert
from tests.extractor.convert.forums import BOARDS, board, question_and_answers
from tests.extractor.convert.pages import URL, main, whole
from tests.extractor.convert.test_generated_pages import GENERATED
from tests.support.gateway import open_gateway, succeed

LONG = "x" * 500_000
LONG_URL = f"https://example.org/{LONG}/"


def feed(channel):
    xml = f'<rss version="2.0"><channel>{channel}</channel></rss>'
    return convert(xml.encode(), "application/rss+xml", URL, Style())


def test_an_overlong_address_or_language_is_dropped():
    html = f'<html lang="en{"-gb" * 9000}"><link rel="canonical" href="{LONG_URL}"><p>Text'
    for metadata in (whole(html).metadata, refdesk.extract(html, url=URL).metadata):
        assert (metadata.url, metadata.language) == ("", "")


def test_a_feed_has_bounded_metadata_too():
    metadata = feed(f"<title>{LONG}</title><link>{LONG_URL}</link>").metadata
    assert (metadata.title, metadata.url) == ("x" * 499 + "…", "")


def test_a_heading_is_bounded_but_its_text_stays():
    anchors = "".join(f'<a name="a{n}"></a>' for n in range(1000))
    document = whole(f'{anchors}<h2 id="{LONG}">{LONG}</h2>')
    (heading,) = document.headings
    assert len(heading.text) == 500
    assert heading.anchors == tuple(f"a{n}" for n in range(999, 967, -1))
    assert document.text == f"## {LONG}"


def test_an_entry_s_overlong_address_is_not_repeated_in_its_links():
    links = '<a href="near">near</a> <a href="https://example.com/">far</a>'
    item = f"<item><link>{LONG_URL}</link><description><![CDATA[{links}]]></description></item>"
    assert feed(f"<title>News</title>{item}").text.endswith("near [far](https://example.com/)")


def test_a_small_page_that_converts_to_a_huge_text_is_refused():
    page = (b'<p><a href="#a">a</a>' * 4000, "text/html", URL + "x" * 7900)
    with pytest.raises(RefdeskError, match="preserve_links") as refusal:
        convert(*page, Style(main_content_only=False))
    assert refusal.value.code is Code.TOO_LARGE
    assert convert(*page, Style(main_content_only=False, links=False)).text.count("a") == 4000


def test_an_error_does_not_repeat_an_overlong_content_type():
    with pytest.raises(RefdeskError) as refusal:
        convert(b"\0" * 100, f"image/{LONG}", URL, Style())
    assert len(refusal.value.message) < 500


@pytest.mark.parametrize("content_type", ["text/markdown", "text/x-rst"])
def test_the_lines_of_a_text_are_not_all_held_at_once(content_type):
    body = b"ab\n" * 10_000
    convert(b"ab", content_type, URL, Style())
    tracemalloc.start()
    try:
        convert(body, content_type, URL, Style())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * len(body)


TAB_LIST = '<ul class="nav-tabs"><li>Tab</ul>'
PEOPLE = [{"@id": "a", "name": "&amp;" * 50_000}, {"author": [{"@id": "a"}] * 3000}]
# Work that grows with the square of these takes minutes.
REPETITIVE = {
    "tab widgets": '<div class="nav-tabs tab-pane"><b>Tab</b></div>' * 16_000,
    "tab lists before one large element": f"<div>{TAB_LIST * 4000}</div><div>{'<wbr>' * 100_000}",
    "code blocks": "<pre></pre>" * 4000 + "<!---->" * 200_000,
    "code under many classes": f'<div class="{"a " * 200_000}">' + "<code>a\nb</code>" * 8000,
    "style rules": f"<style>{'.a,' * 10_000}.b{{{'display:none;' * 4000}}}</style><p class=a>a",
    "links in a heading": "<h2>" + '<a href="#a">a</a>' * 20_000 + "<!---->" * 300_000,
    "canonical links": '<link rel="canonical" href="a:b">' * 100_000,
    "references to an author": f'<script type="application/ld+json">{json.dumps(PEOPLE)}</script>',
}


@pytest.mark.parametrize("name", REPETITIVE)
async def test_a_page_of_one_repeated_thing_is_converted_within_the_deadline(origin, name):
    url = origin.serve("/page", f"<p>Gophers dig.</p>{REPETITIVE[name]}")
    async with open_gateway(REFDESK_PRIVATE_HOSTS=origin.host) as client:
        page = await succeed(client, "web_fetch", url=url, prefer_readable_text=False)
    assert page["text"].startswith("Gophers dig.")


def test_a_page_is_freed_without_the_garbage_collector():
    """Workers collect seldom, and would hold hundreds of megabytes of trees in the meantime."""
    pages = [file.read_text() for file in GENERATED.glob("*.html")]
    pages += [question_and_answers(), *(board(*templates) for templates in BOARDS.values())]

    def convert_all():
        for html in pages:
            main(html, "https://example.org/forum/threads/walls.12/")

    convert_all()
    gc.collect()
    gc.disable()
    try:
        convert_all()
        assert gc.collect() == 0
    finally:
        gc.enable()
