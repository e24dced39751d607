"""The other extractors, each giving Markdown and whatever metadata it has."""

import warnings
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple


class Output(NamedTuple):
    markdown: str
    title: str = ""
    author: str = ""
    date: str = ""


Extractor = Callable[[str, str], Output]


def trafilatura_markdown(html: str, url: str) -> Output:
    import trafilatura

    return Output(trafilatura.extract(html, url, output_format="markdown") or "")


def trafilatura_metadata(html: str, url: str) -> Output:
    import trafilatura

    found = trafilatura.extract_metadata(html, url)
    return Output("", found.title or "", found.author or "", found.date or "")


def rs_trafilatura_markdown(html: str, url: str) -> Output:
    import rs_trafilatura

    return Output(
        rs_trafilatura.extract(html, url=url, output_markdown=True).content_markdown or ""
    )


def rs_trafilatura_text(html: str, url: str) -> Output:
    import rs_trafilatura

    return Output(rs_trafilatura.extract(html, url=url).main_content or "")


def readability_markdown(html: str, url: str) -> Output:
    from markdownify import markdownify
    from readability import Document
    from readability.readability import Unparseable

    try:
        with warnings.catch_warnings(action="ignore"):
            return Output(markdownify(Document(html).summary()))
    except (Unparseable, RecursionError):
        return Output("")


def installed_peers() -> dict[str, Extractor]:
    peers: dict[str, Extractor] = {
        "trafilatura": trafilatura_markdown,
        "readability-lxml": readability_markdown,
    }
    if find_spec("rs_trafilatura"):
        peers["rs-trafilatura"] = rs_trafilatura_markdown
        peers["rs-trafilatura, text"] = rs_trafilatura_text
    else:
        print("rs-trafilatura is not installed; it has wheels for Python 3.12.\n")
    return peers
