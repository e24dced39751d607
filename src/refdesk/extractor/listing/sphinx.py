"""Sphinx's search index and its inventory of objects."""

import html
import json
import re
import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import quote

from refdesk.common.listing import MOST_FILE_BYTES
from refdesk.extractor.listing.collector import Collector, Draft
from refdesk.extractor.listing.indexes import without_tags
from refdesk.extractor.media import Media
from refdesk.text.terms import unaccented

_STRING_OR_KEY = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\w$]++)(:)?')
_OBJECT = re.compile(r"(.{1,300}?) [^\s:]++:\S++ -?\d++ (\S*+) (.*)")


def read_search_index(media: Media, pages: Collector, in_folders: bool) -> None:
    index = _parse(media.text())
    drafts = []
    for name, title in zip(
        index.get("docnames") or index["filenames"], index["titles"], strict=True
    ):
        path = re.sub(r"(^|/)index/$", r"\1", f"{name}/") if in_folders else f"{name}.html"
        drafts.append(pages.add(f"./{quote(path)}", html.unescape(without_tags(title))))
    for name, number in _names(index):
        if draft := drafts[number]:
            draft.name_terms.update(dict.fromkeys(pages.terms(name)))
    for draft, terms in _stems(index.get("titleterms", {}), drafts, pages):
        draft.name_terms.update(dict.fromkeys(terms))
        draft.text_terms += terms
    for draft, terms in _stems(index["terms"], drafts, pages):
        draft.text_terms += terms


def read_inventory(media: Media, pages: Collector) -> None:
    *_, packed = media.body.split(b"\n", 4)
    lines = zlib.decompressobj().decompress(packed, MOST_FILE_BYTES)
    pages.is_cut |= len(lines) >= MOST_FILE_BYTES
    for line in lines.decode(errors="replace").splitlines():
        if found := _OBJECT.match(line):
            name, reference, label = found.groups()
            pages.add(reference, label if " std:doc " in line else "", f"{name} {label}")


def _parse(script: str) -> Any:
    data = script[script.index("{") : script.rindex("}") + 1]
    # Before version 5, Sphinx left the quotes off most keys.
    if not data.startswith('{"'):
        data = _STRING_OR_KEY.sub(lambda x: f'"{x[1]}":' if x[2] else x[0], data)
    # Millions of numbers name a few thousand pages, and one object for each page is enough.
    return json.loads(data, parse_int=cache(int))


def _names(index: Any) -> Iterator[tuple[str, int]]:
    """Each object, heading and entry of the general index, with the number of its page."""
    for prefix, objects in index.get("objects", {}).items():
        if isinstance(objects, dict):
            yield from ((f"{prefix} {name}", row[0]) for name, row in objects.items())
        else:
            yield from ((f"{prefix} {row[4]}", row[0]) for row in objects)
    for table in ("alltitles", "indexentries"):
        for name, places in index.get(table, {}).items():
            yield from ((name, place[0]) for place in places)


def _stems(
    table: Any, drafts: list[Draft | None], pages: Collector
) -> Iterator[tuple[Draft, list[str]]]:
    """These are stems already, and stemming one again may change it."""
    while table:
        stem, numbers = table.popitem()
        is_plain = stem.isalpha() and stem.islower()
        terms = [unaccented(stem)] if is_plain else pages.terms(stem)
        for number in numbers if isinstance(numbers, list) else [numbers]:
            if draft := drafts[number]:
                yield draft, terms
