"""Read one page as blocks of Markdown, and note what could not be read."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from refdesk.extractor.convert.markdown.escaping import escape_inline
from refdesk.extractor.convert.pdf.annotations import add_entries, links
from refdesk.extractor.convert.pdf.drawings import Drawings
from refdesk.extractor.convert.pdf.fonts import Font
from refdesk.extractor.convert.pdf.glyphs import Glyphs, cleaned
from refdesk.extractor.convert.pdf.hyphens import joined_lines
from refdesk.extractor.convert.pdf.layout import Block, blocks_of, escape_line
from refdesk.extractor.convert.pdf.maths import mend_signs
from refdesk.extractor.convert.pdf.rows import flows_of

# Layout takes several times as long as plain text, and a conversion has a deadline.
_MOST_LAID_OUT_CHARS = 3_000_000
# Other work counts as the characters that take as long.
_CHARS_FOR_A_PAGE = 200
_CHARS_FOR_A_STROKE = 3
_MOST_CHARS_ON_A_PAGE = 50_000
_MOST_CHARS_ON_A_SCAN = 100


@dataclass
class Page:
    blocks: list[Block] = field(default_factory=list)
    # The x at which its leftmost line starts.
    margin: float = 0
    may_be_scan: bool = False
    # What was read from fonts with no Unicode mapping, if that is much of the page.
    unmapped: str = ""
    is_plain: bool = False
    has_formulas: bool = False


class PageReader:
    def __init__(self, pdf: Any, url: str, keeps_links: bool) -> None:
        self._pdf, self._url, self._keeps_links = pdf, url, keeps_links
        self._fonts: dict[bytes, Font] = {}
        self._chars_left = _MOST_LAID_OUT_CHARS

    def read(self, index: int) -> Page:
        with closing(self._pdf[index]) as source, closing(source.get_textpage()) as text_page:
            chars = text_page.count_chars()
            if self._chars_left <= 0 or chars > _MOST_CHARS_ON_A_PAGE:
                return Page(_plain(text_page), may_be_scan=not chars, is_plain=True)
            self._chars_left -= chars
            return self._laid_out(source, text_page)

    def _laid_out(self, source: Any, text_page: Any) -> Page:
        glyphs, drawings = Glyphs(text_page, self._fonts), Drawings(source)
        self._chars_left -= _CHARS_FOR_A_PAGE + _CHARS_FOR_A_STROKE * drawings.strokes
        found = links(self._pdf, source, self._url) if self._keeps_links else []
        by_angle = glyphs.words(found) if glyphs.text else {}
        add_entries(self._pdf, source, by_angle.setdefault(0, []))
        page = Page(
            unmapped=glyphs.unmapped if len(glyphs.unmapped) > 0.1 * len(glyphs.text) else ""
        )
        is_picture = drawings.image_share > 0.5 and len(glyphs.text) < _MOST_CHARS_ON_A_SCAN
        page.may_be_scan = is_picture or not (glyphs.text or drawings.is_blank)
        page.has_formulas = glyphs.has_large_signs
        lefts = []
        for angle, words in sorted(by_angle.items(), key=lambda item: -len(item[1])):
            rules = drawings.rules(angle)
            flows = flows_of(mend_signs(words, rules), rules) if words else []
            if sum(len(row.runs) for flow in flows for row in flow) > max(
                0.7 * len(glyphs.text), 50
            ):
                # Nearly every glyph stands alone, as in vertical writing.
                return Page(_plain(text_page), unmapped=page.unmapped)
            for rows in flows:
                page.blocks += blocks_of(rows, rules)
                lefts += [row.left for row in rows if angle == 0]
        page.margin = min(lefts, default=0)
        return page


def _plain(text_page: Any) -> list[Block]:
    text = text_page.get_text_range().replace("\ufffe", "-\n").replace("\x02", "-\n")
    lines = [escape_line(escape_inline(cleaned(line).strip())) for line in text.splitlines()]
    return [joined_lines(lines, "\n").strip("\n")]
