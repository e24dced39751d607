"""Reads a page of the simple index API into releases, and chooses the file to unpack of each."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin

from packaging.utils import canonicalize_name
from packaging.version import Version

from refdesk.pydoc.programs import LATEST_PYTHON, minor_of

_WHEEL = re.compile(r"([^-]+)-([^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl")
_SOURCE = re.compile(r"(.+?)\.(?:zip|tgz|tar\.(?:gz|bz2))")


@dataclass(frozen=True, slots=True)
class File:
    filename: str
    # It may hold a token.
    url: str = field(repr=False)
    # The name of an algorithm and the digest by it, or empty.
    checksum: tuple[str, ...] = ()
    requires_python: str = ""
    # The reason, which may be empty, or None if it is not yanked.
    yanked: str | None = None

    @property
    def is_wheel(self) -> bool:
        return self.filename.endswith(".whl")


@dataclass(frozen=True, slots=True)
class Release:
    name: str
    version: Version
    # Equally good but for the version of Python that they were built for.
    files: tuple[File, ...]

    @property
    def requires_python(self) -> str:
        return self.files[0].requires_python

    @property
    def yanked(self) -> str | None:
        return self.files[0].yanked

    def file_for(self, python_version: str) -> File:
        wanted = minor_of(python_version or LATEST_PYTHON)

        def distance(file: File) -> int:
            built_for = re.search(r"-cp3(\d{1,2})-", file.filename)
            return abs(int(built_for[1]) - wanted) if built_for else 0

        return min(self.files, key=distance)


def files_in_json(page: bytes, address: str) -> list[File]:
    files = []
    for entry in json.loads(page)["files"]:
        yanked = entry.get("yanked")
        files.append(
            File(
                str(entry["filename"]),
                _absolute(address, entry["url"]),
                _checksum(entry.get("hashes", {}).items()),
                str(entry.get("requires-python") or ""),
                (yanked if isinstance(yanked, str) else "") if yanked else None,
            )
        )
    return files


def files_in_html(page: bytes, address: str) -> list[File]:
    parser = _Links(address)
    parser.feed(page.decode(errors="replace"))
    return parser.files


def releases_of(name: str, files: Iterable[File]) -> tuple[Release, ...]:
    """Oldest first. Files of other distributions, and of kinds that we cannot read, drop out."""
    ranked = defaultdict(list)
    for file in files:
        for version, rank in _version_and_rank(name, file.filename):
            ranked[version].append(((file.yanked is not None, rank), file))
    by_version = {}
    for text, choices in ranked.items():
        best = min(rank for rank, _ in choices)
        with suppress(ValueError):
            chosen = tuple(file for rank, file in choices if rank == best)
            by_version[Version(text), best] = chosen
    # 1.0 and 1.0.0 are one version, of which the best files come last and so remain.
    order = sorted(by_version, key=lambda key: key[1], reverse=True)
    releases = {key[0]: Release(name, key[0], by_version[key]) for key in order}
    return tuple(releases[version] for version in sorted(releases))


def _version_and_rank(name: str, filename: str) -> Iterator[tuple[str, int]]:
    """Nothing is run, so a wheel for any platform will do, and is better than source."""
    if len(filename) > 300:
        return
    if wheel := _WHEEL.fullmatch(filename):
        distribution, version, python, abi, platform = wheel.groups()
        is_usual = "py3" in python or (python.startswith("cp3") and not abi.endswith("t"))
        is_ours = "manylinux" in platform and "x86_64" in platform
        rank = 0 if platform == "any" else 1 if is_ours else 2 if "linux" in platform else 3
        if canonicalize_name(distribution) == name:
            yield version, rank + 4 * (not is_usual)
    elif source := _SOURCE.fullmatch(filename):
        for dash in re.finditer("-", stem := source[1]):
            if canonicalize_name(stem[: dash.start()]) == name:
                yield stem[dash.end() :], 8


class _Links(HTMLParser):
    def __init__(self, address: str) -> None:
        super().__init__()
        self._address = address
        self.files: list[File] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {key: value or "" for key, value in attrs}
        if tag == "base":
            self._address = urljoin(self._address, values.get("href", ""))
        elif tag == "a" and "href" in values:
            link, fragment = urldefrag(values["href"])
            self.files.append(
                File(
                    unquote(link.partition("?")[0].rpartition("/")[2]),
                    _absolute(self._address, link),
                    _checksum([fragment.partition("=")[::2]]),
                    values.get("data-requires-python", ""),
                    values.get("data-yanked"),
                )
            )


def _absolute(address: str, link: str) -> str:
    """Joining takes most of the time on a page of thousands of files."""
    return link if link.startswith("https://") else urljoin(address, link)


def _checksum(digests: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    known = {
        algorithm: digest.lower()
        for algorithm, digest in digests
        if algorithm in hashlib.algorithms_guaranteed and not algorithm.startswith("shake")
    }
    return max(known.items(), key=lambda pair: len(pair[1]), default=())
