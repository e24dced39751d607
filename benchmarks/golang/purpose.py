"""Asks model-labelled questions by purpose, beside a plain count of shared keywords."""

import re
from pathlib import Path

from benchmarks.client import call, share
from refdesk.apis.background import Background
from refdesk.common.settings import Settings
from refdesk.godoc.packages.modules import Modules
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import open_toolchain
from refdesk.godoc.toolchain.indexer import Indexer

_TOP = 5
_QUESTIONS = Path(__file__).parent / "questions"


def _parse(lines):
    """Each line is a question, a colon, and the symbols that would answer it."""
    return [(line.partition(": ")[0], set(line.partition(": ")[2].split())) for line in lines]


def read_module_questions(name):
    """Each paragraph begins with a module and its version. Its symbols are relative to that."""
    for paragraph in (_QUESTIONS / f"modules-{name}.txt").read_text().split("\n\n"):
        module, *lines = paragraph.splitlines()
        path = module.partition("@")[0]
        for question, answers in _parse(lines):
            yield module, question, {f"{path}/{each}".replace("/.", ".") for each in answers}


async def _best(client, package_path, question):
    """Calls again when told to, as an agent would while a large module is read."""
    for _ in range(5):
        result = await call(client, "godoc", package_path=package_path, query=question)
        if result["success"] or result["error"]["code"] != "timeout":
            break
    assert result["success"], result["error"]
    return re.findall(r"^- (\S+):", result["text"], re.MULTILINE)[:_TOP]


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
    await _measure_standard(client, name, tuning)
    await measure_modules(client, name, tuning)


async def measure_modules(client, name, lists_misses):
    questions = list(read_module_questions(name))
    hits = 0
    for module, question, answers in questions:
        best = await _best(client, module, question)
        hits += bool(answers & set(best))
        if lists_misses and not answers & set(best):
            print(f"  {question}: {' '.join(best)}")
    modules = {module for module, _, _ in questions}
    print(
        f"Right symbol in the top five, {name} questions on {len(modules)} third-party modules: "
        f"{share(hits, len(questions))}"
    )


async def _measure_standard(client, name, lists_misses):
    questions = _parse((_QUESTIONS / f"{name}.txt").read_text().splitlines())
    keywords = await _keywords_by_symbol()
    hits = keyword_hits = 0
    for question, answers in questions:
        assert answers <= keywords.keys(), f"no such symbol: {answers - keywords.keys()}"
        best = await _best(client, "std", question)
        hits += bool(answers & set(best))
        if lists_misses and not answers & set(best):
            print(f"  {question}: {' '.join(best)}")
        asked = _words(question)
        plain = sorted(keywords, key=lambda key: (-len(asked & keywords[key]), len(keywords[key])))
        keyword_hits += bool(answers & set(plain[:_TOP]))
    print(
        f"Right symbol in the top five, {name} questions on the standard library: "
        f"{share(hits, len(questions))}; plain keywords: {share(keyword_hits, len(questions))}"
    )
