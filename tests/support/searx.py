"""Debian's real searx with one engine that we serve, and a stand-in for SearXNG."""

import hashlib
import json
import os
import re
import sys
import tempfile
import uuid
from dataclasses import dataclass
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


@dataclass
class StandInEngine:
    """`failure` is SearXNG's reason, such as "Suspended: CAPTCHA"."""

    categories: tuple = ("general",)
    shortcut: str = ""
    enabled: bool = True
    paging: bool = True
    time_range_support: bool = True
    failure: str | None = None
    results: int = 10


class StandInSearxng:
    """Answers as SearXNG's source of August 2026 does. `asked` lists each (engine, query) sent."""

    def __init__(self, origin):
        self.engines = {
            "brave": StandInEngine(),
            "duckduckgo": StandInEngine(),
            "wikipedia": StandInEngine(paging=False, time_range_support=False, results=0),
            "github": StandInEngine(("it",), "gh", paging=False, time_range_support=False),
            "stackoverflow": StandInEngine(("it", "q&a"), "st", time_range_support=False),
            "hackernews": StandInEngine(("it",)),
            "bing news": StandInEngine(("news",), enabled=False),
        }
        self.formats = ["html", "json"]
        # The searches that the limiter has left, or None when it is off.
        self.allowance = None
        self.sends_timing = True
        self.asked = []
        origin.serve("/healthz", "OK")
        origin.serve("/config", self._config)
        origin.serve("/search", self.search)

    def fail(self, reason, *names):
        for name in names:
            self.engines[name].failure = reason

    def search(self, request):
        form = request.query
        if self.allowance is not None:
            accepts_html = re.search(r"text/html|\*/\*", request.headers.get("accept", ""))
            if not accepts_html or not self.allowance:
                return Reply("Too Many Requests", 429)
            self.allowance -= 1
        if form.get("format", "html") not in self.formats:
            return Reply("<h1>Forbidden</h1>", 403)
        if not form.get("q"):
            return Reply.json({"error": "No query"}, 400)
        answers = _answerers(form["q"])
        results, answered, failures = self._run([] if answers else self._chosen(form), form)
        answers += self._plugins(form)
        reply = searxng_reply(results=results, answers=answers, unresponsive_engines=failures)
        if self.sends_timing:
            timings = [f"total_{n}_{name};dur=2.5" for n, name in enumerate(answered)]
            reply.headers["server-timing"] = ", ".join(["total;dur=3.1, render;dur=0", *timings])
        return reply

    def _categories(self):
        return {category for one in self.engines.values() for category in one.categories}

    def _config(self, request):
        fields = ("categories", "shortcut", "enabled", "paging", "time_range_support")
        engines = [
            {"name": name, **{field: getattr(one, field) for field in fields}}
            for name, one in self.engines.items()
        ]
        return Reply.json({"categories": list(self._categories()), "engines": engines})

    def _chosen(self, form):
        named = [name for name in form.get("engines", "").split(",") if name in self.engines]
        categories = self._categories().intersection(form.get("categories", "").split(","))
        categories = categories or (set() if named else {"general"})
        return [
            name
            for name, one in self.engines.items()
            if name in named or (one.enabled and categories.intersection(one.categories))
        ]

    def _run(self, names, form):
        results, answered, failures = [], [], []
        page = int(form.get("pageno", 1))
        for name in names:
            one = self.engines[name]
            if one.failure:
                failures.append([name, one.failure])
            elif (one.paging or page == 1) and (one.time_range_support or "time_range" not in form):
                self.asked.append((name, form["q"]))
                answered.append(name)
                results += [
                    {"url": f"https://site.example/{name}/{page}/{n}", "engine": name}
                    for n in range(one.results)
                ]
        return results, answered, failures

    def _plugins(self, form):
        disabled = []
        for name, value in form.items():
            # Preferences are read in order, up to the first that is invalid.
            if name == "categories" and not self._categories().issuperset(value.split(",")):
                break
            if name == "disabled_plugins":
                disabled = value.split(",")
        first, _, rest = form["q"].partition(" ")
        answers = {
            "hash_plugin": first in ("md5", "sha256") and hashlib.md5(rest.encode()).hexdigest(),
            "self_info": first in ("ip", "user-agent") and "Your IP is: 127.0.0.1",
            "time_zone": form["q"] in ("time", "now", "clock") and "Dec 26, 2026, 8:28:21 AM",
            "tor_check": form["q"] == "tor-check" and "You are not using Tor",
            "unit_converter": re.fullmatch(r"3 ?d\b.* (in|to|as) h", form["q"]) and "72 h",
        }
        return [
            {"answer": answer, "engine": f"plugin: {plugin}"}
            for plugin, answer in answers.items()
            if answer and plugin not in disabled
        ]


def _answerers(query):
    """These reply in place of the engines, and cannot be switched off."""
    statistics = r"(min|max|avg|sum|prod|range)( [\d.]+| inf)+"
    if re.fullmatch(rf"random (string|int|float|sha256|uuid|color)|{statistics}", query):
        return [{"answer": str(uuid.uuid4()), "engine": f"answerer: {query.split()[0]}"}]
    return []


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
            "default_locale": "",
        },
        "outgoing": {"request_timeout": 20},
        "enabled_plugins": ["Hash plugin", "Self Informations"],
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
