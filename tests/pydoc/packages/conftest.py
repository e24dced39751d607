import functools
import os
import ssl
from contextlib import AsyncExitStack

import pytest

from refdesk.apis.background import Background
from refdesk.pydoc.packages.store import Packages
from tests.support.package_index import PackageIndex


@pytest.fixture
def index():
    with PackageIndex() as server, server.as_default():
        yield server


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
async def open_packages(index, cache, tmp_path, monkeypatch):
    """Each `Packages` is like a new process on the same cache. `variables` change its settings."""
    # Reading the system's certificates takes longer than most of these tests.
    no_certificates = functools.partial(ssl.SSLContext, ssl.PROTOCOL_TLS_CLIENT)
    monkeypatch.setattr("httpx.create_ssl_context", no_certificates)
    async with AsyncExitStack() as stack:

        def create(project_dir=None, limit_bytes=10**9, **variables):
            home = {"HOME": str(tmp_path / "home"), "XDG_CONFIG_HOME": "", "NETRC": ""}
            background = Background()
            settings = {**os.environ, **home, **{k: str(v) for k, v in variables.items()}}
            packages = Packages(cache, limit_bytes, project_dir, background, settings)
            stack.push_async_callback(packages.aclose)
            stack.push_async_callback(background.close)
            return packages

        yield create


@pytest.fixture
def packages(open_packages):
    return open_packages()
