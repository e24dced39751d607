"""`refdesk config`: an agent's configuration on stdout, and where it goes on stderr."""

import os
import shutil
import sys
from pathlib import Path

from refdesk.common.settings import Settings
from refdesk.gateway.http.agents import AGENTS, Connection, Gateway, Launch

_HTTP_ONLY_SETTINGS = ("PORT", "REFDESK_TOKEN", "REFDESK_ALLOWED_HOSTS")
# What the Gemini SDK reads by itself.
_SDK_PREFIXES = (
    "GOOGLE_API_KEY",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GOOGLE_CLOUD_",
    "GOOGLE_GEMINI_",
    "GOOGLE_GENAI_",
)
# What Go, the package indexes, the embedded search and the model's hub are reached by.
_OTHER_SETTINGS = (
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "XDG_CACHE_HOME"),
    *("GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY", "DDGS_PROXY", "HF_ENDPOINT"),
    *("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_CERT"),
    *("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"),
)


def run(settings: Settings, client: str, url: str | None) -> int:
    agent = AGENTS[client]
    connection: Connection
    if url:
        connection = Gateway(url, needs_token=settings.refdesk_token is not None)
    else:
        connection = Launch(_this_program(), _settings_in_use())
    print(agent.configuration(connection))
    print(f"For {agent.title}, add this to {agent.file}.", file=sys.stderr)
    if advice := _advice(connection):
        print(advice, file=sys.stderr)
    return 0


def _this_program() -> str:
    """By its whole path, because an agent's PATH seldom has a virtual environment in it."""
    return str(Path(shutil.which(sys.argv[0]) or sys.argv[0]).absolute())


def _settings_in_use() -> list[str]:
    ours = {name.upper() for name in Settings.model_fields}.difference(_HTTP_ONLY_SETTINGS)
    return sorted(
        name
        for name, value in os.environ.items()
        if value.strip()
        and (name in ours or name.upper() in _OTHER_SETTINGS or name.startswith(_SDK_PREFIXES))
    )


def _advice(connection: Connection) -> str:
    if isinstance(connection, Launch):
        names = ", ".join(connection.variables)
        return names and f"Start the agent with these set as they are here: {names}."
    if connection.needs_token:
        return "Start the agent with REFDESK_TOKEN set; the file only names it."
    return "If that gateway requires a token, set REFDESK_TOKEN and run this again."
