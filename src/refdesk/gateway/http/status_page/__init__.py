"""The status page at `/`.

Its files hold no data, so they need no token. The page gets everything that it shows from
`/readyz`, `/agents` and `/mcp`, which do.
"""

import functools
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from refdesk.common.settings import Settings
from refdesk.gateway.http.agents import AGENTS, Gateway, mcp_endpoint

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_FILES = {
    "/": _STATIC / "index.html",
    **{
        f"/static/{file.relative_to(_STATIC).as_posix()}": file
        for file in _STATIC.rglob("*")
        if file.suffix in (".css", ".js", ".svg")
    },
}
FILE_PATHS = frozenset(_FILES)

_HEADERS = {
    # With Trusted Types and no policy, the browser refuses to turn any string into markup.
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def routes(settings: Settings) -> list[Route]:
    async def agents(request: Request) -> Response:
        # Only the browser knows the address by which the gateway is reached through a proxy.
        try:
            url = mcp_endpoint(request.query_params.get("url", str(request.base_url)))
        except ValueError as error:
            return PlainTextResponse(f"'url' {error}", 400)
        gateway = Gateway(url, needs_token=settings.refdesk_token is not None)
        entries = [
            {"title": agent.title, "file": agent.file, "text": agent.configuration(gateway)}
            for agent in AGENTS.values()
        ]
        return JSONResponse({"agents": entries, "needs_token": gateway.needs_token})

    return [Route("/agents", agents), *(Route(path, _file) for path in _FILES)]


async def _file(request: Request) -> Response:
    file = _FILES[request.scope["path"]]
    return Response(_content(file), headers=_HEADERS, media_type=_MEDIA_TYPES[file.suffix])


@functools.cache
def _content(file: Path) -> bytes:
    return file.read_bytes()
