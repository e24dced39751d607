"""Calls the indexer, whose source is in indexer/."""

import asyncio
import json
from typing import Any, TypeVar

from pydantic import TypeAdapter

from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.programs import Programs
from refdesk.godoc.toolchain import Toolchain

T = TypeVar("T")


class Indexer:
    def __init__(self, toolchain: Toolchain, programs: Programs) -> None:
        self._toolchain = toolchain
        self._programs = programs

    async def ask(self, command: str, reply: TypeAdapter[T], **request: Any) -> T:
        stdin = json.dumps({"goroot": self._toolchain.root, **request}, default=str).encode()
        try:
            outcome = await self._toolchain.run(
                [await self._programs.indexer(), command], stdin=stdin
            )
        except OSError:
            # The cached program is damaged, which is a miss like any other.
            self._programs.discard_indexer()
            outcome = await self._toolchain.run(
                [await self._programs.indexer(), command], stdin=stdin
            )
        if outcome.status:
            message = f"The Go indexer could not read this source: {outcome.complaint}"
            raise RefdeskError(Code.UNAVAILABLE, message)
        return await asyncio.to_thread(reply.validate_json, outcome.stdout)
