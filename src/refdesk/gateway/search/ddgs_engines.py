"""Runs ddgs's engines, as its own search does not say which of them failed."""

import os
import random
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from typing import Any

from ddgs.base import BaseSearchEngine
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException
from ddgs.http_client import HttpClient, Response
from ddgs.results import BaseResult

from refdesk.gateway.search.models import Hit, ProviderPage, SearchFilters
from refdesk.gateway.search.text import MAX_HITS_PER_PAGE, MAX_LABEL_CHARS, new_hit, plain

_Engine = type[BaseSearchEngine[Any]]

# ddgs wants "country-language". Other languages share their code with their main country.
_MAIN_COUNTRY = {
    "ar": "xa", "cs": "cz", "da": "dk", "el": "gr", "en": "us", "et": "ee", "fa": "ir",
    "he": "il", "hi": "in", "ja": "jp", "ko": "kr", "nb": "no", "sl": "si", "sv": "se",
    "uk": "ua", "vi": "vn", "zh": "cn",
}  # fmt: skip
_TIMEOUT_SECONDS = 5
# These look up one article by its title, so finding none says nothing about the web.
_ENCYCLOPEDIAS = {"grokipedia", "wikipedia"}
# ddgs lets these ignore a time limit, and return results of any age.
_TIMELESS = {"mojeek", *_ENCYCLOPEDIAS}

# ddgs unquotes every URL (`C%23` becomes `C#`) and removes all that looks like a tag (`List<T>`)
# as each result is made, and has no option for it.
BaseResult._normalizers = {
    name: normalize
    for name, normalize in BaseResult._normalizers.items()
    if name not in ("title", "body", "href", "url")
}


@dataclass
class _EngineResult:
    engine: str
    hits: list[Hit] = field(default_factory=list)
    failure: str | None = None


class _WatchedClient:
    """Remembers a refusal, which ddgs takes for a page without results."""

    def __init__(self, http: HttpClient) -> None:
        self.client = http.client
        self.refusal: str | None = None
        self._http = http

    def request(self, *arguments: Any, **options: Any) -> Response:
        response = self._http.request(*arguments, **options)
        # DuckDuckGo's bot check has status 202.
        if response.status_code != 200:
            self.refusal = f"refused with HTTP {response.status_code}"
        return response


def search(text: str, filters: SearchFilters, page: int) -> ProviderPage:
    engines, remarks = _choose(filters, page)
    # Engines of one provider have the same results, so one stands by for the other.
    by_provider: dict[str, list[_Engine]] = {}
    for engine in engines:
        by_provider.setdefault(engine.provider, []).append(engine)
    ask = partial(_ask_in_turn, text=text, filters=filters, page=page)
    with ThreadPoolExecutor(len(by_provider) or 1) as pool:
        outcomes = [outcome for some in pool.map(ask, by_provider.values()) for outcome in some]
    hits = _merged(outcomes)
    answered = [
        one.engine
        for one in outcomes
        if not one.failure and (one.hits or one.engine not in _ENCYCLOPEDIAS or filters.engines)
    ]
    if answered and not hits:
        remarks.append(
            "A bot check can look like an empty page to the embedded search. "
            "If you expected results, try again later, or set SEARXNG_URL."
        )
    elif hits and page == 1 and not filters.engines and _ENCYCLOPEDIAS.issuperset(answered):
        remarks.append("No web engine answered, so these are encyclopedia articles only.")
    failures = sorted(f"{one.engine}: {one.failure}" for one in outcomes if one.failure)
    return ProviderPage(hits=hits, answered=sorted(answered), failures=failures, remarks=remarks)


