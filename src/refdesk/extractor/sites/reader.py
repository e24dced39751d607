"""Asks the site that knows an address, and says what is left for its page to do."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import MOST_REQUESTS_IN_STEP, BeforeLarge, Freshness, Page, PageRequest
from refdesk.common.sites import MOST_DOCUMENTATION_REQUESTS, Documentation, DocumentationRequest
from refdesk.common.urls import normalize_url
from refdesk.extractor.fetch.freshness import NOT_KEPT
from refdesk.extractor.fetch.journey import Journey
from refdesk.extractor.fetch.queues import Waits
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites import github, npm, pypi, stack_exchange
from refdesk.extractor.sites.calls import ApiMeans, Calls
from refdesk.extractor.sites.site import Site

_log = logging.getLogger(__name__)

_SITES: tuple[Site, ...] = (github, stack_exchange, pypi, npm)
# Of the time that is left, requests may take the first share, and with conversion the second.
_REQUESTS_SHARE, _API_SHARE = 0.4, 0.6
_MOST_PAGE_REQUESTS = 20
_DOCUMENTATION_REQUESTS_SHARE = 0.85
# Quotas are small, and an agent reads a page in several calls.
_KEPT = Freshness(max_age_seconds=300)


class Outcome(NamedTuple):
    """Without a `page`, the site's own is read. Should that fail, `spare` is the answer."""

    page: Page | None = None
    spare: Page | RefdeskError | None = None


@dataclass(frozen=True)
class Attempt:
    """One fetch, as far as the APIs need to know it. `deadline` is on the loop's clock."""

    request: PageRequest
    deadline: float
    journey: Journey
    waits: Waits
    before_large: BeforeLarge


class SiteReader:
    """`reach` tells extractors apart by the private hosts and repositories that they may read."""

    def __init__(self, means: ApiMeans, hosts_digest: str) -> None:
        self._means = means
        self.reach = hosts_digest
        if token := means.github_token:
            secret = f"{hosts_digest} {token.get_secret_value()}"
            self.reach = hashlib.sha256(secret.encode()).hexdigest()[:16]
        # A public page may be shared with any other gateway.
        self.usual_reach = self.reach if hosts_digest else ""

    async def page(self, attempt: Attempt) -> Outcome:
        """A failure is noted in the journey."""
        style = attempt.request.style
        if style.raw_html or not style.main_content_only:
            return Outcome()
        for site in _SITES:
            outcome = await self._try(site.API_NAME, site.page, attempt)
            if any(outcome):
                return outcome
        return Outcome()

    async def missing_file(self, attempt: Attempt) -> Page | None:
        """For an address that was not found."""
        outcome = await self._try(github.API_NAME, github.missing_file, attempt)
        return outcome.page or (outcome.spare if isinstance(outcome.spare, Page) else None)

    async def documentation(self, request: DocumentationRequest) -> Documentation | None:
        """An error's details have `requests` too."""
        seconds, now = request.timeout_seconds, asyncio.get_running_loop().time()
        deadline = now + seconds * _DOCUMENTATION_REQUESTS_SHARE
        calls = Calls(self._means, deadline, MOST_DOCUMENTATION_REQUESTS)
        for site in _SITES:
            try:
                async with asyncio.timeout_at(now + seconds):
                    found = await site.documentation(calls, request.site)
            except (TimeoutError, RefdeskError) as cause:
                error = _as_error(cause)
                message, details = (
                    error.message,
                    (error.details or {}) | {"requests": calls.requests},
                )
                if error.code not in (Code.NOT_FOUND, Code.TOOL_ERROR) and site is not github:
                    advice = "Give the documentation's URL as 'site', or try again later."
                    message = f"{site.API_NAME} could not be used. {message} {advice}"
                raise RefdeskError(error.code, message, details) from cause
            if found:
                return found.model_copy(update={"requests": calls.requests})
        return None

    async def _try(
        self,
        name: str,
        read: Callable[[Calls, str], Awaitable[Conversion | None]],
        attempt: Attempt,
    ) -> Outcome:
        request, journey, now = attempt.request, attempt.journey, asyncio.get_running_loop().time()
        seconds = attempt.deadline - now
        calls = Calls(
            self._means,
            now + seconds * _REQUESTS_SHARE,
            MOST_REQUESTS_IN_STEP if request.crawl else _MOST_PAGE_REQUESTS,
            request,
            attempt.waits,
            attempt.before_large,
            journey.count_request,
        )
        try:
            async with asyncio.timeout(seconds * _API_SHARE):
                conversion = await read(calls, request.url)
            page = self._finish(conversion, calls, journey) if conversion else None
        except Exception as cause:
            error = _as_error(cause)
            if error.code is Code.NOT_FOUND:
                return Outcome(spare=error)
            journey.note(f"{name} could not be used. {error.message} So the page was requested.")
            return Outcome()
        return Outcome(spare=page) if calls.prefers_page else Outcome(page)

    def _finish(self, conversion: Conversion, calls: Calls, journey: Journey) -> Page:
        document = conversion.document
        return Page(
            final_url=normalize_url(document.metadata.url),
            status=200,
            via="direct",
            revision=conversion.revision,
            document=replace(document, warnings=(*document.warnings, *calls.warnings)),
            freshness=NOT_KEPT if calls.is_incomplete else _KEPT,
            reach=self.reach if calls.used_token else self.usual_reach,
            requests=journey.requests,
            listing=conversion.listing,
        )


def _as_error(cause: Exception) -> RefdeskError:
    if isinstance(cause, RefdeskError):
        return cause
    if isinstance(cause, TimeoutError):
        return RefdeskError(Code.TIMEOUT, "It did not answer in time.")
    # Whatever went wrong here, the page may still be read.
    _log.error("reading an API crashed", exc_info=cause)
    return RefdeskError(Code.UNREACHABLE, "Its reply could not be read.")
