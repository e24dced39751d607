"""Recognises HTML that stands in the way of a page: a bot check, a script shell or a forward."""

import re
from dataclasses import dataclass
from typing import Literal

import turbohtml

from refdesk.extractor.media import says_html

# Any of these signs may be quoted in an article, so they count only on a page with little text.
_MAX_CHALLENGE_CHARS = 1500
_MAX_SHELL_CHARS = 200

_CHALLENGE_TITLE = re.compile(
    r"just a moment\W*|ddos-guard|attention required! \| cloudflare|making sure you.re not a bot\W*"
    r"|checking your browser\W*|vercel security checkpoint|client challenge",
    re.IGNORECASE,
)
_CHALLENGE_SCRIPT = re.compile(r"_cf_chl_opt|captcha-delivery\.com|anubis_challenge")
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #swagger-ui, app-root, redoc"
_PLACEHOLDER = re.compile(r"\W*((loading|please wait)\b.{0,20})?", re.IGNORECASE)
_REFRESH = re.compile(r"\s*[0-5](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Obstacle:
    kind: Literal["challenge", "shell", "forward"]
    location: str = ""


def find_obstacle(body: bytes, content_type: str, text: str) -> Obstacle | None:
    """`text` is what conversion made of `body`."""
    if len(text) > _MAX_CHALLENGE_CHARS or not says_html(content_type):
        return None
    page = turbohtml.parse(body, scripting=True)
    title = page.select_one("title")
    scripts = [script for script in page.select("script") if _runs(script)]
    if title is not None and _CHALLENGE_TITLE.fullmatch(" ".join(title.text.split())):
        return Obstacle("challenge")
    if any(_CHALLENGE_SCRIPT.search(script.html) for script in page.select("script")):
        return Obstacle("challenge")
    pleads = any("javascript" in plea.text.lower() for plea in page.select("noscript"))
    page.remove("script, style, template, noscript, title")
    visible = " ".join(page.text.split())
    if len(visible) > _MAX_SHELL_CHARS:
        return None
    refresh = page.select_one("meta[http-equiv=refresh i]")
    if refresh is not None and (target := _REFRESH.match(refresh.attr("content") or "")):
        return Obstacle("forward", target[1].strip())
    unfilled = any(_PLACEHOLDER.fullmatch(one.text.strip()) for one in page.select(_MOUNT_POINTS))
    if scripts and (pleads or unfilled or _PLACEHOLDER.fullmatch(visible)):
        return Obstacle("shell")
    return None


def _runs(script: turbohtml.Element) -> bool:
    return "json" not in (script.attr("type") or "").lower()
