"""Every connection of the local browser passes the address guard. All targets are ours."""

import json
import select
import socket

import pytest

from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Origin, Reply, article
from tests.support.processes import require, wait_until
from tests.support.shells import SHOW, shell

TOOL = "web_fetch"
WAYS = ["fetch", "image", "frame", "script", "beacon", "events", "socket", "worker", "popup"]
TRY_EVERY_WAY = """
const add = (tag, src) => document.body.append(Object.assign(document.createElement(tag), {src}));
for (const host of hosts) {
  const url = way => `http://${host}/${way}`;
  fetch(url("fetch"), {mode: "no-cors"});
  fetch(`/redirect?to=${url("redirected")}`, {mode: "no-cors"});
  fetch(`https://${host}/`, {mode: "no-cors"});
  add("img", url("image")); add("iframe", url("frame")); add("script", url("script"));
  navigator.sendBeacon(url("beacon"));
  new EventSource(url("events"));
  new WebSocket(`ws://${host}/socket`);
  new Worker(URL.createObjectURL(new Blob([`fetch("${url("worker")}", {mode: "no-cors"})`])));
  window.open(url("popup"));
}
const peer = new RTCPeerConnection({iceServers: [
  {urls: `stun:${forbidden}`},
  {urls: `turn:${forbidden}?transport=tcp`, username: "a", credential: "b"},
]});
peer.createDataChannel(""); peer.setLocalDescription();
new WebTransport(`https://${forbidden}/`).ready.catch(() => {});
"""


@pytest.fixture(scope="module")
def site():
    with Origin() as server:
        server.serve("/redirect", lambda r: Reply(status=302, headers={"location": r.query["to"]}))
        yield server


@pytest.fixture(scope="module")
async def client(site):
    require("chromium")
    async with open_gateway(REFDESK_PRIVATE_HOSTS=site.host, CACHE_TTL_SECONDS=0) as client:
        yield client


@pytest.fixture
def forbidden():
    """The address of a TCP and a UDP socket, at which nothing may have arrived in the end."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(tcp.getsockname())
        yield f"127.0.0.1:{tcp.getsockname()[1]}"
        assert select.select([tcp, udp], [], [], 0)[0] == []


async def test_no_kind_of_request_reaches_a_private_address(client, site, forbidden, monkeypatch):
    monkeypatch.setattr("refdesk.extractor.fetch.browsers.chromium.visit._LONGEST_WAIT_SECONDS", 60)
    hosts = [site.host, forbidden, forbidden.replace("127.0.0.1", "localhost")]
    expected = {f"/{way}" for way in [*WAYS, "redirected"]}
    # The page is filled only when the allowed site has been reached in every way.
    site.serve(
        "/all", lambda _: wait_until(lambda: expected <= {one.path for one in site.requests}) and ""
    )
    wait = f"fetch('/all').then(() => setTimeout(() => {SHOW}, 500))"
    names = f"const hosts = {json.dumps(hosts)}, forbidden = {json.dumps(forbidden)};"
    page = await succeed(client, TOOL, url=site.serve("/", shell(names + TRY_EVERY_WAY + wait)))
    assert "Scripted dig" in page["text"]


async def test_the_warning_about_a_refused_request_names_the_setting(client, site, forbidden):
    script = f"fetch('http://{forbidden}/data').catch(() => {SHOW})"
    page = await succeed(client, TOOL, url=site.serve("/refused", shell(script)))
    assert "REFDESK_PRIVATE_HOSTS" in page["warnings"][0]


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_page_that_leaves_for_a_private_address_is_refused(client, site, forbidden, scheme):
    target = f"{scheme}://{forbidden}/"
    for url in (
        f"{site.url}/redirect?to={target}",
        site.serve("/go", shell(f"location = '{target}'")),
    ):
        assert (await fail(client, TOOL, url=url, render="always"))["code"] == "address_refused"


async def test_a_page_cannot_show_a_local_file(client, site, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text(article("Secret"))
    read = f"fetch('{secret.as_uri()}').then(r => r.text()).then(show)"
    script = f"{SHOW}; {read}; location = '{secret.as_uri()}'"
    page = await succeed(client, TOOL, url=site.serve("/file", shell(script)))
    assert "Scripted dig" in page["text"]


async def test_the_browser_uses_the_companys_proxy(origin, monkeypatch):
    """The stand-in proxy forwards nothing, and `.invalid` names resolve nowhere."""
    require("chromium")
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, f"http://user:secret@{origin.host}")
    origin.serve("/", shell(f"{SHOW}; fetch('https://api.invalid/')"))
    async with open_gateway() as client:
        assert (await succeed(client, TOOL, url="http://docs.invalid/"))["via"] == "browser"
    tunnel = next(request for request in origin.requests if request.method == "CONNECT")
    assert tunnel.target == "api.invalid:443"
    assert tunnel.headers["proxy-authorization"] == "Basic dXNlcjpzZWNyZXQ="


async def test_a_refused_request_is_named_before_other_failures(client, site, forbidden):
    missing = "Promise.all([1, 2, 3, 4].map(n => fetch(`/missing-${n}`)))"
    script = f"{missing}.then(() => fetch('http://{forbidden}/data')).catch(() => {SHOW})"
    page = await succeed(client, TOOL, url=site.serve("/many", shell(script)))
    assert f"{forbidden}/data (not public" in page["warnings"][0]
