"""The extractor over HTTP."""

from fastapi import FastAPI, Request, Response

from refdesk.common.pages import PageRequest
from refdesk.common.service_app import create_service_app, respond
from refdesk.common.settings import Settings
from refdesk.extractor.service import open_extractor


def create_app(settings: Settings) -> FastAPI:
    app = create_service_app(open_extractor(settings))

    @app.post("/fetch")
    async def fetch(body: PageRequest, request: Request) -> Response:
        return await respond(request, request.state.service.fetch(body))

    @app.post("/reach")
    async def reach(request: Request) -> Response:
        return await respond(request, request.state.service.reach())

    @app.post("/launch-browser")
    async def launch_browser(request: Request) -> Response:
        return await respond(request, request.state.service.launch_browser())

    @app.get("/status")
    async def status(request: Request) -> Response:
        return await respond(request, request.state.service.status())

    return app
