"""What tools ask of the page store and get back, apart from it so that they import quickly."""

import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from refdesk.common.document import Style
from refdesk.common.pages import Page, Render


@dataclass(frozen=True)
class FetchOptions:
    style: Style = field(default_factory=Style)
    render: Render = "auto"
    fresh: bool = False
    # The caller has read a part, and wants the next from the same copy.
    continuing: bool = False
    timeout_seconds: float | None = None
    # The URLs of one call share a `fresh` fetch; those of two calls do not.
    call_id: str = field(default_factory=lambda: secrets.token_hex(8))


class Fetched(NamedTuple):
    """`key` is the page's place in the cache, or None if a newer fetch has taken that."""

    page: Page
    cached: bool
    key: str | None
