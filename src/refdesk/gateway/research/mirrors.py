"""Recognises a page that adds nothing to another, whatever surrounds it."""

from refdesk.common.pages import Page
from refdesk.text.languages import language_of
from refdesk.text.query import words_in
from refdesk.text.terms import LINK_TARGET, Tokenizer

# A shorter line, such as "Mirrored for your convenience", counts only if it has a word asked for.
_SHORTEST_TELLING_CHARS = 50
# A longer page repeats only one with the very same text.
_LONGEST_COMPARED_CHARS = 1_000_000

# A page adds nothing to another if its fingerprint is a subset of that one's.
Fingerprint = frozenset[int]


def fingerprint_of(page: Page, query: str) -> Fingerprint:
    text = page.document.text
    language = language_of(text, page.document.metadata.language)
    tokenizer = Tokenizer(language)
    lines = LINK_TARGET.sub("", text).splitlines() if len(text) <= _LONGEST_COMPARED_CHARS else []
    needles = [form.encode() for word in words_in(query, language) for form in word.forms]

    def tells(line: str) -> bool:
        if len(line) >= _SHORTEST_TELLING_CHARS:
            return True
        terms = b" %b " % tokenizer.terms(line)
        return any(needle in terms for needle in needles)

    return frozenset(map(hash, list(filter(tells, set(lines))) or [page.revision]))
