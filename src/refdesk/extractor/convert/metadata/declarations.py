"""What a page says about itself in its meta tags and JSON-LD."""

import json
from functools import cached_property
from html import unescape
from typing import Any
from urllib.parse import urljoin

from turbohtml import Document

from refdesk.common.urls import MAX_URL_CHARS
from refdesk.extractor.convert.tags import plain_text

_WORKS = ("Article", "Posting", "Report", "Recipe", "Question", "HowTo", "Review", "Episode")
_LONGEST_VALUE_CHARS = 1000
_MOST_CANONICAL_LINKS = 10


class Declarations:
    """Read before the page is normalised, which removes the elements that they come from."""

    def __init__(self, page: Document, url: str) -> None:
        self.url = url
        self.base_url = page.base_url(url)
        self.title = ""
        self.language = (page.root and (page.root.attr("lang") or page.root.attr("xml:lang"))) or ""
        self._meta: dict[str, str] = {}
        self._things: list[dict[str, Any]] = []
        addresses = []
        for element in page.iter_elements(("meta", "script", "link", "title")):
            attr, tag = element.attr, element.tag
            if tag == "meta":
                name = attr("property") or attr("name") or attr("itemprop") or attr("http-equiv")
                if name and (content := " ".join((attr("content") or "").split())):
                    self._meta.setdefault(name.strip().lower(), content)
            elif tag == "script":
                if "ld+json" in (attr("type") or "").lower():
                    self._add_json_ld(element.text)
            elif tag == "link":
                if (attr("rel") or "").strip().lower() == "canonical":
                    addresses.append(attr("href") or "")
            elif not self.title and element.closest("svg") is None:
                self.title = plain_text(element)
        canonical = (_absolute(self.base_url, x) for x in addresses[:_MOST_CANONICAL_LINKS])
        self.canonical = next(filter(None, canonical), "") or _absolute(url, self.meta("og:url"))
        self.types = {name for thing in self._things for name in _types_of(thing)}
        # The article or post speaks for the page before the site or its owner does.
        self._things.sort(key=lambda thing: not any(t.endswith(_WORKS) for t in _types_of(thing)))

    def meta(self, *names: str) -> str:
        return next((self._meta[name] for name in names if name in self._meta), "")

    def linked_data(self, key: str) -> list[str]:
        """The first value of a JSON-LD property, with people and things given by name."""
        for thing in self._things:
            if names := [name for value in listed(thing.get(key)) if (name := self.name_of(value))]:
                return names
        return []

    def things(self, type_name: str) -> list[dict[str, Any]]:
        return [thing for thing in self._things if type_name in _types_of(thing)]

    def article_body(self) -> str:
        """Empty on a page that lists many articles, or that is a thread."""
        articles = [x for x in self._things if "DiscussionForumPosting" not in _types_of(x)]
        bodies = {text for x in articles if isinstance(text := x.get("articleBody"), str)}
        return bodies.pop() if len(bodies) == 1 else ""

    def name_of(self, value: object) -> str:
        if isinstance(value, dict):
            reference = value.get("@id")
            if reference and "name" not in value:
                value = self._named.get(str(reference), value)
            value = next(iter(listed(value.get("name"))), None)
        return unescape(value[:_LONGEST_VALUE_CHARS]).strip() if isinstance(value, str) else ""

    @cached_property
    def _named(self) -> dict[str, dict[str, Any]]:
        return {str(thing.get("@id")): thing for thing in self._things if "name" in thing}

    def _add_json_ld(self, source: str) -> None:
        try:
            # Sites put raw line breaks in their strings, which strict JSON forbids.
            pending = listed(json.loads(source, strict=False))
        except (ValueError, RecursionError):
            return
        for thing in pending:
            if isinstance(thing, dict):
                self._things.append(thing)
                pending += listed(thing.get("@graph")) + listed(thing.get("mainEntity"))


def listed(value: object) -> list[Any]:
    """JSON-LD gives one value or a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _types_of(thing: dict[str, Any]) -> list[str]:
    return [name for name in listed(thing.get("@type")) if isinstance(name, str)]


def _absolute(base: str, address: str) -> str:
    try:
        absolute = urljoin(base, address.strip()) if address.strip() else ""
    except ValueError:
        return ""
    is_usable = len(absolute) <= MAX_URL_CHARS and absolute.lower().startswith(
        ("http://", "https://")
    )
    return absolute if is_usable else ""
