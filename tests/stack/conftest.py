import pytest

from tests.stack.compose import Stack, connect


@pytest.fixture(scope="session")
def stack():
    with Stack().running() as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with connect(stack.url) as client:
        yield client
