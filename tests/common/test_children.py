"""However the stdio server ends, its children and their temporary folders end with it."""

import asyncio
import json
import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE

import pytest

from refdesk.common.processes import start_child
from tests.gateway.mcp.test_stdio import fetch, notification, request
from tests.support.origin import Hang, Reply
from tests.support.processes import (
    REFDESK,
    descendants,
    environment,
    eventually,
    is_running,
    require,
    wait_until,
)
from tests.support.shells import shell


def slow_pdf():
    """Thousands of pages that share one long stream of text."""
    text = b"BT /F 1 Tf " + b"(Gophers dig tunnels.) Tj 0 -1 Td " * 20_000 + b"ET"
    pages = range(5, 3005)
    font = b"/Resources<</Font<</F 3 0 R>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%b]>>"
        % (len(pages), b" ".join(b"%d 0 R" % n for n in pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        b"<</Length %d>>stream\n%b\nendstream" % (len(text), text),
        *[b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R%b>>" % font]
        * len(pages),
    ]
    body = b"".join(b"%d 0 obj%b endobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


@contextmanager
def ended_while_fetching(url, ending):
    """The block waits for the moment at which the server gets the signal."""
    client = {"name": "Test", "version": "1"}
    hello = request(1, "initialize", protocolVersion="2025-06-18", clientInfo=client)
    lines = [json.dumps(one) + "\n" for one in (hello, notification("initialized"), fetch(2, url))]
    # Not pytest's folder, whose path is too long for the socket that Chromium puts there.
    with tempfile.TemporaryDirectory() as folder:
        settings = environment(REFDESK_PRIVATE_HOSTS="127.0.0.1", TMPDIR=folder, MCP_TIMEOUT=120)
        with subprocess.Popen(REFDESK, stdin=PIPE, stdout=DEVNULL, env=settings) as server:
            try:
                server.stdin.write("".join(lines).encode())
                server.stdin.flush()
                yield server, Path(folder)
            finally:
                children = descendants(server.pid)
                server.send_signal(ending)
        try:
            wait_until(lambda: not any(map(is_running, children)), 20)
            wait_until(lambda: not any(Path(folder).iterdir()), 5)
        finally:
            for pid in filter(is_running, children):
                os.kill(pid, signal.SIGKILL)


def cpu_seconds(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11]) / os.sysconf(
        "SC_CLK_TCK"
    )


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_conversion_ends_with_the_server(origin, ending):
    url = origin.serve("/slow.pdf", Reply(slow_pdf(), content_type="application/pdf"))
    with ended_while_fetching(url, ending) as (server, _):
        wait_until(lambda: any(cpu_seconds(pid) > 1.5 for pid in descendants(server.pid)))


def test_the_browser_and_its_profile_end_with_the_server(origin):
    require("chromium")
    origin.serve("/hang", hang := Hang())
    url = origin.serve("/", shell("fetch('/hang')"))
    with ended_while_fetching(url, signal.SIGKILL) as (_, folder):
        wait_until(hang.arrived.is_set)
        assert any(folder.iterdir())


async def test_a_start_that_is_cancelled_leaves_no_grandchild(tmp_path, monkeypatch):
    record, loop = tmp_path / "pid", asyncio.get_running_loop()
    connect = loop.connect_read_pipe

    async def cancel_while_connecting(*arguments):
        await eventually(lambda: record.exists() and record.read_text().endswith("\n"))
        starting.cancel()
        await asyncio.sleep(0)
        return await connect(*arguments)

    monkeypatch.setattr(loop, "connect_read_pipe", cancel_while_connecting)
    command = ["sh", "-c", 'sleep 60 >/dev/null & echo $! >"$0"; wait', record]
    starting = asyncio.create_task(start_child(*command, stdout=PIPE))
    with pytest.raises(asyncio.CancelledError):
        await starting
    grandchild = int(record.read_text())
    try:
        await eventually(lambda: not is_running(grandchild), 10)
    finally:
        if is_running(grandchild):
            os.kill(grandchild, signal.SIGKILL)
