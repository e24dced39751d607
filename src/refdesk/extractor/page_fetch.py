"""One URL in, one finished page out: from the site's API, directly, or through the browser."""

import asyncio
from dataclasses import dataclass, field, replace
from typing import Literal

import httpx

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import BeforeLarge, Freshness, Page, PageRequest
from refdesk.common.urls import names_a_page
from refdesk.extractor.fetch.browsers import Browser
from refdesk.extractor.fetch.download import Download
from refdesk.extractor.fetch.freshness import NOT_KEPT
from refdesk.extractor.fetch.journey import Journey
from refdesk.extractor.fetch.queues import Waits
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.fetch.traffic import Traffic
from refdesk.extractor.media import says_html
from refdesk.extractor.obstacles import Obstacle
from refdesk.extractor.obstacles.redirects import judge_redirect
from refdesk.extractor.pool.supervisor import Conversion, WorkerPool
from refdesk.extractor.sites.github.addresses import direct_url
from refdesk.extractor.sites.reader import Attempt, SiteReader

_Reason = Literal["challenge", "shell", "always"]
_REASONS: dict[_Reason, str] = {
    "challenge": "The site answers with a bot check",
    "shell": "The page is empty until its scripts run",
    "always": "render: always asks for a browser",
}
_NEEDS_BYPARR = "Only Byparr can pass one: set BYPARR_URL, or use another source."
_CHALLENGE = Obstacle("challenge")
# Bot checks come with these error statuses too.
_CHALLENGE_STATUSES = (403, 503)


@dataclass(frozen=True)
class Means:
    """What all of an extractor's fetches share."""

    transport: httpx.AsyncBaseTransport
    traffic: Traffic
    workers: WorkerPool
    sites: SiteReader
    browser: Browser | None
    no_browser_advice: str
    user_agent: str | None
    reach: str


@dataclass(frozen=True)
class _NeedsBrowser:
    """`fallback` is the page as it came directly, if that is worth having."""

    reason: _Reason
    freshness: Freshness = field(default_factory=Freshness)
    fallback: Page | None = None


