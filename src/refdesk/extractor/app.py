"""The extractor over HTTP."""

from fastapi import FastAPI, Request, Response

from refdesk.common.pages import PageRequest
from refdesk.common.service_app import create_service_app, respond
from refdesk.common.settings import Settings
from refdesk.common.sites import DocumentationRequest, ListingRequest
from refdesk.extractor.service import open_extractor


def create_app(settings: Settings) -> FastAPI:
    app = create_service_app(open_extractor(settings))

    @app.post("/fetch")
    async def fetch(body: PageRequest, request: Request) -> Response:
        return await respond(request, request.state.service.fetch(body))

    @app.post("/list-pages")
    async def list_pages(body: ListingRequest, request: Request) -> Response:
        return await respond(request, request.state.service.list_pages(body))

    @app.post("/documentation")
    async def documentation(body: DocumentationRequest, request: Request) -> Response:
        return await respond(request, request.state.service.documentation(body))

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
