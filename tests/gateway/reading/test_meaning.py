"""Ranking by meaning, with the real model."""

import asyncio
import threading
from pathlib import Path

import pytest
from mcp import Client

from refdesk.text.embedding import Embedder
from tests.cli.running import run_refdesk, without
from tests.gateway.reading.pages import html_page
from tests.support.gateway import open_gateway, succeed
from tests.support.origin import Reply
from tests.support.processes import run_redis, run_service

TOOL = "web_fetch"
MODEL = Path(__file__).parents[3] / ".venv/model"
ENTRIES = {
    "Feeding": "Dogs and cats eat twice a day, mostly meat with a little rice.",
    "Billing": "Invoices go out monthly and are settled by bank transfer or credit card.",
    "Weather": "Storms with heavy rain and strong wind close the park.",
    "Parking": "Vehicles stand in the garage behind gate_seven.",
}
PAGE = html_page("".join(f"<h2>{title}</h2><p>{text}</p>" for title, text in ENTRIES.items()))
# It shares no word with the page.
QUESTION = "how do customers pay money"


@pytest.fixture(autouse=True)
def _model_is_there():
    if not (MODEL / "onnx").is_dir():
        pytest.skip("run 'make model'")


@pytest.fixture
def embedded(monkeypatch):
    """The tokens of each text that the model reads."""
    texts, embed = [], Embedder._embed
    monkeypatch.setattr(Embedder, "_embed", lambda *call: texts.extend(call[1]) or embed(*call))
    return texts


def with_model(origin, **settings):
    return open_gateway(REFDESK_MODEL_DIR=MODEL, REFDESK_PRIVATE_HOSTS=origin.host, **settings)


async def test_a_question_in_other_words_gets_the_likeliest_entry_marked_as_weak(origin, embedded):
    url = origin.serve("/page", PAGE)
    async with with_model(origin) as client:
        named = await succeed(client, TOOL, url=url, query="where is gate_seven")
        assert (named.get("warnings"), embedded) == (None, [])
        page = await succeed(client, TOOL, url=url, query=QUESTION)
        assert ENTRIES["Billing"] in page["text"]
        assert ENTRIES["Feeding"] not in page["text"]
        assert page["warnings"][0].startswith("Weak match")
        embedded.clear()
        unrelated = await succeed(client, TOOL, url=url, query="polynomial eigenvalue theorem")
        assert (unrelated["text"], len(embedded)) == ("", 1)


async def test_another_gateway_finds_the_embeddings_in_the_cache(origin, embedded):
    url = origin.serve("/page", PAGE)
    with run_redis() as cache:
        for expected in (len(ENTRIES) + 1, 1):
            embedded.clear()
            async with with_model(origin, REDIS_URL=cache.url) as client:
                page = await succeed(client, TOOL, url=url, query=QUESTION)
            assert ENTRIES["Billing"] in page["text"]
            assert len(embedded) == expected


async def test_of_a_huge_page_only_a_shortlist_is_embedded(origin, embedded, monkeypatch):
    monkeypatch.setattr("refdesk.gateway.tools.fetch.question.GISTS_IN_CALL", 30)
    text = "".join(f"# Day {n}\n\nIt rained.\n\n" for n in range(300)) + "# Fees\n\nPay monthly."
    url = origin.serve("/page.md", Reply(text, content_type="text/markdown"))
    async with with_model(origin) as client:
        page = await succeed(client, TOOL, url=url, query=QUESTION)
    assert "Pay monthly." in page["text"]
    assert len(embedded) == 31


