"""Name lookups that a few slow names cannot hold up."""

import asyncio
import ipaddress
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

# The event loops' own pools are small: uvloop runs two lookups at a time.
_lookups = ThreadPoolExecutor(max_workers=64, thread_name_prefix="dns")


async def resolve(host: str) -> list[str]:
    """Every address of `host`, in the resolver's order. Raises `OSError` if it has none."""
    with suppress(ValueError):
        return [str(ipaddress.ip_address(host))]
    # As bytes, because Python's own IDNA step raises other errors for names it dislikes.
    answers = await asyncio.get_running_loop().run_in_executor(
        _lookups, socket.getaddrinfo, host.encode(), None, 0, socket.SOCK_STREAM
    )
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))
