"""The extractor service's interface."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

from pydantic import BaseModel

from refdesk.common.document import Document, Style
from refdesk.common.health import Health
from refdesk.common.listing import Listing
from refdesk.common.sites import Documentation, DocumentationRequest, ListingReply, ListingRequest

Render = Literal["auto", "always", "never"]
BrowserName = Literal["Byparr", "Chromium"]

# Only a few pages of this size are in memory at a time. Whatever is about to bring one in first
# awaits its caller's `BeforeLarge`, which returns when there is room.
LARGE_BYTES = 2_000_000
BeforeLarge = Callable[[], Awaitable[None]]
# A step of a crawl may ask for Markdown, then for HTML, and then with the browser.
MOST_REQUESTS_IN_STEP = 3


async def at_once() -> None:
    """The `BeforeLarge` of a caller that sets no limit."""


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


class Crawl(BaseModel, frozen=True):
    """Makes a fetch one step of a crawl, whose caller judges every address and counts requests.

    A redirect is then a `skipped` error with a `location` in its details, and every error's
    details have `requests`. With `links_in`, a folder, the page comes with its listing. An empty
    `language` is taken from the page. Unless it `may_render`, a page that needs the browser is a
    `skipped` error with `needs_browser`.
    """

    links_in: str = ""
    language: str = ""
    may_render: bool = False


class PageRequest(BaseModel, frozen=True):
    """`route` is a fragment that tells a single-page site's scripts which page to show."""

    url: str
    route: str = ""
    style: Style = Style()
    render: Render = "auto"
    timeout_seconds: float
    browser_timeout_seconds: float
    validators: Validators | None = None
    crawl: Crawl | None = None


class Page(BaseModel, frozen=True):
    """`reach` is that of the extractor that fetched it, and `requests` is how many that took."""

    final_url: str
    status: int
    via: Literal["direct", "browser"]
    revision: str
    document: Document
    validators: Validators | None = None
    freshness: Freshness = Freshness()
    reach: str = ""
    requests: int = 0
    listing: Listing | None = None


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

    async def list_pages(self, request: ListingRequest) -> ListingReply:
        """What a site's file tells of its pages. This takes one request."""

    async def documentation(self, request: DocumentationRequest) -> Documentation | None:
        """None, at the cost of no request, for a site that is not a repository or a package."""

    async def reach(self) -> Reach:
        """A digest of the private hosts that it may read, which is empty if there are none."""

    async def status(self) -> ExtractorStatus: ...

    async def launch_browser(self) -> BrowserLaunch:
        """Really starts the browser, for `refdesk doctor`."""
