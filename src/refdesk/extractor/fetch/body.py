"""Reads a response body, within the size limits and only if it can become text."""

import re
import zlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing

import httpx

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import LARGE_BYTES, BeforeLarge, at_once
from refdesk.extractor.media import SNIFFED_BYTES, Format, Media, refuse_if_never_text, says_pdf

MAX_PAGE_BYTES = 10 * 1024 * 1024
MAX_PDF_BYTES = 50 * 1024 * 1024

ReadBody = Callable[[httpx.Response, BeforeLarge], Awaitable[bytes]]

_INFLATE_STEP_BYTES = 256 * 1024
_GZIP_MARK = b"\x1f\x8b"


async def read_body(response: httpx.Response, before_large: BeforeLarge) -> bytes:
    content_type = response.headers.get("content-type", "").lower()
    refuse_if_never_text(content_type)
    length = response.headers.get("content-length", "")
    declared_bytes = int(length) if length.isdecimal() else 0
    if content_type.startswith("text/") or declared_bytes > MAX_PDF_BYTES:
        check_size(declared_bytes, says_pdf(content_type))
    # Once reading has begun, the event loop takes in megabytes at a time from a fast site.
    has_room = declared_bytes >= LARGE_BYTES
    if has_room:
        await before_large()
    body, found = bytearray(), None
    async with aclosing(_decoded_chunks(response)) as chunks:
        async for chunk in chunks:
            body += chunk
            if len(body) >= SNIFFED_BYTES:
                found = found or Media(bytes(body[:SNIFFED_BYTES]), content_type).format()
                check_size(max(len(body), declared_bytes), found is Format.PDF)
            if len(body) >= LARGE_BYTES and not has_room:
                has_room = True
                await before_large()
    if response.status_code == 206 and not _is_whole_range(response):
        raise httpx.RemoteProtocolError("it sent only a part of the page (HTTP 206)")
    return bytes(body)


async def read_start(
    response: httpx.Response, size_bytes: int, before_large: BeforeLarge = at_once
) -> bytes:
    body = bytearray()
    async with aclosing(_decoded_chunks(response)) as chunks:
        async for chunk in chunks:
            if len(body) < LARGE_BYTES <= len(body) + len(chunk):
                await before_large()
            body += chunk
            if len(body) >= size_bytes:
                break
    return bytes(body[:size_bytes])


def check_size(size_bytes: int, is_pdf: bool) -> None:
    limit = MAX_PDF_BYTES if is_pdf else MAX_PAGE_BYTES
    if size_bytes > limit:
        raise RefdeskError(
            Code.TOO_LARGE,
            f"The {'PDF' if is_pdf else 'page'} is larger than the limit of {limit >> 20} MB. "
            "Look for a version that is split into parts.",
        )


def _is_whole_range(response: httpx.Response) -> bool:
    span = re.search(r"\b0-(\d{1,12})/(\d{1,12})", response.headers.get("content-range", ""))
    return span is not None and int(span[1]) + 1 == int(span[2])


async def _decoded_chunks(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    """Inflates in small steps. httpx would turn one chunk of a gzip bomb into 64 MB."""
    encoding = response.headers.get("content-encoding", "").lower()
    if encoding not in ("gzip", "x-gzip"):
        # Other words that servers put here, such as "identity" or "utf-8", change nothing.
        if re.search(r"gzip|deflate|br|zstd|compress", encoding):
            message = f"The site sent an encoding that was not asked for ({encoding[:40]})."
            raise RefdeskError(Code.UNSUPPORTED_CONTENT, f"{message} Try render: always.")
        async for chunk in response.aiter_raw():
            yield chunk
        return
    # A stream may have several members. The inflater is None before each of them.
    inflater, members, data = None, 0, b""
    async for chunk in response.aiter_raw():
        data += chunk
        while data:
            if inflater is None:
                if members and data == _GZIP_MARK[:1]:
                    break
                if members and not data.startswith(_GZIP_MARK):
                    # Browsers, too, ignore padding after the last member.
                    return
                inflater, members = zlib.decompressobj(wbits=31), members + 1
            try:
                yield inflater.decompress(data, _INFLATE_STEP_BYTES)
            except zlib.error as error:
                raise httpx.DecodingError("its gzip data is damaged") from error
            if inflater.eof:
                data, inflater = inflater.unused_data, None
            else:
                data = inflater.unconsumed_tail
    if inflater or data:
        raise httpx.DecodingError("the connection closed before the end of its gzip data")
