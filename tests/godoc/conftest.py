"""Every test here runs the real Go, offline, against one shared cache and one made-up proxy."""

import shutil

import pytest

from refdesk.godoc.toolchain.go import open_toolchain
from tests.godoc.modules import publish_all
from tests.support.gemini import KEY, Gemini
from tests.support.goproxy import GoProxy
from tests.support.processes import require


@pytest.fixture(scope="session")
def proxy(tmp_path_factory):
    proxy = GoProxy(tmp_path_factory.mktemp("proxy"))
    publish_all(proxy)
    return proxy


@pytest.fixture(scope="session")
def shared_cache(request, tmp_path_factory):
    """Compiled packages are kept from run to run. Go keys them by content, so none is stale."""
    kept = request.config.cache.mkdir("go")
    for name in ("build", "staticcheck"):
        (kept / name).mkdir(exist_ok=True)

    def create():
        cache = tmp_path_factory.mktemp("cache") / "refdesk" / "go"
        cache.mkdir(parents=True)
        for name in ("build", "staticcheck"):
            (cache / name).symlink_to(kept / name)
        return cache

    return create(), create


@pytest.fixture(autouse=True)
def cache(monkeypatch, proxy, shared_cache, tmp_path):
    require("go")
    cache, _ = shared_cache
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache.parents[1]))
    monkeypatch.setenv("GOPROXY", proxy.url)
    monkeypatch.setenv("GOSUMDB", "off")
    monkeypatch.setenv("GOENV", "off")
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "users-modules"))
    for name in ("GOPRIVATE", "GONOPROXY"):
        monkeypatch.delenv(name, raising=False)
    return cache


@pytest.fixture
async def installed(cache):
    """The toolchain, for tests that must hold whichever Go that is."""
    return await open_toolchain(trusts_user=False)


@pytest.fixture
def own_cache(cache, monkeypatch, shared_cache):
    """For a test that damages its cache or counts what is in it."""
    own = shared_cache[1]()
    if (cache / "bin").exists():
        shutil.copytree(cache / "bin", own / "bin")
    monkeypatch.setenv("XDG_CACHE_HOME", str(own.parents[1]))
    return own


@pytest.fixture(autouse=True)
def _patient_reviews(monkeypatch):
    """A cold cache on a busy machine must not turn a check into a warning."""
    monkeypatch.setattr("refdesk.godoc.review.reviewer.CHECKS_SECONDS", 600)
    monkeypatch.setattr("refdesk.godoc.service.DEADLINE_SECONDS", 600)


@pytest.fixture
def gemini(monkeypatch):
    with Gemini() as server:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        server.settings = {"GEMINI_API_KEY": KEY}
        yield server
