"""The address guard. Addresses that no test serves are judged without connecting."""

import ssl

import httpx
import pytest
import trustme

from refdesk.common import connections
from refdesk.common.errors import RefdeskError
from refdesk.common.urls import normalize_url
from refdesk.extractor.fetch import transport
from refdesk.extractor.fetch.guard import AddressGuard, is_public
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Origin, Reply, article

PUBLIC = "93.184.216.34"
NOT_PUBLIC = """
    0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 192.0.0.192
    168.63.129.16 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fec0::1
    fd00:ec2::254 ff0e::1 ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::127.0.0.1 ::ffff:0:10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1
"""


def answering(*answers):
    """A resolver that gives each list of addresses once."""
    remaining = iter(answers)

    async def resolve(host):
        return next(remaining)

    return resolve


def allows(entries, host, port, addresses):
    try:
        AddressGuard(entries).judge(host, port, addresses)
    except RefdeskError:
        return False
    return True


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_special_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", [PUBLIC, "2606:4700::1111", f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"]
)
def test_ordinary_addresses_are_public_in_every_form(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1."])
def test_numeric_spellings_are_seen_for_what_they_are(host):
    assert normalize_url(f"http://{host}:81") == "http://127.0.0.1:81/"


@pytest.mark.parametrize("url", ["http://a.example\\.b.example/", "http://%31%32%37.0.0.1/"])
def test_hosts_that_parsers_read_differently_are_invalid(url):
    with pytest.raises(ValueError, match="host"):
        normalize_url(url)


@pytest.mark.parametrize(
    ("entries", "host", "port", "addresses", "allowed"),
    [
        ([], "a.example", 80, [PUBLIC], True),
        ([], "a.example", 80, [PUBLIC, "10.0.0.1"], False),
        (["wiki"], "wiki.", 81, ["10.0.0.1"], True),
        (["wiki"], "evil.wiki", 80, ["10.0.0.1"], False),
        (["wiki:81"], "wiki", 81, ["10.0.0.1"], True),
        (["wiki:81"], "wiki", 82, ["10.0.0.1"], False),
        (["10.0.0.0/24"], "wiki", 80, ["10.0.0.1", "::ffff:10.0.0.2"], True),
        (["10.0.0.0/24"], "wiki", 80, ["10.0.0.1", "10.0.1.1"], False),
        (["[::1]:81"], "::1", 81, ["::1"], True),
        (["[::1]"], "::1", 81, ["::1"], True),
    ],
)
def test_private_hosts_open_only_what_they_name(entries, host, port, addresses, allowed):
    assert allows(entries, host, port, addresses) is allowed


async def test_the_judged_address_is_dialled_and_a_changed_answer_is_judged_again(origin):
    origin.serve("/", Reply("first", headers={"connection": "close"}))
    with Origin("127.0.0.2", origin.server_port) as forbidden:
        guard = AddressGuard(["127.0.0.1"], answering(["127.0.0.1"], ["127.0.0.2"]))
        async with httpx.AsyncClient(transport=transport.GuardedTransport(guard)) as client:
            url = f"http://changing.invalid:{origin.server_port}/"
            assert (await client.get(url)).text == "first"
            with pytest.raises(RefdeskError, match="not a public address"):
                await client.get(url)
        assert forbidden.requests == []
    assert origin.requests[0].headers["host"].startswith("changing.invalid")


async def test_certificates_are_checked_for_each_name_on_one_address(monkeypatch):
    authority = trustme.CA()
    server_tls, client_tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("right.invalid").configure_cert(server_tls)
    authority.configure_trust(client_tls)
    monkeypatch.setattr(connections, "tls_context", lambda: client_tls)
    site = Origin()
    site.socket = server_tls.wrap_socket(site.socket, server_side=True)
    guard = AddressGuard(["127.0.0.1"], answering(["127.0.0.1"], ["127.0.0.1"]))
    with site:
        async with httpx.AsyncClient(transport=transport.GuardedTransport(guard)) as client:
            await client.get(f"https://right.invalid:{site.server_port}/")
            with pytest.raises(httpx.ConnectError, match="Hostname mismatch"):
                await client.get(f"https://wrong.invalid:{site.server_port}/")
    assert len(site.requests) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
async def test_loopback_is_refused_by_default(origin, host):
    async with open_gateway() as client:
        error = await fail(client, "web_fetch", url=f"http://{host}:{origin.server_port}/")
    assert error["code"] == "address_refused"
    assert "REFDESK_PRIVATE_HOSTS" in error["message"]
    assert origin.requests == []


async def test_redirects_and_credentials_open_no_door(connect, origin):
    with Origin() as forbidden:
        urls = [
            origin.serve("/moved", Reply(status=302, headers={"location": forbidden.url})),
            origin.serve("/stub", f'<meta http-equiv=refresh content="0;url={forbidden.url}">'),
            f"http://{origin.host}@{forbidden.host}/",
            f"http://user:secret@{origin.host}/",
        ]
        async with connect(REFDESK_PRIVATE_HOSTS=origin.host) as client:
            batch = await succeed(client, "web_fetch", urls=urls)
        assert [result["error"]["code"] for result in batch["results"]] == ["address_refused"] * 4
        assert forbidden.requests == []


async def test_a_proxy_gets_public_hosts_only(origin, monkeypatch):
    """The stand-in proxy forwards nothing, and the only address here is its own."""
    proxy = origin
    proxy.serve("*", article())
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    guard = AddressGuard([], answering(["127.0.0.1"], ["127.0.0.1"]))
    async with httpx.AsyncClient(transport=transport.GuardedTransport(guard)) as client:
        with pytest.raises(RefdeskError, match="not a public address"):
            await client.get(f"https://inside.invalid:{proxy.server_port}/")
        assert proxy.requests == []
        monkeypatch.setattr("refdesk.extractor.fetch.guard.is_public", lambda address: True)
        monkeypatch.setattr(transport, "is_public", lambda address: True)
        url = f"http://outside.invalid:{proxy.server_port}/page"
        await client.get(url)
    assert [request.target for request in proxy.requests] == [url]
