"""Each command loads only what it needs: agents wait for start-up, and images lack libraries."""

import pytest

from tests.cli.running import run_refdesk, without
from tests.support.processes import run_service


def imported(profile):
    return {line.rpartition("|")[2].strip() for line in profile.splitlines()}


def test_stdio_loads_no_terminal_command_and_no_service_before_it_is_used():
    modules = imported(run_refdesk(PYTHONPROFILEIMPORTTIME=1).stderr)
    ours = {name for name in modules if name.startswith("refdesk.cli.")}
    assert ours == {"refdesk.cli.loading", "refdesk.cli.main", "refdesk.cli.stdio"}
    services = {"refdesk.extractor", "refdesk.godoc", "refdesk.pydoc"}
    libraries = {"ddgs", "redis", "fastapi", "httpx", "rapidfuzz", "prometheus_client", "protego"}
    assert not modules & (services | libraries)


@pytest.mark.parametrize("service", ["extractor", "godoc", "pydoc"])
def test_a_back_end_service_needs_neither_mcp_nor_rich(service, tmp_path):
    with run_service(service, **without(tmp_path, "mcp", "mcp_types", "rich")) as server:
        assert server.is_listening()
