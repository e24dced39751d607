"""The `refdesk` command as agents and shell pipes use it."""

import json
import subprocess

import pytest

from tests.support.origin import Hang, article, delayed
from tests.support.processes import REFDESK, environment


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def notification(method, **params):
    return {"jsonrpc": "2.0", "method": f"notifications/{method}", "params": params}


def pipe(*messages, revision="2025-06-18", cwd=None, **settings):
    """Sends a handshake without `capabilities`, then the messages, then closes stdin at once."""
    client = {"name": "Manual Test Client", "version": "1.0.0"}
    hello = request(1, "initialize", protocolVersion=revision, clientInfo=client)
    lines = [hello, notification("initialized"), *messages]
    text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    done = subprocess.run(
        REFDESK,
        input=text,
        capture_output=True,
        text=True,
        timeout=25,
        cwd=cwd,
        env=environment(REFDESK_PRIVATE_HOSTS="127.0.0.1") | settings,
    )
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    return {reply["id"]: reply.get("result") for reply in replies}, done


def fetch(number, url):
    return request(number, "tools/call", name="web_fetch", arguments={"url": url})


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_a_shell_pipe_gets_its_answers_in_silence(revision):
    results, done = pipe(request(2, "tools/list"), revision=revision, LOG_LEVEL="error")
    assert results[1]["protocolVersion"] == revision
    assert "web_fetch" in [tool["name"] for tool in results[2]["tools"]]
    assert (done.returncode, done.stderr) == (0, "")


def test_the_end_of_input_waits_for_calls_but_not_for_cancelled_ones(origin):
    slow, hung = origin.serve("/slow", delayed(0.3, article())), origin.serve("/hung", Hang())
    cancel = notification("cancelled", requestId=3)
    results, done = pipe(fetch(2, slow), "not json", fetch(3, hung), cancel)
    assert results[2]["structuredContent"]["success"]
    assert 3 not in results
    assert done.returncode == 0


def test_a_line_that_is_no_message_gets_an_error_and_a_bom_is_served():
    marked = "\ufeff" + json.dumps(request(2, "ping")) + "\r"
    results, done = pipe(
        "not json", "", marked, json.dumps([request(3, "ping")]), request(4, "ping")
    )
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["error"]["code"] for reply in replies if reply["id"] is None] == [-32700, -32600]
    assert results[2] == results[4] == {}


def test_each_request_ends_with_a_log_line_at_debug():
    _, done = pipe(request(2, "ping"), LOG_LEVEL="debug")
    entry = json.loads(done.stderr.splitlines()[-1])
    assert isinstance(entry["elapsed_ms"], int)
    expected = {"level": "DEBUG", "msg": "completed request", "request_id": "req-000002"}
    assert (expected | {"method": "ping"}).items() <= entry.items()


def test_workers_load_no_code_from_the_users_project(origin, tmp_path):
    (tmp_path / "turbohtml.py").write_text("raise SystemExit")
    results, _ = pipe(fetch(2, origin.serve("/", article())), cwd=tmp_path)
    assert results[2]["structuredContent"]["success"]


def test_a_bad_setting_stops_the_start_with_one_line():
    results, done = pipe(SEARXNG_URL="localhost:8080")
    line = "configuration error: SEARXNG_URL must be a valid http or https URL with a host\n"
    assert (results, done.returncode, done.stderr) == ({}, 1, line)
