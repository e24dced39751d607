"""Renders pages with an installed Chrome or Chromium, for when there is no Byparr."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from refdesk.common.settings import Settings
from refdesk.extractor.fetch.browsers.chromium.renderer import Chromium
from refdesk.extractor.fetch.transport import GuardedTransport

_USUAL_PLACES = (
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"$PROGRAMFILES\Google\Chrome\Application\chrome.exe",
    r"$LOCALAPPDATA\Google\Chrome\Application\chrome.exe",
)


@asynccontextmanager
async def open_chromium(
    settings: Settings, transport: GuardedTransport
) -> AsyncIterator[Chromium | None]:
    """Starts nothing until a page needs it. None if no browser is installed, or wanted."""
    program = None if settings.browser_is_off else _find(settings.refdesk_browser)
    if program is None:
        yield None
        return
    async with aclosing(Chromium(program, transport, settings.refdesk_user_agent)) as chromium:
        yield chromium


def _find(setting: str | None) -> str | None:
    if setting is None:
        found = (shutil.which(os.path.expandvars(place)) for place in _USUAL_PLACES)
        return next(filter(None, found), None)
    path = os.path.expanduser(setting.strip("\"'"))  # noqa: PTH111 - Path's raises for a bad user.
    return str(Path(shutil.which(path) or path).absolute())