def _choose(filters: SearchFilters, page: int) -> tuple[list[_Engine], list[str]]:
    """The engines to ask, and remarks on what was left out."""
    known = ENGINES["news" if "news" in filters.categories else "text"]
    names = [name for name in known if name in filters.engines] or list(known)
    ignored = [name for name in filters.engines if name not in known]
    ignored += [name for name in filters.categories if name not in ("general", "news")]
    remarks = []
    if ignored:
        remarks.append(
            "Ignored without SEARXNG_URL: "
            f"{', '.join(plain(name, MAX_LABEL_CHARS) for name in ignored)}. The embedded search "
            f"has the categories general and news, and the engines {', '.join(sorted(known))}."
        )
    timeless = sorted(_TIMELESS.intersection(names)) if filters.time_range else []
    if timeless:
        remarks.append(
            f"Skipped, as they cannot filter by time: {', '.join(timeless)}. "
            "Leave out time_range to search them."
        )
    skipped = {*timeless, *(_ENCYCLOPEDIAS if page > 1 else ())}
    engines = [known[name] for name in names if name not in skipped]
    random.shuffle(engines)
    return engines, remarks


def _ask_in_turn(
    engines: list[_Engine], text: str, filters: SearchFilters, page: int
) -> list[_EngineResult]:
    outcomes = []
    for engine in engines:
        outcomes.append(_ask(engine, text, filters, page))
        if outcomes[-1].hits:
            # What the first engine missed, this one has made up for.
            return outcomes[-1:]
    return outcomes


def _ask(kind: _Engine, text: str, filters: SearchFilters, page: int) -> _EngineResult:
    watched = None
    try:
        engine = kind(proxy=os.environ.get("DDGS_PROXY"), timeout=_TIMEOUT_SECONDS)
        engine.http_client = watched = _WatchedClient(engine.http_client)  # type: ignore[assignment]
        results = engine.search(
            text,
            region=_region(filters.language),
            safesearch="off",
            timelimit=filters.time_range[0] if filters.time_range else None,
            page=page,
        )
        hits = [_to_hit(vars(result), kind) for result in (results or [])[:MAX_HITS_PER_PAGE]]
    # An engine's parser may raise anything on a page that it does not expect.
    except Exception as error:
        return _EngineResult(kind.name, failure=(watched and watched.refusal) or _reason(error))
    found = [hit for hit in hits if hit]
    return _EngineResult(kind.name, found, None if found else watched.refusal)


def _reason(error: Exception) -> str:
    """The error's own text is left out, because it may hold the proxy's password."""
    if isinstance(error, TimeoutException):
        return "timeout"
    if isinstance(error, DDGSException) and error.__cause__:
        return f"cannot be reached ({type(error.__cause__).__name__})"
    return f"unreadable reply ({type(error).__name__})"


def _to_hit(result: Mapping[str, Any], engine: _Engine) -> Hit | None:
    return new_hit(
        title=result.get("title") or "",
        url=(result.get("href") or result.get("url") or "").replace(" ", "%20"),
        snippet=result.get("body") or "",
        engine=engine.name,
        published=result.get("date") or "",
        # Text from an HTML page has been parsed already, but text from JSON has not.
        marked_up=not hasattr(engine, "items_xpath"),
    )


def _merged(outcomes: list[_EngineResult]) -> list[Hit]:
    """Pages that more engines found come first, and then each engine's best in turn."""
    in_order = sorted(outcomes, key=lambda one: (one.engine in _ENCYCLOPEDIAS, one.engine))
    by_url: dict[str, list[Hit]] = {}
    for same_rank in zip_longest(*(one.hits for one in in_order)):
        for hit in filter(None, same_rank):
            by_url.setdefault(hit.url, []).append(hit)
    ranked = sorted(by_url.values(), key=lambda copies: -len({hit.engine for hit in copies}))
    return [max(copies, key=lambda hit: len(hit.snippet)) for copies in ranked]


def _region(language: str) -> str:
    code, _, country = language.lower().partition("-")
    if code in ("all", "auto"):
        return "us-en"
    country = "uk" if country == "gb" else country
    return f"{country or _MAIN_COUNTRY.get(code, code)}-{code}"
