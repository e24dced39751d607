"""MCP's conformance suite and inspector, against the gateway."""

import json
import re

import pytest

from refdesk.gateway.tools import TOOLS

# The other scenarios expect a server with the suite's own fixture tools, or with resources.
GENERIC_SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "prompts-list",
    "dns-rebinding-protection",
]


@pytest.mark.parametrize("scenario", GENERIC_SCENARIOS)
def test_conformance(node, gateway, scenario):
    arguments = ["server", "--url", f"{gateway.url}/mcp", "--scenario", scenario]
    report = node("node_modules/.bin/conformance", *arguments).stdout
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed, 0 warnings", report), report


def test_the_inspector_finds_every_schema_portable(node, gateway):
    arguments = ["--cli", f"{gateway.url}/mcp", "--transport", "http", "--method", "tools/list"]
    done = node("node_modules/.bin/mcp-inspector", *arguments, "--strict")
    assert len(json.loads(done.stdout)["tools"]) == len(TOOLS)
    assert done.stderr == ""
