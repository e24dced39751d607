"""`--server`: the same commands through a running gateway."""

import json
import subprocess

import pytest

from tests.cli.running import TOKEN, run_refdesk
from tests.support.origin import Hang, Reply, article
from tests.support.processes import REFDESK, environment, free_port, run_service


@pytest.mark.parametrize("path", ["", "/", "/mcp/"])
def test_the_gateway_does_the_work(gateway, origin, path):
    # This process may not fetch from loopback, and the gateway may.
    url = origin.serve("/", article())
    done = run_refdesk("fetch", url, "--server", gateway.url + path, REFDESK_TOKEN=TOKEN)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("# Gophers")


def test_a_page_of_megabytes_arrives_whole(gateway, origin):
    text = "A line of a long log.\n" * 200_000
    url = origin.serve("/log.txt", Reply(text, content_type="text/plain"))
    words = ["fetch", url, "--max-content-chars", "0", "--json", "--server", gateway.url]
    done = run_refdesk(*words, REFDESK_TOKEN=TOKEN)
    assert json.loads(done.stdout)["text"].count("long log") == 200_000


@pytest.mark.parametrize("token", ["", "a-wrong-token", "a-wrong\ntoken", "a-wrong-tökén"])
def test_a_missing_or_wrong_token_is_named_and_not_shown(gateway, token):
    done = run_refdesk("godoc", "fmt", "--server", gateway.url, REFDESK_TOKEN=token)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "REFDESK_TOKEN" in line
    assert "a-wrong" not in line


@pytest.mark.parametrize("reply", [None, Reply("Gone", 404), article(), Reply.json({"a": 1})])
def test_an_address_without_a_gateway_is_one_line(origin, reply):
    address = origin.serve("/mcp", reply) if reply else f"http://127.0.0.1:{free_port()}/mcp"
    done = run_refdesk("godoc", "fmt", "--server", address)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert address in line
    assert "Check that the gateway is running" in line


def test_a_gateway_that_dies_during_the_call_is_one_line(origin):
    hang = Hang()
    with run_service("gateway", REFDESK_PRIVATE_HOSTS="127.0.0.1") as dying:
        command = [*REFDESK, "fetch", origin.serve("/", hang), "--server", dying.url]
        with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE) as client:
            assert hang.arrived.wait(60)
            dying.process.kill()
            (line,) = client.communicate(timeout=60)[1].splitlines()
    assert client.returncode == 1
    assert line.startswith(b"error: No answer from")
