"""What the stack keeps out. Every target here is a container that the tests started."""

import json

import httpx
import pytest

from tests.stack.compose import GEMINI_KEY, SITE, TOKEN, docker
from tests.support.gateway import fail, succeed
from tests.support.tour import INVENTED_API

OURS = ["gateway", "extractor", "godoc", "pydoc", "proxy", "redis"]
FORBIDDEN = "http://forbidden:8000"


def networks(stack, service):
    return stack.inspect(service)["NetworkSettings"]["Networks"]


@pytest.mark.parametrize("service", OURS)
def test_our_containers_are_confined(stack, service):
    config = stack.inspect(service)["HostConfig"]
    assert config["ReadonlyRootfs"]
    assert config["CapDrop"] == ["ALL"]
    assert config["Memory"] > 0
    assert int(docker("exec", stack.containers(service)[0], "id", "-u")) != 0


def test_only_the_gateway_is_published_and_only_on_loopback(stack):
    services = json.loads(stack.compose("config", "--format", "json"))["services"]
    published = [
        (name, port["host_ip"]) for name, one in services.items() for port in one.get("ports", [])
    ]
    assert published == [("gateway", "127.0.0.1")]
    assert httpx.post(stack.url + "/mcp").status_code == 401
    assert httpx.post(stack.url + "/mcp", headers={"host": "rebound.example"}).status_code == 421


async def test_secrets_stay_with_the_service_that_needs_them(stack, client):
    review = await succeed(client, "code_review", file_content=INVENTED_API)
    services = [*OURS, "byparr", "searxng"]
    variables = {name: str(stack.inspect(name)["Config"]["Env"]) for name in services}
    assert [name for name in services if GEMINI_KEY in variables[name]] == ["godoc", "pydoc"]
    assert [name for name in services if TOKEN in variables[name]] == ["gateway"]
    shown = stack.compose("logs", *services) + json.dumps(review)
    assert "starting" in shown
    assert GEMINI_KEY not in shown
    assert TOKEN not in shown


def test_the_browser_has_one_closed_network_without_our_other_services(stack):
    (name,) = networks(stack, "byparr")
    assert json.loads(docker("network", "inspect", name))[0]["Internal"]
    for service in ("redis", "godoc", "pydoc", "gateway"):
        assert name not in networks(stack, service)


async def test_no_route_leads_a_fetch_to_a_private_container(stack, client):
    address = networks(stack, "forbidden")["refdesk-test_outside"]["IPAddress"]
    for url in (
        f"{FORBIDDEN}/secret",
        "http://gateway:8000/",
        f"{SITE}/leave?to={FORBIDDEN}/secret",
    ):
        assert (await fail(client, "web_fetch", url=url))["code"] == "address_refused"
    for source in (f"{FORBIDDEN}/secret", f"http://{address}:8000/secret", f"{SITE}/image"):
        await succeed(client, "web_fetch", url=f"{SITE}/embed?src={source}", render="always")
    assert stack.requests_seen("site", "/image") == 1
    assert stack.requests_seen("forbidden", "/secret") == 0


async def test_the_proxys_error_page_is_never_the_page(client):
    error = await fail(client, "web_fetch", url=f"{SITE}/leave?to=http://site:8002/")
    assert error["code"] == "unreachable"
    assert "could not reach the site" in error["message"]


@pytest.mark.parametrize(
    ("url", "status"),
    [
        (f"{SITE}/page/allowed", "200"),
        ("http://site:8001/", "403"),
        ("http://extractor:8001/healthz", "403"),
        ("http://127.0.0.1:3128/", "403"),
        ("http://[::ffff:127.0.0.1]:3128/", "403"),
    ],
)
@pytest.mark.parametrize("way", [["-w%{http_code}"], ["--proxytunnel", "-w%{http_connect}"]])
def test_the_proxy_refuses_what_is_not_listed(stack, url, status, way):
    curl = ["curl", "-so/dev/null", "--proxy", "http://proxy:3128", *way, url]
    # curl fails when a tunnel is refused, and the status is all that matters here.
    assert stack.compose("exec", "-T", "byparr", "sh", "-c", '"$@" || :', "-", *curl) == status


async def test_the_largest_page_converts_within_the_memory_limit(client):
    page = await succeed(client, "web_fetch", url=f"{SITE}/page/Large?paragraphs=70000")
    assert page["total_chars"] > 9_000_000
    error = await fail(client, "web_fetch", url=f"{SITE}/page/Larger?paragraphs=80000")
    assert error["code"] == "too_large"
