import pytest

from tests.pydoc.review import teapots
from tests.support.gateway import open_gateway
from tests.support.package_index import PackageIndex


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with PackageIndex() as index, index.as_default(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for patience in ("ADVICE_SECONDS", "DECIDING_SECONDS", "_LOOKUP_SECONDS"):
            patch.setattr(f"refdesk.pydoc.review.verdicts.{patience}", 40)
        teapots.publish(index)
        yield index


@pytest.fixture(scope="module")
async def client(index):
    async with open_gateway() as client:
        yield client
