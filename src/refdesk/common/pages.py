"""The extractor service's interface."""

from typing import Literal, Protocol

from pydantic import BaseModel

from refdesk.common.document import Document, Style
from refdesk.common.health import Health

Render = Literal["auto", "always", "never"]


class Validators(BaseModel, frozen=True):
    """What lets the origin of `url` say that a copy is still good."""

    url: str
    etag: str | None = None
    last_modified: str | None = None


class PageRequest(BaseModel, frozen=True):
    url: str
    style: Style = Style()
    render: Render = "auto"
    timeout_seconds: float
    browser_timeout_seconds: float
    validators: Validators | None = None


class Page(BaseModel, frozen=True):
    final_url: str
    status: int
    via: Literal["direct", "browser"]
    revision: str
    document: Document
    validators: Validators | None = None
    no_store: bool = False


class ExtractorStatus(BaseModel, frozen=True):
    extractor: Health
    byparr: Health
    running: int = 0
    waiting: int = 0


class Extractor(Protocol):
    async def fetch(self, request: PageRequest) -> Page | None:
        """The finished page, or None if the request's validators are still good."""

    async def status(self) -> ExtractorStatus: ...
