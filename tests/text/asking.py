"""Questions to documents, ranked by words, without a gateway."""

import re

from refdesk.common.document import Document, Heading, Metadata
from refdesk.text.answers import answer_from
from refdesk.text.index import Index, Source, chunk_chars_for
from refdesk.text.passages import lay_out
from refdesk.text.ranking import by_words


def markdown(text, language=""):
    headings = tuple(
        Heading(found[2], len(found[1]), found.start())
        for found in re.finditer(r"^(#{1,6}) (.+)$", text, re.MULTILINE)
    )
    return Document(text, Metadata(language=language), headings)


def source_of(document, budget=4000, offsets=None):
    index = Index(document, chunk_chars_for(document, budget))
    return Source(document, index, range(len(document.text)) if offsets is None else offsets)


def ask(document, query, budget=4000, offsets=None):
    """The reply's text, and the whole answer."""
    sources = [source_of(document, budget, offsets)]
    answer = answer_from(
        by_words(query, sources), sources, budget, lambda some: len(lay_out(some, document.text))
    )
    return lay_out(answer.passages, document.text), answer
