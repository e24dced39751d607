"""How many characters each page of one call may take."""

from collections.abc import Sequence
from typing import NamedTuple

from refdesk.gateway.reading.cut import DEFAULT_BUDGET_CHARS, share_fairly
from refdesk.gateway.tools.base import MAX_REPLY_CHARS
from refdesk.gateway.tools.fetch.arguments import FetchArguments

_QUERY_BUDGET_CHARS = 4000


class Chars(NamedTuple):
    text: int
    raw_html: int


def share(sizes: Sequence[Chars], limit: int | None) -> list[Chars]:
    """`limit` is the call's `max_content_chars`."""
    wanted = [min(chars, limit or chars) for size in sizes for chars in size]
    shares = share_fairly(wanted, DEFAULT_BUDGET_CHARS if limit is None else MAX_REPLY_CHARS)
    return list(map(Chars, shares[::2], shares[1::2]))


def query_budget(arguments: FetchArguments) -> int:
    """Passages are chosen as each page arrives, so each has an equal share beforehand."""
    texts = len(arguments.urls or [arguments.url]) * (2 if arguments.raw_html else 1)
    if arguments.max_content_chars is None:
        return min(_QUERY_BUDGET_CHARS, DEFAULT_BUDGET_CHARS // texts)
    # The targets of links may take as much again.
    return min(arguments.max_content_chars or MAX_REPLY_CHARS, MAX_REPLY_CHARS // texts // 2)
