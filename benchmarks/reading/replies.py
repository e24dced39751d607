"""The text that each server's tool shows to a model, with as few real calls as possible."""

from typing import Any

from benchmarks.speed.readers import Reader

_TOOLS = {"refdesk": "web_fetch", "mcp-searxng": "web_url_read", "mcp-server-fetch": "fetch"}
# The default and the maximum of mcp-server-fetch's `max_length`.
_FETCH_PIECE_CHARS, _FETCH_MOST_CHARS = 5000, 999_999
_FETCH_CUT = (
    "\n\n<error>Content truncated. "
    "Call the fetch tool with a start_index of {} to get more content.</error>"
)


class Replies:
    """One server's replies. A call that has been made before is answered from memory."""

    def __init__(self, reader: Reader) -> None:
        self.failed_urls: set[str] = set()
        self._reader = reader
        self._known: dict[tuple[str, frozenset[tuple[str, Any]]], str] = {}
        self._derived: set[str] = set()

    async def get(self, url: str, **arguments: Any) -> str:
        if self._reader.name == "mcp-server-fetch" and url not in self._derived:
            self._derived.add(url)
            for start, reply in (await self._fetch_pieces(url)).items():
                self._known[url, frozenset({"start_index": start}.items())] = reply
        key = url, frozenset(arguments.items())
        if key not in self._known:
            self._known[key] = await self._call(url, **arguments)
        return self._known[key]

    async def _call(self, url: str, **arguments: Any) -> str:
        tool = _TOOLS[self._reader.name]
        result = await self._reader.client.call_tool(tool, {"url": url, **arguments})
        text = "".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            self.failed_urls.add(url)
        return text

    async def _fetch_pieces(self, url: str) -> dict[int, str]:
        """mcp-server-fetch's reply for each `start_index`, cut from the page's whole text.

        It takes seconds to convert the page again for each piece, so only three are really read.
        Nothing is derived for a page that it refuses, or that is too long for one reply.
        """
        title = f"Contents of {url}:\n"
        note, _, text = (await self._call(url, max_length=_FETCH_MOST_CHARS)).partition(title)
        if not text or len(text) > _FETCH_MOST_CHARS:
            return {}
        starts, pieces = range(0, len(text), _FETCH_PIECE_CHARS), {}
        for start in starts:
            end = start + _FETCH_PIECE_CHARS
            ending = _FETCH_CUT.format(end) if end < len(text) else ""
            pieces[start] = note + title + text[start:end] + ending
        for start in {*starts[:2], starts[-1]}:
            real = await self._call(url, start_index=start)
            assert pieces[start] == real, f"The piece of {url} at {start} is not as derived"
        return pieces
