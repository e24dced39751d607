"""Debian's real searx with one engine that we serve, and replies shaped like SearXNG's."""

import json
import os
import sys
import tempfile
from pathlib import Path

from tests.support.origin import Reply


def searxng_reply(urls=(), **fields):
    results = [
        {
            "url": url,
            "title": f"A <b>result</b> at {url}",
            "content": "Channels &amp; more",
            "engine": "alpha",
            "engines": ["alpha"],
            "positions": [position],
            "score": 1 / position,
            "category": "general",
            "publishedDate": None,
        }
        for position, url in enumerate(urls, 1)
    ]
    empty = ["answers", "corrections", "infoboxes", "suggestions", "unresponsive_engines"]
    return Reply.json({"query": "", "results": results, **dict.fromkeys(empty, ()), **fields})


def engine(site_url):
    """An engine's route: three pages of five results, whose snippets repeat the query."""

    def answer(request):
        page = int(request.query["page"])
        numbers = range(page * 5 - 5, page * 5) if page <= 3 else []
        query = request.query["q"]
        found = [
            {"url": f"{site_url}/page/{n}", "title": f"Page {n}", "text": f"About {query}"}
            for n in numbers
        ]
        return Reply.json({"found": found})

    return answer


def write_settings(folder, host, port, engine_url):
    """Debian's package has no default settings to extend, so these are whole."""
    settings = {
        "general": {"debug": False, "instance_name": "test"},
        "brand": {},
        "search": {
            "safe_search": 0,
            "autocomplete": "",
            "default_lang": "",
            "ban_time_on_fail": 0,
            "max_ban_time_on_fail": 0,
            "prefer_configured_language": False,
        },
        "server": {
            "port": port,
            "bind_address": host,
            "secret_key": "only-for-tests",
            "base_url": False,
            "image_proxy": False,
            "http_protocol_version": "1.0",
        },
        "ui": {
            "static_path": "/usr/share/python3-searx/static",
            "templates_path": "/usr/share/python3-searx/templates",
            "default_theme": "oscar",
        },
        "outgoing": {"request_timeout": 20},
        "enabled_plugins": [],
        "engines": [
            {
                "name": "loopback",
                "shortcut": "send",
                "engine": "json_engine",
                "categories": "general",
                "enable_http": True,
                "paging": True,
                "search_url": engine_url + "?q={query}&page={pageno}",
                "results_query": "found",
                "url_query": "url",
                "title_query": "title",
                "content_query": "text",
            }
        ],
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "http://doi.invalid/"},
        "default_doi_resolver": "none",
    }
    path = Path(folder) / "settings.yml"
    path.write_text(json.dumps(settings))
    return str(path)


if __name__ == "__main__":
    host, port, engine_url = sys.argv[1:]
    os.environ["SEARX_SETTINGS_PATH"] = write_settings(
        tempfile.mkdtemp(), host, int(port), engine_url
    )
    os.execlp("searx-run", "searx-run")
