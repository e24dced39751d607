"""Small documentation sites on a loopback server, and the files that their generators write."""

import json
import zlib

from tests.support.gateway import succeed
from tests.support.origin import Reply

QUERY = "how hot does the kettle get when it boils"
FACT = "The kettle boils at 97 degrees"
_FILLER = "This paragraph is here so that the page is long enough to be taken for a real one. " * 3


def page(title, text="", links=(), head=""):
    """`links` are references, or pairs of a reference and its text, which go in a menu."""
    pairs = [(x, "Chapter") if isinstance(x, str) else x for x in links]
    menu = "".join(f'<li><a href="{href}">{label}</a></li>' for href, label in pairs)
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head><body>'
        f"<nav><ul>{menu}</ul></nav><main><h1>{title}</h1><p>{text}</p><p>{title}: {_FILLER}</p>"
        "</main></body></html>"
    )


def answer(head=""):
    return page("Seven", f"{FACT}, which is as hot as it gets.", head=head)


def text(body, content_type="text/plain"):
    return Reply(body, content_type=content_type)


def moved(location):
    return Reply(status=302, headers={"location": location})


def sitemap(urls, tag="url"):
    root = "urlset" if tag == "url" else "sitemapindex"
    items = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return text(f'<?xml version="1.0"?><{root}>{items}</{root}>', "application/xml")


async def ask(client, site, query=QUERY, **arguments):
    return await succeed(client, "web_research", query=query, site=site, **arguments)


def quoted(result):
    return " ".join(passage["text"] for passage in result["passages"])


def said(result):
    return " ".join(result.get("warnings", ()))


def asked(origin):
    return [request.path for request in origin.requests]


SPHINX_HEAD = '<script src="_static/documentation_options.js?v=1"></script>'
# Its stems are Porter's, and a word of one page has a number in place of a list.
_SPHINX_TERMS = {"kettl": 7, "boil": 7, "hot": [3, 7], "arrai": 5, "paragraph": list(range(20))}


def sphinx_index(quoted_keys=True):
    index = {
        "docnames": [f"p{n}" for n in range(20)],
        "objects": {"pot": [[4, 0, 1, "", "descale_now"]]},
        "terms": _SPHINX_TERMS,
        "titles": [f"Part <code>{n}</code>, a:b" for n in range(20)],
        "titleterms": {},
    }
    data = json.dumps(index, separators=(",", ":"))
    for key in () if quoted_keys else (*index, *_SPHINX_TERMS, "pot"):
        data = data.replace(f'"{key}":', f"{key}:")
    return text(f"Search.setIndex({data})", "text/javascript")


def inventory():
    lines = "".join(f"p{n} std:doc -1 p{n}.html Part {n}\n" for n in range(20))
    lines += "pot.Kettle.boil py:method 1 p7.html#$ -\n"
    header = "# Sphinx inventory version 2\n# Project: P\n# Version: 1\n# The rest is compressed.\n"
    return Reply(header.encode() + zlib.compress(lines.encode()), content_type=None)


def _sections():
    return [(f"p{n}.html#top", f"Part {n}", FACT if n == 7 else "Other things") for n in range(20)]


def mkdocs_index():
    docs = [{"location": at, "title": title, "text": f"<p>{x}</p>"} for at, title, x in _sections()]
    return Reply.json({"config": {"lang": ["en"]}, "docs": docs})


def mdbook_index(template):
    docs = {
        str(n): {"body": f"{body}, isn't it", "breadcrumbs": title, "id": str(n), "title": title}
        for n, (_, title, body) in enumerate(_sections())
    }
    index = {"doc_urls": [x[0] for x in _sections()], "index": {"documentStore": {"docs": docs}}}
    data = json.dumps(index)
    if "JSON.parse" in template:
        data = data.replace("\\", "\\\\").replace("'", "\\'")
    return text(template % data, "text/javascript")


def javadoc_members(package):
    members = [
        {"p": package, "c": f"p{n}", "l": "boil()" if n == 7 else "rest()"} for n in range(20)
    ]
    return text(f"memberSearchIndex = {json.dumps(members)};updateSearchResults();")
