"""What the gateway asks an extractor about a whole site, and what it hears back."""

from pydantic import BaseModel

from refdesk.common.listing import Listing, SiteFile

MOST_DOCUMENTATION_REQUESTS = 6


class DocumentationRequest(BaseModel, frozen=True):
    """`site` is a URL, `pypi:NAME` or `npm:NAME`."""

    site: str
    timeout_seconds: float


class Documentation(BaseModel, frozen=True):
    """Where a package or a repository keeps its documentation.

    With `pages`, those are all of it, the most general first, and `url` only names the whole.
    Without, `url` is a site to explore. `requests` counts those that it took to learn this.
    """

    url: str
    pages: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    requests: int = 0


class ListingRequest(BaseModel, frozen=True):
    """Only pages in `folder` are listed, with their terms in `language`."""

    file: SiteFile
    folder: str
    language: str
    timeout_seconds: float


class ListingReply(BaseModel, frozen=True):
    """A redirect is not followed. It gives a `location`, for the caller to judge.

    `is_private` tells of the host, and is only worked out for its robots.txt.
    """

    listing: Listing = Listing()
    location: str = ""
    is_private: bool = False
