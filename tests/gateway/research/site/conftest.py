import pytest

from tests.support.gateway import open_gateway


@pytest.fixture
async def client(origin):
    """With no SearXNG, so that the site's server sees only requests for the site."""
    async with open_gateway(REFDESK_PRIVATE_HOSTS=origin.host, REFDESK_BROWSER="none") as client:
        yield client
