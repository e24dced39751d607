"""What the back-end services' HTTP apps have in common."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.logs import REQUEST_ID_HEADER, request_id

_log = logging.getLogger(__name__)


def create_service_app(open_service: AbstractAsyncContextManager[object]) -> FastAPI:
    """An app with `/healthz`, whose routes find the opened service at `request.state.service`."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        async with open_service as service:
            yield {"service": service}

    app = FastAPI(lifespan=lifespan, openapi_url=None)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    return app


async def respond(request: Request, work: Coroutine[Any, Any, BaseModel | None]) -> Response:
    """The outcome of `work` as a response. The work stops if the caller hangs up."""
    request_id.set(request.headers.get(REQUEST_ID_HEADER, ""))
    started = time.monotonic()
    answer = asyncio.create_task(work)
    hang_up = asyncio.create_task(_wait_for_hang_up(request))
    hang_up.add_done_callback(lambda _: answer.cancel())
    try:
        await asyncio.wait([answer])
    finally:
        hang_up.cancel()
    response = Response(status_code=499) if answer.cancelled() else await _to_response(answer)
    elapsed_ms = round((time.monotonic() - started) * 1000)
    _log.debug("completed request", extra={"method": request.url.path, "elapsed_ms": elapsed_ms})
    return response


async def _wait_for_hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _to_response(answer: Awaitable[BaseModel | None]) -> Response:
    try:
        result = await answer
    except RefdeskError as error:
        # 503 tells the gateway that another replica may do better.
        status = 503 if error.code is Code.UNAVAILABLE else 422
        return JSONResponse({"error": error.to_json()}, status)
    if result is None:
        return Response(status_code=204)
    return Response(result.model_dump_json(), media_type="application/json")
