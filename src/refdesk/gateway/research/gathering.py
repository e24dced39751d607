"""Reads search results at once until there are enough distinct pages, or the time is up."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.threads import in_thread
from refdesk.common.urls import normalize_url
from refdesk.gateway.pages.store import Fetched
from refdesk.gateway.research.mirrors import Fingerprint, fingerprint_of


class Reading(NamedTuple):
    fetched: Fetched
    fingerprint: Fingerprint


Outcome = Reading | RefdeskError
OpenPage = Callable[[str], AbstractAsyncContextManager[Fetched]]
Report = Callable[[str], Awaitable[None]]


class Gathering:
    """A result that fails or mirrors another gives its place to the next one.

    So does one that is still loading halfway to the deadline, but it may yet finish first.
    """

    def __init__(self, open_page: OpenPage, query: str, urls: Sequence[str], wanted: int) -> None:
        self._open_page = open_page
        self._query = query
        self._urls = urls
        self._wanted = wanted
        self._loading: dict[asyncio.Task[Outcome], int] = {}
        self._outcomes: dict[int, Outcome] = {}

    async def run(self, deadline: float, on_outcome: Report) -> dict[str, Outcome]:
        """The outcome of each URL that was tried, in the order of the search."""
        clock = asyncio.get_running_loop().time
        halfway = (clock() + deadline) / 2
        slow: set[int] = set()
        try:
            while clock() < deadline and len(self._read()) < self._wanted:
                self._start_more(slow)
                if not self._loading:
                    break
                done, _ = await asyncio.wait(
                    self._loading,
                    timeout=(deadline if slow else halfway) - clock(),
                    return_when=asyncio.FIRST_COMPLETED,
                )
                for task in sorted(done, key=self._loading.__getitem__):
                    rank = self._loading.pop(task)
                    self._record(rank, task.result())
                    await on_outcome(self._urls[rank])
                if not done:
                    slow = set(self._loading.values())
        finally:
            for task in self._loading:
                task.cancel()
        for rank in self._loading.values():
            message = "The page was not ready in time. Read it with web_fetch."
            self._outcomes[rank] = RefdeskError(Code.TIMEOUT, message)
        for rank in sorted(self._read())[self._wanted :]:
            self._outcomes[rank] = RefdeskError(Code.SKIPPED, "Skipped: max_pages were read.")
        return {self._urls[rank]: self._outcomes[rank] for rank in sorted(self._outcomes)}

    def _read(self) -> dict[int, Reading]:
        return {rank: x for rank, x in self._outcomes.items() if isinstance(x, Reading)}

    def _start_more(self, slow: set[int]) -> None:
        expected = len(self._read()) + len(set(self._loading.values()) - slow)
        started = len(self._outcomes) + len(self._loading)
        for rank in range(started, min(started + self._wanted - expected, len(self._urls))):
            self._loading[asyncio.create_task(self._load(self._urls[rank]))] = rank

    async def _load(self, url: str) -> Outcome:
        try:
            normalize_url(url)
        except ValueError as error:
            return RefdeskError(Code.ADDRESS_REFUSED, f"The result's URL is not usable: {error}.")
        try:
            async with self._open_page(url) as fetched:
                return Reading(fetched, await in_thread(fingerprint_of, fetched.page, self._query))
        except RefdeskError as error:
            return error

    def _record(self, rank: int, outcome: Outcome) -> None:
        """Of two mirrors the better result stays, whichever came first."""
        others = self._read()
        self._outcomes[rank] = outcome
        if isinstance(outcome, RefdeskError):
            return
        for other_rank, other in others.items():
            is_covered, covers = (
                outcome.fingerprint <= other.fingerprint,
                outcome.fingerprint >= other.fingerprint,
            )
            if is_covered and (other_rank < rank or not covers):
                self._outcomes[rank] = self._duplicate_of(other_rank)
                return
            if covers:
                self._outcomes[other_rank] = self._duplicate_of(rank)

    def _duplicate_of(self, rank: int) -> RefdeskError:
        return RefdeskError(Code.SKIPPED, f"Skipped: a duplicate of {self._urls[rank]}")
