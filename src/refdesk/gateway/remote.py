"""The extractor and godoc services as the gateway sees them over HTTP."""

import asyncio

from pydantic import BaseModel

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import Doc, DocRequest, Review, ReviewRequest
from refdesk.common.health import Health
from refdesk.common.pages import ExtractorStatus, Page, PageRequest
from refdesk.gateway.replicas import Replicas

# The services keep their own deadlines. These only catch one that has frozen.
_GRACE_SECONDS = 2
_GO_TIMEOUT_SECONDS = 115


class RemoteExtractor:
    def __init__(self, replicas: Replicas) -> None:
        self._replicas = replicas

    async def fetch(self, request: PageRequest) -> Page | None:
        seconds = max(request.timeout_seconds, request.browser_timeout_seconds) + _GRACE_SECONDS
        reply = await _post(self._replicas, "/fetch", request, seconds)
        return self._replicas.parse(Page, reply) if reply else None

    async def status(self) -> ExtractorStatus:
        statuses = await self._replicas.survey("/status", ExtractorStatus)
        if not statuses:
            unknown = Health(status="unset", detail="Unknown while no extractor answers.")
            return ExtractorStatus(extractor=_down(self._replicas), byparr=unknown)
        return ExtractorStatus(
            extractor=Health(status="ok", replicas=len(statuses)),
            byparr=_worst([status.byparr for status in statuses]),
            running=sum(status.running for status in statuses),
            waiting=sum(status.waiting for status in statuses),
        )


class RemoteGoService:
    def __init__(self, replicas: Replicas) -> None:
        self._replicas = replicas

    async def document(self, request: DocRequest) -> Doc:
        reply = await _post(self._replicas, "/document", request, _GO_TIMEOUT_SECONDS)
        return self._replicas.parse(Doc, reply)

    async def review(self, request: ReviewRequest) -> Review:
        reply = await _post(self._replicas, "/review", request, _GO_TIMEOUT_SECONDS)
        return self._replicas.parse(Review, reply)

    async def health(self) -> Health:
        reports = await self._replicas.survey("/status", Health)
        if not reports:
            return _down(self._replicas)
        return _worst(reports).model_copy(update={"replicas": len(reports)})


async def _post(replicas: Replicas, path: str, request: BaseModel, seconds: float) -> bytes:
    try:
        async with asyncio.timeout(seconds):
            return await replicas.post(path, request)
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
