"""A language's service over HTTP."""

from contextlib import AbstractAsyncContextManager

from fastapi import FastAPI, Request, Response

from refdesk.common.health import Health
from refdesk.common.language_service import DocRequest, LanguageService, ReviewRequest
from refdesk.common.service_app import create_service_app, respond


def create_language_app(open_service: AbstractAsyncContextManager[LanguageService]) -> FastAPI:
    app = create_service_app(open_service)

    @app.post("/document")
    async def document(body: DocRequest, request: Request) -> Response:
        return await respond(request, request.state.service.document(body))

    @app.post("/review")
    async def review(body: ReviewRequest, request: Request) -> Response:
        return await respond(request, request.state.service.review(body))

    @app.post("/check-model")
    async def check_model(request: Request) -> Response:
        return await respond(request, request.state.service.check_model())

    @app.get("/status")
    async def status(request: Request) -> Response:
        return await respond(request, _required(request.state.service))

    return app


async def _required(service: LanguageService) -> Health:
    """A language is optional in-process, but its own service is nothing without it."""
    health = await service.health()
    return health.model_copy(update={"status": "down"}) if health.status == "unset" else health
