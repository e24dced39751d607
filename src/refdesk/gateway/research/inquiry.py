"""What one call of `web_research` asks for, and the pages that it comes to."""

from dataclasses import dataclass

from refdesk.gateway.pages.store import FetchOptions
from refdesk.gateway.reading.reader import GISTS_IN_CALL
from refdesk.gateway.research.gathering import Outcome, Report
from refdesk.gateway.search.models import SearchFilters


@dataclass(frozen=True)
class Inquiry:
    """`query` has no search operators. The call has `seconds` in all, which end at `deadline`."""

    query: str
    filters: SearchFilters
    wanted: int
    options: FetchOptions
    seconds: float
    deadline: float
    report: Report


@dataclass(frozen=True)
class Found:
    """`titles` has every candidate by its URL, best first, whether it was tried or not."""

    outcomes: dict[str, Outcome]
    titles: dict[str, str]
    warnings: list[str]
    # How much of the pages the embedding model may read.
    most_gists: int = GISTS_IN_CALL
