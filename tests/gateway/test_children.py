"""However the stdio server ends, its children and their temporary folders end with it."""

import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.gateway.test_stdio import fetch, notification, request
from tests.support.origin import Hang, Reply
from tests.support.processes import (
    REFDESK,
    descendants,
    environment,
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


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_conversion_and_a_browser_end_with_the_server(origin, ending):
    require("chromium")
    origin.serve("/hang", hang := Hang())
    pdf = origin.serve("/slow.pdf", Reply(slow_pdf(), content_type="application/pdf"))
    hello = request(
        1, "initialize", protocolVersion="2025-06-18", clientInfo={"name": "", "version": ""}
    )
    page = origin.serve("/", shell("fetch('/hang')"))
    messages = [hello, notification("initialized"), fetch(2, pdf), fetch(3, page)]
    # Not pytest's folder, whose path is too long for the socket that Chromium puts there.
    with tempfile.TemporaryDirectory() as folder:
        settings = environment(REFDESK_PRIVATE_HOSTS=origin.host, TMPDIR=folder, MCP_TIMEOUT=120)
        with subprocess.Popen(
            REFDESK, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=settings
        ) as server:
            try:
                server.stdin.write("".join(json.dumps(one) + "\n" for one in messages).encode())
                server.stdin.flush()
                wait_until(lambda: origin.requests_for("/slow.pdf") and hang.arrived.is_set(), 40)
                assert any(Path(folder).iterdir())
            finally:
                children = descendants(server.pid)
                server.send_signal(ending)
            answered = [json.loads(line)["id"] for line in server.stdout]
        try:
            assert 2 not in answered, "the PDF was meant to outlast the browser's launch"
            wait_until(lambda: not any(map(is_running, children)), 20)
            wait_until(lambda: not any(Path(folder).iterdir()), 5)
        finally:
            for pid in filter(is_running, children):
                os.kill(pid, signal.SIGKILL)
