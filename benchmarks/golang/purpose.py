"""Asks model-labelled questions by purpose, beside a plain count of shared keywords."""

import re
from pathlib import Path

from benchmarks.golang.client import call, share
from refdesk.common.settings import Settings
from refdesk.godoc.background import Background
from refdesk.godoc.packages.modules import Modules
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import open_toolchain
from refdesk.godoc.toolchain.indexer import Indexer

_TOP = 5


def read_questions(name):
    """Each line is a question, a colon, and the symbols that would answer it."""
    lines = (Path(__file__).parent / "questions" / f"{name}.txt").read_text().splitlines()
    return [(line.partition(": ")[0], set(line.partition(": ")[2].split())) for line in lines]


def _words(text):
    return set(re.findall(r"[a-z]+|\d+", re.sub(r"([a-z])([A-Z])", r"\1 \2", text).lower()))


async def _keywords_by_symbol():
    background = Background()
    toolchain = await open_toolchain(trusts_user=False)
    evictor = Evictor(toolchain, background, Settings().refdesk_go_cache_mb * 1_000_000)
    indexer, modules = Indexer(toolchain, background), Modules(toolchain, evictor)
    store = PackageStore(indexer, modules, ProjectFinder(None), background)
    packages = await store.standard_packages()
    await background.close()
    return {
        f"{package.path}.{symbol.name}": _words(f"{package.name} {symbol.name} {symbol.summary}")
        for package in packages
        for symbol in package.symbols
    }


async def measure(client, tuning):
    name = "tuning" if tuning else "held-out"
    questions = read_questions(name)
    keywords = await _keywords_by_symbol()
    hits = keyword_hits = 0
    for question, answers in questions:
        assert answers <= keywords.keys(), f"no such symbol: {answers - keywords.keys()}"
        result = await call(client, "godoc", package_path="std", query=question)
        best = re.findall(r"^- (\S+):", result["text"], re.MULTILINE)[:_TOP]
        hits += bool(answers & set(best))
        if tuning and not answers & set(best):
            print(f"  {question}: {' '.join(best)}")
        asked = _words(question)
        plain = sorted(keywords, key=lambda key: (-len(asked & keywords[key]), len(keywords[key])))
        keyword_hits += bool(answers & set(plain[:_TOP]))
    print(
        f"Right symbol in the top five, {name} questions: {share(hits, len(questions))}; "
        f"plain keywords: {share(keyword_hits, len(questions))}"
    )
