"""What each coding agent needs in its configuration file in order to use refdesk."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from refdesk.common.urls import normalize_url

_TOKEN_VARIABLE = "REFDESK_TOKEN"
# Codex would give up after 60 s, and a first Go call may take 110.
_CODEX_CALL_SECONDS = 120
# Gemini CLI's default for calls. Unless it is stated, `gemini mcp list` allows only 5 s to start.
_GEMINI_MILLISECONDS = 600_000


@dataclass(frozen=True)
class Launch:
    """The agent starts `command`, and must hand it the environment variables named."""

    command: str
    variables: Sequence[str] = ()


@dataclass(frozen=True)
class Gateway:
    url: str
    needs_token: bool = False


Connection = Launch | Gateway


@dataclass(frozen=True)
class Agent:
    """`configuration` gives the text for `file`. It names variables, never their values."""

    title: str
    file: str
    configuration: Callable[[Connection], str]


def mcp_endpoint(address: str) -> str:
    """A gateway's MCP URL, from that or from its bare address. Raises `ValueError` if unusable."""
    try:
        parts = urlsplit(normalize_url(address.strip()))
    except ValueError as error:
        raise ValueError(f"must be a URL such as http://localhost:8000 ({error})") from None
    if "@" in parts.netloc:
        raise ValueError(f"cannot hold a user or password; set {_TOKEN_VARIABLE} instead")
    return parts._replace(path=parts.path.rstrip("/") or "/mcp").geturl()


def _mcp_servers(reference: str, typed: bool, **further: int) -> Callable[[Connection], str]:
    """`reference` is how the agent spells the value of the variable NAME."""
    transport = {"type": "http"} if typed else {}

    def configuration(connection: Connection) -> str:
        entry: dict[str, Any]
        if isinstance(connection, Gateway):
            entry = {**transport, "url": connection.url, **_headers(connection, reference)}
        else:
            entry = {"command": connection.command, "args": []}
            # Some agents withhold variables from a server unless its entry names them.
            if connection.variables:
                names = connection.variables
                entry["env"] = {name: reference.replace("NAME", name) for name in names}
        return _json({"mcpServers": {"refdesk": entry | further}})

    return configuration


def _opencode(connection: Connection) -> str:
    entry: dict[str, Any]
    if isinstance(connection, Gateway):
        entry = {"type": "remote", "url": connection.url, **_headers(connection, "{env:NAME}")}
    else:
        entry = {"type": "local", "command": [connection.command]}
    return _json({"mcp": {"refdesk": entry}})


def _codex(connection: Connection) -> str:
    entry: dict[str, Any]
    if isinstance(connection, Gateway):
        entry = {"url": connection.url}
        if connection.needs_token:
            entry["bearer_token_env_var"] = _TOKEN_VARIABLE
    else:
        entry = {"command": connection.command, "args": []}
        if connection.variables:
            entry["env_vars"] = connection.variables
    entry["tool_timeout_sec"] = _CODEX_CALL_SECONDS
    # JSON's strings, numbers and arrays are TOML's too.
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items()]
    return "\n".join(["[mcp_servers.refdesk]", *lines])


def _headers(gateway: Gateway, reference: str) -> dict[str, Any]:
    token = reference.replace("NAME", _TOKEN_VARIABLE)
    return {"headers": {"Authorization": f"Bearer {token}"}} if gateway.needs_token else {}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


AGENTS = {
    "claude": Agent(
        "Claude Code",
        ".mcp.json in your project",
        _mcp_servers("${NAME:-}", typed=True),
    ),
    "gemini": Agent(
        "Gemini CLI",
        ".gemini/settings.json in your project or home folder",
        _mcp_servers("${NAME:-}", typed=True, timeout=_GEMINI_MILLISECONDS),
    ),
    "codex": Agent("Codex", "~/.codex/config.toml", _codex),
    "cursor": Agent(
        "Cursor",
        ".cursor/mcp.json in your project or home folder",
        _mcp_servers("${env:NAME}", typed=False),
    ),
    "opencode": Agent(
        "OpenCode", "opencode.json in your project or in ~/.config/opencode", _opencode
    ),
}
