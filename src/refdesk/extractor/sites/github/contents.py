"""A repository's front page, its folders and its files."""

import re
from dataclasses import replace

from refdesk.common.errors import RefdeskError
from refdesk.common.pages import MOST_REQUESTS_IN_STEP
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites.calls import Calls, Reply
from refdesk.extractor.sites.github import api
from refdesk.extractor.sites.github.addresses import Place, direct_url, refs_and_paths, web_url

_ARRAY = re.compile(rb"\s*\[")


async def repository(calls: Calls, name: str) -> Conversion | None:
    if not (reply := await api.get(calls, api.JSON, name, "")):
        return None
    found = await calls.pick(reply, api.Repository)
    name, ref = found.full_name, found.default_branch
    # An empty repository has no listing.
    if not (entries := await api.get(calls, api.JSON, name, "contents", ref=ref)):
        return None
    return await _write(calls, [("repository", reply), ("entries", entries)], name, ref, "")


async def folder(calls: Calls, name: str, segments: list[str]) -> Conversion | None:
    for ref, path in refs_and_paths(segments):
        if entries := await api.get(calls, api.JSON, name, f"contents/{path}", ref=ref):
            is_folder = _ARRAY.match(entries.body)
            return (
                await _write(calls, [("entries", entries)], name, ref, path) if is_folder else None
            )
    return None


async def file(calls: Calls, place: Place, url: str) -> Conversion | None:
    """Only with a token: the raw host has every other file, and no quota."""
    if not calls.has_token:
        return None
    if calls.is_crawl:
        calls.most_requests = MOST_REQUESTS_IN_STEP - 1
    for ref, path in refs_and_paths(place.rest[1:]):
        if not path or calls.requests >= calls.most_requests:
            break
        if reply := await api.get(calls, api.RAW, place.repository, f"contents/{path}", ref=ref):
            # A folder comes as its listing, whatever was asked for.
            if reply.content_type.startswith("application/json"):
                return None
            raw = SiteResponse(direct_url(url), 200, "text/plain; charset=utf-8", reply.body)
            conversion = await calls.convert(raw)
            metadata = replace(conversion.document.metadata, url=raw.url)
            conversion.document = replace(conversion.document, metadata=metadata)
            return conversion
    return None


async def _write(
    calls: Calls, replies: list[tuple[str, Reply]], name: str, ref: str, path: str
) -> Conversion:
    # A repository's README may be in `.github` or `docs`. A folder's is in its listing.
    if not path or re.search(rb'"name":\s*"(?i:readme)', replies[-1][1].body):
        try:
            if readme := await api.get(calls, api.RENDERED, name, f"readme/{path}", ref=ref):
                replies.append(("readme", readme))
        except RefdeskError as error:
            calls.lost("the README", error, prefers_page=True)
    values = {"name": name, "repository_url": web_url(name), "ref": ref, "path": path}
    return await calls.write("github folder", replies, **values)
