"""HTTP clients for the services that an operator has configured."""

import functools
import ssl

import httpx

# httpx slows down sharply with more idle connections than this. Callers bound the busy ones.
POOL_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)


@functools.cache
def tls_context() -> ssl.SSLContext:
    """Shared, because loading the certificates takes longer than a typical request."""
    return httpx.create_ssl_context()


def service_client(base_url: str, connect_timeout_seconds: float = 5) -> httpx.AsyncClient:
    """A client that follows no redirect and uses no proxy. Put one deadline over each call."""
    return httpx.AsyncClient(
        base_url=base_url,
        verify=tls_context(),
        trust_env=False,
        limits=POOL_LIMITS,
        timeout=httpx.Timeout(None, connect=connect_timeout_seconds),
    )


def describe(error: Exception) -> str:
    """Some transport errors have no message."""
    return str(error).rstrip(".") or type(error).__name__