class PageFetch:
    def __init__(self, means: Means, request: PageRequest, before_large: BeforeLarge) -> None:
        self._means = means
        self._request = request
        self._before_large = before_large
        self._waits = Waits()
        self._journey = Journey(request.url, request.route, is_crawl=request.crawl is not None)

    async def run(self) -> Page | None:
        """None if the request's validators are still good."""
        request, arrival = self._request, asyncio.get_running_loop().time()
        need, seconds = _NeedsBrowser("always"), request.timeout_seconds
        attempt = Attempt(
            request, arrival + seconds, self._journey, self._waits, self._before_large
        )
        spare = None
        try:
            async with asyncio.timeout(seconds) as deadline:
                if request.render != "always":
                    page, spare = await self._means.sites.page(attempt)
                    outcome = page or await self._fetch_page_or_file(attempt)
                    if not isinstance(outcome, _NeedsBrowser):
                        return outcome
                    if request.crawl and not request.crawl.may_render and self._may_render():
                        details = {"needs_browser": True}
                        raise RefdeskError(Code.SKIPPED, "The page needs the browser.", details)
                    need = outcome
                seconds = request.browser_timeout_seconds
                deadline.reschedule(arrival + seconds)
                return await self._fetch_in_browser(need, arrival + seconds)
        except (TimeoutError, RefdeskError) as cause:
            error = cause if isinstance(cause, RefdeskError) else self._waits.timeout(seconds)
            if isinstance(spare, Page):
                return spare.model_copy(update={"requests": self._journey.requests})
            if spare and "location" not in (error.details or {}):
                error = spare
            elif need.fallback:
                page = _with_advice(need.fallback, self._advice_after(error))
                return page.model_copy(update={"requests": self._journey.requests})
            raise self._journey.explained(error) from cause

    async def _fetch_page_or_file(self, attempt: Attempt) -> Page | _NeedsBrowser | None:
        try:
            return await self._fetch_directly()
        except RefdeskError as error:
            if error.code is Code.NOT_FOUND and (
                page := await self._means.sites.missing_file(attempt)
            ):
                return page
            raise

    async def _fetch_directly(self) -> Page | _NeedsBrowser | None:
        means, request, journey = self._means, self._request, self._journey
        download = Download(
            means.transport,
            request.style,
            request.validators,
            means.user_agent,
            journey.count_request,
        )
        journey.url = journey.asked_url = direct_url(journey.url)
        while True:
            async with means.traffic.turn(journey.url, self._waits) as turn:
                response = await download.get(journey.url, turn.before_large)
                if response is None:
                    return None
                await turn.answered(response)
                if response.location:
                    journey.redirect(response.location)
                    continue
                if response.challenged:
                    return _NeedsBrowser("challenge")
                conversion = await self._convert(response)
            match obstacle := conversion.obstacle:
                case Obstacle("challenge"):
                    # A bot check's headers say nothing of the page behind it.
                    return _NeedsBrowser("challenge")
                case Obstacle("specification") if journey.route and self._may_render():
                    # The viewer opens the operation that the route names.
                    journey.note(obstacle.note)
                    return _NeedsBrowser("shell", response.freshness)
                case Obstacle("shell"):
                    journey.note(obstacle.note)
                    return _NeedsBrowser("shell", response.freshness)
                case Obstacle("possible shell"):
                    has_text = conversion.document.text.strip()
                    fallback = self._finish(response, conversion) if has_text else None
                    return _NeedsBrowser("shell", response.freshness, fallback)
            if not self._follow(obstacle):
                return self._finish(response, conversion)

    async def _fetch_in_browser(self, need: _NeedsBrowser, deadline: float) -> Page | None:
        browser, journey = self._browser_for(need.reason), self._journey
        while True:
            async with self._means.traffic.turn(journey.url, self._waits, in_browser=True) as turn:
                journey.count_request()
                response = await browser.get(journey.url, journey.route, deadline)
                if response is None:
                    break
                await turn.answered(response)
            conversion = await self._convert(response)
            kind = conversion.obstacle.kind if conversion.obstacle else None
            if kind in ("challenge", "shell"):
                needs_byparr = kind == "challenge" and not browser.passes_bot_checks
                advice = _NEEDS_BYPARR if needs_byparr else "Use another source."
                message = f"{_REASONS[kind]}, and the browser got no further."
                raise RefdeskError(Code.BLOCKED, " ".join([message, *response.warnings, advice]))
            if not self._follow(conversion.obstacle):
                response = replace(response, freshness=response.freshness.stricter(need.freshness))
                return self._finish(response, conversion)
        # A browser would only wrap a PDF or a text in a viewer.
        outcome = await self._fetch_directly()
        if isinstance(outcome, _NeedsBrowser):
            message = f"{_REASONS[outcome.reason]}, and the browser got a file in its place."
            raise RefdeskError(Code.BLOCKED, f"{message} Use another source.")
        return outcome

    def _follow(self, obstacle: Obstacle | None) -> bool:
        """Moves the journey on if the obstacle points at the content, and says whether it did."""
        if obstacle is None or not obstacle.location:
            return False
        self._journey.note(obstacle.note)
        self._journey.redirect(obstacle.location)
        if obstacle.kind != "forward":
            self._journey.asked_url = self._journey.url
        return True

    def _may_render(self) -> bool:
        return self._means.browser is not None and self._request.render != "never"

    def _browser_for(self, reason: _Reason) -> Browser:
        why, browser = _REASONS[reason], self._means.browser
        if self._request.render == "never":
            raise RefdeskError(Code.BLOCKED, f"{why}. Try again without render: never.")
        if reason == "challenge" and not (browser and browser.passes_bot_checks):
            raise RefdeskError(Code.BLOCKED, f"{why}. {_NEEDS_BYPARR}")
        if not browser:
            advice = f"{self._means.no_browser_advice}, or use another source."
            code = Code.UNAVAILABLE if reason == "always" else Code.BLOCKED
            raise RefdeskError(code, f"{why}, and there is no browser. {advice}")
        return browser

    def _advice_after(self, error: RefdeskError) -> str:
        if self._request.render == "never":
            return "Try again without render: never."
        if self._means.browser is None:
            return f"There is no browser to run them. {self._means.no_browser_advice}."
        return f"The browser did no better: {error.message}"

    async def _convert(self, response: SiteResponse) -> Conversion:
        """An error status is raised, unless it comes with a bot check."""
        if not (response.is_success or response.body):
            raise response.error("")
        route = self._journey.route
        unseen_route = route if names_a_page(route) and not response.rendered else ""
        try:
            conversion = await self._means.workers.convert(
                response,
                self._request.style,
                self._waits,
                self._before_large,
                unseen_route,
                self._request.crawl,
            )
        except RefdeskError as error:
            if response.is_success:
                raise
            raise response.error("") from error
        if response.challenged:
            conversion.obstacle = _CHALLENGE
        may_be_challenge = response.rendered or response.status in _CHALLENGE_STATUSES
        if response.is_success or (may_be_challenge and conversion.obstacle == _CHALLENGE):
            return conversion
        raise response.error(conversion.document.text)

    def _finish(self, response: SiteResponse, conversion: Conversion) -> Page:
        document, journey = conversion.document, self._journey
        detour = judge_redirect(journey.asked_url, response.url, document.text)
        doubts = [one.note for one in (detour, conversion.obstacle) if one]
        if detour and conversion.obstacle and detour.kind == conversion.obstacle.kind:
            doubts.pop()
        if not (document.text.strip() or document.raw_html or document.warnings):
            may_need_scripts = not response.rendered and says_html(response.content_type)
            advice = "Try render: always." if may_need_scripts else "Use another source."
            message = " ".join(["The page has no text.", *response.warnings, *(doubts or [advice])])
            raise RefdeskError(Code.UNSUPPORTED_CONTENT, message)
        warnings = (*journey.notes, *response.warnings, *document.warnings, *doubts)
        return Page(
            final_url=response.url,
            status=response.status,
            via="browser" if response.rendered else "direct",
            revision=conversion.revision,
            document=replace(document, warnings=warnings),
            validators=response.validators,
            # A doubtful page must not outlive its cause, nor keep a later call from the browser.
            freshness=NOT_KEPT if doubts else response.freshness,
            reach=self._means.reach,
            requests=journey.requests,
            listing=conversion.listing,
        )


def _with_advice(page: Page, advice: str) -> Page:
    """Completes the last warning, which says why the page may be a shell."""
    *others, last = page.document.warnings
    document = replace(page.document, warnings=(*others, f"{last} {advice}"))
    return page.model_copy(update={"document": document})
