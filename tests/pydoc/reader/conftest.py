from contextlib import aclosing

import pytest

from refdesk.apis.background import Background
from refdesk.pydoc.reader.client import Reader
from tests.pydoc.reader.modules import Site


@pytest.fixture(scope="module")
async def reader():
    async with aclosing(Reader(Background())) as opened:
        yield opened


@pytest.fixture
def site(reader, tmp_path):
    return Site(reader, tmp_path)
