import pytest

from tests.extractor.sites.kettle import repositories
from tests.support.gateway import open_gateway
from tests.support.github import GitHub
from tests.support.named_hosts import named_hosts
from tests.support.registries import Registries


@pytest.fixture(scope="module")
def proxy():
    with named_hosts() as proxy:
        yield proxy


@pytest.fixture(autouse=True)
def web(proxy):
    proxy.hosts.clear()
    proxy.requests.clear()
    return proxy


@pytest.fixture(scope="module")
async def client(proxy):
    """A test that uses up a quota needs a gateway of its own."""
    async with open_gateway(CACHE_TTL_SECONDS=0, REFDESK_BROWSER="none") as client:
        yield client


@pytest.fixture
def github(web):
    return GitHub(web, *repositories())


@pytest.fixture
def registries(web):
    return Registries(web)
