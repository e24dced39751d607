"""Requests and memory for a first question on generated sites of 1,000 and 10,000 pages."""

import asyncio
import json
import random
import string
from collections import defaultdict
from itertools import accumulate

import psutil
from mcp import Client, StdioServerParameters

from benchmarks.speed.meters import pss_mb
from tests.support.gateway import succeed
from tests.support.origin import Origin, Reply, Request
from tests.support.processes import REFDESK, environment

_SIZES = (1000, 10_000)
_KINDS = ("links", "sitemap", "Sphinx index")
_WORDS_IN_PAGE = 400
_VOCABULARY = 50_000
_CHILDREN = 10
_QUERY = "how are gopher tunnels kept from flooding"
_ANSWER = "Gopher tunnels slope away from the nest, so that they stay dry."


class _Site:
    """A tree of pages whose words follow Zipf's law. Only the last page's title names gophers."""

    def __init__(self, size: int, kind: str, url: str) -> None:
        chance = random.Random(1)
        words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(_VOCABULARY)]
        odds = list(accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))
        self._texts = [
            chance.choices(words, cum_weights=odds, k=_WORDS_IN_PAGE) for _ in range(size)
        ]
        self._titles = ["-".join(text[:3]) for text in self._texts]
        self._titles[-1] = "gopher-tunnels"
        self._paths = [f"{title}-{n}.html" for n, title in enumerate(self._titles)]
        self._numbers = {f"/{path}": n for n, path in enumerate(self._paths)} | {"/": 0}
        self._head, self._files = "", {}
        if kind == "sitemap":
            urls = "".join(f"<url><loc>{url}/{path}</loc></url>" for path in self._paths)
            self._files["/sitemap.xml"] = f"<urlset>{urls}</urlset>"
        elif kind == "Sphinx index":
            self._head = '<script src="_static/doctools.js"></script>'
            self._files["/searchindex.js"] = f"Search.setIndex({self._sphinx_index()})"

    def __call__(self, request: Request) -> Reply:
        if request.path in self._files:
            return Reply(self._files[request.path], content_type="text/plain")
        if (number := self._numbers.get(request.path)) is None:
            return Reply("Not found", 404)
        children = list(zip(self._paths, self._titles, strict=True))[number * _CHILDREN + 1 :]
        menu = "".join(f'<a href="{path}">{title}</a> ' for path, title in children[:_CHILDREN])
        text, title = self._texts[number], self._titles[number]
        paragraphs = [" ".join(text[at : at + 50]) for at in range(0, len(text), 50)]
        paragraphs += [_ANSWER] * (number == len(self._texts) - 1)
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        return Reply(f"<title>{title}</title>{self._head}<nav>{menu}</nav><h1>{title}</h1>{body}")

    def _sphinx_index(self) -> str:
        terms = defaultdict(list)
        for number, text in enumerate(self._texts):
            for word in set(text):
                terms[word].append(number)
        names = [path.removesuffix(".html") for path in self._paths]
        index = {"docnames": names, "titles": self._titles, "terms": terms}
        return json.dumps(index, separators=(",", ":"))


async def _ask(origin: Origin, model: str) -> str:
    """The memory is the peak of all of refdesk's processes together."""
    env = environment(REFDESK_PRIVATE_HOSTS=origin.host, LOG_LEVEL="ERROR")
    launch = StdioServerParameters(command=REFDESK[0], env=env | {"REFDESK_MODEL_DIR": model})
    before = set(psutil.Process().children())
    async with Client(launch) as client:
        (server,) = set(psutil.Process().children()) - before
        call = asyncio.create_task(succeed(client, "web_research", query=_QUERY, site=origin.url))
        peak = 0.0
        while not call.done():
            peak = max(peak, pss_mb(server.pid))
            await asyncio.sleep(0.02)
    is_found = any(_ANSWER in passage["text"] for passage in call.result()["passages"])
    return f"{len(origin.requests)} requests, {peak:.0f} MB, {'found' if is_found else 'not found'}"


async def measure(model: str) -> None:
    print(f"\nREFDESK_MODEL_DIR={model}")
    print(f"{'A site with':<16}" + "".join(f"{f'{size:,} pages':>34}" for size in _SIZES))
    for kind in _KINDS:
        cells = []
        for size in _SIZES:
            with Origin() as origin:
                origin.serve("*", _Site(size, kind, origin.url))
                cells.append(await _ask(origin, model))
        print(f"{kind:<16}" + "".join(f"{cell:>34}" for cell in cells))
