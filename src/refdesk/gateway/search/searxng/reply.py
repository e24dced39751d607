"""Reads SearXNG's reply to a search."""

import json
import re
from typing import Annotated, Any

import httpx
from pydantic import BaseModel, BeforeValidator, Field

from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.search.failures import ProviderError
from refdesk.gateway.search.models import ProviderPage
from refdesk.gateway.search.text import (
    MAX_HITS_PER_PAGE,
    MAX_LABEL_CHARS,
    MAX_SNIPPET_CHARS,
    MAX_TITLE_CHARS,
    new_hit,
    plain_list,
)

_MAX_ANSWERS = 5
_MAX_SUGGESTIONS = 10
_MAX_ENGINES = 50
# The JSON does not say which engines answered, but the Server-Timing header times each of them.
_OWN_TIMING = re.compile(r"\btotal;dur=")
_ENGINE_TIMING = re.compile(r"\btotal_\d+_([^;,]+);dur=")
_ADVICE = {
    401: "Put its user and password in SEARXNG_URL.",
    403: "JSON is probably off: add json to search.formats in its settings.yml, and restart it.",
    429: "Its limiter refuses API clients: set server.limiter to false in its settings.yml.",
    500: "Its log has the cause. Try other words.",
}

# SearXNG passes on whatever an engine put in a field, and one odd field must not cost the rest.
_Text = Annotated[str, BeforeValidator(lambda value: value if isinstance(value, str) else "")]


class _Result(BaseModel):
    url: _Text = ""
    title: _Text = ""
    content: _Text = ""
    engine: _Text = ""
    published: _Text = Field(default="", alias="publishedDate")


class _Answer(BaseModel):
    answer: _Text = ""
    engine: _Text = ""


class _Infobox(BaseModel):
    id: _Text = ""
    infobox: _Text = ""
    content: _Text = ""
    engine: _Text = ""


def _as_object(answer: object) -> object:
    return answer if isinstance(answer, dict) else {"answer": answer}


class _Reply(BaseModel):
    results: list[_Result]
    answers: list[Annotated[_Answer, BeforeValidator(_as_object)]] = []
    infoboxes: list[_Infobox] = []
    corrections: list[_Text] = []
    suggestions: list[_Text] = []
    unresponsive_engines: list[list[Any]] = []


def unavailable(
    problem: str, advice: str | None = None, *, any_query: bool = False
) -> ProviderError:
    advice = advice or "Check that it is running and that SEARXNG_URL is right."
    return ProviderError(f"SearXNG {problem}. {advice}", any_query=any_query)


def status_error(status: int) -> ProviderError:
    return unavailable(f"answered HTTP {status}", _ADVICE.get(status), any_query=status == 429)


def not_json_error() -> ProviderError:
    return unavailable("did not answer with search results in JSON", any_query=True)


def read_page(response: httpx.Response, body: bytes) -> ProviderPage:
    status = response.status_code
    if status == 400:
        reason = body[:200].decode(errors="replace").strip()
        raise RefdeskError(Code.TOOL_ERROR, f"SearXNG refused the search: {reason}")
    if status in (414, 431):
        message = f"The search is too long for SearXNG's server (HTTP {status}). Use fewer words."
        raise RefdeskError(Code.TOOL_ERROR, message)
    if status != 200:
        raise status_error(status)
    try:
        # pydantic's own JSON parser refuses a lone surrogate.
        reply = _Reply.model_validate(json.loads(body.decode("utf-8-sig", errors="replace")))
    except (ValueError, RecursionError) as error:
        raise not_json_error() from error
    return _to_page(reply, response.headers.get("server-timing", ""))


def _to_page(reply: _Reply, timing: str) -> ProviderPage:
    # Wikipedia, a default engine, answers with an infobox in place of a result.
    boxes = [
        _Result(url=box.id, title=box.infobox, content=box.content, engine=box.engine)
        for box in reply.infoboxes
    ]
    hits = [
        new_hit(
            title=result.title,
            url=result.url,
            snippet=result.content,
            engine=result.engine,
            published=result.published,
            marked_up=True,
        )
        for result in (reply.results + boxes)[:MAX_HITS_PER_PAGE]
    ]
    failures = (": ".join(map(str, failure[:2])) for failure in reply.unresponsive_engines)
    page = ProviderPage(
        hits=[hit for hit in hits if hit],
        answers=plain_list((one.answer for one in reply.answers), _MAX_ANSWERS, MAX_SNIPPET_CHARS),
        suggestions=plain_list(
            reply.corrections + reply.suggestions, _MAX_SUGGESTIONS, MAX_TITLE_CHARS
        ),
        # An engine that times out can be listed twice.
        failures=plain_list(failures, _MAX_ENGINES, 2 * MAX_LABEL_CHARS),
    )
    if _OWN_TIMING.search(timing):
        page.answered = sorted({name[:MAX_LABEL_CHARS] for name in _ENGINE_TIMING.findall(timing)})
    if any(one.engine.startswith("answerer:") for one in reply.answers):
        page.remarks.append(
            "SearXNG took the first word for a command and asked no engine. Begin with another."
        )
    return page
