"""The extractor service's interface."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

from pydantic import BaseModel

from refdesk.common.document import Document, Style
from refdesk.common.health import Health

Render = Literal["auto", "always", "never"]
BrowserName = Literal["Byparr", "Chromium"]

# Only a few pages of this size are in memory at a time. Whatever is about to bring one in first
# awaits its caller's `BeforeLarge`, which returns when there is room.
LARGE_BYTES = 2_000_000
BeforeLarge = Callable[[], Awaitable[None]]


async def at_once() -> None:
    """The `BeforeLarge` of a caller that sets no limit."""


def names_a_page(route: str) -> bool:
    """Other routes, such as Redoc's `tag/pets`, are mostly places in a page that is all there."""
    return route.startswith(("/", "!"))


class Validators(BaseModel, frozen=True):
    """What lets the origin of `url` say that a copy is still good."""

    url: str
    etag: str | None = None
    last_modified: str | None = None


class Freshness(BaseModel, frozen=True):
    """How long the site lets a copy be used unasked. None leaves that to us."""

    max_age_seconds: int | None = None
    no_store: bool = False

    def stricter(self, other: "Freshness") -> "Freshness":
        ages = [one.max_age_seconds for one in (self, other) if one.max_age_seconds is not None]
        no_store = self.no_store or other.no_store
        return Freshness(max_age_seconds=min(ages, default=None), no_store=no_store)


class PageRequest(BaseModel, frozen=True):
    """`route` is a fragment that tells a single-page site's scripts which page to show."""

    url: str
    route: str = ""
    style: Style = Style()
    render: Render = "auto"
    timeout_seconds: float
    browser_timeout_seconds: float
    validators: Validators | None = None


class Page(BaseModel, frozen=True):
    """`reach` is that of the extractor that fetched it."""

    final_url: str
    status: int
    via: Literal["direct", "browser"]
    revision: str
    document: Document
    validators: Validators | None = None
    freshness: Freshness = Freshness()
    reach: str = ""


class Reach(BaseModel, frozen=True):
    digest: str


class ExtractorStatus(BaseModel, frozen=True):
    """`byparr` tells of the local browser when there is no Byparr."""

    extractor: Health
    byparr: Health
    running: int = 0
    waiting: int = 0


class BrowserLaunch(BaseModel, frozen=True):
    browser: BrowserName
    health: Health


class Extractor(Protocol):
    async def fetch(self, request: PageRequest, before_large: BeforeLarge = at_once) -> Page | None:
        """The finished page, or None if the request's validators are still good."""

    async def reach(self) -> Reach:
        """A digest of the private hosts that it may read, which is empty if there are none."""

    async def status(self) -> ExtractorStatus: ...

    async def launch_browser(self) -> BrowserLaunch:
        """Really starts the browser, for `refdesk doctor`."""
