"""Where one fetch has got to, through redirects and through pages that point at others."""

from urllib.parse import urljoin

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import MOST_REQUESTS_IN_STEP
from refdesk.common.urls import normalize_url, route_of

_MAX_REDIRECTS = 10


class Journey:
    """`asked_url` is the address whose content is wanted. `notes` explain it to the caller."""

    def __init__(self, url: str, route: str, is_crawl: bool = False) -> None:
        self.url = self.asked_url = url
        self.route = route
        self.notes: list[str] = []
        self.requests = 0
        self._redirects = 0
        self._is_crawl = is_crawl

    def count_request(self) -> None:
        """Call this before making one."""
        if self._is_crawl and self.requests >= MOST_REQUESTS_IN_STEP:
            message = "The page takes too many requests for a crawl. Read it with web_fetch."
            raise RefdeskError(Code.SKIPPED, message)
        self.requests += 1

    def redirect(self, location: str) -> None:
        """Moves on, if one more step is allowed. The address is judged when it is requested."""
        self._redirects += 1
        if self._redirects > _MAX_REDIRECTS:
            message = f"The URL redirects more than the limit of {_MAX_REDIRECTS} times."
            raise RefdeskError(Code.HTTP_ERROR, f"{message} Use another source.")
        before = self.url
        try:
            target = urljoin(self.url, location)
            self.url, self.route = normalize_url(target), route_of(target) or self.route
        except ValueError as error:
            message = f"The URL redirects to one that cannot be fetched: {error}."
            raise RefdeskError(Code.ADDRESS_REFUSED, message) from error
        # A site that sends its visitor back to the same page wants to see its cookie.
        if self._is_crawl and self.url != before:
            location = self.url + f"#{self.route}" * bool(self.route)
            raise RefdeskError(Code.SKIPPED, "The page has moved.", {"location": location})

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)

    def explained(self, error: RefdeskError) -> RefdeskError:
        details = error.details
        if self._is_crawl:
            details = (details or {}) | {"requests": self.requests}
        return RefdeskError(error.code, " ".join([*self.notes, error.message]), details)
