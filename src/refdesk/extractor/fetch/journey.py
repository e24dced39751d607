"""Where one fetch has got to, through redirects and through pages that point at others."""

from urllib.parse import urljoin

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.urls import normalize_url, route_of

_MAX_REDIRECTS = 10


class Journey:
    """`asked_url` is the address whose content is wanted. `notes` explain it to the caller."""

    def __init__(self, url: str, route: str) -> None:
        self.url = self.asked_url = url
        self.route = route
        self.notes: list[str] = []
        self._redirects = 0

    def redirect(self, location: str) -> None:
        """Moves on, if one more step is allowed. The address is judged when it is requested."""
        self._redirects += 1
        if self._redirects > _MAX_REDIRECTS:
            message = f"The URL redirects more than the limit of {_MAX_REDIRECTS} times."
            raise RefdeskError(Code.HTTP_ERROR, f"{message} Use another source.")
        try:
            target = urljoin(self.url, location)
            self.url, self.route = normalize_url(target), route_of(target) or self.route
        except ValueError as error:
            message = f"The URL redirects to one that cannot be fetched: {error}."
            raise RefdeskError(Code.ADDRESS_REFUSED, message) from error

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)

    def explained(self, error: RefdeskError) -> RefdeskError:
        return RefdeskError(error.code, " ".join([*self.notes, error.message]), error.details)
