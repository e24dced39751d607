"""Brings an archive to disk: whole and checked, or only the source in a very large wheel."""

import asyncio
import hashlib
import re
import zipfile
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.archives import MAX_LIST_BYTES, is_wanted, open_zip, too_large
from refdesk.pydoc.packages.connection import Connection
from refdesk.pydoc.packages.releases import File

MAX_DOWNLOAD_BYTES = 300_000_000
LARGE_WHEEL_BYTES = 50_000_000
# The end of a zip archive lists its members. This much holds the list of nearly every wheel.
TAIL_BYTES = 2_000_000
# Reading past a gap of this size takes less time than another request.
GAP_BYTES = 1_000_000
_AS_IT_IS = {"accept-encoding": "identity"}


class _NoRangesError(Exception):
    """The server did not send the part that was asked for."""


async def download(connection: Connection, file: File, target: Path) -> None:
    size = await _whole(connection, file, target, LARGE_WHEEL_BYTES if file.is_wheel else None)
    if size is not None:
        try:
            await _in_parts(connection, file, target, size)
        except _NoRangesError:
            await _whole(connection, file, target, None)


async def _whole(connection: Connection, file: File, target: Path, most: int | None) -> int | None:
    """Gives the size instead, if that is above `most`."""
    algorithm, expected = file.checksum or ("sha256", "")
    digest, received = hashlib.new(algorithm), 0
    async with connection.get(file.url, _AS_IT_IS) as response:
        announced = int(response.headers.get("content-length", 0))
        if most is not None and announced > most:
            return announced
        _check_size(file, announced)
        with target.open("wb") as output:
            # Some servers call a .tar.gz "encoded", though its hash is that of the file as it is.
            async for chunk in response.aiter_raw():
                _check_size(file, received := received + len(chunk))
                digest.update(chunk)
                output.write(chunk)
    if expected and digest.hexdigest() != expected:
        message = (
            f"{file.filename} does not have the hash that the package index lists, so it is not "
            "read. Try again, or tell whoever runs the index."
        )
        raise RefdeskError(Code.UNAVAILABLE, message)
    return None


async def _in_parts(connection: Connection, file: File, target: Path, size: int) -> None:
    """Leaves holes where nothing is wanted. Each member's own checksum stands in for the hash."""
    if size > 100 * MAX_DOWNLOAD_BYTES:
        _check_size(file, size)
    await asyncio.to_thread(target.touch)
    for tail in (TAIL_BYTES, MAX_LIST_BYTES):
        await _part(connection, file, target, max(0, size - tail), size)
        if (spans := await asyncio.to_thread(_wanted_spans, file, target, size)) is not None:
            _check_size(file, sum(end - start for start, end in spans))
            for start, end in spans:
                await _part(connection, file, target, start, end)
            return


async def _part(connection: Connection, file: File, target: Path, start: int, end: int) -> None:
    headers = _AS_IT_IS | {"range": f"bytes={start}-{end - 1}"}
    async with connection.get(file.url, headers) as response:
        if not re.match(rf"bytes {start}-{end - 1}/", response.headers.get("content-range", "")):
            raise _NoRangesError
        with target.open("r+b") as output:
            output.seek(start)
            async for chunk in response.aiter_raw():
                output.write(chunk)
                if output.tell() > end:
                    raise _NoRangesError


def _wanted_spans(file: File, archive: Path, size: int) -> list[tuple[int, int]] | None:
    """None if the list of members is not all there."""
    try:
        with archive.open("rb") as content, open_zip(content, file.filename) as members:
            listed = sorted((each.header_offset, each.filename) for each in members.infolist())
            ends = [offset for offset, _ in listed[1:]] + [members.start_dir]
    except (zipfile.BadZipFile, ValueError, RuntimeError):
        return None
    spans: list[tuple[int, int]] = []
    for (start, path), end in zip(listed, ends, strict=False):
        if is_wanted(path) and 0 <= start < end <= size:
            is_near = spans and start - spans[-1][1] <= GAP_BYTES
            spans.append((spans.pop()[0] if is_near else start, end))
    return spans


def _check_size(file: File, size: int) -> None:
    if size > MAX_DOWNLOAD_BYTES:
        raise too_large(file.filename, f"is larger than {MAX_DOWNLOAD_BYTES // 10**6} MB")
