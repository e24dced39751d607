"""What other versions of a module say about a name or package that the chosen one lacks."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rapidfuzz import fuzz

from refdesk.apis.background import Background
from refdesk.apis.memory_cache import ADVISORIES, MemoryCache
from refdesk.common.errors import RefdeskError
from refdesk.godoc.packages.api import Package, Symbol
from refdesk.godoc.packages.majors import major_of, newer_majors, path_for_major
from refdesk.godoc.packages.modules import Module, Modules
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.review.report import MissingName

_RELEASE = re.compile(r"v(\d+)\.(\d+)\.(\d+)")
# Each version that is asked about must be downloaded, so the past is sampled.
_OLDER_MAJORS = 3
_MINORS_BACK = (1, 4, 16)
_SEARCH_SECONDS = 120
# Out of 200. The same parameters and results give 100.
_ALIKE = 135

_Has = Callable[[Module], Awaitable[bool]]


@dataclass(frozen=True)
class Past:
    story: str = ""
    # The name that does the job now, according to the deprecation notice.
    successor: str = ""
    # A guess, for when there was no such notice.
    nearest: str = ""
    was_removed: bool = False


class Versions:
    """Searches a module's versions. A search outlives its review, so the next has the answer."""

    def __init__(self, modules: Modules, store: PackageStore, background: Background) -> None:
        self._modules = modules
        self._store = store
        self._background = background
        self._known = MemoryCache[str, Past](ADVISORIES)
        self._notices = MemoryCache[str, str](ADVISORIES)

    async def deprecations(self, modules: list[Module]) -> dict[str, str]:
        """The notice of each module that has one, by its path."""
        unasked = [(each.path, each.version) for each in modules if each.path not in self._notices]

        async def ask() -> None:
            notices = dict.fromkeys(dict(unasked), "")
            with suppress(RefdeskError, TimeoutError):
                async with asyncio.timeout(_SEARCH_SECONDS):
                    releases = await self._modules.ask(unasked, "-u")
                notices |= {release.path: release.deprecated for release in releases}
            self._notices.update(notices)

        if unasked:
            await self._background.join(f"deprecations of {unasked}", ask)
        return {each.path: self._notices.get(each.path, "") for each in modules}

    async def remembered(self, key: str, search: Callable[[], Coroutine[Any, Any, Past]]) -> Past:
        async def work() -> Past:
            past = Past()
            with suppress(RefdeskError, TimeoutError):
                async with asyncio.timeout(_SEARCH_SECONDS):
                    past = await search()
            self._known[key] = past
            return past

        return self._known.get(key) or await self._background.join(f"history of {key}", work)

    async def of_package(self, module: Module, path: str) -> Past:
        async def has(other: Module) -> bool:
            return await self._package_path(other, module, path) is not None

        story, _ = await self._story(module, has)
        return Past(story)

    async def of_name(self, module: Module, missing: MissingName) -> Past:
        name = f"{missing.owner}.{missing.name}".lstrip(".")

        async def package_in(other: Module) -> Package | None:
            path = await self._package_path(other, module, missing.package)
            return (await self._store.packages(other, [path]))[0] if path else None

        async def has(other: Module) -> bool:
            return bool((package := await package_in(other)) and name in package.by_name)

        story, last = await self._story(module, has)
        then, now = (await package_in(last), await package_in(module)) if last else (None, None)
        if not (then and now):
            return Past(story)
        old = then.by_name[name]
        peers = {
            symbol.name.rpartition(".")[2]: symbol
            for symbol in now.symbols
            if symbol.owner == old.owner and not symbol.deprecated
        }
        successor = _named_in(old.deprecated, peers, now)
        if old.deprecated and not successor:
            story += f" It was deprecated: {old.deprecated[:300]}"
        return Past(story, successor, _most_like(old, peers, then), was_removed=True)

    async def _package_path(self, other: Module, module: Module, path: str) -> str | None:
        moved = other.path + path.removeprefix(module.path)
        entries = await self._store.entries(other) if other.holds(moved) else []
        return moved if any(entry.path == moved for entry in entries) else None

    async def _story(self, module: Module, has: _Has) -> tuple[str, Module | None]:
        """A sentence and, for something that was removed, the last version that had it."""
        versions = await self._modules.versions(module.path)
        chosen = _number(module.version)
        released = [version for version in versions if _RELEASE.fullmatch(version)]
        later = [version for version in released if _number(version) > chosen]
        earlier = [version for version in released if _number(version) < chosen]

        async def has_at(version: str) -> bool:
            return await has(await self._modules.download(module.path, version))

        if later and await has_at(later[-1]):
            first = later[await _first_change(later, has_at, to=True)]
            return f"It was added in {first}, so run `go get {module.path}@{first}`.", None
        major = major_of(module.version)
        older = [path_for_major(module.path, each) for each in range(major - 1, 0, -1)]
        for path in older[:_OLDER_MAJORS]:
            with suppress(RefdeskError):
                other = await self._modules.find(path)
                if other.path == path and await has(other):
                    gone = f"v{major}" if path == older[0] else "a later major version"
                    return f"It was removed in {gone}; {path} {other.version} has it.", other
        # Within a major version, only v0 is free to remove anything.
        if major == 0:
            minors = list({_number(version)[:2]: version for version in earlier}.values())
            for back in sorted({min(back, len(minors)) for back in _MINORS_BACK} - {0}):
                if await has_at(minors[-back]):
                    since = [*earlier[earlier.index(minors[-back]) :], module.version]
                    gone_at = await _first_change(since, has_at, to=False)
                    last = await self._modules.download(module.path, since[gone_at - 1])
                    return f"It was removed in {since[gone_at]}; {last.version} has it.", last
        for release in [each async for each in newer_majors(self._modules, module)][-1:]:
            if await has(await self._modules.download(release.path, release.version)):
                return f"It is in a later major version, {release.path} {release.version}.", None
        return "", None


def _number(version: str) -> tuple[float, ...]:
    """A pre-release, or a commit's version, comes just before the release that it names."""
    found = _RELEASE.match(version)
    if not found:
        return ()
    return (*map(int, found.groups()), -1 if version[found.end() :].startswith("-") else 0)


async def _first_change(
    versions: list[str], has_at: Callable[[str], Awaitable[bool]], to: bool
) -> int:
    """Bisects, knowing that the last version has changed."""
    low, high = 0, len(versions) - 1
    while low < high:
        middle = (low + high) // 2
        if await has_at(versions[middle]) == to:
            high = middle
        else:
            low = middle + 1
    return low


def _named_in(notice: str, peers: dict[str, Symbol], now: Package) -> str:
    for word in re.findall(r"(?<=[ .\[`])[A-Z]\w+", notice):
        is_foreign = re.search(rf"[a-z]\.{word}\b", notice.replace(f"{now.name}.", " "))
        if word in peers and not is_foreign:
            return str(word)
    return ""


def _most_like(old: Symbol, peers: dict[str, Symbol], then: Package) -> str:
    old_name = old.name.rpartition(".")[2]

    def likeness(name: str) -> float:
        new = peers[name]
        shapes = (
            each.signature.replace(called, "", 1) for each, called in ((old, old_name), (new, name))
        )
        return (
            fuzz.ratio(*shapes)
            + fuzz.token_set_ratio(old.summary, new.summary) / 2
            + fuzz.ratio(old_name, name) / 2
        )

    new = [
        name
        for name, each in peers.items()
        if each.kind == old.kind and each.name not in then.by_name
    ]
    best = max(new, key=likeness, default="")
    return best if best and likeness(best) >= _ALIKE else ""
