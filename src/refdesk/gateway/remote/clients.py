"""The extractor, godoc and pydoc services as the gateway sees them over HTTP."""

import asyncio
import time
from contextlib import suppress

from pydantic import BaseModel

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.language_service import Doc, DocRequest, Review, ReviewRequest
from refdesk.common.pages import (
    BeforeLarge,
    BrowserLaunch,
    ExtractorStatus,
    Page,
    PageRequest,
    Reach,
    at_once,
)
from refdesk.common.sites import Documentation, DocumentationRequest, ListingReply, ListingRequest
from refdesk.gateway.remote.replicas import Replicas

# The services keep their own deadlines. These only catch one that has frozen.
_GRACE_SECONDS = 2
_LANGUAGE_TIMEOUT_SECONDS = 115
_LAUNCH_TIMEOUT_SECONDS = 65
_REACH_TIMEOUT_SECONDS = 1
_REACH_KEPT_SECONDS = 2


class RemoteExtractor:
    def __init__(self, replicas: Replicas) -> None:
        self._replicas = replicas
        self._reach = Reach(digest="")
        self._reach_due = 0.0
        self._asking_reach = asyncio.Lock()

    async def fetch(self, request: PageRequest, before_large: BeforeLarge = at_once) -> Page | None:
        seconds = max(request.timeout_seconds, request.browser_timeout_seconds) + _GRACE_SECONDS
        reply = await _post(self._replicas, "/fetch", request, seconds, before_large)
        if not reply:
            return None
        page = self._replicas.parse(Page, reply)
        self._reach = Reach(digest=page.reach)
        return page

    async def list_pages(self, request: ListingRequest) -> ListingReply:
        seconds = request.timeout_seconds + _GRACE_SECONDS
        reply = await _post(self._replicas, "/list-pages", request, seconds)
        return self._replicas.parse(ListingReply, reply)

    async def documentation(self, request: DocumentationRequest) -> Documentation | None:
        seconds = request.timeout_seconds + _GRACE_SECONDS
        reply = await _post(self._replicas, "/documentation", request, seconds)
        return self._replicas.parse(Documentation, reply) if reply else None

    async def reach(self) -> Reach:
        """While no extractor answers, what one last said."""
        async with self._asking_reach:
            if time.monotonic() >= self._reach_due:
                with suppress(RefdeskError):
                    reply = await _post(self._replicas, "/reach", None, _REACH_TIMEOUT_SECONDS)
                    self._reach = self._replicas.parse(Reach, reply)
                self._reach_due = time.monotonic() + _REACH_KEPT_SECONDS
        return self._reach

    async def launch_browser(self) -> BrowserLaunch:
        reply = await _post(self._replicas, "/launch-browser", None, _LAUNCH_TIMEOUT_SECONDS)
        return self._replicas.parse(BrowserLaunch, reply)

    async def status(self) -> ExtractorStatus:
        statuses = await self._replicas.survey("/status", ExtractorStatus)
        if not statuses:
            unknown = Health(status="unset", detail="Unknown while no extractor answers.")
            return ExtractorStatus(extractor=_down(self._replicas), byparr=unknown)
        worst = _worst([status.extractor for status in statuses])
        return ExtractorStatus(
            extractor=worst.model_copy(update={"replicas": len(statuses)}),
            byparr=_worst([status.byparr for status in statuses]),
            running=sum(status.running for status in statuses),
            waiting=sum(status.waiting for status in statuses),
        )


class RemoteLanguageService:
    def __init__(self, replicas: Replicas) -> None:
        self._replicas = replicas

    async def document(self, request: DocRequest) -> Doc:
        reply = await _post(self._replicas, "/document", request, _LANGUAGE_TIMEOUT_SECONDS)
        return self._replicas.parse(Doc, reply)

    async def review(self, request: ReviewRequest) -> Review:
        reply = await _post(self._replicas, "/review", request, _LANGUAGE_TIMEOUT_SECONDS)
        return self._replicas.parse(Review, reply)

    async def check_model(self) -> Health:
        reply = await _post(self._replicas, "/check-model", None, _LANGUAGE_TIMEOUT_SECONDS)
        return self._replicas.parse(Health, reply)

    async def health(self) -> Health:
        reports = await self._replicas.survey("/status", Health)
        if not reports:
            return _down(self._replicas)
        return _worst(reports).model_copy(update={"replicas": len(reports)})


async def _post(
    replicas: Replicas,
    path: str,
    request: BaseModel | None,
    seconds: float,
    before_large: BeforeLarge = at_once,
) -> bytes:
    try:
        async with asyncio.timeout(seconds):
            return await replicas.post(path, request, before_large)
    except TimeoutError:
        message = replicas.unavailable(f"no answer within {seconds:g} s").message
        raise RefdeskError(Code.TIMEOUT, message) from None


def _down(replicas: Replicas) -> Health:
    return Health(
        status="down",
        detail=replicas.unavailable("nothing answers as that service").message,
        replicas=0,
    )


def _worst(reports: list[Health]) -> Health:
    return next((report for report in reports if report.status == "down"), reports[0])
