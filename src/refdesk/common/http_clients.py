"""HTTP clients for the services that an operator has configured."""

import httpx

from refdesk.common.connections import Connections


def service_client(base_url: str, connect_timeout_seconds: float = 5) -> httpx.AsyncClient:
    """A client that follows no redirect and uses no proxy. Put one deadline over each call."""
    return httpx.AsyncClient(
        base_url=base_url,
        transport=Connections(),
        trust_env=False,
        timeout=httpx.Timeout(None, connect=connect_timeout_seconds),
    )
