"""Recognises a redirect that ends somewhere else than at the page that was asked for."""

import re
from urllib.parse import SplitResult, urlsplit

from refdesk.common.urls import named, route_of
from refdesk.extractor.obstacles.obstacle import Obstacle

# Parts of a path that lead no deeper into a site.
_FILLER = re.compile(
    r"(index|default|home|readme)(\.\w+)?|latest|stable|[a-z]{2}([-_][a-z]{2,4})?|"
)
_LOGIN = re.compile(
    r"(?:^|/)(?:log[_-]?[io]n|sign[_-]?in|servicelogin|sso|authorize|authwall)(?:\.\w+)?(?:/|$)",
    re.I,
)
# A manual's page about signing in is longer, and has no address to return to.
_MAX_LOGIN_CHARS = 300


def judge_redirect(asked_url: str, final_url: str, text: str) -> Obstacle | None:
    """`text` is that of the page at `final_url`."""
    if asked_url == final_url:
        return None
    asked, final = urlsplit(asked_url), urlsplit(final_url)
    start = f"The URL redirects to {named(final_url.partition('?')[0])}, which"
    is_login = _LOGIN.search(final.path) and not _LOGIN.search(asked.path)
    if is_login and (final.query or len(text) <= _MAX_LOGIN_CHARS):
        advice = "refdesk cannot sign in, so use a public source."
        return Obstacle("login", f"{start} looks like a page for signing in. {advice}")
    if not route_of(final_url) and _gives_up(asked, final):
        advice = "The page may be gone: check the URL, or search for where it is now."
        return Obstacle("missing", f"{start} is a home or error page. {advice}")
    return None


def _gives_up(asked: SplitResult, final: SplitResult) -> bool:
    before, after = _steps(asked.path), _steps(final.path)
    if not before or before[-1] in final.geturl().lower():
        return False
    if after and re.fullmatch(r"(404|(page-?)?not-?found)(\.\w+)?", after[-1]):
        return len(after) == 1
    is_same_site = len({(url.hostname or "").removeprefix("www.") for url in (asked, final)}) == 1
    # One step is lost when a first page becomes its section's index, or a link is a short one.
    least_lost = 1 if is_same_site and not after and not final.query else 2
    return before[: len(after)] == after and len(before) - len(after) >= least_lost


def _steps(path: str) -> list[str]:
    return [step for step in path.lower().split("/") if not _FILLER.fullmatch(step)]
