"""Quick tests that spare an ordinary page a second parse and a closer look."""

import re

from refdesk.common.document import Document
from refdesk.extractor.obstacles import phrases

# Prose is the text without its links, of which menus are made. A page with more than the second
# amount is the real thing, whatever it mentions.
_ALWAYS_SUSPECT_CHARS = 300
_MAX_SUSPECT_CHARS = 1500
_MAX_TEXT_CHARS = 10_000
# Even a search through the body costs too much to be made for every page.
_MAX_SCANNED_CHARS = 5000
_SMALL_MAIN_BYTES = 1000
_LONG_LINK_CHARS = 200

_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_NOT_FREE = re.compile(rb"""["']\s*+(?::|content=)\s*+["']?[fF]alse""")
_NAMES = (phrases.MISSING_NAME, phrases.MISSING, phrases.LOGIN_NAME)
_SENTENCES = (phrases.MISSING, phrases.LOGIN, phrases.PAYWALL, phrases.ASKS_FOR_SCRIPTS)
_WORDS = ("cookie", "loading.", "loading…", "redirected", " moved")


def is_suspect(body: bytes, document: Document) -> bool:
    return _says_little(document) or (
        len(document.text) <= _MAX_SCANNED_CHARS and _has_small_main(body)
    )


def _has_small_main(body: bytes) -> bool:
    """Conversion then makes up for it with text from the surroundings."""
    start = body.find(b"<main")
    return start >= 0 and body.find(b"</main>", start, start + _SMALL_MAIN_BYTES) >= 0


def _says_little(document: Document) -> bool:
    text = document.text
    if len(text) > min(_MAX_TEXT_CHARS, _MAX_SUSPECT_CHARS + _LONG_LINK_CHARS * text.count("](")):
        return False
    prose_chars = len(_LINK.sub("", _IMAGE.sub("", text)).replace("\n", "").replace("- ", ""))
    if not _ALWAYS_SUSPECT_CHARS < prose_chars <= _MAX_SUSPECT_CHARS:
        return prose_chars <= _ALWAYS_SUSPECT_CHARS
    names = phrases.names_in(document.metadata.title, *(one.text for one in document.headings[:2]))
    lowered = text.lower()
    if any(word in lowered for word in _WORDS) or any(one.search(names) for one in _NAMES):
        return True
    blocks = lowered.strip().split("\n\n")
    ends = [without_addresses(block) for block in (*blocks[:2], *blocks[-2:])]
    return any(sentence.match(block) for sentence in _SENTENCES for block in ends)


def declares_paywall(body: bytes, document: Document) -> bool:
    """In schema.org's terms. The whole text is often there all the same."""
    name = b"isAccessibleForFree"
    start = body.find(name) if len(document.text) <= _MAX_SCANNED_CHARS else -1
    return start >= 0 and _NOT_FREE.match(body, start + len(name)) is not None


def without_addresses(markdown: str) -> str:
    return _LINK.sub(r"\1", _IMAGE.sub("", markdown))
