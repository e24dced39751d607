"""The interface that each site's module offers."""

from typing import Protocol

from refdesk.common.sites import Documentation
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites.calls import Calls


class Site(Protocol):
    """Both functions give None, with no request, for an address that they do not fully understand.

    They raise `not_found` if the API says that there is no such thing, and any other
    `RefdeskError` if it fails.
    """

    # How messages speak of the API.
    API_NAME: str

    async def page(self, calls: Calls, url: str) -> Conversion | None:
        """The document's `metadata.url` is its canonical address."""

    async def documentation(self, calls: Calls, site: str) -> Documentation | None:
        """`site` is a URL, or a package's name after its registry's prefix."""
