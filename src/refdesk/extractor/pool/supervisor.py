"""Conversion in child processes, so that a deadline can stop it and a crash costs one page."""

import asyncio
import dataclasses
import json
import logging
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from pydantic import BaseModel

from refdesk.common.document import Document, Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.listing import Listing
from refdesk.common.pages import LARGE_BYTES, BeforeLarge, Crawl, at_once
from refdesk.common.processes import child_environment, start_child
from refdesk.common.sites import ListingRequest
from refdesk.extractor.fetch.queues import BEHIND_LARGE_PAGES, Waits
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.obstacles import Obstacle

_log = logging.getLogger(__name__)

# A job this slow stops holding up the queue: an extra worker takes its place meanwhile.
_SLOW_JOB_SECONDS = 2
_MAX_EXTRA_WORKERS = 4
# Python keeps the memory that a large page needed, so its worker is replaced, unless another large
# page comes for it at once.
_LARGE_BODY_BYTES = 3_000_000
_SWOLLEN_SECONDS = 2
_PIPE_BUFFER_BYTES = 1024 * 1024
_TRIAL = SiteResponse("", 200, "text/html", b"<p>Trial.</p>")
_TRIAL_SECONDS = 3
_QUEUE = "for a conversion worker (REFDESK_WORKERS)"


class Conversion(BaseModel):
    document: Document = Document("")
    revision: str = ""
    obstacle: Obstacle | None = None
    listing: Listing | None = None
    # What a task on an API's replies gives in place of a document.
    data: Any = None
    error: dict[str, Any] | None = None
    traceback: str | None = None


