"""Searches through SearXNG, or the older searx."""

import asyncio
import html
import re
from typing import Any

import httpx
from pydantic import BaseModel, Field, ValidationError

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.http_clients import describe
from refdesk.gateway.search.models import Hit, ProviderPage, SearchFilters

_HEALTH_TIMEOUT_SECONDS = 3
# SearXNG takes a word with one of these starts for a command (searx: `?` too) and removes it.
_COMMAND_WORD = re.compile(r"[!:?]|<\d+$")
# Only what engines highlight matches with: `vector<int>` and `<div>` are what programmers look for.
_HIGHLIGHT = re.compile(r"<(b|em|mark|strong)>([^<]*)</\1>|<span class=[^<>]*>([^<]*)</span>")
_ENTITY = re.compile(r"&#?\w+;")
_ADVICE = {
    401: "Put its user and password in SEARXNG_URL.",
    403: "JSON is probably off: add json to search.formats in its settings.yml, and restart it.",
    429: "Its limiter refuses API clients: set server.limiter to false in its settings.yml.",
}


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    engine: str | None = None
    published: str | None = Field(default=None, alias="publishedDate")


class _Answer(BaseModel):
    answer: Any = None


class _Infobox(BaseModel):
    id: str | None = None
    infobox: str | None = None
    content: str | None = None
    engine: str | None = None


class _Reply(BaseModel):
    results: list[_Result]
    answers: list[str | _Answer] = []
    infoboxes: list[_Infobox] = []
    corrections: list[str] = []
    suggestions: list[str] = []
    unresponsive_engines: list[list[Any]] = []


class Searxng:
    name = "SearXNG"

    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client

    async def search(self, text: str, filters: SearchFilters, page: int) -> ProviderPage:
        parameters: dict[str, str | int | None] = {
            "q": _protect_words(text),
            "format": "json",
            "pageno": page,
            "language": filters.language,
            "safesearch": 0,
            "time_range": filters.time_range,
            "categories": ",".join(filters.categories),
            "engines": ",".join(filters.engines),
        }
        given = {name: value for name, value in parameters.items() if value not in (None, "")}
        try:
            # The reasons in `unresponsive_engines` follow this header.
            response = await self._client.get(
                "/search", params=given, headers={"accept-language": "en"}
            )
        except httpx.RequestError as error:
            raise _unavailable(f"cannot be reached ({describe(error)})") from error
        return _to_page(_parse(response), filters)

    async def health(self) -> Health:
        try:
            async with asyncio.timeout(_HEALTH_TIMEOUT_SECONDS):
                response = await self._client.get("/healthz")
        except (httpx.RequestError, TimeoutError) as error:
            problem = f"cannot be reached ({describe(error)})"
        else:
            if response.is_success:
                return Health(status="ok")
            problem = f"answered HTTP {response.status_code}"
        return Health(status="down", detail=_unavailable(problem).message)


def _protect_words(text: str) -> str:
    words, in_phrase = [], False
    for word in text.split():
        if not _COMMAND_WORD.match(word):
            words.append(word)
        else:
            # SearXNG splits at spaces even inside a phrase, so there we close and reopen it.
            words.append(f'""{word}' if in_phrase else f'"{word}"')
        in_phrase ^= word.count('"') % 2 == 1
    return " ".join(words)


def _parse(response: httpx.Response) -> _Reply:
    status = response.status_code
    if status == 400:
        message = f"SearXNG refused the search: {response.text[:200].strip()}"
        raise RefdeskError(Code.TOOL_ERROR, message)
    if status != 200:
        raise _unavailable(f"answered HTTP {status}", _ADVICE.get(status))
    try:
        return _Reply.model_validate_json(response.content)
    except ValidationError as error:
        raise _unavailable("did not answer with search results in JSON") from error


def _to_page(reply: _Reply, filters: SearchFilters) -> ProviderPage:
    # Wikipedia, a default engine, answers with an infobox in place of a result.
    boxes = [
        _Result(url=box.id, title=box.infobox, content=box.content, engine=box.engine)
        for box in reply.infoboxes
    ]
    hits = [
        Hit(
            title=_plain(result.title),
            url=result.url,
            snippet=_plain(result.content),
            engine=result.engine or "",
            published=result.published,
        )
        for result in reply.results + boxes
        if result.url
    ]
    answers = [item if isinstance(item, str) else item.answer for item in reply.answers]
    remarks = []
    if filters.engines and not filters.categories:
        used = {hit.engine for hit in hits}
        if used and used.isdisjoint(filters.engines):
            remarks.append("SearXNG knows none of those engines, so it used its default ones.")
    return ProviderPage(
        hits=hits,
        answers=[_plain(answer) for answer in answers if isinstance(answer, str)],
        suggestions=reply.corrections + reply.suggestions,
        failures=[": ".join(map(str, failure[:2])) for failure in reply.unresponsive_engines],
        remarks=remarks,
    )


def _plain(text: str | None) -> str:
    unmarked = _HIGHLIGHT.sub(lambda tag: tag[2] or tag[3] or "", text or "")
    # Whole entities only: `html.unescape` would also turn `&copy=1` in a URL into a sign.
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), unmarked).split())


def _unavailable(problem: str, advice: str | None = None) -> RefdeskError:
    advice = advice or "Check that it is running and that SEARXNG_URL is right."
    return RefdeskError(Code.UNAVAILABLE, f"SearXNG {problem}. {advice}")
