import pytest

from tests.support.gateway import open_gateway


@pytest.fixture(scope="module", params=["local", "remote"])
async def client(request):
    """Shared by a module's tests, so it has no cache that one could leave for another."""
    settings = {
        "REFDESK_PRIVATE_HOSTS": "127.0.0.1",
        "CACHE_TTL_SECONDS": 0,
        "REFDESK_BROWSER": "none",
    }
    async with open_gateway(request.param, **settings) as client:
        yield client
