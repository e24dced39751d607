"""The stack behind a company's proxy and authority, on a host without IPv6.

Names under .example resolve only at that proxy, so whatever is read from one came through it.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.stack import company_proxy
from tests.stack.compose import SITE, Stack, connect, docker
from tests.stack.site import GO_MODULE, PYTHON_PACKAGE
from tests.support.gateway import fail, succeed
from tests.support.processes import wait_until
from tests.support.tour import INVENTED_API, call_python_tools

NO_PROXY = "localhost, *.Direct.example,10.0.0.0/8,::1,10.,192.168.*,<local>"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    def issue(name, *extensions, signer=()):
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *signer]
        command += ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        command += [word for extension in extensions for word in ("-addext", extension)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return (folder / f"{name}.pem").read_text()

    folder = tmp_path_factory.mktemp("certificates")
    authority = issue("authority", "keyUsage=keyCertSign")
    names = "subjectAltName=" + ",".join(f"DNS:{name}" for name in company_proxy.CONTAINERS)
    signer = ["-CA", "authority.pem", "-CAkey", "authority.key"]
    site = issue("site", names, "basicConstraints=CA:FALSE", signer=signer)
    (folder / "chain.pem").write_text(site + authority)
    (folder / "bundle.pem").write_text(issue("another") + authority)
    (folder / "bundle.pem").chmod(0o644)
    return folder


def docker_config_with_proxies(folder):
    usual = Path(os.environ.get("DOCKER_CONFIG", Path.home() / ".docker"))
    for name in ("cli-plugins", "contexts"):
        if (usual / name).exists():
            (folder / name).symlink_to(usual / name)
    url = company_proxy.URL
    config = {
        "currentContext": docker("context", "inspect", "--format={{.Name}}").strip(),
        "proxies": {"default": {"httpProxy": url, "httpsProxy": url, "noProxy": ".direct.example"}},
    }
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.fixture(scope="module", params=["variables", "docker-client"])
def company(request, certificates, tmp_path_factory):
    if request.param == "variables":
        url = company_proxy.URL
        settings = {"HTTP_PROXY": url, "https_proxy": url, "NO_PROXY": NO_PROXY}
    else:
        settings = {
            "DOCKER_CONFIG": docker_config_with_proxies(tmp_path_factory.mktemp("docker")),
            "NO_PROXY": "",
            # Byparr as it is released, which cannot launch without a download.
            "BYPARR_IMAGE": "localhost/refdesk-test/stand-ins",
        }
    stack = Stack(
        "refdesk-test-company",
        ["tests/stack/company.yaml"],
        CERTIFICATES=certificates,
        REFDESK_CA_BUNDLE=certificates / "bundle.pem",
        GOPROXY="https://modules.example/go",
        GOSUMDB="off",
        PIP_INDEX_URL="https://packages.example/simple",
        GOOGLE_GEMINI_BASE_URL="https://gemini.example",
        **settings,
    )
    stack.has_our_byparr = "BYPARR_IMAGE" not in settings
    with stack.running(extractors=1):
        yield stack


@pytest.fixture
async def client(company):
    async with connect(company.url) as client:
        yield client


def hosts_proxied(company):
    return set(company.compose("logs", "--no-log-prefix", "company-proxy").split())


def through_squid(company, url, *options, proxy="http://proxy:3128"):
    curl = ["curl", "-s", "--noproxy", "", "--proxy", proxy, *options, url]
    return company.compose("exec", "-T", "byparr", "sh", "-c", '"$@" || :', "-", *curl)


def test_the_containers_have_no_ipv6(company):
    with pytest.raises(AssertionError, match="Address family not supported"):
        script = "import socket; socket.socket(socket.AF_INET6)"
        company.compose("exec", "-T", "extractor", "python", "-Sc", script)


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_pages_are_read(client, scheme):
    page = await succeed(client, "web_fetch", url=f"{scheme}://docs.example/page/Proxied")
    assert "Proxied dig" in page["text"]


async def test_the_browser_renders(company, client):
    assert (await succeed(client, "web_fetch", url="http://docs.example/shell"))["via"] == "browser"
    assert ("downloads.example" in hosts_proxied(company)) != company.has_our_byparr
    secure = {"url": "https://docs.example/shell"}
    if company.has_our_byparr:
        assert "Scripted dig" in (await succeed(client, "web_fetch", **secure))["text"]
    else:
        assert "not trust" in (await fail(client, "web_fetch", **secure))["message"]


async def test_search_works(client):
    found = await succeed(client, "searxng_web_search", query="tunnels", num_results=3)
    assert len(found["results"]) == 3


async def test_go_modules_and_gemini_are_reached(client):
    doc = await succeed(client, "godoc", package_path=GO_MODULE, symbol_name="Dig")
    assert doc["signature"].startswith("func Dig()")
    assert (await succeed(client, "code_review", file_content=INVENTED_API))["model"]


async def test_python_packages_and_gemini_are_reached(company, client):
    doc = await succeed(client, "pydoc", package_path=PYTHON_PACKAGE, symbol_name="dig")
    assert "depth: int" in doc["signature"]
    assert "packages.example" in hosts_proxied(company)
    assert (await call_python_tools(client))["model"]


def test_squid_outlasts_tunnels_that_the_companys_proxy_refuses(company):
    status = ["-o/dev/null", "-w%{http_connect} "]
    assert "200" not in through_squid(company, "https://unknown.example/[1-15]", *status)
    assert "Still dig" in through_squid(company, "https://docs.example/page/Still")


def test_a_wrong_password_is_not_taken_for_the_page(company):
    wrong = ["--env=http_proxy=http://gopher:wrong@company-proxy:8080", "--no-deps", "--detach"]
    squid = company.compose("run", *wrong, "proxy").strip()
    try:
        name = docker("inspect", "--format={{.Config.Hostname}}", squid).strip()
        page = wait_until(
            lambda: through_squid(company, "http://docs.example/", proxy=f"http://{name}:3128")
        )
    finally:
        docker("rm", "--force", squid)
    assert "<body id=ERR_CACHE_ACCESS_DENIED>" in page


async def test_nothing_private_goes_to_the_companys_proxy(company, client):
    await succeed(client, "web_fetch", url=f"{SITE}/shell")
    assert "<body id=ERR_" in through_squid(company, "http://wiki.direct.example/")
    for host in ("forbidden:8000", "intranet", "app.localhost", "wiki.internal"):
        assert "ERR_ACCESS_DENIED" in through_squid(company, f"http://{host}/")
    assert {one["status"] for one in company.health().values()} == {"ok"}
    ours = {
        "127.0.0.1",
        "site",
        "forbidden",
        "wiki.direct.example",
        "intranet",
        "app.localhost",
        "wiki.internal",
    }
    ours |= set(company.compose("config", "--services").split())
    assert not hosts_proxied(company) & ours
