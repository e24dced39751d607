"""Drives our compose.yaml with plain `docker compose`."""

import json
import os
import subprocess
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import httpx
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.processes import environment, free_port, wait_until

ROOT = Path(__file__).parents[2]
SITE = "http://site:8000"
TOKEN = "token-for-the-stack-tests"
GEMINI_KEY = "key-for-the-stack-tests"
# A developer's own values of these would send the tests to a real index.
_INDEX_VARIABLES = [name for name in os.environ if name.startswith(("PIP_", "UV_"))]
_AUTHORIZED = {"authorization": f"Bearer {TOKEN}"}


def docker(*arguments, env=None):
    done = subprocess.run(
        ["docker", *arguments], env=env, cwd=ROOT, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@asynccontextmanager
async def connect(url, **options):
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=100)
    async with (
        httpx2.AsyncClient(headers=_AUTHORIZED, timeout=120, limits=limits) as http,
        Client(streamable_http_client(url + "/mcp", http_client=http), **options) as client,
    ):
        yield client


class Stack:
    def __init__(self, project="refdesk-test", more_files=(), **settings):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        files = ["compose.yaml", "tests/stack/compose.yaml", *more_files]
        self._options = ["-p", project, "--env-file=/dev/null", *(f"--file={one}" for one in files)]
        usual = {
            "REFDESK_PORT": port,
            "REFDESK_TOKEN": TOKEN,
            # Nothing listens on the second port.
            "REFDESK_PRIVATE_HOSTS": "site:8000,site:8002",
            "REFDESK_CA_BUNDLE": "",
            "BYPARR_IMAGE": "",
            **dict.fromkeys(_INDEX_VARIABLES, ""),
            "PIP_INDEX_URL": f"{SITE}/simple",
            # One site plays the whole web.
            "MAX_REQUESTS_PER_HOST": 100,
            "GEMINI_API_KEY": GEMINI_KEY,
            "GOOGLE_GEMINI_BASE_URL": "http://gemini:8000",
        }
        self._environment = environment(**usual | settings)

    def compose(self, *arguments):
        return docker("compose", *self._options, *arguments, env=self._environment)

    @contextmanager
    def running(self, extractors=3):
        self.compose("down", "--volumes", "--timeout", "1")
        try:
            self.up(extractors)
            yield self
        finally:
            self.compose("down", "--volumes", "--timeout", "1")

    def up(self, extractors=3, wait=True):
        options = ["--no-build", "--no-recreate", "--scale", f"extractor={extractors}"]
        self.compose("up", "--wait" if wait else "--detach", *options)
        if wait:
            wait_until(lambda: self.health()["extractor"]["replicas"] == extractors)
            wait_until(lambda: self.get("/readyz").is_success)

    def containers(self, service):
        return self.compose("ps", "-q", service).split()

    def inspect(self, service):
        return json.loads(docker("inspect", self.containers(service)[0]))[0]

    def get(self, path):
        return httpx.get(self.url + path, headers=_AUTHORIZED, timeout=30)

    def health(self):
        return self.get("/readyz").json()["dependencies"]

    def requests_seen(self, site, path):
        url = f"http://127.0.0.1:8000/count?path={path}"
        return int(self.compose("exec", "-T", site, "curl", "-s", url))


def ask(container, port, path):
    """A GET from inside one of our containers, which have Python and nothing else."""
    url = f"http://127.0.0.1:{port}{path}"
    script = f"from urllib.request import urlopen; print(urlopen({url!r}).read().decode())"
    return json.loads(docker("exec", container, "python", "-Sc", script))
