"""Asks the reader's child processes, which keep parsing and its memory out of the server."""

import asyncio
import json
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from refdesk.apis.background import Background
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.processes import child_environment, kill_child, start_child
from refdesk.common.threads import in_thread
from refdesk.pydoc.programs import find_program
from refdesk.pydoc.reader.api import Lookup, ModuleEntry, Reading, Sources
from refdesk.pydoc.reader.readings import Readings

T = TypeVar("T")
_CHILDREN = 2
_IDLE_SECONDS = 60
_TIMEOUT_SECONDS = 120
_PIPE_BUFFER_BYTES = 2**20
_MAX_INLINE_REPLY_BYTES = 50_000
_LOOKUP, _READING = TypeAdapter(Lookup), TypeAdapter(Reading)
_ENTRIES, _NAMES = TypeAdapter(tuple[ModuleEntry, ...]), TypeAdapter(frozenset[str])


class Reader:
    """It starts nothing until it is used."""

    def __init__(self, background: Background, readings: Readings | None = None) -> None:
        self._background = background
        self._readings = readings
        self._gate = Gate(_CHILDREN, 500, "Too many Python lookups are waiting. Try again soon.")
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        # Each with what it was last asked about.
        self._children: dict[Process, Sources | None] = {}
        self._exits: set[asyncio.Task[None]] = set()
        self._standard_names: frozenset[str] = frozenset()

    async def look_up(
        self, sources: Sources, dotted: str, with_source: bool = False, with_members: bool = True
    ) -> Lookup:
        """Without members, it reads only the files that the path leads through."""
        options = {"with_source": with_source, "with_members": with_members}
        return await self._ask(_LOOKUP, "look_up", sources, dotted=dotted, **options)

    async def read(self, sources: Sources, modules: Sequence[str], members: bool) -> Reading:
        """The public symbols of those modules that exist, with their docs cut short."""
        ask = partial(self._ask, _READING, "read", sources, modules=list(modules), members=members)
        if sources.roots or len(modules) < 2 or not self._readings:
            return await ask()
        return await self._readings.get(sources, f"{list(modules)} {members}", ask)

    async def entries(self, sources: Sources, top: str) -> tuple[ModuleEntry, ...]:
        """The public modules at and below `top`, or the standard library's if it is empty."""
        return await self._ask(_ENTRIES, "entries", sources, top=top)

    async def standard_names(self) -> frozenset[str]:
        """The top-level modules of the standard library in any version."""
        if not self._standard_names:
            self._standard_names = await self._ask(_NAMES, "standard_names", None)
        return self._standard_names

    async def aclose(self) -> None:
        for child in list(self._children):
            self._end(child)
        await asyncio.gather(*self._exits, return_exceptions=True)

    async def _ask(
        self, shape: TypeAdapter[T], ask: str, sources: Sources | None, **more: Any
    ) -> T:
        request = {"ask": ask, "sources": sources and sources.model_dump(mode="json"), **more}
        async with self._gate.enter():
            child = self._take_idle(sources) or await self._start()
            self._children[child] = sources
            try:
                is_ok, reply = await _exchange(child, request)
            except BaseException:
                self._end(child)
                raise
            loop = asyncio.get_running_loop()
            self._idle[child] = loop.call_later(_IDLE_SECONDS, self._end, child)
        if not is_ok:
            raise RefdeskError.from_json(json.loads(reply))
        if len(reply) <= _MAX_INLINE_REPLY_BYTES:
            return shape.validate_json(reply)
        return await in_thread(shape.validate_json, reply)

    def _take_idle(self, sources: Sources | None) -> Process | None:
        """The one that last read the same sources, or else the one that was used last."""
        for child in sorted(self._idle, key=lambda each: self._children[each] == sources)[::-1]:
            self._idle.pop(child).cancel()
            if child.returncode is None:
                return child
            self._end(child)
        return None

    async def _start(self) -> Process:
        await in_thread(find_program, "ty")
        try:
            # Over stdio the working folder is the user's project, whose modules must not load,
            # even through a relative PYTHONPATH.
            child = await start_child(
                *(sys.executable, "-P", "-m", "refdesk.pydoc.reader.worker"),
                stdin=PIPE,
                stdout=PIPE,
                env=child_environment("PYTHONPATH", "PYTHONUSERBASE"),
                cwd=Path(sys.executable).anchor,
                limit=_PIPE_BUFFER_BYTES,
            )
        except OSError as error:
            message = f"The Python reader cannot start: {error}. Check the server's machine."
            raise RefdeskError(Code.UNAVAILABLE, message) from error
        return child

    def _end(self, child: Process) -> None:
        if timer := self._idle.pop(child, None):
            timer.cancel()
        if child in self._children:
            del self._children[child]
            if child.returncode is None:
                kill_child(child)
            exit_ = self._background.start(f"end reader {child.pid}", lambda: _reap(child))
            self._exits.add(exit_)
            exit_.add_done_callback(self._exits.discard)


async def _reap(child: Process) -> None:
    assert child.stdin
    child.stdin.close()
    # Reading to the end lets the pipes close even if a reply was on its way.
    await child.communicate()


async def _exchange(child: Process, request: dict[str, Any]) -> tuple[bool, bytes]:
    assert child.stdin
    assert child.stdout
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            child.stdin.write(json.dumps(request).encode() + b"\n")
            await child.stdin.drain()
            status, length = (await child.stdout.readuntil()).split()
            return status == b"ok", await child.stdout.readexactly(int(length))
    except TimeoutError as error:
        message = "Reading this Python code took too long. Ask about a single module or name."
        raise RefdeskError(Code.TIMEOUT, message) from error
    except (asyncio.IncompleteReadError, ConnectionError) as error:
        message = (
            "The Python reader crashed on this code, or ran out of memory. "
            "Ask about a single module or name."
        )
        raise RefdeskError(Code.UNAVAILABLE, message) from error
