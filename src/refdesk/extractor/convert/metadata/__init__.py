"""Read a page's title, author, date, language and canonical address."""

import re

from refdesk.common.document import Metadata
from refdesk.extractor.convert.metadata.author import find_author
from refdesk.extractor.convert.metadata.dates import find_date
from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.metadata.title import find_title
from refdesk.extractor.convert.normalise.body import Body

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z\d]{2,8})*\b")


def read_metadata(declared: Declarations, body: Body) -> Metadata:
    language = declared.language or declared.meta("content-language", "og:locale", "dc.language")
    tag = _LANGUAGE_TAG.match(language.strip())
    return Metadata(
        title=find_title(declared, body.element),
        author=find_author(declared, body),
        date=find_date(declared, body),
        language=tag[0].replace("_", "-") if tag else "",
        url=declared.canonical,
    )
