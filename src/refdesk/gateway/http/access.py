"""Who may talk to the HTTP gateway."""

import hmac
from collections.abc import Collection

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from refdesk.common.settings import Settings

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
# Orchestrators and Prometheus address a container by an IP that nobody can list beforehand.
_ANY_HOST_PATHS = ("/healthz", "/readyz", "/metrics")


class AccessControl:
    """Checks Host and Origin, against DNS rebinding, and then the token if one is set."""

    def __init__(self, app: ASGIApp, settings: Settings, tokenless_paths: Collection[str]) -> None:
        self._app = app
        self._tokenless_paths = tokenless_paths
        self._token = settings.refdesk_token
        names = (*_LOOPBACK_NAMES, *settings.refdesk_allowed_hosts)
        hosts = [*names, *(f"{name}:*" for name in names)]
        origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
        self._hosts = TransportSecurityMiddleware(
            TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if path not in _ANY_HOST_PATHS and (refused := await self._hosts.validate_request(request)):
            message = f"{bytes(refused.body).decode()}. Add the name to REFDESK_ALLOWED_HOSTS."
            return PlainTextResponse(message, refused.status_code)
        if path in self._tokenless_paths or self._has_token(request):
            return None
        message = "Send the header 'Authorization: Bearer' with the value of REFDESK_TOKEN."
        return PlainTextResponse(message, 401, {"www-authenticate": "Bearer"})

    def _has_token(self, request: Request) -> bool:
        if self._token is None:
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        expected = self._token.get_secret_value().encode()
        matches = hmac.compare_digest(given.strip().encode("latin-1"), expected)
        return matches and scheme.lower() == "bearer"
