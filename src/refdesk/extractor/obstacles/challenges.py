"""Recognises a bot check."""

import re
from html import unescape

import turbohtml

from refdesk.common.document import Document
from refdesk.extractor.obstacles.obstacle import Obstacle

# Any of these signs may be quoted in an article, so they count only on a page with little text.
_MAX_CHARS = 1500
_CHALLENGE_TITLE = re.compile(
    r"just a moment\W*|ddos-guard|attention required! \| cloudflare|making sure you.re not a bot\W*"
    r"|checking your browser\W*|vercel security checkpoint|client challenge",
    re.IGNORECASE,
)
_CHALLENGE_MARKS = ("_cf_chl_opt", "captcha-delivery.com", "anubis_challenge")
_TITLE = re.compile(rb"<title[^<>]{0,100}>([^<]{0,200})", re.IGNORECASE)


def find_challenge(body: bytes, document: Document) -> Obstacle | None:
    if len(document.text) > _MAX_CHARS:
        return None
    title = _TITLE.search(body)
    name = unescape(title[1].decode(errors="replace")) if title else ""
    if _CHALLENGE_TITLE.fullmatch(" ".join(name.split())):
        return Obstacle("challenge")
    if not any(mark.encode() in body for mark in _CHALLENGE_MARKS):
        return None
    code = "".join(script.html for script in turbohtml.parse(body).select("script"))
    return Obstacle("challenge") if any(mark in code for mark in _CHALLENGE_MARKS) else None
