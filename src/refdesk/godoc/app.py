"""The godoc service over HTTP."""

from fastapi import FastAPI, Request, Response

from refdesk.common.golang import DocRequest, GoService, ReviewRequest
from refdesk.common.health import Health
from refdesk.common.service_app import create_service_app, respond
from refdesk.common.settings import Settings
from refdesk.godoc.service import open_go_service


def create_app(settings: Settings) -> FastAPI:
    app = create_service_app(open_go_service(settings, project_dir=None))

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


async def _required(service: GoService) -> Health:
    """Go is optional in-process, but this service is nothing without it."""
    health = await service.health()
    return health.model_copy(update={"status": "down"}) if health.status == "unset" else health
