"""The gateway over HTTP: MCP at `/mcp`, and the routes for operators."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse
from mcp.server.transport_security import TransportSecuritySettings
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sse_starlette.sse import AppStatus

from refdesk.common.language_service import MAX_REVIEW_BYTES
from refdesk.common.settings import Settings
from refdesk.gateway.backends import Backends
from refdesk.gateway.http import status_page
from refdesk.gateway.http.access import AccessControl
from refdesk.gateway.mcp.server import create_server


def create_app(settings: Settings, open_backends: AbstractAsyncContextManager[Backends]) -> FastAPI:
    backends: Backends

    async def get_backends() -> Backends:
        return backends

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        nonlocal backends
        async with open_backends as backends, server.session_manager.run():
            yield

    server = create_server(get_backends)
    # AccessControl makes the SDK's Host and Origin checks, for every route.
    mcp_app = server.streamable_http_app(
        stateless_http=True,
        # JSON's escapes can double a review's files.
        max_request_body_size=2 * MAX_REVIEW_BYTES + 2**20,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    # Otherwise SIGTERM cuts off the calls in progress. Each stream ends with its call anyway.
    AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]
    routes = [*mcp_app.routes, *status_page.routes(settings)]
    app = FastAPI(lifespan=lifespan, openapi_url=None, routes=routes)
    tokenless_paths = {"/healthz", *status_page.FILE_PATHS}
    app.add_middleware(AccessControl, settings=settings, tokenless_paths=tokenless_paths)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/readyz")
    async def readyz() -> Response:
        health = await backends.health()
        ready = all(one.status != "down" for one in health.values())
        reports = {name: one.model_dump(exclude_defaults=True) for name, one in health.items()}
        return JSONResponse({"ready": ready, "dependencies": reports}, 200 if ready else 503)

    @app.get("/metrics")
    async def metrics() -> Response:
        backends.metrics.record_extractors(await backends.extractor.status())
        return Response(generate_latest(backends.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return app
