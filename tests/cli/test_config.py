"""`refdesk config`."""

import functools
import json
import os
import tomllib

import pytest
from mcp import Client, StdioServerParameters

from refdesk.gateway.http.agents import AGENTS, Gateway, Launch
from tests.cli import running
from tests.cli.running import TOKEN

URL = "https://desk.example/mcp"

# The command passes on every setting that is in use, this machine's among them.
_UNSET = {name: "" for name in os.environ if name not in ("PATH", "HOME", "PYTHONPATH")}
run_refdesk = functools.partial(
    running.run_refdesk, **_UNSET, REFDESK_MODEL_DIR="", REFDESK_WARM_UP=""
)


def entry(client, text):
    parsed = tomllib.loads(text) if client == "codex" else json.loads(text)
    return parsed[{"codex": "mcp_servers", "opencode": "mcp"}.get(client, "mcpServers")]["refdesk"]


async def test_the_printed_command_starts_a_server_from_any_folder(tmp_path):
    done = run_refdesk("config", " Claude")
    assert ".mcp.json" in done.stderr
    launch = StdioServerParameters(**entry("claude", done.stdout), cwd=tmp_path, env={"PATH": ""})
    async with Client(launch) as client:
        assert "godoc" in [tool.name for tool in (await client.list_tools()).tools]


@pytest.mark.parametrize(
    ("client", "reference"),
    [
        ("claude", "Bearer ${REFDESK_TOKEN:-}"),
        ("gemini", "Bearer ${REFDESK_TOKEN:-}"),
        ("codex", 'bearer_token_env_var = "REFDESK_TOKEN"'),
        ("cursor", "Bearer ${env:REFDESK_TOKEN}"),
        ("opencode", "Bearer {env:REFDESK_TOKEN}"),
    ],
)
def test_the_token_is_named_and_never_shown(client, reference):
    done = run_refdesk("config", client, "--url", "HTTPS://Desk.example/", REFDESK_TOKEN=TOKEN)
    assert entry(client, done.stdout)["url"] == URL
    assert reference in done.stdout
    assert TOKEN not in done.stdout + done.stderr
    assert "TOKEN" not in AGENTS[client].configuration(Gateway(URL))


def test_settings_in_use_are_passed_on_by_name():
    settings = {"REDIS_URL": "redis://:hush@127.0.0.1:1", "PORT": 3000, "MCP_TIMEOUT": ""}
    done = run_refdesk("config", "gemini", **settings)
    assert entry("gemini", done.stdout)["env"] == {"REDIS_URL": "${REDIS_URL:-}"}
    assert "hush" not in done.stdout + done.stderr
    assert entry("codex", run_refdesk("config", "codex", **settings).stdout)["env_vars"] == [
        "REDIS_URL"
    ]


def test_a_private_index_and_a_proxy_are_passed_on_too():
    settings = {"PIP_INDEX_URL": "http://127.0.0.1:1/simple", "https_proxy": "http://127.0.0.1:1"}
    done = run_refdesk("config", "codex", **settings)
    assert entry("codex", done.stdout)["env_vars"] == ["PIP_INDEX_URL", "https_proxy"]


@pytest.mark.parametrize("client", AGENTS)
def test_any_path_survives(client):
    path = 'C:\\Users\\Zoë "🦫"\\refdesk.exe'
    assert entry(client, AGENTS[client].configuration(Launch(path)))["command"] in (path, [path])


def test_a_url_with_a_password_is_refused_without_repeating_it():
    done = run_refdesk("config", "claude", "--url", "https://me:hush@desk.example")
    assert (done.returncode, done.stdout) == (2, "")
    assert "REFDESK_TOKEN" in done.stderr
    assert "hush" not in done.stderr
