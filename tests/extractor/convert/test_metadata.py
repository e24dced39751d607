import json

import pytest

from refdesk.common.document import Metadata
from refdesk.extractor.convert.metadata.dates import parse_date
from tests.extractor.convert.pages import main


def test_json_ld_is_read_through_its_graph():
    graph = [
        {"@type": "WebSite", "datePublished": "2001-01-01"},
        {"@type": "Person", "@id": "#a", "name": "Harbour Desk"},
        {"@type": "NewsArticle", "author": {"@id": "#a"}, "datePublished": "2024-03-05T23:00-08"},
    ]
    page = (
        '<html lang="pt_BR"><title>Wall | The Daily</title><link rel="canonical" href="/wall">'
        f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    )
    expected = Metadata("Wall", "Harbour Desk", "2024-03-05", "pt-BR", "https://example.org/wall")
    assert main(page).metadata == expected


def test_the_page_itself_is_read_when_its_json_ld_is_broken():
    page = (
        '<script type="application/ld+json">{"author": </script>'
        "<h1>Wall</h1><p>By Harbour Desk | March 5th, 2024</p>"
    )
    assert main(page).metadata == Metadata("Wall", "Harbour Desk", "2024-03-05")


def test_a_date_may_stand_above_the_headline():
    assert main("<p>5 March 2024</p><h1>Wall</h1><p>It fell.</p>").metadata.date == "2024-03-05"


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Retries - Example</title><h1>Example</h1>", "Retries"),
        ("<title>Example | Retries</title>", "Retries"),
        ("<title>json — Encoder — Py 3 docs</title><h1>json — Encoder</h1>", "json — Encoder"),
        ("<title>防波堤の再建｜港新聞</title>", "防波堤の再建"),
        ("<title>Well-known URIs</title>", "Well-known URIs"),
    ],
)
def test_the_title_comes_without_the_site(html, title):
    assert main(html).metadata.title == title


@pytest.mark.parametrize(
    "text",
    [
        *("Tue, 05 Mar 2024 10:00:00 GMT", "5. März 2024", "5 de marzo de 2024", "05.03.2024"),
        *("2024年3月5日", "5 марта 2024", "20240305", "Posted on MAR. 5, 2024"),
    ],
)
def test_dates_become_iso(text):
    assert parse_date(text) == "2024-03-05"


@pytest.mark.parametrize("text", ["03/05/2024", "2024-13-45", "Copyright 2024"])
def test_unclear_dates_are_not_guessed(text):
    assert parse_date(text) == ""


@pytest.mark.parametrize(
    "html",
    [
        '<p>Since <a href="/3">version 3.7.0</a> (2010-07-21), a new kind of log is on offer here.',
        '<p>Added in <a href="/3">version 3.7.0 (2010-07-21)</a>.',
        '<footer>Last updated: <time datetime="2025-03-04">Mar 4, 2025</time></footer>',
    ],
)
def test_the_date_of_something_else_is_not_the_date_of_publication(html):
    assert main(f"<h1>Logs</h1>{html}").metadata.date == ""
