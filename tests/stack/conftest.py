import pytest

from tests.stack.compose import Stack, connect


@pytest.fixture(scope="session")
def stack():
    stack = Stack()
    stack.compose("down", "--volumes", "--timeout", "1")
    try:
        stack.up()
        yield stack
    finally:
        stack.compose("down", "--volumes", "--timeout", "1")


@pytest.fixture
async def client(stack):
    async with connect(stack.url) as client:
        yield client
