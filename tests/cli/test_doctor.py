"""`refdesk doctor`, against dependencies that work and that are broken in the usual ways."""

from contextlib import ExitStack

import pytest
import redis

from tests.cli.running import run_refdesk, without_python_extra
from tests.support.byparr import Byparr, solved
from tests.support.gemini import KEY, Gemini, findings_reply
from tests.support.origin import Reply
from tests.support.processes import free_port, require, run_redis, run_service
from tests.support.searx import searxng_reply

NO_GO = {"PATH": "/nowhere"}
# For tests that fail anyway, and need not wait for a lookup.
NO_PYDOC = {"PYDOC_URL": f"http://127.0.0.1:{free_port()}"}
NOT_IN_GATEWAY_IMAGE = ("refdesk.godoc", "refdesk.extractor", "google", "tree_sitter", "backports")


def doctor(**settings):
    """The exit status, and each line's verdict and advice by its subject."""
    done = run_refdesk("doctor", **settings)
    assert done.stderr == ""
    assert "hush" not in done.stdout
    lines = [line.split(maxsplit=2) for line in done.stdout.splitlines()]
    verdicts = {name: verdict for verdict, name, _ in lines}
    return done.returncode, verdicts, {name: advice for _, name, advice in lines}


@pytest.fixture
def gemini():
    with Gemini() as server:
        server.replies = [findings_reply()]
        server.settings = {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": server.url}
        yield server


def test_everything_working_is_really_used(web, gemini):
    searches = len(web.site.requests_for("/engine"))
    with run_redis() as cache, Byparr() as byparr:
        launches = []
        byparr.launch = lambda: launches.append(1)
        byparr.render = lambda url, _: solved(url, "")
        settings = {"REDIS_URL": cache.url, "BYPARR_URL": byparr.url, **gemini.settings}
        for _ in range(2):
            status, verdicts, _ = doctor(**web.settings, **settings)
    assert status == 0
    used = ("SearXNG", "Redis", "Byparr", "Go", "Python", "Gemini")
    assert {verdicts[name] for name in used} == {"ok"}
    assert len(web.site.requests_for("/engine")) == searches + 2
    assert len(gemini.requests) == 2
    assert len(launches) == 2


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_byparr_that_answers_but_cannot_launch(is_remote):
    with Byparr() as byparr, ExitStack() as stack:
        byparr.launch = lambda: 1 / 0
        settings = {"BYPARR_URL": byparr.url}
        if is_remote:
            settings = {
                "EXTRACTOR_URL": stack.enter_context(run_service("extractor", **settings)).url
            }
        status, verdicts, advice = doctor(**settings, **NO_GO, **NO_PYDOC)
    assert (status, verdicts["Byparr"]) == (1, "FAILED")
    assert "cannot launch" in advice["Byparr"]


def test_without_byparr_the_installed_browser_is_launched():
    no_go = {"GODOC_URL": f"http://127.0.0.1:{free_port()}", **NO_PYDOC}
    _, verdicts, advice = doctor(REFDESK_BROWSER=require("chromium"), **no_go)
    assert verdicts["Chromium"] == "ok"
    assert "started" in advice["Chromium"]
    _, verdicts, advice = doctor(REFDESK_BROWSER=require("false"), **no_go)
    assert verdicts["Chromium"] == "FAILED"
    assert "REFDESK_BROWSER" in advice["Chromium"]


def test_what_is_optional_and_unset_is_only_a_note(web, tmp_path):
    settings = web.settings | NO_GO | without_python_extra(tmp_path)
    status, verdicts, advice = doctor(**settings)
    assert (status, verdicts.pop("SearXNG")) == (0, "ok")
    assert set(verdicts.values()) == {"note"}
    assert "Install Go" in advice["Go"]
    assert "`python` extra" in advice["Python"]
    prepared = run_refdesk("prepare", **settings)
    assert prepared.returncode == 0 and "`python` extra" in prepared.stdout


def test_each_service_that_is_not_running_names_its_setting():
    nowhere = f"://user:hush@127.0.0.1:{free_port()}"
    names = ("SearXNG", "Redis", "extractor", "godoc", "pydoc")
    settings = {f"{name.upper()}_URL": f"http{nowhere}" for name in names}
    status, verdicts, advice = doctor(**settings | {"REDIS_URL": f"redis{nowhere}"})
    assert status == 1
    for name in names:
        assert verdicts[name] == "FAILED"
        assert f"{name.upper()}_URL" in advice[name]


def test_services_that_answer_but_do_not_work(origin, gemini):
    origin.serve("/healthz", "OK")
    origin.serve("/search", Reply("Forbidden", 403))
    origin.serve("/docs", Reply(status=502))
    with run_redis() as cache, redis.Redis(port=cache.port, host=cache.host) as operator:
        operator.config_set("maxmemory", 1)
        settings = {"SEARXNG_URL": origin.url, "BYPARR_URL": origin.url, "REDIS_URL": cache.url}
        status, verdicts, advice = doctor(
            **settings, **NO_GO, **NO_PYDOC, **gemini.settings | {"GEMINI_API_KEY": "hush"}
        )
    assert status == 1
    fixes = {
        "SearXNG": "search.formats",
        "Redis": "maxmemory-policy",
        "Byparr": "BYPARR_URL",
        "Gemini": "GEMINI_API_KEY",
    }
    for name, fix in fixes.items():
        assert verdicts[name] == "FAILED"
        assert fix in advice[name]


def test_an_empty_search_and_a_url_of_the_wrong_service(origin):
    origin.serve("/search", searxng_reply())
    origin.serve("/status", Reply.json({"something": "else"}))
    _, verdicts, advice = doctor(
        SEARXNG_URL=origin.url, EXTRACTOR_URL=origin.url, GODOC_URL=origin.url, PYDOC_URL=origin.url
    )
    assert set(verdicts.values()) == {"FAILED", "note"}
    assert "Enable general engines" in advice["SearXNG"]
    assert "refdesk serve extractor" in advice["extractor"]
    assert "refdesk serve godoc" in advice["godoc"]
    assert "refdesk serve pydoc" in advice["pydoc"]


@pytest.mark.parametrize(
    ("change", "verdict", "words"),
    [
        ({"GEMINI_MODEL": "gemini-chosen"}, "ok", "gemini-chosen"),
        ({"GEMINI_API_KEY": ""}, "note", "Set GEMINI_API_KEY"),
        ({"GEMINI_MODEL": "retired"}, "FAILED", "Set GEMINI_MODEL"),
    ],
)
def test_in_the_gateways_image_it_sees_through_the_other_services(
    web, gemini, tmp_path, change, verdict, words
):
    with (
        Byparr() as byparr,
        run_service("extractor", BYPARR_URL=byparr.url) as extractor,
        run_service("godoc", **web.settings, **gemini.settings | change) as godoc,
    ):
        byparr.render = lambda url, _: solved(url, "")
        status, verdicts, advice = doctor(
            SEARXNG_URL=web.settings["SEARXNG_URL"],
            EXTRACTOR_URL=extractor.url,
            GODOC_URL=godoc.url,
            **NO_GO,
            **without_python_extra(tmp_path, *NOT_IN_GATEWAY_IMAGE),
        )
    assert {verdicts[name] for name in ("extractor", "Byparr", "godoc", "Go")} == {"ok"}
    assert verdicts["Python"] == "note"
    assert advice["extractor"] == "1 replica answers."
    assert (status, verdicts["Gemini"]) == (verdict == "FAILED", verdict)
    assert words in advice["Gemini"]
