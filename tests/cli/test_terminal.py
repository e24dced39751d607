"""The commands on a terminal, and when the person at it loses patience."""

import json
import os
import re
import signal
import subprocess

import pytest

from tests.cli.running import TOKEN, on_terminal, run_refdesk
from tests.support.origin import Hang, Reply, article
from tests.support.processes import REFDESK, environment
from tests.support.searx import searxng_reply

LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1"}
COLOUR = re.compile(r"\x1b\[(?:\d+;)*[349]\d(?:;\d+)*m")
# Each would set the window's title or clear the screen.
SEQUENCES = "\x1b]0;title\x07 \x1b[2J \x9b2J"


def markdown(origin, text):
    return origin.serve("/page.md", Reply(text, content_type="text/markdown; charset=utf-8"))


def assert_inert(written):
    assert "the end" in written
    assert not re.search(r"\x1b\]|\x1b\[2J|[\x07\x9b]", written)


def test_markdown_is_rendered_and_loses_no_text(origin):
    text = "## Types\n\nA **strong** vector<int> of [bold]x[/bold], see [docs](http://a.example/d)."
    written = on_terminal("fetch", markdown(origin, text), **LOOPBACK)
    assert "\x1b[1mstrong" in written
    assert "##" not in written
    for kept in ("vector<int>", "[bold]x[/bold]", "http://a.example/d"):
        assert kept in written


def test_a_batch_shows_progress_in_colour_unless_no_color_is_set(origin):
    urls = [origin.serve(f"/{name}", article()) for name in "ab"]
    coloured = on_terminal("fetch", *urls, **LOOPBACK)
    assert "━" * 20 in coloured
    assert COLOUR.search(coloured)
    plain = on_terminal("fetch", *urls, NO_COLOR=1, **LOOPBACK)
    assert "dig tunnel number 3" in plain
    assert not COLOUR.search(plain)


def test_a_page_cannot_send_escape_sequences(origin):
    text = f"{SEQUENCES} &#27;[2J <http://a.example/%1B[2J%07>\n\n```\n{SEQUENCES}\n```\n\nthe end"
    url = markdown(origin, text)
    assert_inert(on_terminal("fetch", url, **LOOPBACK))
    assert_inert(run_refdesk("fetch", url, **LOOPBACK).stdout)


def test_a_search_result_cannot_send_escape_sequences(origin):
    hit = {"url": "http://a.example/", "title": SEQUENCES, "content": "&#27;[2J the end"}
    origin.serve("/search", searxng_reply(results=[hit]))
    assert_inert(on_terminal("search", "x", SEARXNG_URL=origin.url))
    as_json = run_refdesk("search", "x", "--json", SEARXNG_URL=origin.url).stdout
    assert_inert(as_json)
    assert json.loads(as_json)["results"][0]["title"] == SEQUENCES


def start(*words):
    return subprocess.Popen(
        [*REFDESK, *words],
        env=environment(REFDESK_TOKEN=TOKEN, **LOOPBACK),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
        # Tests that run in a shell's background would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("command", ["fetch", "config"])
def test_a_closed_pipe_ends_it_quietly(origin, command):
    subject = origin.serve("/", article()) if command == "fetch" else "claude"
    with start(command, subject) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


@pytest.mark.parametrize("through_gateway", [False, True])
def test_an_interrupt_ends_it_quietly_and_stops_the_work(origin, gateway, through_gateway):
    hang = Hang()
    flags = ["--server", gateway.url] if through_gateway else []
    with start("fetch", origin.serve("/", hang), *flags) as process:
        assert hang.arrived.wait(60)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 130
    assert hang.abandoned.wait(20)