class WorkerPool:
    def __init__(self, count: int) -> None:
        self._count = count
        self._turns = asyncio.Semaphore(count)
        self._processes = asyncio.Semaphore(count + _MAX_EXTRA_WORKERS)
        self._idle: list[Process] = []
        self._swollen: dict[Process, asyncio.TimerHandle] = {}
        self._exits: set[asyncio.Task[Any]] = set()
        self._last_job_failed = False

    async def warm_up(self) -> None:
        """Starts one worker. The others start when pages first have to queue."""
        self._idle.append(await _spawn())

    async def convert(
        self,
        response: SiteResponse,
        style: Style,
        waits: Waits,
        before_large: BeforeLarge = at_once,
        route: str = "",
        crawl: Crawl | None = None,
    ) -> Conversion:
        job = {
            "task": "convert",
            "route": route,
            "rendered": response.rendered,
            "style": dataclasses.asdict(style),
            "folder": crawl and crawl.links_in,
            "language": crawl and crawl.language,
        }
        return await self._run(job, response, waits, before_large)

    async def list_pages(
        self, response: SiteResponse, request: ListingRequest, waits: Waits
    ) -> Listing:
        job = {
            "task": "list",
            "kind": request.file.kind,
            "modules": request.file.modules,
            "folder": request.folder,
            "language": request.language,
        }
        return (await self._run(job, response, waits, at_once)).listing or Listing()

    async def read_api(
        self,
        name: str,
        replies: Sequence[tuple[str, SiteResponse]],
        arguments: dict[str, Any],
        waits: Waits,
        before_large: BeforeLarge,
        crawl: Crawl | None,
    ) -> Conversion:
        """Runs the task of this name in `convert/apis` on the named replies."""
        job = {
            "task": "api",
            "name": name,
            "parts": [(part, len(reply.body)) for part, reply in replies],
            "arguments": arguments,
            "folder": crawl and crawl.links_in,
            "language": crawl and crawl.language,
        }
        body = b"".join(reply.body for _, reply in replies)
        joined = SiteResponse(replies[0][1].url, 200, "", body)
        return await self._run(job, joined, waits, before_large)

    async def _run(
        self, job: dict[str, Any], response: SiteResponse, waits: Waits, before_large: BeforeLarge
    ) -> Conversion:
        """Cancelling this kills the worker that is on the job."""
        job |= {
            "size": len(response.body),
            "content_type": response.content_type,
            "url": response.url,
        }
        async with waits.at(self._turn(), _QUEUE), waits.at(self._processes, _QUEUE):
            is_large = len(response.body) >= _LARGE_BODY_BYTES
            worker = self._take_idle(is_large) or await self._start_worker()
            reusable = False
            try:
                reply = await _exchange(worker, job, response.body)
                # Large pages come in batches, but a site has one large index.
                reusable = not (is_large and job["task"] == "list")
            except (OSError, ValueError, RuntimeError, asyncio.IncompleteReadError) as error:
                _log.warning("a conversion worker died", extra={"url": response.url})
                self._last_job_failed = True
                raise _conversion_failed() from error
            finally:
                self._release(worker, reusable, is_large)
        if len(reply) >= LARGE_BYTES:
            with waits.timing(BEHIND_LARGE_PAGES):
                await before_large()
        conversion = Conversion.model_validate_json(reply)
        self._last_job_failed = conversion.traceback is not None
        if conversion.traceback:
            _log.error(
                "conversion crashed", extra={"url": response.url, "exception": conversion.traceback}
            )
            raise _conversion_failed()
        if conversion.error:
            raise RefdeskError.from_json(conversion.error)
        return conversion

    async def health(self) -> Health:
        """After a crash, a trial page tells a bad page from workers that convert nothing."""
        try:
            if self._last_job_failed:
                async with asyncio.timeout(_TRIAL_SECONDS):
                    await self.convert(_TRIAL, Style(), Waits())
        except TimeoutError:
            pass
        except RefdeskError:
            detail = "Its workers fail on any page. Read its log, and check its memory and install."
            return Health(status="down", detail=detail, replicas=1)
        return Health(status="ok", replicas=1)

    async def aclose(self) -> None:
        for worker in [*self._idle, *self._swollen]:
            self._end(worker)
        self._idle.clear()
        await asyncio.gather(*self._exits)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        await self._turns.acquire()
        given_up = False

        def give_up() -> None:
            nonlocal given_up
            if not given_up:
                given_up = True
                self._turns.release()

        timer = asyncio.get_running_loop().call_later(_SLOW_JOB_SECONDS, give_up)
        try:
            yield
        finally:
            timer.cancel()
            give_up()

    async def _start_worker(self) -> Process:
        try:
            return await _spawn()
        except OSError as error:
            self._last_job_failed = True
            message = f"A conversion worker cannot start: {error}. Check the extractor's machine."
            raise RefdeskError(Code.UNAVAILABLE, message) from error

    def _take_idle(self, is_large: bool) -> Process | None:
        while is_large and self._swollen:
            worker, timer = self._swollen.popitem()
            timer.cancel()
            if worker.returncode is None:
                return worker
        while self._idle:
            worker = self._idle.pop()
            if worker.returncode is None:
                return worker
        return None

    def _release(self, worker: Process, reusable: bool, is_swollen: bool) -> None:
        if not reusable or len(self._swollen if is_swollen else self._idle) >= self._count:
            self._end(worker)
        elif is_swollen:
            loop = asyncio.get_running_loop()
            self._swollen[worker] = loop.call_later(_SWOLLEN_SECONDS, self._end, worker)
        else:
            self._idle.append(worker)

    def _end(self, worker: Process) -> None:
        if timer := self._swollen.pop(worker, None):
            timer.cancel()
        with suppress(ProcessLookupError):
            worker.kill()
        assert worker.stdin
        worker.stdin.close()
        # Reading to the end lets the pipes close even if a reply was on its way.
        exit_ = asyncio.create_task(worker.communicate())
        self._exits.add(exit_)
        exit_.add_done_callback(self._exits.discard)


async def _spawn() -> Process:
    environment = child_environment("PYTHONPATH", "PYTHONUSERBASE") | {"OPENBLAS_NUM_THREADS": "1"}
    # -P: over stdio the working directory is the user's project, whose modules must not load.
    command = (sys.executable, "-P", "-m", "refdesk.extractor.pool.worker")
    return await start_child(
        *command, stdin=PIPE, stdout=PIPE, env=environment, limit=_PIPE_BUFFER_BYTES
    )


async def _exchange(worker: Process, job: dict[str, Any], body: bytes) -> bytes:
    assert worker.stdin
    assert worker.stdout
    worker.stdin.writelines([json.dumps(job).encode() + b"\n", body])
    await worker.stdin.drain()
    return await worker.stdout.readexactly(int(await worker.stdout.readline()))


def _conversion_failed() -> RefdeskError:
    message = "The converter crashed on this page, or ran out of memory. Use another source."
    return RefdeskError(Code.UNSUPPORTED_CONTENT, message)
