"""One running browser, driven by Playwright. Each page gets a profile and a proxy of its own."""

import asyncio
import os
import re
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple, Self

from playwright.async_api import Browser, Error, async_playwright

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.processes import child_environment, temporary_folder
from refdesk.extractor.fetch.browsers.chromium.proxy import open_proxy
from refdesk.extractor.fetch.browsers.chromium.visit import Visit
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.fetch.transport import GuardedTransport

_LAUNCH_TIMEOUT_SECONDS = 40
_CLOSE_TIMEOUT_SECONDS = 10
# Chromium reaches loopback directly unless it is told this.
_BYPASS_NOTHING = "<-loopback>"
_FLAGS = [
    # Outside a page's own proxy there is no way out: the browser's own proxy has a name, and no
    # name resolves.
    "--proxy-server=http://nowhere.invalid",
    f"--proxy-bypass-list={_BYPASS_NOTHING}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # UDP would go round a proxy. The policy's flag is spelled differently in different builds.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=1024",
]


class _Tab(NamedTuple):
    visit: Visit
    resources: AsyncExitStack


class Instance:
    def __init__(
        self,
        browser: Browser,
        resources: AsyncExitStack,
        transport: GuardedTransport,
        user_agent: str | None,
    ) -> None:
        self._browser = browser
        self._resources = resources
        self._transport = transport
        self._user_agent = user_agent
        self._spare: asyncio.Task[_Tab] | None = None
        self._is_stuck = False

    @classmethod
    async def start(cls, program: str, transport: GuardedTransport, user_agent: str | None) -> Self:
        try:
            async with AsyncExitStack() as resources:
                # Whatever its profile, Chromium keeps crash reports and caches in these.
                folder = str(resources.enter_context(temporary_folder()))
                folders = {"XDG_CONFIG_HOME": folder, "XDG_CACHE_HOME": folder}
                driver = await resources.enter_async_context(async_playwright())
                browser = await driver.chromium.launch(
                    executable_path=program,
                    args=_FLAGS,
                    chromium_sandbox=not _is_root(),
                    env={**child_environment("XDG_DATA_HOME", "XDG_RUNTIME_DIR"), **folders},
                    # Ctrl-C is for us. The driver closes the browser when we have gone.
                    handle_sigint=False,
                    timeout=_LAUNCH_TIMEOUT_SECONDS * 1000,
                )
                return cls(browser, resources.pop_all(), transport, user_agent)
        except (Error, OSError) as error:
            raise RefdeskError(Code.UNAVAILABLE, _launch_problem(str(error))) from error

    @property
    def description(self) -> str:
        sandbox = "without its sandbox, which root cannot have" if _is_root() else "in its sandbox"
        return f"{self._browser.version} started {sandbox}"

    def is_alive(self) -> bool:
        return self._browser.is_connected() and not self._is_stuck

    async def visit(self, url: str, deadline: float) -> SiteResponse | None:
        spare, self._spare = self._spare, None
        opening = asyncio.create_task(self._renewed(spare) if spare else self._open_tab())
        try:
            return await (await asyncio.shield(opening)).visit.read(url, deadline)
        except Error as error:
            if self._browser.is_connected():
                reason = error.message.partition("\n")[0][:200]
                message = f"The page broke the browser's tab ({reason}). Use another source."
                raise RefdeskError(Code.UNSUPPORTED_CONTENT, message) from error
            message = "The browser stopped while it was on this page. Try again."
            raise RefdeskError(Code.UNAVAILABLE, message) from error
        finally:
            await self._close_tab(opening)
            # Opening a tab takes about as long as loading a page, so the next one is kept ready.
            if self.is_alive() and not self._spare:
                self._spare = asyncio.create_task(self._open_tab())

    async def aclose(self) -> None:
        if self._spare:
            await self._close_tab(self._spare)
        # The driver closes the browser and removes its profile as it ends.
        await self._resources.aclose()

    async def _renewed(self, spare: asyncio.Task[_Tab]) -> _Tab:
        """A tab that has crashed while it waited is no fault of the page."""
        with suppress(Error):
            if not (tab := await spare).visit.has_crashed:
                return tab
            await tab.resources.aclose()
        return await self._open_tab()

    async def _open_tab(self) -> _Tab:
        async with AsyncExitStack() as resources:
            proxy = await resources.enter_async_context(open_proxy(self._transport))
            context = await self._browser.new_context(
                proxy={"server": proxy.url, "bypass": _BYPASS_NOTHING},
                user_agent=self._user_agent,
                accept_downloads=False,
                service_workers="block",
            )
            resources.push_async_callback(context.close)
            return _Tab(await Visit.open(await context.new_page(), proxy), resources.pop_all())

    async def _close_tab(self, opening: asyncio.Task[_Tab]) -> None:
        try:
            async with asyncio.timeout(_CLOSE_TIMEOUT_SECONDS):
                with suppress(Error, OSError):
                    await (await opening).resources.aclose()
        except TimeoutError:
            self._is_stuck = True


def _is_root() -> bool:
    """Chromium refuses to start as root with its sandbox on."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


def _launch_problem(report: str) -> str:
    """Playwright's report has a general first line, and then the browser's own output."""
    if re.search(r"sandboxing failed|No usable sandbox|Failed to move to new namespace", report):
        return "this system denies it a sandbox, which needs unprivileged user namespaces"
    said = re.findall(r"\[err\] (.+)", report)
    if not said and "has been closed" in report:
        return "it ended without a word"
    return (said[-1] if said else report.partition("\n")[0])[:300].rstrip(". ")
