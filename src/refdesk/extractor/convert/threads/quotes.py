"""Shorten the quotations that repeat an earlier post at length."""

from turbohtml import Element, Text

from refdesk.extractor.convert.threads.post import Post, nodes_in

# Enough for the name of whoever is quoted and for the reader to recognise the passage.
_KEPT_CHARS = 80
_FEWEST_SAVED_CHARS = 60


def shorten_quotations(posts: list[Post]) -> None:
    """Only text that stands word for word in an earlier post is cut, and never code."""
    earlier: set[str] = set()
    for post in posts:
        parts = [node for node in post.body if isinstance(node, Element)]
        for quote in (x for part in parts for x in [part, *part.select("blockquote")]):
            if quote.tag == "blockquote" and not quote.select_one("pre, code, blockquote"):
                _shorten(quote, earlier)
        earlier.update(text for part in parts for text in part.stripped_strings)


def _shorten(quote: Element, earlier: set[str]) -> None:
    texts = [node for node in nodes_in(quote) if isinstance(node, Text)]
    repeated = [text for text in texts if text.data.strip() in earlier]
    if sum(len(text.data.strip()) for text in repeated) < _KEPT_CHARS + _FEWEST_SAVED_CHARS:
        return
    room = _KEPT_CHARS
    for text in repeated:
        words = " ".join(text.data.split())
        if room < 0:
            text.extract()
        elif len(words) > room:
            text.data = f" {words[:room].rpartition(' ')[0] or words[:room]} […] "
        room -= len(words)
