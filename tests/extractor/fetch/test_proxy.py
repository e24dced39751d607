"""Behind a company's proxy. The stand-in forwards nothing, and no name here resolves."""

import pytest

from refdesk.extractor import service
from refdesk.extractor.fetch.guard import AddressGuard
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Reply, article
from tests.support.processes import free_port

TOOL = "web_fetch"


@pytest.fixture(autouse=True)
def _no_name_resolves(monkeypatch):
    async def resolve(host):
        raise OSError

    monkeypatch.setattr(service, "AddressGuard", lambda hosts: AddressGuard(hosts, resolve))


@pytest.fixture
def proxy(origin, monkeypatch):
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, f"http://user:hush@{origin.host}")
    return origin


async def test_a_public_name_that_only_the_proxy_resolves_is_fetched(proxy):
    proxy.serve("*", article())
    async with open_gateway() as client:
        await succeed(client, TOOL, url="http://docs.example/page")
        for inside in ("wiki", "wiki.internal", "printer.local.", "app.localhost"):
            error = await fail(client, TOOL, url=f"http://{inside}/")
            assert "does not resolve" in error["message"]
    assert [request.target for request in proxy.requests] == ["http://docs.example/page"]


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_proxy_that_refuses_or_is_down_is_named(proxy, monkeypatch, scheme):
    proxy.serve("*", Reply(status=407))
    setting, url = f"{scheme.upper()}_PROXY", f"{scheme}://docs.example/"
    async with open_gateway() as client:
        refused = await fail(client, TOOL, url=url)
    monkeypatch.setenv(setting, f"http://user:hush@127.0.0.1:{free_port()}")
    async with open_gateway() as client:
        down = await fail(client, TOOL, url=url)
    assert "407" in refused["message"]
    for error in (refused, down):
        assert error["message"].startswith("The proxy")
        assert setting in error["message"]
        assert "hush" not in error["message"]
