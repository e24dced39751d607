"""Every test here runs the real Go, offline, against one shared cache and one made-up proxy."""

import os
import shutil

import pytest

from refdesk.godoc.toolchain.go import open_toolchain
from tests.godoc.modules import publish_all
from tests.support.gemini import KEY, Gemini
from tests.support.goproxy import GoProxy


@pytest.fixture(scope="session")
def proxy(tmp_path_factory):
    proxy = GoProxy(tmp_path_factory.mktemp("proxy"))
    publish_all(proxy)
    return proxy


@pytest.fixture(scope="session")
def shared_cache(fill_go_cache, tmp_path_factory):
    """Indexing the standard library takes seconds, so the processes of one run share the index."""
    cache = fill_go_cache(tmp_path_factory.mktemp("cache"))
    if "PYTEST_XDIST_WORKER" in os.environ:
        index = tmp_path_factory.getbasetemp().parent / "go-index"
        index.mkdir(exist_ok=True)
        (cache / "index").symlink_to(index)
    return cache


@pytest.fixture(autouse=True)
def cache(monkeypatch, proxy, shared_cache, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared_cache.parents[1]))
    monkeypatch.setenv("GOPROXY", proxy.url)
    monkeypatch.setenv("GOSUMDB", "off")
    monkeypatch.setenv("GOENV", "off")
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "users-modules"))
    for name in ("GOPRIVATE", "GONOPROXY"):
        monkeypatch.delenv(name, raising=False)
    return shared_cache


@pytest.fixture
async def installed(cache):
    """The toolchain, for tests that must hold whichever Go that is."""
    return await open_toolchain(trusts_user=False)


@pytest.fixture
def own_cache(cache, monkeypatch, fill_go_cache, tmp_path_factory):
    """For a test that damages its cache or counts what is in it."""
    own = fill_go_cache(tmp_path_factory.mktemp("cache"))
    for indexer in cache.glob("bin/indexer-*"):
        shutil.copy(indexer, own / "bin")
    monkeypatch.setenv("XDG_CACHE_HOME", str(own.parents[1]))
    return own


@pytest.fixture(autouse=True)
def _patient_reviews(monkeypatch):
    """A cold cache on a busy machine must not turn a check into a warning."""
    monkeypatch.setattr("refdesk.godoc.review.reviewer.CHECKS_SECONDS", 600)
    monkeypatch.setattr("refdesk.apis.deadline.DEADLINE_SECONDS", 600)


@pytest.fixture
def gemini(monkeypatch):
    with Gemini() as server:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        server.settings = {"GEMINI_API_KEY": KEY}
        yield server
