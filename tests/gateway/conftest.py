import pytest

from tests.gateway.reading.pages import MANUAL
from tests.support.gateway import open_gateway


@pytest.fixture
async def client(origin):
    """Reading happens in the gateway, so it is the same wherever the extractor runs."""
    async with open_gateway(SEARXNG_URL=origin.url, REFDESK_PRIVATE_HOSTS=origin.host) as client:
        yield client


@pytest.fixture
def manual(origin):
    return origin.serve("/manual", MANUAL)
