"""What real searches have shown about a provider's health."""

from time import monotonic

from refdesk.common.errors import Code, RefdeskError

# Only a search shows that engines are back, and none may come while the gateway is not ready.
_MEMORY_SECONDS = 300
_QUERIES_TO_BLAME_THE_PROVIDER = 3


class ProviderError(RefdeskError):
    """A failed search. `any_query` says that no other query would have fared better."""

    def __init__(
        self, message: str, *, any_query: bool = False, code: Code = Code.UNAVAILABLE
    ) -> None:
        super().__init__(code, message)
        self.any_query = any_query


class Failures:
    """The searches that have failed since the last one that worked."""

    def __init__(self) -> None:
        self._queries: set[str] = set()
        self._message: str | None = None
        self._last_at = 0.0

    def add(self, query: str, message: str, *, any_query: bool) -> None:
        """A failure that its query may have caused counts only when other queries fail too."""
        if self._is_stale():
            self.clear()
        self._last_at = monotonic()
        if len(self._queries) < _QUERIES_TO_BLAME_THE_PROVIDER:
            self._queries.add(query)
        if any_query or len(self._queries) == _QUERIES_TO_BLAME_THE_PROVIDER:
            self._message = message

    def clear(self) -> None:
        self._queries.clear()
        self._message = None

    def problem(self) -> str | None:
        """Why the provider is down, if recent searches say that it is."""
        return None if self._is_stale() else self._message

    def _is_stale(self) -> bool:
        return monotonic() - self._last_at > _MEMORY_SECONDS


class SearchRecord:
    """Kept apart, because a search of one named engine says nothing of the default engines."""

    def __init__(self) -> None:
        self.requests = Failures()
        self.default_engines = Failures()

    def clear(self) -> None:
        self.requests.clear()
        self.default_engines.clear()

    def problem(self) -> str | None:
        message = self.requests.problem() or self.default_engines.problem()
        return message and f"Recent searches failed. {message}"
