"""`refdesk serve`: one service over HTTP."""

import logging
import sys

import uvicorn
from fastapi import FastAPI

from refdesk.cli.loading import lasting_objects
from refdesk.common.settings import Settings
from refdesk.common.urls import LOOPBACK_HOSTS

if sys.platform != "win32":
    import resource

_log = logging.getLogger(__name__)

_DEFAULT_PORTS = {"gateway": 8000, "extractor": 8001, "godoc": 8002, "pydoc": 8003}
# The longest call that a client may ask for.
_DRAIN_SECONDS = 120
# Longer than clients keep an idle connection, so that the client is the one to close it.
_KEEP_ALIVE_SECONDS = 75
_OPEN_FILES = 10_000


def run(settings: Settings, service: str, host: str, port: int | None) -> int:
    port = port or settings.port or _DEFAULT_PORTS[service]
    if service == "gateway" and host not in LOOPBACK_HOSTS and not settings.refdesk_token:
        _log.warning(
            "REFDESK_TOKEN is unset, so whoever can reach this port can use every tool",
            extra={"host": host, "port": port},
        )
    _log.info("starting", extra={"service": service, "host": host, "port": port})
    _allow_many_connections()
    with lasting_objects():
        app = _create_app(service, settings)
    uvicorn.run(
        app,
        host=host,
        port=port,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    return 0


def _allow_many_connections() -> None:
    """Each waiting page holds a socket, and the usual limit of 1,024 is less than a full queue."""
    if sys.platform != "win32":
        current, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(_OPEN_FILES, ceiling)
        if 0 <= current < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))


def _create_app(service: str, settings: Settings) -> FastAPI:
    if service == "extractor":
        from refdesk.extractor import app as extractor

        return extractor.create_app(settings)
    if service == "godoc":
        from refdesk.godoc import app as godoc

        return godoc.create_app(settings)
    if service == "pydoc":
        from refdesk.pydoc import app as pydoc

        return pydoc.create_app(settings)
    from refdesk.cli.wiring import open_backends
    from refdesk.gateway.http import app as gateway

    return gateway.create_app(settings, open_backends(settings, project_dir=None))
