"""Write the words of one line as Markdown."""

import re
import unicodedata
from itertools import groupby, pairwise

from refdesk.extractor.convert.markdown.escaping import code_span, escape_inline, escape_label
from refdesk.extractor.convert.markdown.subscripts import with_script_sign
from refdesk.extractor.convert.pdf.bidi import RIGHT_TO_LEFT, reading_order, with_brackets_facing
from refdesk.extractor.convert.pdf.hyphens import with_real_hyphen
from refdesk.extractor.convert.pdf.model import SPACE_EMS, Word

LEADER = re.compile(r"(?: ?\.){6,} ?")
_SCRIPT = re.compile(r"(?!st$|nd$|rd$|th$|TM$)[-−+]?\w[\w +*/−.,-]*")
# TeX's older fonts draw an accent as a glyph of its own, before the letter.
_ACCENTS = dict(zip("´¨ˆ˜ˇ¸", "\u0301\u0308\u0302\u0303\u030c\u0327", strict=True))
_ACCENTED = re.compile(r"([´¨ˆ˜ˇ¸])([aceinosuyzı])", re.I)
# groff sets the hyphens of options as minus signs.
_MINUS_OF_OPTION = re.compile(r"−(?=−?[A-Za-z])")
_ARABIC_SHAPES = re.compile(r"[\ufb50-\ufdff\ufe70-\ufefc]+")


# The text, its link, whether it is monospaced, and "^" if it is raised or "_" if it is lowered.
Part = tuple[str, str, bool, str]


def write_line(words: list[Word]) -> str:
    parts = _parts(words)
    pieces: list[str] = []
    for link, linked in groupby(parts, key=lambda part: part[1]):
        group = list(linked)
        label = _label(group)
        is_spelt_out = link and "".join(part[0] for part in group) == link.removeprefix("mailto:")
        if link and not is_spelt_out:
            pieces[-1:] = [re.sub(r"!$", r"\\!", piece) for piece in pieces[-1:]]
            label = f"[{escape_label(label)}]({link})"
        pieces.append(label)
    line = "".join(pieces)
    if not line.isascii():
        line = _ARABIC_SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), line)
        line = _MINUS_OF_OPTION.sub("-", _ACCENTED.sub(_composed, line))
        line = with_brackets_facing(line)
    if words[-1].pitch:
        # Typesetters do not hyphenate code.
        line = with_real_hyphen(line)
    return LEADER.sub(" … ", line) if ". . ." in line or "......" in line else line


def _parts(words: list[Word]) -> list[Part]:
    is_mixed = RIGHT_TO_LEFT.search("".join([word.text for word in words]))
    parts: list[Part] = []
    before = base = max(words[:2], key=lambda word: word.size)
    level = ""
    for word in words:
        gap = (word.left - before.right) / max(word.size, before.size)
        was, level = level, _level(word, base, gap)
        base = base if level else word
        # PDFium's own spaces come in reading order, which is not the order of a mixed line.
        has_space = word.follows_space and not is_mixed and (gap > 0.05 or level == was)
        if parts and (has_space or gap > SPACE_EMS):
            link = word.link if word.link == before.link else ""
            parts.append((" ", link, bool(word.pitch and before.pitch), level * (level == was)))
        parts.append((word.text, word.link, bool(word.pitch), level))
        before = word
    return [parts[n] for n in reading_order([part[0] for part in parts])] if is_mixed else parts


def _level(word: Word, base: Word, gap_ems: float) -> str:
    """`base` is the last word that stood on the line."""
    rise = (base.baseline - word.baseline) / base.size
    if word.size < 0.92 * base.size and gap_ems < 0.5:
        return "^" if rise > 0.2 else "_" if rise < -0.1 else ""
    return "^" if rise > 0.25 and gap_ems < SPACE_EMS and word.size <= base.size else ""


def _label(parts: list[Part]) -> str:
    stretches = [
        ("".join(part[0] for part in alike), is_monospaced, level)
        for (is_monospaced, level), alike in groupby(parts, key=lambda part: part[2:])
    ]
    pieces = [""]
    for (text, is_monospaced, level), (following, *_) in pairwise([*stretches, ("", False, "")]):
        piece = escape_inline(text)
        if level and _SCRIPT.fullmatch(text):
            piece = with_script_sign(piece, level, runs_on=following[:1].isalnum())
        elif is_monospaced and piece != text:
            # A code span spares names such as __init__ their backslashes.
            piece = code_span(text)
        # "[a]" in one font and "(b)" in another must not make a link.
        pieces.append("\\" * (pieces[-1].endswith("]") and piece.startswith("(")) + piece)
    return "".join(pieces)


def _composed(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 else found[0]
