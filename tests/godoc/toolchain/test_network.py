"""The module proxy's bad days, and a company's proxy and CA."""

import select
import socket
import ssl
import subprocess
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
import trustme

from tests.godoc.calls import check_model, godoc, godoc_error
from tests.support.gateway import open_gateway
from tests.support.gemini import KEY, Gemini
from tests.support.goproxy import not_found
from tests.support.origin import Origin
from tests.support.processes import require

# Go never uses a proxy for 127.0.0.1 or localhost, but it knows that name in lower case only.
HOST = "LOCALHOST"


@pytest.mark.parametrize("reason", ["fetch timed out", "temporarily unavailable"])
async def test_a_404_for_the_proxys_own_failure_is_not_absence(
    own_cache, proxy, origin, monkeypatch, reason
):
    monkeypatch.setenv("GOPROXY", origin.url)
    failing = ["/example.com/shop/plugin/", "/example.com/base/"]
    origin.serve(
        "*",
        lambda request: (
            not_found(reason) if request.path.startswith(tuple(failing)) else proxy.answer(request)
        ),
    )
    async with open_gateway() as client:
        for path in ("example.com/base", "example.com/base@v1.0.0", "example.com/shop/plugin"):
            error = await godoc_error(client, path)
            assert error["code"] == "unreachable", error
            assert reason in error["message"] and "try again" in error["message"]
        assert (await godoc_error(client, "example.com/timeout"))["code"] == "not_found"
        failing.clear()
        assert "func Load()" in (await godoc(client, "example.com/shop/plugin"))["text"]


class _Tunnel(StreamRequestHandler):
    def handle(self):
        port = int(self.rfile.readline().split()[1].rpartition(b":")[2])
        while self.rfile.readline().strip():
            pass
        self.server.ports.add(port)
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as far:
            self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


class Company:
    """A tunnelling proxy, and a module proxy and Gemini whose certificates a private CA signed."""

    def __init__(self, tunnel, modules, gemini):
        self.proxy_url = f"http://127.0.0.1:{tunnel.server_address[1]}"
        self.tunnelled = tunnel.ports
        self.ports = {modules.server_port, gemini.server_port}


@pytest.fixture
def company(own_cache, proxy, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(HOST.lower()).configure_cert(context)
    (tmp_path / "certs").mkdir()
    authority.cert_pem.write_to_path(tmp_path / "certs" / "ca.pem")
    subprocess.run([require("openssl"), "rehash", tmp_path / "certs"], check=True)
    monkeypatch.chdir(tmp_path)
    modules, gemini = Origin(), Gemini()
    modules.serve("*", proxy.answer)
    for server, variable in ((modules, "GOPROXY"), (gemini, "GOOGLE_GEMINI_BASE_URL")):
        server.socket = context.wrap_socket(server.socket, server_side=True)
        monkeypatch.setenv(variable, f"https://{HOST}:{server.server_port}")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with modules, gemini, ThreadingTCPServer(("127.0.0.1", 0), _Tunnel) as tunnel:
        tunnel.ports, tunnel.daemon_threads = set(), True
        Thread(target=tunnel.serve_forever, args=[0.01], daemon=True).start()
        yield Company(tunnel, modules, gemini)
        tunnel.shutdown()


@pytest.mark.parametrize(
    ("proxy_variable", "variables", "is_tunnelled"),
    [
        ("HTTPS_PROXY", {"SSL_CERT_FILE": "certs/ca.pem", "SSL_CERT_DIR": ""}, True),
        ("https_proxy", {"SSL_CERT_DIR": "{folder}/certs", "SSL_CERT_FILE": ""}, True),
        ("https_proxy", {"SSL_CERT_FILE": "{folder}/certs/ca.pem", "NO_PROXY": "localhost"}, False),
        ("HTTPS_PROXY", {"SSL_CERT_DIR": "certs", "no_proxy": "::1, 127.0.0.0/8,localhost"}, False),
    ],
)
async def test_go_and_gemini_use_the_companys_proxy_and_ca(
    company, monkeypatch, tmp_path, proxy_variable, variables, is_tunnelled
):
    monkeypatch.setenv(proxy_variable, company.proxy_url)
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(folder=tmp_path))
    health = await check_model(GEMINI_API_KEY=KEY)
    assert health.status == "ok", health.detail
    async with open_gateway() as client:
        assert "Ping" in (await godoc(client, "example.com/base"))["text"]
    assert company.tunnelled == (company.ports if is_tunnelled else set())


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "http_proxy"])
async def test_a_plain_http_mirror_is_reached_through_the_proxy(
    own_cache, proxy, origin, monkeypatch, variable
):
    origin.serve("*", proxy.answer)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, origin.url)
    monkeypatch.setenv("GOPROXY", f"http://{HOST}:{origin.server_port}")
    async with open_gateway() as client:
        await godoc(client, "example.com/base")
    # A request to a proxy has the whole URL for its target.
    assert {request.target[:7] for request in origin.requests} == {"http://"}


async def test_an_unknown_ca_is_named_with_the_setting_for_it(company):
    health = await check_model(GEMINI_API_KEY=KEY)
    async with open_gateway() as client:
        error = await godoc_error(client, "example.com/base")
    assert "set SSL_CERT_FILE" in health.detail and "set SSL_CERT_FILE" in error["message"]
