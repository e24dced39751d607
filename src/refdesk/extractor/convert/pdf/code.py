"""Recognise listings by their monospaced font, and rebuild their spaces from positions."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from refdesk.extractor.convert.markdown.escaping import fenced
from refdesk.extractor.convert.pdf.model import Row, Word

_COMMENT_MARK = re.compile(r"#+|//+|/\*+|;;+|%+")
_BULLETS = set("•◦–∗·▪")
# Sphinx and dblatex mark where they broke a long line.
_CONTINUATION = re.compile(r"(?:˓ ?→|↪|, ?→) ?")
_BROKEN_OFF = re.compile(r" ?← ?[-↩]$")
_TYPEWRITER_SIGNS = str.maketrans("−∗ˆ˜␣", "-*^~ ")
_QUOTES = re.compile("['‘’\"“”]")
_WIDEST_GAP_CHARS = 120
_MOST_BLANK_LINES = 2


@dataclass
class Listing:
    """Each line is kept with its x, since its margin may be set by another page."""

    lines: list[tuple[float, str]]
    pitch: float
    margin: float

    def markdown(self) -> str:
        indented = (
            _spaces((left - self.margin) / self.pitch) + text if text else ""
            for left, text in self.lines
        )
        return fenced("\n".join(indented), "")

    def continue_with(self, rest: "Listing", shift: float) -> None:
        """Give a listing's parts one margin. `shift` is how far the next page lies to the right."""
        columns = (rest.margin - shift - self.margin) / self.pitch
        if abs(rest.pitch - self.pitch) < 0.05 and abs(columns - round(columns)) < 0.15:
            self.margin = min(self.margin, rest.margin - shift)
            rest.margin = self.margin + shift


def is_monospaced(row: Row) -> bool:
    """Symbols and comments may be in another font."""
    words = _without_number(row.words)
    is_item = words[0].text in _BULLETS and not words[0].pitch
    if is_item or not any(word.pitch for word in words[:3]):
        return False
    for word in words:
        if word.pitch and _COMMENT_MARK.fullmatch(word.text):
            return True
        if not word.pitch and any(map(str.isalnum, word.text)) and not _is_wide(word.text):
            return False
    return 3 * sum(len(word.text) for word in words if _is_wide(word.text)) < len(row.text)


def straighten_quotes(listings: list[Listing]) -> None:
    """TeX's typewriter fonts draw straight quotes as closing ones, which then abound."""
    counts = Counter(
        char for listing in listings for _, text in listing.lines for char in _QUOTES.findall(text)
    )
    straight: dict[int, int] = {}
    if counts["’"] > 2 * counts["‘"] + counts["'"]:
        straight |= str.maketrans("’‘", "'`")
    if counts["”"] > 2 * counts["“"] + counts['"']:
        straight |= str.maketrans("”", '"')
    for listing in listings:
        listing.lines = [(left, text.translate(straight)) for left, text in listing.lines]


def listing_of(rows: list[Row]) -> Listing:
    if any(_without_number(row.words) is not row.words for row in rows):
        # An empty line has a number too.
        size = max(row.size for row in rows)
        rows = [row for row in rows if not (row.text.isdecimal() and row.size < 0.9 * size)]
    pitch = _space_width(rows)
    steps = [below.baseline - above.baseline for above, below in pairwise(rows)]
    # Lines may be set as far as 1.9 ems apart. Any further, and there is an empty one between.
    size = rows[0].size
    step = min((step for step in steps if 0.9 * size < step < 1.9 * size), default=1.2 * size)
    lines: list[tuple[float, str]] = []
    for row, distance in zip(rows, [0, *steps], strict=True):
        words = _without_number(row.words)
        text = _spaced(words, pitch).translate(_TYPEWRITER_SIGNS)
        if lines and (mark := _CONTINUATION.match(text)):
            lines[-1] = lines[-1][0], lines[-1][1] + text[mark.end() :]
        elif lines and (mark := _BROKEN_OFF.search(lines[-1][1][-4:])):
            lines[-1] = lines[-1][0], f"{lines[-1][1][: -len(mark[0])].rstrip()} {text}"
        else:
            lines += [(0, "")] * min(int(distance / step - 0.6), _MOST_BLANK_LINES)
            lines.append((words[0].left, text))
    return Listing(lines, pitch, min(left for left, text in lines if text))


def _without_number(words: list[Word]) -> list[Word]:
    """A line's number is set smaller than its code. Unlike a footnote's, it is not raised."""
    first, second = words[0], words[min(1, len(words) - 1)]
    is_number = first.text.isdecimal() and first.size < 0.9 * second.size and second.pitch
    return words[1:] if is_number and abs(first.baseline - second.baseline) < 1 else words


def _pitch(words: list[Word]) -> float:
    """LaTeX's listings package spreads characters wider than their font does.

    A proportional font has the width of a usual space.
    """
    widths = Counter(round(word.pitch, 3) for word in words if word.pitch)
    own = widths.most_common(1)[0][0] if widths else 0.27 * words[0].size
    paddings = []
    for word in words:
        if word.pitch and (count := len(word.text)) > 2:
            # It pads before, between and after the characters, and only the middle is measured.
            between = (word.right - word.left - count * word.pitch) / (count - 1)
            paddings.append(between * (count + 1) / count)
    padding = median_low(paddings or [0])
    return max(own + padding if padding > 0.06 * own else own, 0.1)


def _space_width(rows: list[Row]) -> float:
    """Usually the pitch, but some programs set a narrower space between words."""
    pitch = _pitch([word for row in rows for word in row.words])
    pairs = (
        pair for row in rows for pair in pairwise(row.words) if pair[0].pitch and pair[1].pitch
    )
    gaps = (round(word.left - before.right, 2) for before, word in pairs)
    spaces = Counter(gap for gap in gaps if 0.4 * pitch < gap < 1.4 * pitch)
    usual, count = spaces.most_common(1)[0] if spaces else (pitch, 0)
    return usual if usual < 0.8 * pitch and count > 0.7 * spaces.total() else pitch


def _spaced(words: list[Word], pitch: float) -> str:
    pieces = [words[0].text]
    for before, word in pairwise(words):
        gap = word.left - before.right
        is_apart = gap > (0.45 * pitch if word.pitch and before.pitch else 0.2 * word.size)
        pieces += [_spaces(max(gap / pitch, 1)) if is_apart else "", word.text]
    return "".join(pieces)


def _spaces(count: float) -> str:
    return " " * min(round(count), _WIDEST_GAP_CHARS)


def _is_wide(text: str) -> bool:
    """East Asian fonts are monospaced in prose too."""
    return max(text) >= "\u2e80" and any(map(str.isalpha, text))