async def test_a_model_that_is_too_slow_leaves_the_answer_to_words(origin, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(Embedder, "embed_gists", lambda *_: answered.wait(30))
    url = origin.serve("/page", PAGE)
    async with with_model(origin) as client:
        await succeed(client, TOOL, url=url)
        page = await succeed(client, TOOL, url=url, query="storms in autumn", timeout_seconds=2)
    answered.set()
    assert ENTRIES["Weather"] in page["text"]


def serve_hub(origin, may_answer):
    """Answers as huggingface.co does for a file at a commit, less the redirect to its storage."""

    def answer(request):
        may_answer.wait(60)
        commit, _, name = request.path.partition("/resolve/")[2].partition("/")
        if not (MODEL / name).is_file():
            return Reply(status=404)
        headers = {"x-repo-commit": commit, "etag": f'"{len(name):040x}"'}
        return Reply((MODEL / name).read_bytes(), 200, "application/octet-stream", headers)

    origin.serve("*", answer)


async def test_no_call_waits_for_the_download_and_later_ones_use_it(origin, tmp_path):
    url, may_answer = origin.serve("/page", PAGE), threading.Event()
    serve_hub(origin, may_answer)
    settings = {"REFDESK_MODEL_DIR": "", "HF_ENDPOINT": origin.url, "XDG_CACHE_HOME": tmp_path}
    with run_service("gateway", REFDESK_PRIVATE_HOSTS=origin.host, **settings) as gateway:
        async with Client(f"{gateway.url}/mcp") as client, asyncio.timeout(60):
            assert not origin.requests
            page = await succeed(client, TOOL, url=url, query="storms in autumn")
            assert ENTRIES["Weather"] in page["text"]
            may_answer.set()
            while not (page := await succeed(client, TOOL, url=url, query=QUESTION))["text"]:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        assert ENTRIES["Billing"] in page["text"]
        assert gateway.log_entries()


async def test_the_models_runtime_collects_no_telemetry(origin, tmp_path, monkeypatch):
    """Its first report leaves ten seconds later, but it stores an identifier for it at once."""
    # It is also silent in CI.
    for name in ("CI", "ORT_DISABLE_TELEMETRY"):
        monkeypatch.delenv(name, raising=False)
    url = origin.serve("/page", PAGE)
    settings = {"REFDESK_MODEL_DIR": MODEL, "HOME": tmp_path, "XDG_CACHE_HOME": tmp_path}
    with run_service("gateway", REFDESK_PRIVATE_HOSTS=origin.host, **settings) as gateway:
        async with Client(f"{gateway.url}/mcp") as client:
            page = await succeed(client, TOOL, url=url, query=QUESTION)
    assert ENTRIES["Billing"] in page["text"]
    assert not list(tmp_path.rglob("*onnxruntime*"))


def test_prepare_fetches_the_model_or_says_why_not(origin, tmp_path):
    settings = {"REFDESK_MODEL_DIR": tmp_path, "HF_ENDPOINT": origin.url, "PATH": "/nowhere"}
    failed = run_refdesk("prepare", **settings)
    assert (failed.returncode, "could not be downloaded" in failed.stdout) == (1, True)
    may_answer = threading.Event()
    may_answer.set()
    serve_hub(origin, may_answer)
    done = run_refdesk("prepare", **settings)
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["ok", "ranking"])
    lacking = run_refdesk("prepare", **settings, **without(tmp_path, "onnxruntime"))
    assert (lacking.returncode, "extra 'semantic'" in lacking.stdout) == (0, True)


def test_a_command_that_lacks_the_model_says_how_to_get_it(origin, tmp_path):
    words = "fetch", origin.serve("/page", PAGE), "--query", QUESTION
    lacking = run_refdesk(*words, REFDESK_MODEL_DIR=tmp_path, REFDESK_PRIVATE_HOSTS=origin.host)
    assert "Run: refdesk prepare" in lacking.stderr
    having = run_refdesk(*words, REFDESK_MODEL_DIR=MODEL, REFDESK_PRIVATE_HOSTS=origin.host)
    assert ENTRIES["Billing"] in having.stdout and "prepare" not in having.stderr


async def test_a_damaged_model_costs_only_meaning(origin, tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    url = origin.serve("/page", PAGE)
    async with open_gateway(
        REFDESK_MODEL_DIR=tmp_path, REFDESK_PRIVATE_HOSTS=origin.host
    ) as client:
        page = await succeed(client, TOOL, url=url, query="storms in autumn")
    assert ENTRIES["Weather"] in page["text"]
