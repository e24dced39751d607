"""Requests to GitHub's REST API, within its rate limits."""

import time
from dataclasses import replace
from urllib.parse import quote

from pydantic import BaseModel, Field

from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.sites.calls import Api, Calls, Reply
from refdesk.extractor.sites.github.addresses import REPOSITORY_NAME

API = Api(
    "api.github.com",
    # `full` adds each text as GitHub renders it.
    accept="application/vnd.github.full+json",
    headers=(("x-github-api-version", "2022-11-28"),),
    takes_token=True,
)
JSON = replace(API, accept="application/vnd.github+json")
RENDERED = replace(API, accept="application/vnd.github.html+json")
RAW = replace(API, accept="application/vnd.github.raw+json")

_SECONDARY_LIMIT_SECONDS = 60
_QUOTA_SECONDS = 3600


class Repository(BaseModel):
    full_name: str = Field(pattern=f"^{REPOSITORY_NAME}$")
    default_branch: str


async def get(
    calls: Calls, api: Api, repository: str, path: str, **query: str | int
) -> Reply | None:
    """None if there is no such thing, or none that we may see. `path` is not yet quoted."""
    target = f"/repos/{repository}/{quote(path, safe='/:')}".rstrip("/")
    try:
        reply = await calls.get(api, target, "", **query)
        if seconds := _seconds_to_wait(reply):
            calls.pauses.pause(API.host, seconds)
            if reply.status != 200:
                calls.pauses.check(API.host)
    except RefdeskError as error:
        if calls.has_token or "retry_after_seconds" not in (error.details or {}):
            raise
        message = f"{error.message} REFDESK_GITHUB_TOKEN raises the limit."
        raise RefdeskError(error.code, message, error.details) from error
    if reply.status == 401 and calls.has_token:
        raise RefdeskError(Code.HTTP_ERROR, "It refused REFDESK_GITHUB_TOKEN; check or unset that.")
    return None if reply.status in (404, 410) else reply.checked()


async def require(calls: Calls, api: Api, repository: str, path: str, **query: str | int) -> Reply:
    """For a part of something that is known to exist."""
    if reply := await get(calls, api, repository, path, **query):
        return reply
    raise RefdeskError(Code.HTTP_ERROR, "It answered HTTP 404.")


def has_next_page(reply: Reply) -> bool:
    return 'rel="next"' in reply.headers.get("link", "")


def _seconds_to_wait(reply: Reply) -> float:
    """By the rules in GitHub's "Troubleshooting the REST API"."""
    is_refused = reply.status in (403, 429)
    if is_refused and reply.retry_after_seconds:
        return reply.retry_after_seconds
    reset = reply.headers.get("x-ratelimit-reset", "")[:16]
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return min(max(int(reset) - time.time(), 1), _QUOTA_SECONDS)
    is_limited = reply.status == 429 or (is_refused and b"rate limit" in reply.body[:1000])
    return _SECONDARY_LIMIT_SECONDS * is_limited
